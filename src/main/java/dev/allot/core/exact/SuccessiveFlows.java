package dev.allot.core.exact;

import dev.allot.core.flow.Flow;
import dev.allot.core.flow.FlowNetwork;
import dev.allot.core.flow.WarmStart;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Lets each of spread's flows start from the one before it. Node indexes change from one attempt to the next, so each
 * node is named by what it stands for, such as "the floor node of topic 3 and member 7".
 */
final class SuccessiveFlows {
    enum Role {
        FIXED,
        MEMBER_CLASS,
        RACK_NODE,
        FLOOR_NODE,
        SHARED_FLOOR_NODE,
        PARTITION_CLASS
    }

    private @Nullable WarmStart last;
    private long[] lastNames = new long[0];
    private LongStream.Builder names = LongStream.builder();

    /** Every node of an attempt's network must be named, in the order of their indexes. */
    @SuppressWarnings("EnumOrdinal") // The ordinal only goes into a key of this class.
    void name(Role role, int major, int minor) {
        names.add((long) role.ordinal() << 60 | (long) major << 30 | minor);
    }

    Flow solve(FlowNetwork network) {
        long[] named = names.build().toArray();
        Flow flow = last == null ? Flow.cheapest(network) : Flow.cheapest(network, last, earlierNodes(named));
        last = flow.asWarmStart();
        lastNames = named;
        names = LongStream.builder();
        return flow;
    }

    private int[] earlierNodes(long[] named) {
        Numbering earlier = new Numbering();
        Arrays.stream(lastNames).forEach(earlier::of);
        return Arrays.stream(named).mapToInt(earlier::find).toArray();
    }
}
