package dev.allot.api.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PatternsTest {
    private static final int LARGEST = 2000;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "log\\..*",
                "(?i)orders-(eu|us)-\\d{1,3}",
                "[a-z]{1,255}",
                "[{1000}]{900}",
                "\\Q(a{1000}){1000}\\E",
                "\\p{Greek}+",
                "[[:alpha:](]{9}",
                "größe.*",
                "(((((((((((t){1}){1}){1}){1}){1}){1}){1}){1}){1}){1}){1}"
            })
    void accepts(String pattern) {
        assertThat(Patterns.fault(pattern, LARGEST)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "((a{1000}){1000}){1000}",
                "(?:a{0,99}){99,}",
                "(a{99}[)]){99}",
                "(a{99}\\)){99}",
                "(a{99})(?i){99}",
                "(a{99})\\Q\\E{99}",
                "a{99}(?s){99}"
            })
    void refusesRepeatsThatExplode(String pattern) {
        assertThat(Patterns.fault(pattern, LARGEST).orElseThrow()).contains("allot.limits.pattern-size");
    }

    @Test
    void whatItAcceptsCompilesSmall() {
        List<String> parts = List.of(
                "a",
                "(",
                "(?:",
                ")",
                ")",
                "{30}",
                "{0,30}",
                "{9,}",
                "*",
                "?",
                "|",
                "[",
                "]",
                "^",
                "\\",
                "\\Q",
                "\\E",
                "(?i)",
                "[:word:]",
                ".");
        Random random = new Random(1);
        int accepted = 0;
        for (int i = 0; i < 50_000; i++) {
            String pattern = random.ints(3 + random.nextInt(10), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(Collectors.joining());
            if (Patterns.fault(pattern, 100).isEmpty()) {
                accepted++;
                assertThat(Pattern.compile(pattern).programSize()).as(pattern).isLessThan(400);
            }
        }
        assertThat(accepted).isGreaterThan(1000);
    }

    @Test
    void theSieveNeverChangesWhatMatches() {
        List<String> parts = List.of(
                ("a a a b b ab k K 1 - \\. \\. . .* .* ( ( (?: ) ) ) | | * + ? {0} {2} {0,1} {01} { } [ab] [^a] [|(] [ ] ^ $ \\d \\b \\ \\Q \\E "
                                + "\\x61 \\141 \\pL (?i) (?i: (?P<n> [[:alpha:]] [:-[:alpha:] \u212A")
                        .split(" "));
        List<String> letters = List.of("a", "a", "b", "b", "A", "k", "K", "\u212A", "1", ".", "-");
        Random random = new Random(1);
        int matched = 0;
        int sifted = 0;
        for (int i = 0; i < 30_000; i++) {
            String pattern = (i % 5 == 0 ? "(?i)" : "") + pick(parts, 1 + random.nextInt(7), random);
            if (Patterns.fault(pattern, LARGEST).isEmpty()) {
                Pattern compiled = Pattern.compile(pattern);
                Predicate<String> sieve = PatternPrefilter.of(pattern);
                for (int j = 0; j < 60; j++) {
                    String name = pick(letters, 1 + random.nextInt(3), random);
                    if (compiled.matches(name)) {
                        matched++;
                        assertThat(sieve.test(name))
                                .as("%s on %s", pattern, name)
                                .isTrue();
                    } else if (!sieve.test(name)) {
                        sifted++;
                    }
                }
            }
        }
        assertThat(matched).isGreaterThan(10_000);
        assertThat(sifted).isGreaterThan(100_000);
    }

    private static String pick(List<String> parts, int count, Random random) {
        return random.ints(count, 0, parts.size()).mapToObj(parts::get).collect(Collectors.joining());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {".*\\.svc7\\..*", "prod\\.(?:svc7|svc8)\\.[a-z]+", "(?i)PROD\\.Svc7\\..+", "x.*|prod.svc7.orders"
            })
    void theSieveRulesOutOtherTopics(String pattern) {
        assertThat(PatternPrefilter.of(pattern)).accepts("prod.svc7.orders").rejects("prod.svc9.orders");
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD) // The fault is a hang.
    void neverFoldsACaseThatTheLibraryCannot() {
        assertThat(Patterns.fault("(?i)\u1C80", LARGEST)).isPresent();
        assertThat(Patterns.fault("(?si:[a-\\x{2000}])", LARGEST)).isPresent();
        String widest = "(?i)[ -\u1C7F]в";
        assertThat(Patterns.fault(widest, LARGEST)).isEmpty();
        assertThat(Pattern.matches(widest, "\u1C80\u1C80")).isFalse();
    }
}
