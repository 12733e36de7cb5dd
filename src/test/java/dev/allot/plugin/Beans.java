package dev.allot.plugin;

import dev.allot.plugin.control.SelfBalancingMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.Metrics;

/** Finds wrapped consumers' MBeans as an operator does. */
final class Beans {
    private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

    private Beans() {}

    static List<ObjectName> named(String key, String value) {
        return SERVER.queryNames(null, null).stream()
                .filter(name -> name.getDomain().equals("dev.allot") && value.equals(name.getKeyProperty(key)))
                .toList();
    }

    /** What the wrapper reads of a consumer's metrics, for one that never waits for the network. */
    static Map<MetricName, ? extends Metric> metricsOf(String clientId) {
        Metrics metrics = new Metrics();
        metrics.addMetric(
                new MetricName("io-wait-time-ns-total", "consumer-metrics", "", Map.of("client-id", clientId)),
                (config, millis) -> 0);
        return metrics.metrics();
    }

    static SelfBalancingMXBean of(String clientId) {
        return JMX.newMXBeanProxy(SERVER, named("client-id", clientId).get(0), SelfBalancingMXBean.class);
    }
}
