package dev.allot.core.weighted;

import dev.allot.core.group.Group;
import dev.allot.core.group.Subscription;
import dev.allot.core.group.Topic;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Caches the {@link TargetLoads} of one group's last two rebalances, because finding them is most of the solver's work.
 * They do not depend on the members' ids or on what they hold. So a rolling restart needs the same two again and again:
 * one with all the members, and one with a member missing.
 */
public final class RecentTargets {
    private static final int KEPT = 2;

    /** All that {@link TargetLoads} looks at. */
    private record SearchInput(List<Topic> topics, List<MemberInput> members, double tolerance) {}

    private record MemberInput(Subscription subscription, double capacity) {}

    private record Found(SearchInput input, TargetLoads targets) {}

    /** The latest first. */
    private final Deque<Found> recent = new ArrayDeque<>();

    int count() {
        return recent.size();
    }

    TargetLoads of(Items items) {
        Group group = items.group;
        if (group.racks().matter() || items.haveCaps) {
            // With these the targets can depend on the owners.
            return new TargetLoads(items);
        }
        SearchInput input = new SearchInput(
                group.topics().all().stream().toList(),
                group.members().stream()
                        .map(member -> new MemberInput(member.subscription(), member.capacity()))
                        .toList(),
                group.options().toleranceOrDefault());
        Found found = recent.stream()
                .filter(each -> each.input.equals(input))
                .findFirst()
                .orElseGet(() -> new Found(input, new TargetLoads(items)));
        recent.remove(found);
        recent.addFirst(found);
        if (recent.size() > KEPT) {
            recent.removeLast();
        }
        return found.targets;
    }
}
