package dev.allot.diagnose.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WordsTest {
    private static final Path SOURCE = Path.of("src/main/java/dev/allot/diagnose/advice");

    @Test
    void everyCauseHasItsMessageAndItsSteps() {
        for (Cause cause : Cause.values()) {
            assertThat(Words.exist("found." + Words.code(cause)))
                    .as("%s", cause)
                    .isTrue();
            assertThat(Trouble.OF_THE_ASSIGNMENT.contains(cause.trouble)
                            || Words.exist("do." + Words.code(cause))
                            || Words.exist("do." + cause.trouble.code()))
                    .as("%s", cause)
                    .isTrue();
        }
    }

    @Test
    void everySentenceThatTheCodeNamesExists() throws IOException {
        Pattern key =
                Pattern.compile("\"((?:unit|do|stuck-with|headline|why|keep|gain|scale|roll|cost)\\.[a-z0-9-]+)\"");
        List<String> named = new ArrayList<>();
        try (Stream<Path> files = Files.list(SOURCE)) {
            for (Path file : files.toList()) {
                key.matcher(Files.readString(file)).results().forEach(found -> named.add(found.group(1)));
            }
        }
        assertThat(named).hasSizeGreaterThan(50).allMatch(Words::exist);
    }

    @Test
    void aNameIsNeverTakenForAGap() {
        assertThat(new Words(null, true).say("gain.none", "{code} $1", "x")).isEqualTo("{code} $1 does not mend x.");
    }
}
