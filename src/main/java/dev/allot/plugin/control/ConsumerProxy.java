package dev.allot.plugin.control;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collection;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Passes every call on to a consumer, and tells the {@link Wrapper} of those that matter to it. It is a proxy, since
 * the interface gains and loses methods from one release of Kafka to the next.
 */
public final class ConsumerProxy implements InvocationHandler {
    private static final Object[] NO_ARGUMENTS = {};

    private final Consumer<?, ?> consumer;
    private final Wrapper wrapper;

    private ConsumerProxy(Consumer<?, ?> consumer, Environment environment) {
        this.consumer = consumer;
        wrapper = new Wrapper(consumer, environment);
    }

    @SuppressWarnings("unchecked")
    public static <K, V> Consumer<K, V> around(Consumer<K, V> consumer, Environment environment) {
        if (Proxy.isProxyClass(consumer.getClass()) && Proxy.getInvocationHandler(consumer) instanceof ConsumerProxy) {
            return consumer;
        }
        return (Consumer<K, V>) Proxy.newProxyInstance(
                Consumer.class.getClassLoader(),
                new Class<?>[] {Consumer.class},
                new ConsumerProxy(consumer, environment));
    }

    @Override
    @SuppressWarnings({"ReferenceEquality", "unchecked"})
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given) throws Throwable {
        Object[] arguments = given == null ? NO_ARGUMENTS : given;
        switch (method.getName()) {
            case "poll" -> {
                return poll(method, arguments);
            }
            case "subscribe" -> subscribe(method, arguments);
            case "seek", "seekToBeginning", "seekToEnd" -> {
                pass(method, arguments);
                wrapper.tell(Balancer::sought);
            }
            case "pause", "resume" -> {
                pass(method, arguments);
                wrapper.tell(balancer -> balancer.pausedOrResumed((Collection<TopicPartition>) arguments[0]));
            }
            case "close" -> {
                try {
                    pass(method, arguments);
                } finally {
                    wrapper.close();
                }
            }
            case "equals" -> {
                return proxy == arguments[0];
            }
            default -> {
                return pass(method, arguments);
            }
        }
        return null;
    }

    private @Nullable Object poll(Method method, Object[] arguments) throws Throwable {
        Object records = null;
        wrapper.pollBegins();
        try {
            records = pass(method, arguments);
        } finally {
            wrapper.pollEnds((ConsumerRecords<?, ?>) records);
        }
        return records;
    }

    /**
     * Each {@code subscribe} has an overload that takes a listener, which is called instead. A null listener is left
     * for Kafka to refuse.
     */
    private void subscribe(Method method, Object[] arguments) throws Throwable {
        if (arguments.length > 1 && !(arguments[1] instanceof ConsumerRebalanceListener)) {
            pass(method, arguments);
            return;
        }
        ConsumerRebalanceListener own = arguments.length > 1 ? (ConsumerRebalanceListener) arguments[1] : null;
        pass(
                Consumer.class.getMethod("subscribe", method.getParameterTypes()[0], ConsumerRebalanceListener.class),
                new Object[] {arguments[0], new WrappedListener(wrapper, own)});
        wrapper.subscribed();
    }

    private @Nullable Object pass(Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(consumer, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
