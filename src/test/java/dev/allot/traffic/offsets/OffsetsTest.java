package dev.allot.traffic.offsets;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OffsetsTest {
    private final List<Integer> callSizes = new ArrayList<>();

    /** Each of its logs ends at the partition's number. */
    private final Admin admin = (Admin) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Admin.class}, (self, method, arguments) -> {
                Map<?, ?> asked = (Map<?, ?>) arguments[0];
                callSizes.add(asked.size());
                return new ListOffsetsResult(asked.keySet().stream()
                        .map(TopicPartition.class::cast)
                        .collect(toMap(
                                partition -> partition,
                                partition -> KafkaFuture.completedFuture(
                                        new ListOffsetsResultInfo(partition.partition(), -1, Optional.empty())))));
            });

    @ParameterizedTest
    @CsvSource({"1, 1", "499, 1", "1001, 3", "20000, 8"})
    void eachPartitionIsAskedForOnceInAFewCalls(int size, int calls) throws Exception {
        Map<TopicPartition, Long> ends = IntStream.range(0, size)
                .boxed()
                .collect(toMap(number -> new TopicPartition("t", number), Integer::longValue));

        assertThat(Offsets.read(admin, ends.keySet(), OffsetSpec.latest(), Duration.ofMinutes(1))
                        .byPartition())
                .isEqualTo(ends);
        assertThat(callSizes).hasSize(calls);
        assertThat(callSizes.stream().mapToInt(asked -> asked).sum()).isEqualTo(size);
    }
}
