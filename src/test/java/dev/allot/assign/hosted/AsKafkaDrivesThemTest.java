package dev.allot.assign.hosted;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Subscription;
import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The parts of the consumer's behaviour that a team's assignor may lean on, or fall foul of. */
class AsKafkaDrivesThemTest {
    private static final List<String> SEEN = new CopyOnWriteArrayList<>();
    private static TestService service;

    /** Gives everything to the last member. Its user data counts the assignments that a member has been through. */
    public static class Eager implements ConsumerPartitionAssignor {
        private int count;

        @Override
        public String name() {
            return "last";
        }

        @Override
        public ByteBuffer subscriptionUserData(Set<String> topics) {
            return ByteBuffer.allocate(4).putInt(count).flip();
        }

        @Override
        public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
            count = assignment.userData() == null ? 0 : assignment.userData().getInt();
        }

        @Override
        public GroupAssignment assign(Cluster cluster, GroupSubscription group) {
            TreeMap<String, Subscription> members = new TreeMap<>(group.groupSubscription());
            List<TopicPartition> all = new ArrayList<>(List.of(new TopicPartition("t", 0), new TopicPartition("t", 1)));
            Map<String, Assignment> given = new HashMap<>();
            StringJoiner seen = new StringJoiner(", ");
            members.forEach((id, member) -> {
                int count = member.userData().getInt();
                seen.add("%s owns %d after %d"
                        .formatted(id, member.ownedPartitions().size(), count));
                boolean isLast = id.equals(members.lastKey());
                if (!isLast && holdsBack()) {
                    all.removeAll(member.ownedPartitions());
                }
                given.put(
                        id,
                        new Assignment(
                                isLast ? all : List.of(),
                                ByteBuffer.allocate(4).putInt(count + 1).flip()));
            });
            SEEN.add(seen.toString());
            return new GroupAssignment(given);
        }

        boolean holdsBack() {
            return false;
        }
    }

    public static class Hasty extends Eager {
        @Override
        public List<RebalanceProtocol> supportedProtocols() {
            return List.of(RebalanceProtocol.COOPERATIVE);
        }
    }

    public static class Careful extends Hasty {
        @Override
        boolean holdsBack() {
            return true;
        }
    }

    @BeforeAll
    static void start() {
        service = TestService.start(
                "logging.level.dev.allot=off",
                "allot.assignors.eager.class-name=" + Eager.class.getName(),
                "allot.assignors.hasty.class-name=" + Hasty.class.getName(),
                "allot.assignors.careful.class-name=" + Careful.class.getName());
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    private static Api.Reply assign(String strategy, String aReads) {
        SEEN.clear();
        return service.api().assign(Api.json("""
                {'strategy': '%s', 'topics': [{'name': 't', 'partitions': 2}], 'previous': {'a': {'t': [0, 1]}},
                 'members': [{'id': 'a', 'pattern': '%s'}, {'id': 'b'}]}""", strategy, aReads));
    }

    @Test
    void anEagerOneSeesNoOwnedPartitions() {
        assign("eager", "t").ok();

        assertThat(SEEN).containsExactly("a owns 0 after 0, b owns 0 after 0");
    }

    @Test
    void aCooperativeOneMayNotHandAPartitionStraightOver() {
        assertThat(assign("hasty", "t").problem(500).get("type").asString()).endsWith("strategy-failed");
    }

    @Test
    void aMemberHasLetGoOfWhatItNoLongerSubscribesTo() {
        assign("hasty", "other").ok();

        assertThat(SEEN).containsExactly("a owns 0 after 0, b owns 0 after 0");
    }

    @Test
    void userDataComesBackInTheNextRoundButNotInTheNextCall() {
        for (int call = 0; call < 2; call++) {
            assertThat(assign("careful", "t").ok().get("assignment"))
                    .isEqualTo(Api.json("{'a': {}, 'b': {'t': [0, 1]}}"));
            assertThat(SEEN)
                    .containsExactly("a owns 2 after 0, b owns 0 after 0", "a owns 0 after 1, b owns 0 after 1");
        }
    }

    @Test
    void userDataLastsThroughASimulationForAsLongAsItsMember() {
        SEEN.clear();
        service.api().post("/simulations", Api.json("""
                {'strategies': ['eager'], 'topics': [{'name': 't', 'partitions': 2}], 'members': [{'id': 'a'}, {'id': 'b'}],
                 'events': [{'type': 'leave', 'id': 'b'}, {'type': 'join', 'member': {'id': 'b'}}]}""")).ok();

        assertThat(SEEN)
                .containsExactly(
                        "a owns 0 after 0, b owns 0 after 0", "a owns 0 after 1", "a owns 0 after 2, b owns 0 after 0");
    }
}
