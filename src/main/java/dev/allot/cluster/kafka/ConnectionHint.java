package dev.allot.cluster.kafka;

import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.utils.Utils;

/**
 * Says why a cluster may be out of reach. Kafka's client reports a wrong port, a forgotten login and a TLS mismatch as
 * the same timeout, so this knocks once at the first configured server. It sends and quotes no secret.
 */
record ConnectionHint(String cluster, Map<String, ?> properties) {
    private static final int WAIT_MILLIS = 1500;

    /** A SaslHandshake of version 1 for no mechanism, with the correlation id 7. Any listener without TLS answers it. */
    private static final byte[] KNOCK = {0, 0, 0, 12, 0, 17, 0, 1, 0, 0, 0, 7, 0, 0, 0, 0};

    private static final int TLS_ALERT = 0x15;

    String find() {
        return missingFile().orElseGet(() -> {
            // Anything before an @ would be a user and a password.
            String address = String.valueOf(properties.get("bootstrap.servers"))
                    .replaceFirst("(?s).*@", "")
                    .split(",", -1)[0]
                    .strip();
            String host = Utils.getHost(address);
            Integer port = Utils.getPort(address);
            return host == null || port == null || port > 65_535
                    ? "'%s' is no host and port. Check %s.".formatted(address, setting("bootstrap.servers"))
                    : "%s %s".formatted(address, knock(new InetSocketAddress(host, port)));
        });
    }

    private Optional<String> missingFile() {
        return properties.keySet().stream()
                .filter(key -> key.startsWith("ssl.") && key.endsWith(".location"))
                .map(key -> Map.entry(key, String.valueOf(properties.get(key))))
                .filter(file -> !file.getValue().contains("${") && !new File(file.getValue()).canRead())
                .map(file -> "The file %s cannot be read. Check %s.".formatted(file.getValue(), setting(file.getKey())))
                .findFirst();
    }

    private String knock(InetSocketAddress address) {
        try (Socket socket = new Socket()) {
            socket.connect(address, WAIT_MILLIS);
            socket.setSoTimeout(WAIT_MILLIS);
            socket.getOutputStream().write(KNOCK);
            return judge(ByteBuffer.wrap(socket.getInputStream().readNBytes(10)));
        } catch (UnknownHostException e) {
            return "has a name that does not resolve. Check %s.".formatted(setting("bootstrap.servers"));
        } catch (ConnectException e) {
            return "refuses connections. Check that the broker runs, and the port in %s."
                    .formatted(setting("bootstrap.servers"));
        } catch (IOException e) {
            return "does not answer as a broker does. Check any firewall, the port in %s, and whether it needs TLS."
                    .formatted(setting("bootstrap.servers"));
        }
    }

    private String judge(ByteBuffer reply) {
        String protocol = Objects.toString(properties.get("security.protocol"), "PLAINTEXT")
                .strip()
                .toUpperCase(Locale.ROOT);
        if (reply.limit() == 0) {
            return "hangs up without an answer. It may be a proxy whose broker is down, or expect TLS. Check the broker, and %s."
                    .formatted(setting("security.protocol"));
        }
        boolean isTls = reply.get(0) == TLS_ALERT;
        if (!isTls && (reply.limit() < 10 || reply.getInt(4) != 7)) {
            return "is no Kafka broker. Check the port in %s.".formatted(setting("bootstrap.servers"));
        } else if (isTls && !protocol.endsWith("SSL")) {
            return "seems to expect TLS. Set %s to SSL or SASL_SSL.".formatted(setting("security.protocol"));
        } else if (isTls) {
            return "expects TLS. Check the truststore, whether %s must be SASL_SSL, and the credentials."
                    .formatted(setting("security.protocol"));
        }
        String wanted = reply.getShort(8) == Errors.ILLEGAL_SASL_STATE.code() ? "PLAINTEXT" : "SASL_PLAINTEXT";
        return wanted.equals(protocol)
                ? "answers. Check the other properties under %s, and that the addresses in the brokers' advertised.listeners can be reached from here."
                        .formatted(setting("*"))
                : "has no TLS, and %s. Set %s to %s."
                        .formatted(
                                wanted.equals("PLAINTEXT") ? "takes no login" : "expects a SASL login",
                                setting("security.protocol"),
                                wanted);
    }

    private String setting(String property) {
        return "allot.clusters.%s.%s".formatted(cluster, property);
    }
}
