package dev.allot.bench;

import dev.allot.cluster.watch.LiveCase;
import dev.allot.cluster.watch.LiveCase.Trouble;
import dev.allot.plugin.Broker;
import dev.allot.testing.Server;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What ./demo runs: a real broker, groups with different troubles, and the built jar watching them. */
final class Demo {
    private Demo() {}

    static void run() throws Exception {
        try (Broker broker = new Broker()) {
            Map<String, String> settings = Map.of("auto.commit.interval.ms", "1000", "max.poll.records", "50");
            Map<Trouble, LiveCase> sick = new EnumMap<>(Trouble.class);
            for (Trouble trouble : List.of(Trouble.STUCK, Trouble.SLOW, Trouble.HOT_KEYS, Trouble.TOO_FEW)) {
                sick.put(trouble, new LiveCase(broker, trouble.groupId(), settings));
            }
            Map<String, String> modern = new HashMap<>(settings);
            modern.putAll(Map.of("group.protocol", "consumer", "group.remote.assignor", "allot-weighted"));
            try (LiveCase steered = new LiveCase(broker, "hot-keys-steered", modern);
                    LiveCase well = new LiveCase(broker, "well", settings);
                    Server allot = Server.jar(
                            "allot.clusters.demo.bootstrap.servers=" + broker.address(),
                            "allot.watch.interval=2s",
                            "allot.watch.window=1m",
                            "allot.steer.demo.groups=" + steered.id)) {
                System.out.printf("""

                        Open %s/ in a browser. The broker is at %s.
                        The group '%s' stays healthy. The others fall ill in half a minute, and are found within a minute of that.
                        Allot may steer '%s', and mends it. The group 'hot-keys' has the same traffic, and is left alone.
                        Press Ctrl-C to stop, or it stops by itself in an hour.
                        """, allot.api().base(), broker.address(), well.id, steered.id);
                TimeUnit.SECONDS.sleep(30);
                for (var group : sick.entrySet()) {
                    group.getValue().begin(group.getKey(), Duration.ZERO);
                }
                steered.begin(Trouble.HOT_KEYS, Duration.ZERO);
                TimeUnit.HOURS.sleep(1);
            }
        }
    }
}
