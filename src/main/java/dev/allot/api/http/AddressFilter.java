package dev.allot.api.http;

import dev.allot.api.refusal.Refusal;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.RequestPath;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** Refuses a request whose host or path is not what it seems to be. */
@Component
class AddressFilter extends OncePerRequestFilter {
    private static final Pattern LOOPBACK =
            Pattern.compile("(.+\\.)?localhost|127(\\.\\d{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)]");
    private static final Pattern NUMERIC = Pattern.compile("[\\d.]+|\\[.+]");
    private static final Pattern DOT_AND_PORT = Pattern.compile("\\.?(:\\d*)?$");

    private final boolean onLoopback;
    private final Set<String> listed;
    private final HandlerExceptionResolver problems;

    /** The settings directly under {@code allot} that this filter reads. */
    @ConfigurationProperties("allot")
    record HostSettings(@DefaultValue List<String> allowedHosts) {
        HostSettings {
            for (String host : allowedHosts) {
                // Tomcat refuses a Host header with any other character.
                if (!name(host).matches("[a-z\\d.-]*|\\[[a-f\\d:.]+]")) {
                    throw new IllegalArgumentException(
                            "allot.allowed-hosts takes whole host names of letters, digits, '-' and '.', so no request can match '%s'."
                                    .formatted(host));
                }
            }
        }
    }

    AddressFilter(
            ServerProperties server,
            HostSettings settings,
            @Qualifier("handlerExceptionResolver") HandlerExceptionResolver problems) {
        InetAddress bound = server.getAddress();
        onLoopback = bound != null && bound.isLoopbackAddress();
        listed = settings.allowedHosts().stream().map(AddressFilter::name).collect(Collectors.toSet());
        this.problems = problems;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        String fault = fault(request);
        if (fault == null) {
            chain.doFilter(request, response);
        } else {
            problems.resolveException(request, response, null, Refusal.invalid("", fault));
        }
    }

    private @Nullable String fault(HttpServletRequest request) {
        // Not the server name, which follows X-Forwarded-Host: a page can set that header, but not this one.
        String host = request.getHeader(HttpHeaders.HOST);
        if (host != null && !isServed(name(host))) {
            return "The service does not answer to the name in the Host header. Call it as localhost, or add the name to allot.allowed-hosts.";
        }
        // Spring would drop what follows it in the segment, and a gateway would not.
        if (request.getRequestURI().contains(";")) {
            return "The path has a raw ';'. Write it as %3B.";
        }
        return hasUsablePrefix(request) ? null : "X-Forwarded-Prefix must be a path, such as /allot.";
    }

    private static boolean hasUsablePrefix(HttpServletRequest request) {
        try {
            if (!request.getContextPath().isEmpty()) {
                RequestPath.parse(request.getRequestURI(), request.getContextPath());
            }
            return true;
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }

    /**
     * Guards against DNS rebinding: a web page can point its own host name at this machine, and the browser then treats
     * the service as that page's origin. On loopback, only loopback names and listed ones are served. Elsewhere every
     * name is served until some are listed, and addresses always are.
     */
    private boolean isServed(String name) {
        return LOOPBACK.matcher(name).matches()
                || listed.contains(name)
                || (!onLoopback && (listed.isEmpty() || NUMERIC.matcher(name).matches()));
    }

    private static String name(String host) {
        return DOT_AND_PORT.matcher(host.strip().toLowerCase(Locale.ROOT)).replaceFirst("");
    }
}
