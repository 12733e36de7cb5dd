package dev.allot.imports;

import dev.allot.core.Budget;
import dev.allot.limits.Limits;
import dev.allot.offsets.Offsets;
import dev.allot.refusal.Reason;
import dev.allot.refusal.Refusal;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.security.auth.login.LoginException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A cluster, which is opened anew for each call. Kafka's messages can quote properties, so none is passed on or logged. */
public final class KafkaCluster {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaCluster.class);

    /** A client whose waits all end at one time. */
    record Connection(Admin admin, long endNanos) {
        <T> T await(KafkaFuture<T> future) throws ExecutionException, InterruptedException, TimeoutException {
            return future.get(endNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        }

        /** Leaves out what does not come within half of the time that is left, so that one dead broker spoils no reading. */
        Map<TopicPartition, Long> offsets(Set<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation)
                throws ExecutionException, InterruptedException {
            Duration limit = Duration.ofNanos(Math.max(0, endNanos - System.nanoTime()) / 2);
            return Offsets.read(admin, partitions, which, isolation, limit).byPartition();
        }
    }

    private interface Query<T> {
        T ask(Admin admin) throws ExecutionException, InterruptedException, TimeoutException;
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

    /** Kafka's OAuth login uses only what a system property lists, in case properties come from strangers. These never do. */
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
        return ask(admin -> {
            LiveGroup group = new LiveGroup(groupId, new Allowance(limits, budget));
            Reading first = group.read(fromNow(admin));
            if (sample == null) {
                return group.build(null, first);
            }
            long start = System.nanoTime();
            Supplier<Duration> elapsed = () -> Duration.ofNanos(System.nanoTime() - start);
            Series series = new Series(first, sample);
            while (!series.isDone(elapsed.get())) {
                Thread.sleep(series.pause().toMillis());
                series.see(group.offsets(fromNow(admin), series.partitions()), elapsed.get());
            }
            Reading second = group.read(fromNow(admin));
            series.sharpen(second, elapsed.get());
            return group.build(first, second);
        });
    }

    Collection<GroupListing> consumerGroups() {
        return ask(admin -> fromNow(admin)
                .await(admin.listGroups(ListGroupsOptions.forConsumerGroups()).all()));
    }

    private Connection fromNow(Admin admin) {
        return new Connection(admin, System.nanoTime() + limits.clusterTimeout().toNanos());
    }

    private <T> T ask(Query<T> query) {
        try {
            Admin admin = Admin.create(new HashMap<String, Object>(properties));
            try {
                return query.ask(admin);
            } finally {
                admin.close(Duration.ofMillis(1));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw refusal(e);
        } catch (ExecutionException | TimeoutException | KafkaException e) {
            throw refusal(e);
        }
    }

    private Refusal refusal(Exception failure) {
        List<Throwable> causes = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .toList();
        Predicate<Class<?>> causedBy = type -> causes.stream().anyMatch(type::isInstance);
        LOG.warn(
                "The cluster {} could not be read: {}",
                name,
                causes.get(causes.size() - 1).getClass().getName());
        String why;
        if (causedBy.test(AuthenticationException.class)) {
            why = "refused the configured credentials, or its certificate was not trusted";
        } else if (causedBy.test(AuthorizationException.class)) {
            why = "does not let the configured user describe the group or its topics";
        } else if (causedBy.test(LoginException.class)) {
            why =
                    "could not be logged in to: its token endpoint or login service refused the configured credentials, or did not answer";
        } else if (failure instanceof KafkaException) {
            why = "has client properties that Kafka refuses, or an address that does not resolve";
        } else if (causedBy.test(TimeoutException.class) || causedBy.test(RetriableException.class)) {
            why = "could not be read within %d ms (allot.limits.cluster-timeout)"
                    .formatted(limits.clusterTimeout().toMillis());
        } else {
            why = "gave an answer that could not be used. The log names the kind of failure";
        }
        return Reason.CLUSTER_UNAVAILABLE.refusal("The cluster '%s' %s.".formatted(name, why));
    }
}
