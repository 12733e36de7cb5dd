package dev.allot.api.http;

import static dev.allot.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.allot.testing.Api;
import dev.allot.testing.TestService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.mock.web.MockFilterChain;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import tools.jackson.databind.node.ObjectNode;

/** A slip in a request's URL or headers changes nothing and shows nothing. */
class SlipsTest {
    private final Api api = TestService.shared();

    private static ObjectNode request(String groupId) {
        return json(
                "{'groupId': '%s', 'topics': [{'name': 'té', 'partitions': 2}], 'members': [{'id': 'ü€'}]}", groupId);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dryRun=true",
                "dry_run",
                "trace=1&DRY-RUN=1",
                "dry%52un=1",
                "strategy=sticky",
                "expectedGeneration=0",
                "explain=true",
                "maxMoves=1",
                "options.maxMoves=1"
            })
    void refusesAFieldOfTheBodyInTheQuery(String query) {
        assertThat(api.post("/assignments?" + query, request("slip"))
                        .problem(400)
                        .get("detail")
                        .asString())
                .contains("is a field of the JSON body");
        api.get("/groups/slip").problem(404);
    }

    @Test
    void knowsEachCallsOwnFieldsAndLetsAGatewaysParametersPass() {
        ObjectNode group = request("").without("groupId");
        api.post("/comparisons?strategies=range", group).problem(400);
        api.post("/simulations?events=1", group).problem(400);
        api.post("/sizings?targetLoad=1", group).problem(400);
        api.post("/assignments?api_key=dryRun&id=1&client=x&=&", group).ok();
    }

    @Test
    void deletesOnlyWhatWasMeant() {
        api.assign(request("slip-q")).ok();
        api.assign(request("slip-q;other")).ok();

        assertThat(api.delete("/groups/slip-q;other").problem(400).get("detail").asString())
                .contains("%3B");
        api.delete("/groups/slip-q?dryRun=true").problem(400);
        assertThat(api.delete("/groups/slip-q%3Bother").status()).isEqualTo(204);
        api.get("/groups/slip-q%3Bother").problem(404);
        api.get("/groups/slip-q").ok();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "UTF-16BE", "UTF-32LE", "ISO-8859-1", "US-ASCII"})
    void answersInUtf8WhateverCharsetIsAccepted(String charset) {
        Api.Reply reply = api.send(api.request("/assignments")
                .header("Content-Type", "application/json")
                .header("Accept", "application/json;charset=" + charset)
                .POST(HttpRequest.BodyPublishers.ofString(
                        request("").without("groupId").toString())));

        assertThat(reply.ok().get("assignment").propertyNames()).containsExactly("ü€");
        assertThat(reply.header("Content-Type")).isEqualTo("application/json");
    }

    private static boolean serves(Api api, String host, String forwardedHost) throws IOException {
        String answer = api.raw("GET /groups", "Host: " + host, "X-Forwarded-Host: " + forwardedHost);
        assertThat(answer).containsAnyOf("HTTP/1.1 200", "allot.allowed-hosts");
        return answer.startsWith("HTTP/1.1 200");
    }

    @Test
    void onLoopbackAnswersOnlyToLoopbackNames() throws IOException {
        for (String host : List.of("localhost", "LOCALHOST.:1", "allot.localhost", "127.0.0.2:8080", "[::1]:8080")) {
            assertThat(serves(api, host, "gateway.test")).as(host).isTrue();
        }
        for (String host :
                List.of("evil.test", "localhost.evil.test", "127.0.0.1.evil.test:80", "notlocalhost", "0.0.0.0")) {
            assertThat(serves(api, host, "localhost")).as(host).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, Allot.Test, allot.test:443, true",
        "127.0.0.1, allot.test, evil.test, false",
        "0.0.0.0, , any.test, true",
        "0.0.0.0, allot.test, evil.test, false",
        "0.0.0.0, allot.test, 192.0.2.7:8080, true"
    })
    void answersToListedNames(String bound, String listed, String host, boolean served) throws Exception {
        ServerProperties server = new ServerProperties();
        server.setAddress(InetAddress.getByName(bound));
        MockHttpServletRequest request = new MockHttpServletRequest();
        request.addHeader("Host", host);
        MockFilterChain chain = new MockFilterChain();
        new AddressFilter(
                        server,
                        new AddressFilter.HostSettings(Stream.ofNullable(listed).toList()),
                        (in, out, handler, refusal) -> null)
                .doFilter(request, new MockHttpServletResponse(), chain);

        assertThat(chain.getRequest() != null).isEqualTo(served);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"*.example.test", "*", "allot_api", "https://allot.test", "allot.test/allot", "a.test b.test"})
    void refusesToListANameThatNoRequestCanHave(String name) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new AddressFilter.HostSettings(List.of("Allot.test:80", " [2001:db8::1]:80", name)))
                .withMessageContaining("'" + name + "'");
    }
}
