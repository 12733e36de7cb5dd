package dev.allot.cluster.kafka;

import static java.util.Objects.requireNonNull;

import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.core.Budget;
import dev.allot.diagnose.imports.ImportLimits;
import dev.allot.diagnose.imports.ImportedGroup;
import dev.allot.diagnose.imports.Reading;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.security.auth.login.LoginException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A cluster's name and client properties. Kafka's messages can quote properties, so none is passed on or logged. */
public final class KafkaCluster {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaCluster.class);

    public interface Query<T> {
        T ask(ClusterReader reader) throws ExecutionException, InterruptedException;
    }

    private final String name;
    private final Map<String, ?> properties;
    private final Limits limits;

    /** Messages call it by the name. The properties are those of Kafka's Admin client. */
    public KafkaCluster(String name, Map<String, ?> properties, Limits limits) {
        this.name = name;
        this.properties = properties;
        this.limits = limits;
        allow("urls", SaslConfigs.SASL_OAUTHBEARER_TOKEN_ENDPOINT_URL);
        allow("files", SaslConfigs.SASL_OAUTHBEARER_ASSERTION_FILE);
        allow("files", SaslConfigs.SASL_OAUTHBEARER_ASSERTION_PRIVATE_KEY_FILE);
        allow("files", SaslConfigs.SASL_OAUTHBEARER_ASSERTION_TEMPLATE_FILE);
    }

    /**
     * Kafka's OAuth login uses only the URLs and files that a system property lists, in case client properties come
     * from strangers (CVE-2025-27817). Here they come from the operator alone, so what they name is added to the list.
     */
    private void allow(String kind, String property) {
        Object value = properties.get(property);
        if (value != null) {
            System.getProperties()
                    .merge(
                            "org.apache.kafka.sasl.oauthbearer.allowed." + kind,
                            value.toString().strip(),
                            (listed, more) -> listed + "," + more);
        }
    }

    /**
     * Reads a consumer group once or, given a time to watch its commits in between, twice. Each look has the cluster
     * timeout to itself.
     *
     * @throws Refusal if the cluster cannot be read, has no such consumer group, or the group passes a limit
     */
    public ImportedGroup importGroup(String groupId, @Nullable Duration sample, Budget budget) {
        return ask(reader -> {
            LiveGroup group = new LiveGroup(groupId, new ImportLimits(limits, budget));
            Reading first = group.reading(snapshot(reader, groupId));
            if (sample == null) {
                return group.build(null, first);
            }
            long start = System.nanoTime();
            Supplier<Duration> elapsed = () -> Duration.ofNanos(System.nanoTime() - start);
            Series series = new Series(first, sample);
            while (!series.isDone(elapsed.get())) {
                Thread.sleep(series.pause().toMillis());
                series.see(reader.marks(groupId, series.partitions())::get, elapsed.get());
            }
            Reading second = group.reading(snapshot(reader, groupId));
            series.applyTimings(second, elapsed.get());
            return group.build(first, second);
        });
    }

    /** How long {@link #importGroup} may extend a sample for members that commit rarely. */
    public static Duration longestSample(Duration sample) {
        return Series.longest(sample);
    }

    /** It throws a {@link Refusal} if there is no such consumer group. */
    public static Snapshot snapshot(ClusterReader reader, String groupId)
            throws ExecutionException, InterruptedException {
        ClusterReader.Groups groups = reader.read(List.of(groupId), Set.of());
        Throwable failure = groups.failed().get(groupId);
        if (failure == null) {
            return requireNonNull(groups.read().get(groupId));
        }
        if (!meansNoSuchGroup(failure)) {
            throw new ExecutionException(failure);
        }
        throw noConsumerGroup(reader.list(new ListGroupsOptions()).stream()
                .filter(listed -> listed.groupId().equals(groupId))
                .findFirst());
    }

    /**
     * Kafka's DescribeConsumerGroupsHandler fails with an IllegalArgumentException for a classic group of another
     * protocol type, such as that of Connect workers.
     */
    public static boolean meansNoSuchGroup(Throwable failure) {
        return failure instanceof GroupIdNotFoundException || failure instanceof IllegalArgumentException;
    }

    private static Refusal noConsumerGroup(Optional<GroupListing> other) {
        return Reason.NOT_FOUND.refusal(other.map(GroupListing::protocol)
                .map(protocol -> switch (protocol) {
                    case "connect" ->
                        "This is a group of Kafka Connect workers, which share out tasks, not partitions. A sink connector's consumers are in the group connect-NAME.";
                    case "share" ->
                        "This is a share group. Its members read partitions together, so there is no assignment to balance.";
                    case "streams" ->
                        "This is a streams group (KIP-1071), whose tasks the broker places. It takes no partition assignor.";
                    default -> "This is no consumer group: its protocol type is '%s'.".formatted(protocol);
                })
                .orElse("The cluster has no consumer group with this id. List its groups to check the spelling."));
    }

    Collection<GroupListing> consumerGroups() {
        return ask(ClusterReader::consumerGroups);
    }

    public String name() {
        return name;
    }

    /** Opens a client of its own, which the caller must close. */
    public ClusterReader connect() {
        return new ClusterReader(Admin.create(properties()), limits.clusterTimeout());
    }

    /** A copy. They may hold secrets. */
    public Map<String, Object> properties() {
        return new HashMap<>(properties);
    }

    /** Through a client of its own. It throws a {@link Refusal} if the cluster cannot be read. */
    public <T> T ask(Query<T> query) {
        try (ClusterReader reader = connect()) {
            return query.ask(reader);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw refusal(e);
        } catch (ExecutionException | KafkaException e) {
            throw refusal(e);
        }
    }

    private Refusal refusal(Exception failure) {
        log(failure);
        return Reason.CLUSTER_UNAVAILABLE.refusal(explain(failure));
    }

    public void log(Throwable failure) {
        LOG.warn(
                "The cluster {} could not be read: {}",
                name,
                causes(failure)
                        .reduce((outer, inner) -> inner)
                        .orElseThrow()
                        .getClass()
                        .getName());
    }

    public static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }

    /** A sentence for users. A bare {@link KafkaException} stands for a client that could not be made. */
    public String explain(Throwable failure) {
        Predicate<Class<?>> causedBy = type -> causes(failure).anyMatch(type::isInstance);
        String why;
        if (causedBy.test(AuthenticationException.class)) {
            why = "refused the configured credentials, or its certificate was not trusted";
        } else if (causedBy.test(AuthorizationException.class)) {
            why = "does not let the configured user describe the group or its topics";
        } else if (causedBy.test(LoginException.class)) {
            why =
                    "could not be logged in to: its token endpoint or login service refused the configured credentials, or did not answer";
        } else if (failure instanceof KafkaException) {
            why =
                    "has client properties that Kafka refuses, a login class that is missing, or an address that does not resolve";
        } else if (causedBy.test(TimeoutException.class) || causedBy.test(RetriableException.class)) {
            why = "could not be read within %d ms (allot.limits.cluster-timeout)"
                    .formatted(limits.clusterTimeout().toMillis());
        } else {
            why = "gave an answer that could not be used. The log names the kind of failure";
        }
        return "The cluster '%s' %s.".formatted(name, why);
    }
}
