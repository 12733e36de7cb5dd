package dev.allot.assign.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Api;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writers that race for one group. Each request brings one new member, whose id begins with {@code r}. */
public final class Racers {
    private Racers() {}

    public static <T> List<T> race(int racers, int steps, BiFunction<Integer, Integer, T> call) {
        ExecutorService threads = Executors.newFixedThreadPool(racers);
        try {
            List<CompletableFuture<List<T>>> runs = IntStream.range(0, racers)
                    .mapToObj(racer -> CompletableFuture.supplyAsync(
                            () -> IntStream.range(0, steps)
                                    .mapToObj(step -> call.apply(racer, step))
                                    .toList(),
                            threads))
                    .toList();
            return runs.stream().flatMap(run -> run.join().stream()).toList();
        } finally {
            threads.shutdownNow();
        }
    }

    /** Every acknowledged answer is stored as it was given, and each generation started from the one before it. */
    public static void assertOneChain(Api api, String groupId, List<JsonNode> acknowledged) {
        int latest = api.get("/groups/" + groupId).ok().get("generation").asInt();
        List<JsonNode> chain = IntStream.rangeClosed(1, latest)
                .mapToObj(n ->
                        api.get("/groups/" + groupId + "/generations/" + n).ok().get("response"))
                .toList();
        for (JsonNode answer : acknowledged) {
            assertThat(chain.get(answer.get("generation").asInt() - 1))
                    .isEqualTo(((ObjectNode) answer).without("replayed"));
        }
        for (int i = 1; i < latest; i++) {
            String leaver = chain.get(i - 1).get("assignment").propertyNames().stream()
                    .filter(id -> id.startsWith("r"))
                    .findFirst()
                    .orElseThrow();
            assertThat(chain.get(i).get("triggers"))
                    .contains(Api.json("{'type': 'member-left', 'member': '%s'}", leaver));
        }
    }
}
