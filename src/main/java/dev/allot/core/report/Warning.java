package dev.allot.core.report;

import java.util.Collection;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Something that did not stop the answer but deserves a look.
 *
 * @param code What kind of thing it is. In an assignment, `idle-members` means that members which are not draining got
 *     no partition. `partial-subscription` means that a member reads only part of a set of joined topics, and so gets
 *     none of it. `unassigned` means that the caps left no room for some partitions, and `cannot-drain` that draining
 *     members must keep some. `max-moves-too-low` means that more moves would help, but no step fits within `maxMoves`.
 *     `weights-from-history` means that the request has no weights, so the group's last ones were used. `no-weights` means that there are none at all, and no capacities, so `weighted` balances by count. `guessed-weights` means that some topics lack them. `unknown-topic`
 *     means that a member subscribes to a topic that is not listed, and `unsubscribed-topic` that nobody reads a listed
 *     one. `unknown-partition` means that `previous` claims a partition that does not exist, and `conflicting-claims`
 *     that claims tie, so that a partition has no owner. `differs-from-kafka` means that one of Kafka's sticky classes
 *     was named, but the answer is Allot's own. `heavy-partition` means that one partition alone sets the peak load.
 *     `ignored-input` means that the strategy does not use the racks, weights or capacities that were given. Sizings
 *     and imports have codes of their own, and more may be added.
 * @param message A sentence with a few examples and the total.
 */
public record Warning(String code, String message) {
    private static final int EXAMPLES = 3;

    /** A warning that ends with the first few of the examples, or nothing if there are none. */
    public static Optional<Warning> about(String code, String subject, Collection<String> examples) {
        return examples.isEmpty()
                ? Optional.empty()
                : Optional.of(about(code, subject, examples.stream(), examples.size()));
    }

    public static Warning about(String code, String subject, Stream<String> examples, long total) {
        return new Warning(code, "%s: %s.".formatted(subject, list(examples, total)));
    }

    /** Such as {@code a, b, c, … (7 in all)}. */
    public static String list(Stream<String> examples, long total) {
        return examples.limit(EXAMPLES).collect(Collectors.joining(", ")) + (total > EXAMPLES ? ", …" : "") + " ("
                + total + " in all)";
    }
}
