package dev.allot.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Examples from the manual, so that tests run what it shows. */
public final class Docs {
    private Docs() {}

    /** The page's fenced blocks in a language. */
    public static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Path.of(page)))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** A real nginx with the manual's configuration, which serves the service under /allot/. */
    public static Server gateway(Api service) throws IOException {
        String nginx = Server.program("nginx");
        int port = Server.freePort();
        Path folder = Server.newFolder();
        String temporary = Stream.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
                .map(kind -> kind + "_temp_path .;")
                .collect(Collectors.joining());
        Files.writeString(
                folder.resolve("nginx.conf"),
                "daemon off; master_process off; pid nginx.pid; events {} http { access_log off; %s server { listen 127.0.0.1:%d; %s } }"
                        .formatted(
                                temporary,
                                port,
                                blocks("docs/operations.md", "nginx")
                                        .get(0)
                                        .replace("http://127.0.0.1:8080", service.base())));
        return new Server(port, folder, List.of(nginx, "-p", folder.toString(), "-c", "nginx.conf", "-e", "stderr"));
    }
}
