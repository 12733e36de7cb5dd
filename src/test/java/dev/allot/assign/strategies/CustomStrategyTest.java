package dev.allot.assign.strategies;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.core.group.Assignment;
import dev.allot.core.group.Group;
import dev.allot.core.strategy.RangeStrategy;
import dev.allot.core.strategy.RoundRobinStrategy;
import dev.allot.core.strategy.Strategy;
import dev.allot.testing.Api;
import dev.allot.testing.Docs;
import dev.allot.testing.TestService;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

class CustomStrategyTest {
    private record Faulty(String name, Function<Group, Assignment> behaviour) implements Strategy {
        @Override
        public Assignment assign(Group group) {
            return behaviour.apply(group);
        }
    }

    private static ObjectNode request(String strategy) {
        return Api.json("""
                {'groupId': 'g', 'strategy': '%s', 'topics': [{'name': 't', 'partitions': 3}],
                 'members': [{'id': 'a', 'unsubscribed': true}, {'id': 'b'}, {'id': 'c'}]}""", strategy);
    }

    @Test
    void theManualsExampleWorksEverywhere(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(
                folder.resolve("FailoverStrategy.java"),
                Docs.blocks("docs/strategies.md", "java").get(0));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", folder.toString(), source.toString()))
                .isZero();

        ClassLoader original = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader withExample =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, original)) {
            Thread.currentThread().setContextClassLoader(withExample);
            try (TestService service = TestService.start()) {
                assertThat(service.api().get("/strategies").ok().findValuesAsString("name"))
                        .contains("failover");
                assertThat(service.api().assign(request("Fail-Over")).ok().get("assignment"))
                        .isEqualTo(Api.json("{'a': {}, 'b': {'t': [0, 1, 2]}, 'c': {}}"));
            }
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }
    }

    @Test
    void aFaultyStrategyGivesAnErrorAndRecordsNothing() {
        List<Faulty> faulty = List.of(
                new Faulty("forgetful", Assignment::new),
                new Faulty("silent", group -> null),
                new Faulty("throwing", group -> {
                    throw new IllegalStateException("java.secret");
                }),
                new Faulty("misdirecting", group -> {
                    Assignment assignment = new RangeStrategy().assign(group);
                    assignment.assign(0, group.indexOf("a"));
                    return assignment;
                }));
        try (TestService service = TestService.start(faulty, "logging.level.dev.allot=off")) {
            faulty.forEach(strategy -> assertThat(service.api()
                            .assign(request(strategy.name()))
                            .problem(500)
                            .get("type")
                            .asString())
                    .endsWith("strategy-failed"));
            service.api().get("/groups/g").problem(404);
        }
    }

    @Test
    void aClashOfNamesStopsTheStart() {
        assertThatThrownBy(() -> new Catalog(
                        List.of(new RoundRobinStrategy(), new Faulty("Round-Robin", Assignment::new)), "roundrobin"))
                .hasMessageContaining("Two strategies answer to the name");
    }
}
