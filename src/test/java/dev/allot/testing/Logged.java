package dev.allot.testing;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** What some loggers say, at any level, while this is open. */
public final class Logged implements AutoCloseable {
    private final List<Logger> loggers;
    private final ListAppender<ILoggingEvent> events = new ListAppender<>();

    public Logged(String... names) {
        loggers = Stream.of(names)
                .map(name -> (Logger) LoggerFactory.getLogger(name))
                .toList();
        events.start();
        for (Logger logger : loggers) {
            logger.setLevel(Level.TRACE);
            logger.setAdditive(false);
            logger.addAppender(events);
        }
    }

    public List<String> lines() {
        synchronized (events) {
            return events.list.stream()
                    .map(event -> event.getLevel() + " " + event.getFormattedMessage()
                            + ThrowableProxyUtil.asString(event.getThrowableProxy()))
                    .toList();
        }
    }

    @Override
    public void close() {
        for (Logger logger : loggers) {
            logger.setLevel(null);
            logger.setAdditive(true);
            logger.detachAppender(events);
        }
    }
}
