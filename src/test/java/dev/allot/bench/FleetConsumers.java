package dev.allot.bench;

import static org.awaitility.Awaitility.await;

import dev.allot.assign.fleet.Processes;
import dev.allot.assign.fleet.Traffic;
import dev.allot.plugin.Broker;
import dev.allot.plugin.Scenario;
import dev.allot.testing.Api;
import dev.allot.testing.Server;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The guide's librdkafka consumer at 90% of its group's capacity, on default settings and a broker without our jar. */
final class FleetConsumers {
    private static final int SEED = Integer.getInteger("firstSeed", 1);
    private static final int SECONDS = Integer.getInteger("seconds", 420);

    private FleetConsumers() {}

    static void run() throws Exception {
        try (Broker broker = new Broker("group.consumer.assignors=uniform,range\n");
                Server allot = Server.jar()) {
            ExecutorService threads = Executors.newCachedThreadPool();
            List<Future<Object[]>> rows = Stream.of(Scenario.HOT_KEYS, Scenario.SLOW_MEMBER, Scenario.COSTLY_RECORDS)
                    .map(scenario -> threads.submit(() -> play(scenario, broker, allot.api())))
                    .toList();
            Table.head("traffic", "records", "lost", "repeated", "moves", "longest wait in each minute, s");
            for (Future<Object[]> row : rows) {
                Table.row(row.get());
            }
        }
    }

    private static Object[] play(Scenario scenario, Broker broker, Api allot) throws Exception {
        // Records take four times as long as in the other benchmarks, so that two cores can run 18 consumers.
        double[] rates = Arrays.stream(scenario.rates(SEED, 0.9, false))
                .map(rate -> rate / 4)
                .toArray();
        double[] costs =
                Arrays.stream(scenario.costs(SEED)).map(cost -> 4 * cost).toArray();
        String name = scenario.name();
        broker.createTopic(name, rates.length);
        try (Processes workers = new Processes()) {
            for (double speed : scenario.speeds(SEED)) {
                workers.start(
                        Processes.kafkaPython(),
                        "src/test/resources/fleet/paced_consumer.py",
                        allot.base(),
                        broker.address(),
                        name,
                        name,
                        "" + speed);
            }
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> allot.get("/fleets/" + name)
                                            .json()
                                            .at("/summary/unowned")
                                            .asInt(1)
                                    == 0
                            && allot.get("/fleets/" + name)
                                            .json()
                                            .at("/summary/items")
                                            .asInt()
                                    > 0);
            long sent;
            try (Traffic traffic = new Traffic(broker, name, rates, costs)) {
                TimeUnit.SECONDS.sleep(SECONDS);
                sent = traffic.stop();
            }
            await().atMost(Duration.ofMinutes(5))
                    .pollInterval(Duration.ofSeconds(5))
                    .until(() -> broker.committed(name).values().stream()
                                    .mapToLong(offset -> offset)
                                    .sum()
                            >= sent);
            List<String[]> read = workers.lines("read");
            long distinct = read.stream()
                    .map(parts -> parts[0] + " " + parts[1])
                    .distinct()
                    .count();
            long[] waits = new long[SECONDS / 60];
            for (String[] parts : read) {
                int minute = (int)
                        Math.min(waits.length - 1, Long.parseLong(parts[1]) / rates[Integer.parseInt(parts[0])] / 60);
                waits[minute] = Math.max(waits[minute], Math.round(Double.parseDouble(parts[2])));
            }
            return new Object[] {
                scenario.label,
                sent,
                sent - distinct,
                read.size() - distinct,
                allot.get("/fleets/" + name).ok().at("/summary/handedOver"),
                Arrays.toString(waits)
            };
        }
    }
}
