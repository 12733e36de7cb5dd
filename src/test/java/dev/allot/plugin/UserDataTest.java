package dev.allot.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.allot.plugin.assess.Ask;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.coordinator.group.generated.GroupMetadataValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UserDataTest {
    /** Written by the jar of release 0.1.0, for partitions 1, 2 and 3 of t in generation 4. It must never change. */
    private static final String RELEASED = "0001000000040000000100017400000003000000010000000200000003";

    /** Written by the jar of commit c6228f5, with every field that it had. It must never change. */
    private static final String SECOND_RELEASE =
            "00010000012c000000010001740000000300000001000000020000000387ad02fffffff94020000003291400008f38";

    private static final Ask ASK = new Ask(Ask.AskReason.NEXT_STEP, Duration.ofSeconds(200));
    private static final List<TopicPartition> HELD = IntStream.of(1, 2, 3)
            .mapToObj(number -> new TopicPartition("t", number))
            .toList();

    private static UserData decode(String hex) {
        return UserData.decode(ByteBuffer.wrap(HexFormat.of().parseHex(hex)));
    }

    @SuppressWarnings("removal") // Kafka offers no other way to make the metadata.
    private static ByteBuffer written(Class<?>... list) {
        StickyConsumerAssignor assignor = new StickyConsumerAssignor();
        assignor.configure(Map.of("partition.assignment.strategy", List.of(list)));
        assignor.onAssignment(
                new ConsumerPartitionAssignor.Assignment(HELD),
                new ConsumerGroupMetadata("g", 4, "m", Optional.empty()));
        return assignor.subscriptionUserData(Set.of("t"));
    }

    @Test
    void readsWhatTheFirstReleaseWrote() {
        assertThat(decode(RELEASED).generation()).isEqualTo(4);
        assertThat(decode(RELEASED).remembered()).isEqualTo(HELD);
        assertThat(decode("0001ffffffff00000000")).isEqualTo(UserData.NONE);
    }

    /** That release ignores what follows its own part, and all of it if the first short is below 1. */
    @Test
    void theFirstReleaseFindsTheLastAssignmentWhereItNeedsIt() {
        assertThat(HexFormat.of()
                        .formatHex(written(StickyConsumerAssignor.class, RangeAssignor.class)
                                .array()))
                .startsWith(RELEASED);
        assertThat(written(StickyConsumerAssignor.class, CooperativeStickyAssignor.class)
                        .getShort())
                .isNegative();
    }

    @Test
    void everyFieldComesBackAndLaterVersionsMayAddMore() {
        byte[] bytes = new UserData(300, HELD, -7, 2.5, ASK, new double[] {1234e-9, Double.NaN, 60})
                .encode()
                .array();
        assertHasEveryField(decode(HexFormat.of().formatHex(bytes) + "ffff"), ASK);
    }

    @Test
    void readsWhatTheSecondReleaseWrote() {
        assertHasEveryField(decode(SECOND_RELEASE), Ask.because(Ask.AskReason.FALLING_BEHIND));
        UserData least = decode("800500000009");
        assertThat(least).isEqualTo(new UserData(4, List.of(), 9, 1, null, least.costs()));
        assertThat(least.costs()).isEmpty();
    }

    /** That release ignores the flags that it does not know, and the bytes after its own. */
    @Test
    void theSecondReleaseFindsItsFieldsWhereItWroteThem() {
        byte[] bytes = new UserData(300, HELD, -7, 2.5, ASK, new double[] {1234e-9, Double.NaN, 60})
                .encode()
                .array();
        assertThat(HexFormat.of().formatHex(bytes)).startsWith(SECOND_RELEASE.replace("0387ad", "038fad"));
    }

    private static void assertHasEveryField(UserData read, Ask ask) {
        assertThat(read).isEqualTo(new UserData(300, HELD, -7, 2.5, ask, read.costs()));
        assertThat(read.costs()[0]).isCloseTo(1234e-9, withinPercentage(0.1));
        assertThat(read.costs()[1]).isNaN();
        assertThat(read.costs()[2]).isCloseTo(60, withinPercentage(0.1));
    }

    @Test
    void oneMembersDamagedBytesDoNotFailTheGroup() {
        Random random = new Random(1);
        for (int trial = 0; trial < 500; trial++) {
            byte[] bytes = new UserData(
                            3, trial % 2 == 0 ? HELD : List.of(), 7, 2, ASK, new double[] {1e-6, 1e-5, 1e-4})
                    .encode()
                    .array();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            var damaged = new ConsumerPartitionAssignor.Subscription(
                    List.of("t"),
                    ByteBuffer.wrap(bytes, 0, bytes.length - random.nextInt(2) * random.nextInt(bytes.length)));
            WeightedConsumerAssignor assignor = new WeightedConsumerAssignor();
            assignor.learnFrom((topics, stretch) -> Map.of("t", new double[] {1, 2, 3, 4}));

            var given = assignor.assign(
                    TestClusters.of(Map.of("t", 4)),
                    new ConsumerPartitionAssignor.GroupSubscription(
                            Map.of("a", damaged, "b", new ConsumerPartitionAssignor.Subscription(List.of("t")))));
            assertThat(given.groupAssignment().values())
                    .flatMap(one -> one.partitions())
                    .hasSize(4);
        }
    }

    @ParameterizedTest(name = "{0} partitions a member")
    @ValueSource(ints = {1, 6, 500})
    void theGroupsRecordIsWithinFivePercentOfKafkas(int each) {
        assertThat(recordSize(StickyConsumerAssignor.class, each))
                .isLessThan(recordSize(CooperativeStickyAssignor.class, each) * 105 / 100);
    }

    /** As the broker stores it, with names as short as they come. */
    private static int recordSize(Class<? extends ConsumerPartitionAssignor> type, int each) {
        ClassicGroup group = new ClassicGroup(type, TestClusters.of(Map.of("t", 10 * each)));
        IntStream.range(0, 10).forEach(member -> group.join("c-" + new UUID(0, member), "t", Map.of()));
        group.generation = 1000;
        group.rebalance();
        GroupMetadataValue value = new GroupMetadataValue();
        group.held.forEach((id, held) -> value.members()
                .add(new GroupMetadataValue.MemberMetadata()
                        .setMemberId(id)
                        .setSubscription(Utils.toArray(ConsumerProtocol.serializeSubscription(group.subscription(id))))
                        .setAssignment(Utils.toArray(ConsumerProtocol.serializeAssignment(
                                new ConsumerPartitionAssignor.Assignment(held))))));
        return MessageUtil.toVersionPrefixedBytes((short) 3, value).length;
    }
}
