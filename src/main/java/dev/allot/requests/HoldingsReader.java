package dev.allot.requests;

import dev.allot.contract.Names;
import dev.allot.core.IntList;
import dev.allot.core.group.Holdings;
import dev.allot.limits.Limit;
import java.util.HashSet;
import java.util.Set;

/** Reads {@code {"c1": {"orders": [0, 1]}}} into arrays. A number that a list repeats counts once. */
final class HoldingsReader {
    private final JsonInput in;
    private final Holdings.Builder holdings = new Holdings.Builder();
    private final Set<String> holders = new HashSet<>();

    /** By topic: how many holders there were when one last named it. It finds repeated keys without a set. */
    private final IntList lastNamed = new IntList();

    private final IntList numbers = new IntList();
    private final long mostClaims;

    HoldingsReader(JsonInput in) {
        this.in = in;
        mostClaims = Limit.CLAIMS.in(in.limits());
    }

    Holdings read() {
        if (in.isObject()) {
            for (String id = in.nextKey(); id != null; id = in.nextKey()) {
                readHolder(id);
            }
        }
        return holdings.build();
    }

    private void readHolder(String id) {
        if (!holders.add(id)) {
            in.rejectRepeatedKey();
            return;
        }
        Limit.HOLDERS.check(in.limits(), holders.size());
        Names.fault(id).ifPresent(in::fault);
        holdings.holder(id);
        if (in.isObject()) {
            for (String name = in.nextKey(); name != null; name = in.nextKey()) {
                readTopic(name);
            }
        }
    }

    private void readTopic(String name) {
        int topic = holdings.topic(name);
        if (topic == lastNamed.size()) {
            lastNamed.add(0);
            Limit.TOPIC_NAMES.check(in.limits(), lastNamed.size());
            Names.fault(name).ifPresent(in::fault);
        }
        if (lastNamed.get(topic) == holders.size()) {
            in.rejectRepeatedKey();
        } else if (in.isList()) {
            readNumbers(topic);
        }
        lastNamed.set(topic, holders.size());
    }

    private void readNumbers(int topic) {
        numbers.clear();
        while (in.nextItem()) {
            numbers.add(in.count());
            if ((long) holdings.size() + numbers.size() > mostClaims) {
                throw Limit.CLAIMS.refusal(in.limits());
            }
        }
        if (numbers.size() > 1) {
            numbers.sortDistinct();
        }
        for (int i = 0; i < numbers.size(); i++) {
            holdings.add(topic, numbers.get(i));
        }
    }
}
