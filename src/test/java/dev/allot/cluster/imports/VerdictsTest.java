package dev.allot.cluster.imports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.limits.Limits;
import dev.allot.core.Budget;
import dev.allot.diagnose.advice.Advice;
import dev.allot.diagnose.advice.Finding;
import dev.allot.diagnose.whatif.Comparer;
import dev.allot.testing.TestService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The whole way from readings to advice, on groups from the {@link QueueModel}. {@code -Dseeds=4000 -DfirstSeed=1000000}
 * tries others, and the counts are printed.
 */
class VerdictsTest {
    private static final int GROUPS = Integer.getInteger("seeds", 216);
    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);

    private enum Verdict {
        RIGHT,
        /** A healthy group with bursts, a backlog or rare commits, of which a short sample cannot prove it. */
        HEALTHY_BUT_UNCLEAR,
        SICK_BUT_UNCLEAR,
        WRONG,
        SICK_CALLED_HEALTHY
    }

    private final Comparer comparer = TestService.sharedBean(Comparer.class);
    private final Limits limits = TestService.sharedBean(Limits.class);

    @ParameterizedTest(name = "live: {0}")
    @ValueSource(booleans = {false, true})
    void troublesThatHaveLastedFiveMinutesAreNamed(boolean live) {
        Map<Verdict, List<String>> verdicts = judge(live, 300);
        assertThat(verdicts.get(Verdict.SICK_CALLED_HEALTHY)).isEmpty();
        assertThat(Stream.of(Verdict.WRONG, Verdict.SICK_BUT_UNCLEAR)
                        .map(verdicts::get)
                        .flatMap(List::stream))
                .hasSizeLessThanOrEqualTo(GROUPS / 100);
        assertThat(verdicts.get(Verdict.HEALTHY_BUT_UNCLEAR)).hasSizeLessThan(GROUPS / (live ? 20 : 7));
    }

    /** It may be too early to say what is wrong. */
    @ParameterizedTest(name = "live: {0}")
    @ValueSource(booleans = {false, true})
    void aTroubleThatHasJustBegunIsNotCalledHealthy(boolean live) {
        assertThat(judge(live, 0).get(Verdict.SICK_CALLED_HEALTHY)).isEmpty();
    }

    private Map<Verdict, List<String>> judge(boolean live, double troubledFor) {
        Map<Verdict, List<String>> verdicts = new EnumMap<>(Verdict.class);
        Stream.of(Verdict.values()).forEach(verdict -> verdicts.put(verdict, new ArrayList<>()));
        for (int seed = FIRST_SEED; seed < FIRST_SEED + GROUPS; seed++) {
            QueueModel model = new QueueModel(seed, troubledFor);
            Advice advice = comparer.diagnose(
                    live ? model.sampled(Duration.ofSeconds(15)) : model.pasted(limits), Budget.UNLIMITED);
            verdicts.get(verdict(model, advice))
                    .add("seed %d %s of %d members, commits every %.0f s: %s %s"
                            .formatted(
                                    seed,
                                    model.kinds,
                                    model.members,
                                    model.commitInterval,
                                    advice.recommendation().action(),
                                    advice.findings().stream()
                                            .map(Finding::code)
                                            .toList()));
        }
        System.out.printf("live=%s troubledFor=%.0f:", live, troubledFor);
        verdicts.forEach((verdict, groups) -> System.out.printf(" %s=%d", verdict, groups.size()));
        System.out.println();
        return verdicts;
    }

    private static Verdict verdict(QueueModel model, Advice advice) {
        List<String> codes = advice.findings().stream().map(Finding::code).toList();
        String action = advice.recommendation().action();
        boolean unclear = codes.equals(List.of("unclear")) && action.equals("investigate");
        if (model.kinds.get(0).code == null) {
            boolean mustBeKept = model.kinds.get(0) == QueueModel.Kind.HEALTHY && model.commitInterval <= 5;
            return action.equals("keep")
                    ? Verdict.RIGHT
                    : unclear && !mustBeKept ? Verdict.HEALTHY_BUT_UNCLEAR : Verdict.WRONG;
        }
        if (action.equals("keep")) {
            return Verdict.SICK_CALLED_HEALTHY;
        }
        if (codes.contains("unclear")) {
            return Verdict.SICK_BUT_UNCLEAR;
        }
        return namesEachTrouble(model, advice)
                        && blamesNobodyElse(model, advice)
                        && rightActions(model).contains(action)
                ? Verdict.RIGHT
                : Verdict.WRONG;
    }

    private static boolean namesEachTrouble(QueueModel model, Advice advice) {
        return IntStream.range(0, model.kinds.size()).allMatch(member -> {
            QueueModel.Kind kind = model.kinds.get(member);
            boolean ofAll = kind == QueueModel.Kind.TOO_FEW || kind == QueueModel.Kind.RESTART;
            return advice.findings().stream()
                    .anyMatch(finding -> finding.code().equals(kind.code)
                            && (ofAll || finding.members().contains(model.id(member))));
        });
    }

    private static boolean blamesNobodyElse(QueueModel model, Advice advice) {
        List<String> troubled =
                IntStream.range(0, model.kinds.size()).mapToObj(model::id).toList();
        return advice.findings().stream()
                .filter(finding -> finding.severity().equals("critical"))
                .allMatch(finding -> model.kinds.stream().anyMatch(kind -> kind.code.equals(finding.code()))
                        && (finding.code().equals("falling-behind") || troubled.containsAll(finding.members())));
    }

    /** Beside a giant, a switch relieves the partitions that share its member, if they weigh enough. */
    private static List<String> rightActions(QueueModel model) {
        return switch (model.kinds.size() == 1 ? model.kinds.get(0) : QueueModel.Kind.STUCK) {
            case TOO_FEW -> List.of("scale");
            case HOT -> List.of("switch");
            case GIANT -> List.of("investigate", "switch");
            default -> List.of("investigate");
        };
    }
}
