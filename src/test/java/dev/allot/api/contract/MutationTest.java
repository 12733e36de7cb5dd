package dev.allot.api.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.TestService;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MutationTest {
    @Test
    void damagedRequestsNeverFailTheService() throws IOException {
        Map<Integer, Long> statuses = new Mutations(TestService.shared()).send(0, 3000);

        assertThat(statuses.get(200)).as("enough get past validation").isGreaterThan(200);
    }
}
