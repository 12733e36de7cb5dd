package dev.allot.plugin.control;

import static java.util.Objects.requireNonNullElse;

import dev.allot.plugin.config.Log;
import dev.allot.plugin.config.Mode;
import dev.allot.plugin.meter.Workload;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * The state that the polling thread shares with an operator, through JMX. It holds no reference to the consumer, so the
 * MBean does not keep an unclosed one alive.
 */
final class ConsumerStatus implements SelfBalancingMXBean {
    private final AtomicLong asksMade = new AtomicLong();
    private final AtomicLong asksHeldBack = new AtomicLong();
    private final AtomicBoolean rebalanceWanted = new AtomicBoolean();
    private volatile Workload workload = Workload.NONE;
    private volatile double lastMoves = Double.NaN;
    private volatile double lastPeak = Double.NaN;
    private volatile Mode configured = Mode.ACT;
    private volatile @Nullable Mode chosen;
    private volatile boolean mayAsk;
    private @Nullable ObjectName name;

    /** Consumers may share a client id, so later ones get a number. */
    void register(String group, String clientId) throws JMException {
        String base = "dev.allot:type=SelfBalancing,group=%s,client-id=%s".formatted(value(group), value(clientId));
        for (int copy = 1; name == null; copy++) {
            try {
                name = ManagementFactory.getPlatformMBeanServer()
                        .registerMBean(this, new ObjectName(copy == 1 ? base : base + ",copy=" + copy))
                        .getObjectName();
            } catch (InstanceAlreadyExistsException taken) {
                Log.LOGGER.debug("The MBean name {} is taken.", base);
            }
        }
    }

    private static String value(String text) {
        return text.matches("[\\w.-]+") ? text : ObjectName.quote(text);
    }

    void unregister() throws JMException {
        ObjectName registered = name;
        name = null;
        if (registered != null) {
            ManagementFactory.getPlatformMBeanServer().unregisterMBean(registered);
        }
    }

    void configure(Mode mode) {
        configured = mode;
    }

    Mode mode() {
        return requireNonNullElse(chosen, configured);
    }

    boolean mayAsk() {
        return mayAsk;
    }

    void setMayAsk(boolean may) {
        mayAsk = may;
    }

    void show(Workload latest) {
        workload = latest;
    }

    void showRebalance(double moves, double peak) {
        lastMoves = moves;
        lastPeak = peak;
    }

    void countAsk() {
        asksMade.incrementAndGet();
    }

    void countHeldBack() {
        asksHeldBack.incrementAndGet();
    }

    /** True once for each call of {@link #rebalanceNow()}. */
    boolean takeRequest() {
        return rebalanceWanted.get() && rebalanceWanted.getAndSet(false);
    }

    @Override
    public double getBusyShare() {
        return workload.busyShare();
    }

    @Override
    public long getAsksMade() {
        return asksMade.get();
    }

    @Override
    public long getAsksHeldBack() {
        return asksHeldBack.get();
    }

    @Override
    public double getLastMoves() {
        return lastMoves;
    }

    @Override
    public double getLastPeak() {
        return lastPeak;
    }

    @Override
    public String getMode() {
        return mode().toString();
    }

    @Override
    public void setMode(String mode) {
        chosen = Mode.named(mode);
        Log.LOGGER.info("The mode of {} is now {}.", name, chosen);
    }

    @Override
    public String rebalanceNow() {
        if (!mayAsk) {
            return "It cannot ask now. It is rebalancing already, or is not in a cooperative classic group under one of Allot's assignors.";
        }
        rebalanceWanted.set(true);
        return "It will ask for a rebalance at its next poll.";
    }
}
