package dev.allot.diagnose.advice;

import dev.allot.api.contract.Assignor;
import dev.allot.core.group.Group;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** How each client spells its list of assignors. */
record ClientSettings(Platform platform, Group group) {
    private static final String LIST = "partition.assignment.strategy";

    /** The first is the one that the group is to run. */
    Map<String, String> listing(List<Assignor> assignors) {
        Function<Function<Assignor, String>, String> each =
                name -> assignors.stream().map(name).collect(Collectors.joining(","));
        Map<String, String> settings = new LinkedHashMap<>();
        switch (platform.kind()) {
            case SARAMA ->
                settings.put(
                        "Consumer.Group.Rebalance.GroupStrategies",
                        "[]sarama.BalanceStrategy{"
                                + each.apply(assignor -> "sarama.NewBalanceStrategy" + assignor.stem + "()") + "}");
            case FRANZ_GO ->
                settings.put("kgo.Balancers", each.apply(assignor -> "kgo." + assignor.stem + "Balancer()"));
            case PYTHON ->
                settings.put(
                        "partition_assignment_strategy",
                        "[" + each.apply(assignor -> assignor.stem + "PartitionAssignor") + "]");
            case LIBRDKAFKA -> settings.put(LIST, each.apply(assignor -> assignor.label));
            default -> {
                settings.put(LIST, each.apply(Assignor::consumerClass));
                // KIP-1274 is to change the default in Kafka 5.0, and the list is an error under the other protocol.
                settings.put("group.protocol", "classic");
            }
        }
        Assignor target = assignors.get(0);
        if (target.isOurs() && !group.joins().isEmpty()) {
            settings.put(
                    "allot.co.partitioned",
                    group.joins().stream()
                            .map(set -> String.join("+", set))
                            .sorted()
                            .collect(Collectors.joining(",")));
        }
        if (target == Assignor.ALLOT_WEIGHTED && group.options().tolerance() != null) {
            settings.put("allot.tolerance", group.options().tolerance().toString());
        }
        if (target.isOurs() && group.options().maxMoves() != null) {
            settings.put("allot.max.moves", group.options().maxMoves().toString());
        }
        return prefixed(settings);
    }

    /** A framework passes on the settings that begin with its prefix. */
    Map<String, String> prefixed(Map<String, String> settings) {
        String prefix = switch (platform.client()) {
            case "connect" -> "consumer.override.";
            case "smallrye" -> "mp.messaging.incoming.CHANNEL.";
            default -> "";
        };
        Map<String, String> prefixed = new LinkedHashMap<>();
        settings.forEach((name, value) -> prefixed.put(prefix + name, value));
        return prefixed;
    }

    /** A backslash in a topic's name would begin an escape. */
    static String asProperties(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue().replace("\\", "\\\\"))
                .collect(Collectors.joining("\n"));
    }
}
