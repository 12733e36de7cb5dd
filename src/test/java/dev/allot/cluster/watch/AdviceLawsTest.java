package dev.allot.cluster.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.TestService;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Each recommendation is carried out in the model. {@code -Dseeds=2000 -DfirstSeed=1000000} tries other groups. */
class AdviceLawsTest {
    private static final int GROUPS = Integer.getInteger("seeds", 100);
    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);
    private static final String WORSE = "it was made worse";

    /** How often the advice ended in each way. */
    private final Map<String, Integer> endings = new TreeMap<>();

    /** The first law that the advice for this group breaks. */
    private Optional<String> broken(AdvisedGroup advised) {
        ModelGroup group = advised.group;
        double before = group.peak();
        JsonNode answer = advised.advice();
        if (Boolean.getBoolean("story")) {
            System.out.println(
                    group.verdict().row() + "\n" + answer.get("findings") + "\n" + answer.get("recommendation"));
        }
        List<String> codes = answer.get("findings").findValuesAsString("code");
        boolean isSlow = advised.trouble == AdvisedGroup.Trouble.HALF_SPEED_POD;
        if (isSlow
                && before > 1.05
                && showsAFasterPeer(advised)
                && !answer.at("/findings/0/members").toString().equals("[\"" + advised.slowPod().id + "\"]")) {
            return Optional.of("the slow pod was not named: " + codes);
        } else if (!isSlow && codes.contains("slow-member")) {
            return Optional.of("a member was wrongly called slow");
        }
        String action = answer.at("/recommendation/action").asString();
        if (action.equals("keep") || !advised.follow(answer)) {
            endings.merge(before < 1 ? "left alone" : "left alone, though overloaded", 1, Integer::sum);
            // Within a few percent of its limit, a member shows nothing yet.
            return before < 1.05
                    ? Optional.empty()
                    : Optional.of("nothing was to be done at %.2f: %s".formatted(before, codes));
        }
        double after = group.peak();
        if (after > Math.max(1, 1.01 * before)) {
            return Optional.of("%s, from %.2f to %.2f: %s".formatted(WORSE, before, after, codes));
        } else if (after > 1) {
            return Optional.of("it did not work, from %.2f to %.2f: %s %s".formatted(before, after, codes, action));
        } else if (action.equals("scale") && advised.trouble != AdvisedGroup.Trouble.TOO_FEW_MEMBERS && !isSlow) {
            return Optional.of("it was scaled, where another assignment would have done");
        }
        advised.settle();
        JsonNode again = advised.advice();
        // What lay behind a worse trouble, or was said not to be mended, may be left. None of it may be critical.
        List<String> left = again.get("findings")
                .valueStream()
                .filter(finding -> !finding.get("severity").asString().equals("info"))
                .map(finding -> finding.get("code").asString())
                .filter(code -> !answer.at("/recommendation/reasons").toString().contains("does not mend " + code))
                .toList();
        String next = again.at("/recommendation/action").asString();
        endings.merge("then " + next, 1, Integer::sum);
        boolean switchesAgain = action.equals("switch") && (next.equals("switch") || next.equals("scale"));
        boolean isMended = !switchesAgain
                && (left.isEmpty()
                        || (isSlow && !again.get("findings").toString().contains("critical")));
        return isMended
                ? Optional.empty()
                : Optional.of("after %s for %s came %s for %s"
                        .formatted(
                                action,
                                codes,
                                again.at("/recommendation/headline"),
                                again.get("findings").findValuesAsString("code")));
    }

    /** Without one, the readings look just as they would if all members were that slow. */
    private static boolean showsAFasterPeer(AdvisedGroup advised) {
        ModelGroup.Worker slow = advised.slowPod();
        return advised.group.workers.stream()
                .anyMatch(other ->
                        advised.group.load(other) / advised.capacity(other) > 1.15 * slow.speed / advised.capacity(slow)
                                && !other.equals(slow));
    }

    @Test
    void theCauseIsRightAndTheAdviceWorksAndThenRests() {
        String[] kafkas = Map.of(
                        "range", "Range", "roundrobin", "RoundRobin", "cooperative-sticky", "CooperativeSticky")
                .entrySet()
                .stream()
                .map(own -> "allot.assignors.kafka-%s.class-name=org.apache.kafka.clients.consumer.%sAssignor"
                        .formatted(own.getKey(), own.getValue()))
                .toArray(String[]::new);
        List<String> failures = new ArrayList<>();
        try (TestService service = TestService.start(kafkas)) {
            for (int seed = FIRST_SEED; seed < FIRST_SEED + GROUPS; seed++) {
                AdvisedGroup group = new AdvisedGroup(seed, service.api());
                String label = "seed %d (%s".formatted(seed, group);
                broken(group).ifPresent(law -> failures.add("%s; then %s): %s".formatted(label, group.assignor, law)));
            }
        }
        failures.forEach(System.out::println);
        System.out.printf("%d of %d groups broke a law. %s%n", failures.size(), GROUPS, endings);
        assertThat(failures).noneMatch(failure -> failure.contains(WORSE)).hasSizeLessThanOrEqualTo(GROUPS / 100);
    }
}
