package dev.allot.diagnose.advice;

import static dev.allot.api.contract.Assignor.ALLOT_SPREAD;
import static dev.allot.api.contract.Assignor.ALLOT_STICKY;
import static dev.allot.api.contract.Assignor.ALLOT_WEIGHTED;
import static dev.allot.api.contract.Assignor.COOPERATIVE_STICKY;
import static dev.allot.api.contract.Assignor.ROUND_ROBIN;
import static dev.allot.api.contract.Assignor.STICKY;
import static dev.allot.api.contract.Assignor.UNIFORM;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Assignor;
import dev.allot.api.contract.Running;
import dev.allot.core.group.Group;
import dev.allot.core.group.Pools;
import dev.allot.core.group.Topic;
import dev.allot.core.group.Topics;
import dev.allot.diagnose.evidence.Evidence;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a group runs, as far as it decides which assignors the group can have.
 *
 * @param assignor null if it is not known, or none that we know
 * @param client in lower case, or empty
 * @param brokerPlugins false if the brokers are known to take none
 */
record Platform(Kind kind, @Nullable Assignor assignor, String client, boolean brokerPlugins) {
    enum Kind {
        /** KIP-848, in any client. */
        BROKER_SIDE,
        JAVA,
        /** Connect and SmallRye make their own Java consumers, which can be configured but not wrapped. */
        CONNECT,
        SMALLRYE,
        LIBRDKAFKA,
        PYTHON,
        SARAMA,
        FRANZ_GO,
        /** kafka-go and kafkajs deal each topic on its own, whatever they have built in. */
        NO_CHOICE,
        STREAMS,
        /** No assignor runs, so the caller must apply the answer itself. */
        OWN_WORKERS,
        /** A fleet of ours shares out the partitions. */
        FLEET,
        UNKNOWN
    }

    static Platform of(@Nullable Running given, Evidence evidence) {
        Running running = requireNonNullElse(given, Running.UNKNOWN);
        String name = plain(running.assignor());
        Assignor assignor = Assignor.named(name).orElse(null);
        String client = plain(running.client());
        String protocol = plain(running.protocol());
        if (protocol.isEmpty() && assignor != null) {
            protocol = assignor.protocol().orElse("");
        }
        Kind kind;
        if (client.equals("streams") || name.equals("stream") || protocol.equals("streams")) {
            kind = Kind.STREAMS;
        } else if (name.equals(Running.FLEET)) {
            kind = Kind.FLEET;
        } else if (protocol.equals("assign") || (evidence.group.cohorts().haveLimits() && assignor == null)) {
            // Caps and draining are no settings of any assignor.
            kind = Kind.OWN_WORKERS;
        } else if (protocol.equals("consumer") || assignor == Assignor.UNIFORM) {
            kind = Kind.BROKER_SIDE;
        } else {
            kind = switch (protocol.equals("classic") ? client : "") {
                case "java" -> Kind.JAVA;
                case "connect" -> Kind.CONNECT;
                case "smallrye" -> Kind.SMALLRYE;
                case "librdkafka" -> Kind.LIBRDKAFKA;
                case "kafka-python", "aiokafka" -> Kind.PYTHON;
                case "sarama" -> Kind.SARAMA;
                case "franz-go" -> Kind.FRANZ_GO;
                case "kafka-go", "kafkajs" -> Kind.NO_CHOICE;
                default -> Kind.UNKNOWN;
            };
        }
        return new Platform(kind, kind == Kind.OWN_WORKERS ? null : assignor, client, running.brokerPlugins() == null);
    }

    private static String plain(@Nullable String name) {
        return name == null ? "" : name.strip().toLowerCase(Locale.ROOT);
    }

    boolean isStreams() {
        return kind == Kind.STREAMS;
    }

    /** Under KIP-848, franz-go asks for uniform or range, as its balancer says, and has no setting for another. */
    boolean cannotNameABrokersAssignor() {
        return kind == Kind.BROKER_SIDE && client.equals("franz-go");
    }

    /** Whether the service has been seen to steer such consumers as they are, given its assignor in the brokers. */
    boolean canBeSteered() {
        return brokerPlugins
                && (kind == Kind.BROKER_SIDE
                        ? !cannotNameABrokersAssignor()
                        : client.equals("kafkajs")
                                || (kind == Kind.LIBRDKAFKA && assignor != null && assignor.isEager()));
    }

    /** The assignors that the group could switch to. The built-in ones come first, since they need no plug-in. */
    List<Assignor> offers() {
        List<Assignor> all = switch (kind) {
            case BROKER_SIDE ->
                cannotNameABrokersAssignor() ? List.of() : List.of(UNIFORM, ALLOT_STICKY, ALLOT_SPREAD, ALLOT_WEIGHTED);
            case JAVA, CONNECT, SMALLRYE, UNKNOWN ->
                List.of(COOPERATIVE_STICKY, ALLOT_STICKY, ALLOT_SPREAD, ALLOT_WEIGHTED);
            case LIBRDKAFKA -> List.of(ROUND_ROBIN, COOPERATIVE_STICKY, ALLOT_STICKY, ALLOT_SPREAD, ALLOT_WEIGHTED);
            case PYTHON -> List.of(ROUND_ROBIN);
            case SARAMA -> List.of(STICKY, ROUND_ROBIN);
            case FRANZ_GO -> List.of(COOPERATIVE_STICKY, ROUND_ROBIN);
            case OWN_WORKERS -> List.of(ALLOT_STICKY, ALLOT_SPREAD, ALLOT_WEIGHTED);
            case NO_CHOICE, STREAMS, FLEET -> List.of();
        };
        return all.stream()
                .filter(offer -> brokerPlugins || !offer.isOurs() || !needsBrokerPlugIn())
                .toList();
    }

    /** Only there does an assignor know of hosts, capacities and joins. */
    boolean runsInConsumers(Assignor offer) {
        return offer.isOurs() && !needsBrokerPlugIn();
    }

    /** Whether its assignor gives even counts to members with equal subscriptions. */
    boolean dealsEvenly() {
        return assignor != null && assignor != Assignor.RANGE && kind != Kind.NO_CHOICE;
    }

    /** Whether our assignors would run in the broker, which knows no hosts, capacities or topics' names. */
    boolean needsBrokerPlugIn() {
        return kind == Kind.BROKER_SIDE || kind == Kind.LIBRDKAFKA;
    }

    /**
     * The sets of topics that must stay co-partitioned. Kafka Streams needs that within a sub-topology, which the group
     * does not show, so there all topics of equal size are taken to be joined.
     */
    List<List<String>> joins(Group group) {
        return isStreams() ? joinable(group) : group.joins();
    }

    /** Sets of topics with the same size and subscribers, which range keeps co-partitioned. */
    static List<List<String>> joinable(Group group) {
        Topics topics = group.topics();
        Pools pools = Pools.of(topics, group.cohorts());
        return IntStream.range(0, pools.count())
                .boxed()
                .flatMap(pool -> Arrays.stream(pools.topics(pool))
                        .mapToObj(topics::get)
                        .collect(Collectors.groupingBy(
                                Topic::partitions, TreeMap::new, Collectors.mapping(Topic::name, Collectors.toList())))
                        .values()
                        .stream())
                .filter(alike -> alike.size() > 1)
                .toList();
    }
}
