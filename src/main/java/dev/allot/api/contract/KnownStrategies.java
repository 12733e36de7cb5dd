package dev.allot.api.contract;

import dev.allot.api.refusal.Fault;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the checks of a request need to know of the strategies. The request is not yet known to be valid, so any of its
 * fields may be null.
 */
public interface KnownStrategies {
    /** What a name picks. Two names that pick the same give equal values. */
    Optional<?> find(String name);

    /** The message for a name that picks nothing. */
    String unknown(String name);

    /** What is wrong with the request's choice of strategy, as far as that is evident without history. */
    List<Fault> faultsOf(AssignmentRequest request);

    /** Nothing, unless none of the named strategies can honour the group. */
    List<Fault> faultsOf(@Nullable List<String> names, GroupDescription group);
}
