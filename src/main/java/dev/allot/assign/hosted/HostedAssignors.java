package dev.allot.assign.hosted;

import dev.allot.api.limits.Limits;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Configurable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.BeanRegistrar;
import org.springframework.beans.factory.BeanRegistry;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Makes a strategy bean of each entry under {@code allot.assignors}. */
@Configuration(proxyBeanMethods = false)
@Import(HostedAssignors.Registrar.class)
class HostedAssignors {
    /**
     * One entry.
     *
     * @param properties for a class that is {@link Configurable}, in place of a consumer's settings
     */
    record AssignorSettings(
            String className,
            @DefaultValue List<String> jars,
            @DefaultValue Map<String, String> properties) {}

    static class Registrar implements BeanRegistrar {
        @Override
        public void register(BeanRegistry registry, Environment environment) {
            Binder.get(environment)
                    .bind("allot.assignors", Bindable.mapOf(String.class, AssignorSettings.class))
                    .ifBound(all -> all.forEach((name, listed) -> registry.registerBean(
                            "allot.assignors." + name,
                            HostedStrategy.class,
                            bean -> bean.supplier(context ->
                                    new HostedStrategy(name, maker(name, listed), context.bean(Limits.class))))));
        }
    }

    private static Supplier<ConsumerPartitionAssignor> maker(String name, AssignorSettings listed) {
        Constructor<? extends ConsumerPartitionAssignor> constructor = load(name, listed);
        return () -> {
            ConsumerPartitionAssignor assignor = BeanUtils.instantiateClass(constructor);
            if (assignor instanceof Configurable configurable) {
                configurable.configure(listed.properties());
            }
            return assignor;
        };
    }

    private static Constructor<? extends ConsumerPartitionAssignor> load(String name, AssignorSettings listed) {
        try {
            List<URL> jars = new ArrayList<>();
            for (String jar : listed.jars()) {
                jars.add(Path.of(jar).toRealPath().toUri().toURL());
            }
            ClassLoader loader = new URLClassLoader(jars.toArray(URL[]::new), HostedAssignors.class.getClassLoader());
            return Class.forName(Objects.toString(listed.className(), ""), true, loader)
                    .asSubclass(ConsumerPartitionAssignor.class)
                    .getConstructor();
        } catch (IOException | ReflectiveOperationException | ClassCastException e) {
            throw new IllegalArgumentException(
                    "allot.assignors.%s: class-name must be a ConsumerPartitionAssignor with a public constructor, in one of the jars. %s"
                            .formatted(name, e),
                    e);
        }
    }
}
