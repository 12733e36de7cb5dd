package dev.allot.plugin.control;

import java.util.Collection;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Tells the {@link Balancer} of each callback, before and after the application's own listener, if there is one. */
record WrappedListener(Wrapper wrapper, @Nullable ConsumerRebalanceListener own) implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        // Outside a poll the consumer is leaving, which is none of our doing.
        if (wrapper.isPolling()) {
            wrapper.tell(balancer -> balancer.revoking(partitions));
        }
        around(false, listener -> listener.onPartitionsRevoked(partitions));
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        around(true, listener -> listener.onPartitionsAssigned(partitions));
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        around(false, listener -> listener.onPartitionsLost(partitions));
    }

    private void around(boolean endsRound, java.util.function.Consumer<ConsumerRebalanceListener> call) {
        wrapper.tell(Balancer::listenerBegins);
        try {
            if (own != null) {
                call.accept(own);
            }
        } finally {
            if (wrapper.isPolling()) {
                wrapper.tell(balancer -> balancer.listenerEnds(endsRound));
            }
        }
    }
}
