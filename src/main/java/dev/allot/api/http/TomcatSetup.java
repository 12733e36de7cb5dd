package dev.allot.api.http;

import java.util.stream.Stream;
import org.apache.catalina.core.StandardHost;
import org.apache.tomcat.util.buf.EncodedSolidusHandling;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.MimeMappings;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

@Component
class TomcatSetup implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
    private static final int HEAP_PER_CONNECTION = 64 << 10;
    private static final int HEAP_PER_THREAD = 256 << 10;

    private final JsonMapper json;

    TomcatSetup(JsonMapper json) {
        this.json = json;
    }

    @Override
    public void customize(TomcatServletWebServerFactory factory) {
        // A group id may hold slashes and backslashes. Encoded, they are part of one path segment.
        factory.addConnectorCustomizers(connector -> {
            connector.setEncodedSolidusHandling(EncodedSolidusHandling.PASS_THROUGH.getValue());
            connector.setEncodedReverseSolidusHandling(EncodedSolidusHandling.PASS_THROUGH.getValue());
        });
        // So that a browser shows the manual's pages, and does not download them.
        MimeMappings types = new MimeMappings();
        Stream.of("md", "py", "java", "yml", "yaml").forEach(ending -> types.add(ending, "text/plain;charset=UTF-8"));
        factory.addMimeMappings(types);
        factory.setProtocol(FrugalProtocol.class.getName());
        // Neither a crowd of connections nor one of stalled requests may fill a small heap.
        factory.addConnectorCustomizers(connector -> {
            FrugalProtocol protocol = (FrugalProtocol) connector.getProtocolHandler();
            long heap = Runtime.getRuntime().maxMemory();
            protocol.setMaxConnections((int) Math.min(protocol.getMaxConnections(), heap / HEAP_PER_CONNECTION));
            protocol.setMaxThreads((int) Math.min(protocol.getMaxThreads(), heap / HEAP_PER_THREAD));
        });
        factory.addContextCustomizers(context -> {
            StandardHost host = (StandardHost) context.getParent();
            host.setErrorReportValveClass(ProblemValve.class.getName());
            host.getPipeline().addValve(new ProblemValve(json));
        });
    }
}
