package dev.allot.testing;

import dev.allot.AllotApplication;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** The whole service in this JVM, on a free loopback port. */
public final class TestService implements AutoCloseable {
    private static TestService shared;

    private final ConfigurableApplicationContext context;

    private TestService(ConfigurableApplicationContext context) {
        this.context = context;
    }

    /** With the default settings. Tests keep apart by their group ids. */
    public static synchronized Api shared() {
        if (shared == null) {
            shared = start();
        }
        return shared.api();
    }

    public static synchronized <T> T sharedBean(Class<T> type) {
        shared();
        return shared.bean(type);
    }

    public static TestService start(String... settings) {
        return start(List.of(), settings);
    }

    public static TestService start(List<?> beans, String... settings) {
        return new TestService(new SpringApplicationBuilder(AllotApplication.class)
                .initializers((GenericApplicationContext context) ->
                        beans.forEach(bean -> context.getBeanFactory().registerSingleton(bean.toString(), bean)))
                .run(Stream.concat(Stream.of("server.port=0"), Stream.of(settings))
                        .map(setting -> "--" + setting)
                        .toArray(String[]::new)));
    }

    public Api api() {
        return new Api("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
    }

    @Override
    public void close() {
        context.close();
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }
}
