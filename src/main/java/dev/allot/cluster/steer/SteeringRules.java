package dev.allot.cluster.steer;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.allot.traffic.load.SteeringNote;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.Environment;

/**
 * The settings under {@code allot.steer.CLUSTER}. docs/steering.md says what each is for.
 *
 * @param groups null lists none
 */
public record SteeringRules(
        @Nullable String groups,
        @DefaultValue("false") boolean convertClassic,
        @DefaultValue("8") int maxMoves) {

    public static final SteeringRules NONE = new SteeringRules(null, false, 8);

    public SteeringRules {
        if (maxMoves < 1 || maxMoves > SteeringNote.MOST_MOVES) {
            throw new IllegalArgumentException("max-moves must be from 1 to %d.".formatted(SteeringNote.MOST_MOVES));
        }
        try {
            Pattern.compile(requireNonNullElse(groups, ""));
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "groups must be an RE2 pattern for a whole id, such as billing|mail-.*. " + e.getMessage());
        }
    }

    /** By the name of the cluster. */
    @ConfigurationProperties("allot")
    public record All(@DefaultValue Map<String, SteeringRules> steer) {
        /** The map lacks ALLOT_STEER_PROD_EU_GROUPS, which Spring finds only when asked for prod-eu. */
        public SteeringRules of(String cluster, Environment environment) {
            return Binder.get(environment)
                    .bind(
                            ConfigurationPropertyName.adapt("allot.steer." + cluster, '.'),
                            Bindable.of(SteeringRules.class))
                    .orElse(steer.getOrDefault(cluster, NONE));
        }
    }

    public boolean lists(String groupId) {
        return groups != null && Pattern.matches(groups, groupId);
    }
}
