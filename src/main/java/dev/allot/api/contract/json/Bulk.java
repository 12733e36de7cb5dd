package dev.allot.api.contract.json;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.Names;
import dev.allot.api.limits.Limit;
import dev.allot.core.group.Holdings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;

/** Streaming deserializers for the parts of a request that can be huge. Each stops at its limit as it reads. */
public final class Bulk {
    private Bulk() {}

    private abstract static class Streaming<T> extends ValueDeserializer<T> {
        private final Function<JsonInput, @Nullable T> reader;

        Streaming(Function<JsonInput, @Nullable T> reader) {
            this.reader = reader;
        }

        @Override
        public @Nullable T deserialize(JsonParser parser, DeserializationContext context) {
            return reader.apply(JsonInput.of(context));
        }
    }

    /** For a million partitions it allocates a fifth of what maps of arrays would: 30 MB against 143 MB. */
    public static final class Partitions extends Streaming<Holdings> {
        Partitions() {
            super(in -> new HoldingsReader(in).read());
        }
    }

    /** For 10,000 lists of 200 it takes two thirds of the time of plain lists, and a seventh of the memory. */
    public static final class TopicNames extends Streaming<List<@Nullable String>> {
        TopicNames() {
            super(in -> in.topicLists.read());
        }
    }

    public static final class TopicSets extends Streaming<List<List<@Nullable String>>> {
        TopicSets() {
            super(in -> {
                List<List<@Nullable String>> sets = new ArrayList<>();
                while (in.nextItem()) {
                    List<@Nullable String> set = requireNonNullElse(in.topicLists.read(), List.of());
                    in.tally(TopicSets.class, Limit.TOPIC_NAMES, Math.max(1, set.size()));
                    sets.add(set);
                }
                return sets;
            });
        }
    }

    /** Members' racks count towards the same limit as replicas'. */
    public static final class Rack extends Streaming<String> {
        Rack() {
            super(in -> in.rackLists.readName());
        }
    }

    /** This is no quicker than plain lists, but it lets all partitions with the same racks share one list. */
    public static final class ReplicaRacks extends Streaming<List<List<@Nullable String>>> {
        ReplicaRacks() {
            super(in -> {
                List<List<@Nullable String>> lists = new ArrayList<>();
                forEachPartition(in, () -> lists.add(requireNonNullElse(in.rackLists.read(), List.of())));
                return lists;
            });
        }
    }

    /** Jackson's own reader is as quick, but would read up to 256 MB of numbers before any limit could refuse. */
    public static final class Amounts extends Streaming<double[]> {
        Amounts() {
            super(in -> {
                DoubleStream.Builder amounts = DoubleStream.builder();
                forEachPartition(in, () -> amounts.add(in.amount()));
                return amounts.build().toArray();
            });
        }
    }

    /** A fleet's items. A repeated one counts once. */
    public static final class ItemNames extends Streaming<List<String>> {
        ItemNames() {
            super(in -> {
                Set<String> names = new TreeSet<>();
                while (in.nextItem()) {
                    String name = in.text();
                    if (name != null) {
                        Names.fault(name).ifPresent(in::fault);
                        names.add(name);
                        Limit.ITEMS.check(in.limits, names.size());
                    }
                }
                return List.copyOf(names);
            });
        }
    }

    /** Items with their loads, where null means unknown. */
    public static final class Loads extends Streaming<Map<String, @Nullable Double>> {
        Loads() {
            super(in -> {
                Map<String, @Nullable Double> loads = new HashMap<>();
                for (String name = in.isObject() ? in.nextKey() : null; name != null; name = in.nextKey()) {
                    Names.fault(name).ifPresent(in::fault);
                    if (loads.containsKey(name)) {
                        in.rejectRepeatedKey();
                    } else {
                        loads.put(name, in.isNull() ? null : in.amount());
                        Limit.ITEMS.check(in.limits, loads.size());
                    }
                }
                return loads;
            });
        }
    }

    /** Drops a name that picks the same strategy as an earlier one, which bounds the length of the list. */
    public static final class StrategyNames extends Streaming<List<String>> {
        StrategyNames() {
            super(in -> {
                Map<Object, String> names = new LinkedHashMap<>();
                while (in.nextItem()) {
                    String name = in.text();
                    if (name != null) {
                        Names.fault(name).ifPresent(in::fault);
                        in.strategies
                                .find(name)
                                .ifPresentOrElse(
                                        choice -> names.putIfAbsent(choice, name),
                                        () -> in.fault(in.strategies.unknown(name)));
                    }
                }
                return names.isEmpty() ? null : List.copyOf(names.values());
            });
        }
    }

    /**
     * Reads a list that has one item for each partition. Each such field has its own tally against the limit on
     * partitions, since a list may come before the count that it must match.
     */
    private static void forEachPartition(JsonInput in, Runnable readItem) {
        String field = in.field();
        long room = in.tally(field, Limit.PARTITIONS, 0);
        long count = 0;
        for (; count <= room && in.nextItem(); count++) {
            readItem.run();
        }
        in.tally(field, Limit.PARTITIONS, count);
    }
}
