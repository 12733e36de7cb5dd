package dev.allot.bench;

import static dev.allot.testing.Api.json;

import dev.allot.core.engine.Engine;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.strategy.SpreadStrategy;
import dev.allot.core.strategy.StickyStrategy;
import dev.allot.core.strategy.Strategy;
import dev.allot.core.strategy.WeightedStrategy;
import dev.allot.testing.Server;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What rules cost in the engine, and how long /sizings takes. */
final class RulesReport {
    private static final Map<String, UnaryOperator<Group>> RULES = new LinkedHashMap<>();

    static {
        RULES.put("joins", RulesReport::joined);
        RULES.put("draining", group -> ruled(group, false, false, true));
        RULES.put("caps", group -> ruled(group, false, true, false));
        RULES.put("hosts", group -> ruled(group, true, false, false));
        RULES.put("all four", group -> ruled(joined(group), true, true, true));
    }

    private RulesReport() {}

    static void run() throws IOException {
        for (Strategy strategy : List.of(StickyStrategy.cooperative(), new SpreadStrategy(), new WeightedStrategy())) {
            Table.head(
                    Stream.concat(Stream.of(strategy.name() + ", after churn", "no rules, ms"), RULES.keySet().stream())
                            .toArray(String[]::new));
            (strategy instanceof WeightedStrategy ? Set.of(Shape.ZIPF_100K) : Shape.UNWEIGHTED)
                    .forEach(shape -> row(shape, strategy));
        }
        sizings();
    }

    /** Each contender starts from a state that was settled under its own rules, and the contenders take turns. */
    private static void row(Shape shape, Strategy strategy) {
        List<Group> groups = Stream.concat(Stream.of(UnaryOperator.<Group>identity()), RULES.values().stream())
                .map(rules -> rules.apply(shape.afterChurn(before -> new Engine(rules.apply(before)).assign(strategy))))
                .toList();
        double[] best = DoubleStream.generate(() -> Double.POSITIVE_INFINITY)
                .limit(groups.size())
                .toArray();
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long end = System.nanoTime() + Duration.ofSeconds(3).toNanos();
        for (int round = 0; round < 15 || System.nanoTime() < end; round++) {
            for (int i = 0; i < best.length; i++) {
                long start = clock.getCurrentThreadCpuTime();
                new Engine(groups.get(i)).assign(strategy);
                best[i] = Math.min(best[i], (clock.getCurrentThreadCpuTime() - start) / 1e6);
            }
        }
        Table.row(Stream.concat(
                        Stream.of(shape.label, best[0]),
                        Arrays.stream(best).skip(1).mapToObj(millis -> millis / best[0]))
                .toArray());
    }

    /** Topics in pairs, as far as both have the same subscribers. */
    private static Group joined(Group group) {
        List<String> names = group.topics().names();
        return group.joining(IntStream.range(0, names.size() / 2)
                .filter(pair -> Arrays.equals(
                        group.cohorts().reading(2 * pair), group.cohorts().reading(2 * pair + 1)))
                .mapToObj(pair -> names.subList(2 * pair, 2 * pair + 2))
                .toList());
    }

    /** Hosts of 4; a cap on everybody at two to four times the mean count; one in a hundred draining. */
    private static Group ruled(Group group, boolean hosts, boolean caps, boolean draining) {
        int cap = Integer.highestOneBit(4 * group.topics().partitionCount() / group.memberCount());
        List<Member> members = group.members().stream()
                .map(member -> {
                    int number = Integer.parseInt(member.id().substring("member-".length()));
                    return member.withRules(
                            hosts ? "host-" + number / 4 : null,
                            caps ? cap : Member.NO_CAP,
                            draining && number % 100 == 7);
                })
                .toList();
        return Group.of(group.topics(), members).with(group.ownership()).joining(group.joins());
    }

    private static void sizings() throws IOException {
        Table.head(
                "/sizings, 10,000 weighted partitions, up to 1,000 members",
                "first call, ms",
                "fifth call, ms",
                "members needed");
        for (double sigma : List.of(0.1, 1.0)) {
            Random random = new Random(1);
            double[] weights = DoubleStream.generate(() -> Math.exp(sigma * random.nextGaussian()))
                    .limit(10_000)
                    .toArray();
            ObjectNode request = json(
                    "{'topics': [{'name': 't', 'partitions': 10000, 'weights': %s}], 'targetLoad': %s}",
                    Arrays.toString(weights), sigma < 1 ? 15 : 60);
            try (Server jar = Server.jar()) {
                double[] millis = new double[5];
                JsonNode answer = null;
                for (int call = 0; call < millis.length; call++) {
                    long start = System.nanoTime();
                    answer = jar.api().post("/sizings", request).ok();
                    millis[call] = (System.nanoTime() - start) / 1e6;
                }
                Table.row(
                        "log-normal, σ = " + sigma,
                        millis[0],
                        millis[4],
                        answer.path("membersNeeded").asInt());
            }
        }
    }
}
