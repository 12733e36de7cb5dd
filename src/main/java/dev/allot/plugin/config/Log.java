package dev.allot.plugin.config;

import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plug-in's one logger, from the logging facade that Kafka uses. */
public final class Log {
    public static final Logger LOGGER = LoggerFactory.getLogger("dev.allot.plugin");

    private Log() {}

    /** Only the classes of a failure and its causes: a client's messages may quote its settings, secrets included. */
    public static List<String> kinds(Throwable failure) {
        List<String> kinds = new ArrayList<>();
        for (Throwable cause = failure; cause != null && kinds.size() < 5; cause = cause.getCause()) {
            kinds.add(cause.getClass().getSimpleName());
        }
        return kinds;
    }
}
