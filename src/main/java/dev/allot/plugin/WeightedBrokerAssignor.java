package dev.allot.plugin;

import dev.allot.core.group.Group;
import dev.allot.core.group.Options;
import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.load.Weights;
import dev.allot.plugin.config.Settings;
import dev.allot.plugin.traffic.Sampler;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** For a broker's {@code group.consumer.assignors}: Allot's weighted, by each partition's recent traffic. */
public final class WeightedBrokerAssignor extends BrokerAssignor implements Configurable {
    private Settings settings = Settings.DEFAULT;
    private Function<Uuid, double @Nullable []> rates = topic -> null;

    public WeightedBrokerAssignor() {
        super("allot-weighted", new WeightedStrategy());
    }

    @Override
    public void configure(Map<String, ?> broker) {
        settings = Settings.of(broker);
        // A node that is only a controller reads the same settings, and coordinates no group.
        if (String.valueOf(broker.get("process.roles")).contains("broker")) {
            learnFrom(Sampler.shared(broker, name(), settings.window())::rates);
        }
    }

    void learnFrom(Function<Uuid, double @Nullable []> ratesOfTopic) {
        rates = ratesOfTopic;
    }

    @Override
    Group prepare(Group group, List<Uuid> topicIds) {
        return Weights.weigh(
                group.with(new Options(settings.tolerance(), null)),
                Weights.complete(group.topics(), topic -> rates.apply(topicIds.get(topic))));
    }
}
