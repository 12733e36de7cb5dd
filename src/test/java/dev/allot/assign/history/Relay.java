package dev.allot.assign.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** One address for a server that may change, as a proxy or a DNS name gives. Open connections stay where they are. */
@SuppressWarnings("FutureReturnValueIgnored") // Its threads end when their sockets close.
public final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile int serverPort;
    private volatile String lastWord;

    public Relay(int serverPort) throws IOException {
        this.serverPort = serverPort;
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                threads.submit(() -> pass(client));
            }
        });
    }

    private Void pass(Socket client) throws IOException {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            threads.submit(() -> {
                try (server) {
                    return client.getInputStream().transferTo(server.getOutputStream());
                }
            });
            byte[] buffer = new byte[8192];
            boolean silent = false;
            for (int count; (count = server.getInputStream().read(buffer)) > 0; ) {
                silent |= lastWord != null && new String(buffer, 0, count, UTF_8).contains(lastWord);
                if (!silent) {
                    client.getOutputStream().write(buffer, 0, count);
                }
            }
            return null;
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    public void leadTo(int port) {
        serverPort = port;
    }

    /** A connection stays open, but passes no reply from the first that holds this text. */
    void fallSilentAt(String text) {
        lastWord = text;
    }

    @Override
    public void close() throws IOException {
        threads.shutdownNow();
        listener.close();
    }
}
