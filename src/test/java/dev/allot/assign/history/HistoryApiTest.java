package dev.allot.assign.history;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topics;
import dev.allot.testing.Api;
import dev.allot.testing.RandomGroups;
import dev.allot.testing.Requests;
import dev.allot.testing.TestService;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class HistoryApiTest {
    private final Api api = TestService.shared();
    private final String groupId = UUID.randomUUID().toString();

    private ObjectNode request(String... memberIds) {
        ObjectNode request = json(
                "{'groupId': '%s', 'strategy': 'cooperative-sticky', 'topics': [{'name': 't', 'partitions': 6}]}",
                groupId);
        ArrayNode members = request.putArray("members");
        Stream.of(memberIds).forEach(id -> members.addObject().put("id", id));
        return request;
    }

    private long latest() {
        return api.get("/groups/" + groupId).ok().get("generation").asLong();
    }

    @Test
    void startsEachGenerationFromTheLast() {
        assertThat(api.assign(request("a", "b")).ok().get("baseline").asString())
                .isEqualTo("none");
        JsonNode second = api.assign(request("a", "c").without("strategy")).ok();

        assertThat(second.get("generation").asInt()).isEqualTo(2);
        assertThat(second.get("strategy").asString()).isEqualTo("cooperative-sticky");
        assertThat(second.get("baseline").asString()).isEqualTo("history");
        assertThat(second.at("/plan/0"))
                .isEqualTo(json("{'releaseOthers': true, 'fence': ['b'], 'revoke': {}, 'assign': {}}"));
        assertThat(api.get("/groups/" + groupId + "/generations/2").ok().get("response"))
                .isEqualTo(second);
        api.get("/groups/" + groupId + "/generations/3").problem(404);
        api.get("/groups/" + groupId + "/generations/0").problem(404);
    }

    @Test
    void replaysARetryInAnyOrderAndBeforeAnyConflict() {
        for (int seed = 0; seed < 100; seed++) {
            RandomGroups groups = new RandomGroups(seed).withRacks(true);
            Group group = groups.fresh();
            ObjectNode request = Requests.of(group, "spread", groups.claims(group))
                    .put("groupId", groupId)
                    .put("expectedGeneration", seed);
            ObjectNode first = (ObjectNode) api.assign(request).ok();

            assertThat(first.has("replayed")).isFalse();
            assertThat(api.assign(Requests.shuffled(request, new Random(seed))).ok())
                    .isEqualTo(first.put("replayed", true));
            assertThat(api.assign(api.get("/groups/" + groupId).ok().get("request"))
                            .ok())
                    .isEqualTo(first);
        }
        assertThat(latest()).isEqualTo(100);
    }

    @Test
    void dryRunsAndRefusalsRecordNothing() {
        assertThat(api.assign(request("a").put("expectedGeneration", 1))
                        .problem(409)
                        .get("currentGeneration")
                        .asInt(-1))
                .isZero();
        api.assign(request("a")).ok();
        JsonNode dry = api.assign(request("a").put("dryRun", true)).ok();

        assertThat(dry.get("baseline").asString()).isEqualTo("history");
        assertThat(dry.propertyNames()).doesNotContain("generation", "replayed");
        assertThat(api.assign(request("b").put("expectedGeneration", 0))
                        .problem(409)
                        .get("currentGeneration")
                        .asInt())
                .isEqualTo(1);
        api.assign(request("b").put("expectedGeneration", 0).put("dryRun", true))
                .problem(409);
        api.assign(request("b", "b")).problem(400);
        api.assign(request("b").set("options", json("{'tolerance': 1}"))).problem(400);
        assertThat(latest()).isEqualTo(1);
    }

    @Test
    void namesEveryKindOfChange() {
        api.assign(json("""
                {'groupId': '%s', 'topics': [{'name': 'old', 'partitions': 1}, {'name': 't', 'partitions': 1}],
                 'members': [{'id': 'a'}, {'id': 'b', 'topics': ['t']}, {'id': 'c'}]}""", groupId)).ok();
        JsonNode triggers = api.assign(json("""
                {'groupId': '%s', 'strategy': 'sticky', 'topics': [{'name': 'new', 'partitions': 1}, {'name': 't', 'partitions': 2}],
                 'members': [{'id': 'a'}, {'id': 'b', 'pattern': 'n.*'}, {'id': 'd'}]}""", groupId)).ok().get("triggers");

        assertThat(triggers)
                .containsExactly(
                        json("{'type': 'member-joined', 'member': 'd'}"),
                        json("{'type': 'member-left', 'member': 'c'}"),
                        json("{'type': 'subscription-changed', 'member': 'b'}"),
                        json("{'type': 'topic-added', 'topic': 'new'}"),
                        json("{'type': 'partitions-changed', 'topic': 't'}"),
                        json("{'type': 'topic-removed', 'topic': 'old'}"),
                        json("{'type': 'strategy-changed'}"));
    }

    private ObjectNode staticRequest(String... idsOfInstances) {
        ObjectNode request = request(idsOfInstances);
        for (int i = 0; i < idsOfInstances.length; i++) {
            ((ObjectNode) request.get("members").get(i)).put("instanceId", "pod-" + i);
        }
        return request;
    }

    @Test
    void followsAStaticMemberAcrossIds() {
        JsonNode before = api.assign(staticRequest("a", "b", "c")).ok().get("assignment");
        JsonNode renamed = api.assign(staticRequest("b", "a", "z")).ok();

        assertThat(renamed.at("/metrics/migration/kept").asInt()).isEqualTo(6);
        assertThat(renamed.get("triggers")).isEmpty();
        assertThat(renamed.at("/assignment/b")).isEqualTo(before.get("a"));

        api.assign(staticRequest("b", "a")).ok();
        assertThat(api.assign(staticRequest("b", "a", "back")).ok().at("/assignment/back"))
                .isEqualTo(before.get("c"));
    }

    @Test
    void startsARestartedStaticMemberOnWhatItsOldIdHeld() {
        JsonNode before = api.assign(staticRequest("a", "b")).ok().get("assignment");
        JsonNode answer =
                api.assign(staticRequest("a", "b2").set("previous", before)).ok();

        assertThat(answer.at("/metrics/migration/kept").asInt()).isEqualTo(6);
        assertThat(answer.get("plan"))
                .containsExactly(json("{'fence': ['b'], 'revoke': {}, 'assign': {'b2': %s}}", before.get("b")));
    }

    @Test
    void aReturningMemberGetsOnlyWhatItHeldBefore() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            Topics topics = new RandomGroups(seed).fresh().topics();
            Subscription all = Subscription.of(IntStream.range(0, topics.count()));
            List<Member> members = IntStream.range(0, 2 + random.nextInt(9))
                    .mapToObj(i -> new Member("m" + i, all))
                    .toList();
            String id = groupId + seed;
            Function<List<Member>, JsonNode> assign =
                    present -> api.assign(Requests.of(Group.of(topics, present), "sticky", null)
                                    .put("groupId", id))
                            .ok()
                            .get("assignment");
            JsonNode before = assign.apply(members);

            for (int trip = 0; trip < 3; trip++) {
                Member away = members.get(random.nextInt(members.size()));
                assertThat(assign.apply(members.stream()
                                        .filter(member -> !member.equals(away))
                                        .toList())
                                .has(away.id()))
                        .isFalse();
                JsonNode after = assign.apply(members);
                assertThat(Requests.partitions(after.get(away.id())))
                        .as("seed %d", seed)
                        .isSubsetOf(Requests.partitions(before.get(away.id())));
                before = after;
            }
        }
    }

    @Test
    void remembersOnlySoManyDepartedMembers() {
        try (TestService service = TestService.start("allot.history.departed-members=3")) {
            List<Double> sizes = new ArrayList<>();
            for (int step = 10; step < 30; step++) {
                service.api().assign(request("m" + step)).ok();
                sizes.add(service.api().metric("allot_history_size_bytes"));
            }
            double growthWhileFilling = sizes.get(2) - sizes.get(1);
            assertThat(sizes.get(19) - sizes.get(18)).isLessThan(growthWhileFilling - 5);
        }
    }

    @Test
    void racingRequestsFormOneChain() {
        List<JsonNode> answers = Racers.race(
                8,
                20,
                (racer, step) ->
                        api.assign(request("r" + racer + "-" + step, "steady")).ok());

        Racers.assertOneChain(api, groupId, answers);
        assertThat(latest()).isEqualTo(160);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a/b",
                "a/../b",
                "/",
                "...",
                "a.json",
                "a;b=c",
                "100%",
                "%2F",
                "two words",
                " ",
                "a\\b",
                "a+b",
                "?#",
                "größe 🧩",
                "{x}",
                "*"
            })
    void anyLegalIdWorksInAPath(String id) {
        api.assign(request("a").put("groupId", id)).ok();
        String path = "/groups/" + Api.segment(id);

        assertThat(api.get(path).ok().get("groupId").asString()).isEqualTo(id);
        assertThat(api.get(path + "/generations").ok().get("items")).hasSize(1);
        assertThat(api.delete(path).status()).isEqualTo(204);
        api.get(path).problem(404);
        api.get(path + "/generations").problem(404);
    }

    @Test
    void pagesGroupsAndGenerations() {
        Stream.of("a", "b", "c", "d", "e").forEach(id -> {
            api.assign(request(id)).ok();
            api.assign(request(id).put("groupId", groupId + "/" + id)).ok();
        });

        assertThat(pages("/groups/" + groupId + "/generations?limit=2", "generation"))
                .containsExactly("5", "4", "3", "2", "1");
        assertThat(pages("/groups?limit=7", "groupId"))
                .doesNotHaveDuplicates()
                .containsSequence(groupId, groupId + "/a", groupId + "/b");
        Stream.of("limit=0", "limit=many", "cursor=*")
                .forEach(query -> api.get("/groups?" + query).problem(400));
    }

    @Test
    void saysWhatTypeAParameterMustHave() {
        assertThat(api.get("/groups?limit=many").problem(400).get("detail").asString())
                .isEqualTo("'limit' must be a whole number.");
        assertThat(api.get("/groups/g/generations/1?explain=maybe")
                        .problem(400)
                        .get("detail")
                        .asString())
                .isEqualTo("'explain' must be true or false.");
    }

    private List<String> pages(String path, String field) {
        return Stream.iterate(
                        api.get(path).ok(),
                        Objects::nonNull,
                        page -> page.has("next")
                                ? api.get(path + "&cursor=" + page.get("next").asString())
                                        .ok()
                                : null)
                .flatMap(page -> page.get("items").valueStream())
                .map(item -> item.get(field).asString())
                .toList();
    }
}
