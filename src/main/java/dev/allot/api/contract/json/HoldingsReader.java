package dev.allot.api.contract.json;

import dev.allot.api.contract.Names;
import dev.allot.api.limits.Limit;
import dev.allot.core.IntList;
import dev.allot.core.group.Holdings;
import java.util.HashSet;
import java.util.Set;

/** Reads {@code {"c1": {"orders": [0, 1]}}} into arrays. A number that a list repeats counts once. */
final class HoldingsReader {
    private final JsonInput in;
    private final Holdings.Builder holdings = new Holdings.Builder();
    private final Set<String> holders = new HashSet<>();
    /** By topic: the last holder that named it, counted from 1. It finds a repeated key without a set per holder. */
    private final IntList lastHolder = new IntList();

    private final IntList numbers = new IntList();

    HoldingsReader(JsonInput in) {
        this.in = in;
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
        Limit.HOLDERS.check(in.limits, holders.size());
        Names.fault(id).ifPresent(in::fault);
        holdings.holder(id);
        for (String name = in.isObject() ? in.nextKey() : null; name != null; name = in.nextKey()) {
            int topic = holdings.topic(name);
            if (topic == lastHolder.size()) {
                Limit.TOPIC_NAMES.check(in.limits, topic + 1L);
                Names.fault(name).ifPresent(in::fault);
                lastHolder.add(0);
            }
            if (lastHolder.get(topic) == holders.size()) {
                in.rejectRepeatedKey();
            } else if (in.isList()) {
                readNumbers(topic);
            }
            lastHolder.set(topic, holders.size());
        }
    }

    private void readNumbers(int topic) {
        numbers.clear();
        while (in.nextItem()) {
            numbers.add(in.partition());
            if ((long) holdings.size() + numbers.size() > in.limits.claims()) {
                throw Limit.CLAIMS.refusal(in.limits);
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
