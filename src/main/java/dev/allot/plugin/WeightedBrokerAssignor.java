package dev.allot.plugin;

import dev.allot.core.group.Group;
import dev.allot.core.group.Options;
import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.plugin.config.Settings;
import dev.allot.plugin.traffic.Sampler;
import dev.allot.traffic.load.SteeringNote;
import dev.allot.traffic.load.Weights;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupAssignment;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.jspecify.annotations.Nullable;

/**
 * For a broker's {@code group.consumer.assignors}: Allot's weighted, by each partition's recent traffic. The service
 * can steer it.
 */
public final class WeightedBrokerAssignor extends BrokerAssignor implements Configurable {
    /** Static, because Kafka's {@code GroupCoordinatorConfig} makes new assignors each time it is built. */
    private static final SteeredGroups STEERED = new SteeredGroups(() -> System.nanoTime() / 1_000_000);

    private final SteeredGroups steeredGroups;
    private Settings settings = Settings.DEFAULT;
    private Function<Uuid, double @Nullable []> rates = topic -> null;

    public WeightedBrokerAssignor() {
        this(STEERED);
    }

    WeightedBrokerAssignor(SteeredGroups steeredGroups) {
        super("allot-weighted", new WeightedStrategy());
        this.steeredGroups = steeredGroups;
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
    public GroupAssignment assign(GroupSpec spec, SubscribedTopicDescriber describer) {
        GroupWithoutSteering readers = GroupWithoutSteering.of(spec);
        return readers.withSteeringMembers(
                readers.memberIds().isEmpty() ? new GroupAssignment(Map.of()) : super.assign(readers, describer));
    }

    @Override
    String cause(GroupSpec spec) {
        return notes(spec).isEmpty() ? super.cause(spec) : "Allot steers the group, or " + super.cause(spec);
    }

    private static List<SteeringNote> notes(GroupSpec spec) {
        return spec instanceof GroupWithoutSteering readers ? readers.notes() : List.of();
    }

    @Override
    Plan plan(GroupSpec spec, Group given, List<Uuid> topicIds) {
        Group group = given.with(new Options(settings.tolerance(), null));
        double[] perSecond = Weights.complete(group.topics(), topic -> rates.apply(topicIds.get(topic)));
        return steeredGroups
                .plan(spec, group, topicIds, notes(spec), steered -> {
                    NoteFollower follower = new NoteFollower(steered, group, topicIds);
                    Group weighed = follower.weigh(perSecond);
                    return follower.target()
                            .map(target -> new Plan(weighed, target))
                            .orElseGet(() -> super.plan(spec, weighed, topicIds));
                })
                .orElseGet(() -> super.plan(spec, Weights.weigh(group, perSecond), topicIds));
    }
}
