package dev.allot.assign.assignments;

import dev.allot.testing.TestService;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class CasesTest {
    @TestFactory
    Stream<DynamicTest> answersEachCase() throws IOException {
        return DynamicTest.stream(
                Cases.all().stream(),
                example -> example.get("name").asString(),
                example -> Cases.check(TestService.shared(), example));
    }
}
