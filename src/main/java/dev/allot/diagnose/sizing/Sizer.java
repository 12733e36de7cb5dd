package dev.allot.diagnose.sizing;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.limits.Limit;
import dev.allot.api.limits.Limits;
import dev.allot.assign.assignments.Assigner;
import dev.allot.assign.assignments.MemoryEstimate;
import dev.allot.core.Budget;
import dev.allot.core.group.Group;
import dev.allot.core.group.Member;
import dev.allot.core.report.Warning;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.evidence.PeerGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The use case of /sizings. */
@Service
public class Sizer {
    private final Assigner assigner;
    private final Limits limits;

    public Sizer(Assigner assigner, Limits limits) {
        this.assigner = assigner;
        this.limits = limits;
    }

    public SizingResponse size(SizingRequest request, Budget budget) {
        Limit.MEMBERS.check(limits, Math.max(request.step(), requireNonNullElse(request.maxMembers(), 0)));
        MemoryEstimate.reserve(request.group(), 0, budget);
        budget.expectSearch();
        return budget.inTime(() -> size(request, assigner.resolve(request.group(), budget)));
    }

    private SizingResponse size(SizingRequest request, Group group) {
        Sizing sizing = new Sizing(group, request.step());
        int mostUseful = sizing.mostUseful();
        Limit.SIZING.check(limits, sizing.work(Math.min(mostUseful, request.most())));

        List<Warning> warnings = new ArrayList<>();
        Warning.about(
                        "members-differ",
                        "The sizes are for members that are alike, read everything and have no limits, unlike",
                        unlike(group))
                .ifPresent(warnings::add);
        Integer needed = null;
        Double target = request.target() != null ? request.target() : fromReadings(request, group, sizing, warnings);
        if (target != null) {
            OptionalInt enough = sizing.membersFor(target);
            if (enough.isEmpty()) {
                warnings.add(tooHeavy(sizing, group, target));
            } else if (enough.getAsInt() > request.most()) {
                warnings.add(new Warning(
                        "too-few-members",
                        "Reaching targetLoad takes %d members, and maxMembers is %d."
                                .formatted(enough.getAsInt(), request.most())));
            } else {
                needed = enough.getAsInt();
            }
        }
        Double seconds = group.topics().haveWeights() ? request.group().sampleSeconds() : null;
        SizingResponse.Size current = group.memberCount() == 0 ? null : sizing.sizeOf(group.memberCount(), seconds);
        return new SizingResponse(
                sizing.sizes(request.most(), seconds),
                current,
                target,
                target == null || seconds == null ? null : target / seconds,
                needed,
                mostUseful,
                warnings);
    }

    /**
     * A target from what members at their limit read, less the headroom. If the heaviest partition is above that but
     * within the limit, the target rises to it, so that it gets a member to itself.
     */
    private static @Nullable Double fromReadings(
            SizingRequest request, Group group, Sizing sizing, List<Warning> warnings) {
        Evidence evidence = new Evidence(request.group(), group);
        List<PeerGroup> peerGroups = evidence.peerGroups();
        OptionalDouble limit = peerGroups.size() == 1 && !evidence.hasUnknownReaders()
                ? peerGroups.get(0).limit()
                : OptionalDouble.empty();
        if (limit.isEmpty()) {
            return null;
        }
        warnings.add(
                new Warning(
                        "target-from-readings",
                        "Members that fall behind show what one can read. The target is 80% of that, which leaves room to catch up, or else the heaviest partition."));
        return Math.max(Sizing.HEADROOM * limit.getAsDouble(), Math.min(sizing.heaviest(), limit.getAsDouble()));
    }

    private static Warning tooHeavy(Sizing sizing, Group group, double targetLoad) {
        long others = sizing.partitionsAbove(targetLoad) - 1;
        return new Warning(
                "heavy-partition",
                "The partition %s%s alone is more than targetLoad. More consumers cannot help; splitting its traffic can.%s"
                        .formatted(
                                sizing.heaviestPartition(),
                                group.joins().isEmpty() ? "" : ", with any that are joined to it,",
                                others == 0
                                        ? ""
                                        : " The same holds for %d more, so check that targetLoad is in the unit of the weights."
                                                .formatted(others)));
    }

    private static List<String> unlike(Group group) {
        return group.members().stream()
                .filter(member -> member.isLimited()
                        || member.subscription().topics().length
                                < group.topics().count()
                        || member.capacity() != group.members().get(0).capacity())
                .map(Member::id)
                .toList();
    }
}
