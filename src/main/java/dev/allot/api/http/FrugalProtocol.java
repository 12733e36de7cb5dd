package dev.allot.api.http;

import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.tomcat.util.net.NioChannel;
import org.apache.tomcat.util.net.NioEndpoint;
import org.apache.tomcat.util.net.SocketBufferHandler;

/**
 * Tomcat's usual protocol, with large buffers only while connections are few. Large bodies spend much of their time in
 * system calls without them, but a connection keeps its buffers while it is idle.
 */
public final class FrugalProtocol extends Http11NioProtocol {
    private static final int FEW_CONNECTIONS = 200;
    private static final int SMALL_BUFFER = 4 << 10;
    private static final int LARGE_BUFFER = 32 << 10;

    public FrugalProtocol() {
        super(new NioEndpoint() {
            @Override
            protected NioChannel createChannel(SocketBufferHandler buffers) {
                return super.createChannel(
                        getConnectionCount() > FEW_CONNECTIONS
                                ? buffers
                                : new SocketBufferHandler(LARGE_BUFFER, LARGE_BUFFER, false));
            }
        });
        getEndpoint().getSocketProperties().setAppReadBufSize(SMALL_BUFFER);
        getEndpoint().getSocketProperties().setAppWriteBufSize(SMALL_BUFFER);
        // A pool would hand a crowd's small buffers on to later connections.
        getEndpoint().getSocketProperties().setBufferPool(0);
    }
}
