package dev.allot.cluster.kafka;

import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.security.auth.login.LoginException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.protocol.types.SchemaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A cluster's name and client properties. Kafka's messages can quote properties, so none is passed on or logged. Tests override {@link #connect} and {@link #now} with a simulated cluster. */
public class KafkaCluster {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaCluster.class);

    public interface Query<T> {
        T ask(ClusterReader reader) throws ExecutionException, InterruptedException;
    }

    /** Whether its brokers take no plug-in. */
    public final boolean isManaged;

    private final String name;
    private final Map<String, ?> properties;
    private final Limits limits;

    /** Messages call it by the name. The properties are those of Kafka's Admin client. */
    public KafkaCluster(String name, Map<String, ?> properties, boolean isManaged, Limits limits) {
        this.isManaged = isManaged;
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

    public String name() {
        return name;
    }

    /** The time by which its readings are dated. */
    public long now() {
        return AdminBrokers.clock();
    }

    /** Opens a client of its own, which the caller must close. */
    public ClusterReader connect() {
        return new ClusterReader(new AdminBrokers(Admin.create(properties())), limits.clusterTimeout());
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
        LOG.warn(complaint(failure));
        return Reason.CLUSTER_UNAVAILABLE.refusal(explain(failure));
    }

    /** For the log. Only that names an address or a file, since any caller may see an answer. */
    public String complaint(Throwable failure) {
        boolean gotThrough = causes(failure)
                .anyMatch(cause -> cause instanceof AuthorizationException || cause instanceof SchemaException);
        return "%s %sThe client reported %s."
                .formatted(
                        explain(failure),
                        gotThrough || !properties.containsKey("bootstrap.servers")
                                ? ""
                                : new ConnectionHint(name, properties).find() + " ",
                        causes(failure)
                                .reduce((outer, inner) -> inner)
                                .orElseThrow()
                                .getClass()
                                .getSimpleName());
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
        } else if (causedBy.test(SchemaException.class)) {
            why = "has a member in this group whose assignment Kafka's own client cannot decode";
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
