package dev.allot.cluster.imports;

import static java.util.Objects.requireNonNullElse;

import dev.allot.api.contract.ComparisonRequest;
import dev.allot.api.contract.Condition;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupTopic;
import dev.allot.api.contract.Observed;
import dev.allot.api.contract.Records;
import dev.allot.api.contract.Running;
import dev.allot.api.limits.Limits;
import dev.allot.cluster.kafka.Snapshot.Shape;
import dev.allot.cluster.kafka.Snapshot.TopicRange;
import dev.allot.cluster.timeline.Paces;
import dev.allot.cluster.timeline.Presence;
import dev.allot.cluster.timeline.Symptoms;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.core.Budget;
import dev.allot.core.group.Holdings;
import dev.allot.core.report.Warning;
import dev.allot.diagnose.imports.Conditions;
import dev.allot.diagnose.imports.ImportedGroup;
import dev.allot.diagnose.imports.LiveRoster;
import dev.allot.diagnose.imports.MissingFigure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Makes requests of one group's timeline, so that a live group is explained by the same rules as a posted one. */
public final class LiveRequests {
    private final String groupId;
    private final boolean isManaged;
    private final Limits limits;
    private final Budget budget;

    /** The group without its figures, which is made again only when what it was made for has changed. */
    private @Nullable ImportedGroup roster;

    private List<?> rosterOf = List.of();

    public LiveRequests(String groupId, boolean isManaged, Limits limits, Budget budget) {
        this.groupId = groupId;
        this.isManaged = isManaged;
        this.limits = limits;
        this.budget = budget;
    }

    /** For one reading or a short sample. The diagnosis judges those figures as it does a paste's. */
    public ImportedGroup ofSample(Timeline timeline) {
        SampleFigures figures = SampleFigures.ofSample(timeline);
        Holdings conditions = conditions(timeline, Symptoms.ofSample(timeline));
        Observed observed = new Observed(
                timeline.shape().rebalancing() || figures.from.shape().rebalancing(),
                changedMembers(figures.from.shape(), timeline.shape()),
                null,
                figures.timed,
                conditions,
                null,
                timeline.leftTopics(),
                null);
        return describe(timeline, figures, observed);
    }

    /** For a watch, whose timeline has judged each reader. */
    public ImportedGroup ofWatch(Timeline timeline) {
        SampleFigures figures = SampleFigures.ofWatch(timeline);
        Paces paces = timeline.paces();
        int changed = paces.isUnsettled() ? changedMembers(figures.from.shape(), timeline.shape()) : 0;
        Observed observed = new Observed(
                paces.isUnsettled() && (timeline.shape().rebalancing() || changed == 0),
                changed,
                null,
                figures.timed,
                conditions(timeline, Symptoms.ofWatch(timeline)),
                paces.overall().code(),
                timeline.leftTopics(),
                timeline.presence() == Presence.GONE);
        return describe(timeline, figures, observed);
    }

    private ImportedGroup describe(Timeline timeline, SampleFigures figures, Observed observed) {
        ImportedGroup bare = roster(timeline);
        List<Warning> warnings = new ArrayList<>(bare.warnings());
        boolean hasTwoReadings = figures.seconds > 0;
        boolean anyArrived = Arrays.stream(figures.arrived).anyMatch(records -> records > 0);
        boolean hasConsumed = anyArrived || Arrays.stream(figures.consumed).anyMatch(Double::isFinite);
        BiConsumer<MissingFigure, IntPredicate> warn = (figure, isMissing) -> figure.warn(
                timeline.all().filter(isMissing).mapToObj(timeline.shape().partitions()::get), warnings);
        warn.accept(MissingFigure.LAG, at -> timeline.before(0).ends()[at] < 0);
        warn.accept(MissingFigure.TRAFFIC, at -> anyArrived && Double.isNaN(figures.arrived[at]));
        warn.accept(MissingFigure.CONSUMPTION, at -> hasConsumed && Double.isNaN(figures.consumed[at]));
        if (hasTwoReadings && !anyArrived) {
            warnings.add(MissingFigure.NO_TRAFFIC);
        }
        // Where a commit is missing from the first reading only, or was reset, 0 would say that it is stuck.
        timeline.all()
                .filter(at -> Double.isNaN(figures.consumed[at]) && timeline.hasCommit(at))
                .forEach(at -> figures.consumed[at] = figures.arrived[at]);

        GroupDescription group = bare.request().group();
        List<GroupTopic> topics = timeline.shape().ranges().stream()
                .map(range -> new GroupTopic(
                        range.topic().name(),
                        range.end() - range.first(),
                        range.topic().racks(),
                        anyArrived ? rounded(range, figures.arrived) : null,
                        rounded(range, figures.lag),
                        hasConsumed ? rounded(range, figures.consumed) : null))
                .toList();
        return new ImportedGroup(
                groupId,
                ComparisonRequest.of(new GroupDescription(
                        topics,
                        group.members(),
                        group.previous(),
                        null,
                        null,
                        isManaged
                                ? Records.with(
                                        requireNonNullElse(group.running(), Running.UNKNOWN), "brokerPlugins", false)
                                : group.running(),
                        hasTwoReadings ? figures.seconds : null,
                        observed,
                        null)),
                warnings);
    }

    /** It gives 0 for unknown. Only small counts, as of slow jobs, keep a fraction. */
    private static double[] rounded(TopicRange range, double[] records) {
        return range.indexes()
                .mapToDouble(at ->
                        Math.max(0, records[at] < 10 ? Math.round(100 * records[at]) / 100.0 : Math.round(records[at])))
                .toArray();
    }

    private ImportedGroup roster(Timeline timeline) {
        Shape shape = timeline.before(0).shape();
        boolean isAssigning = timeline.presence() == Presence.ASSIGNING;
        if (roster == null || !rosterOf.equals(List.of(shape, isAssigning))) {
            LiveRoster fresh = new LiveRoster(limits, budget);
            shape.topics()
                    .forEach(topic ->
                            fresh.addTopic(topic.name(), topic.partitions().size(), topic.racks()));
            int[][] held = shape.held();
            for (int member = 0; member < held.length; member++) {
                fresh.addMember(
                        shape.members().get(member),
                        Arrays.stream(held[member])
                                .mapToObj(shape.partitions()::get)
                                .toList());
            }
            // A group without members may start again with any protocol and assignor.
            if (held.length > 0) {
                fresh.runs(shape.assignor(), shape.protocol());
            }
            if (isAssigning || shape.isFleet()) {
                fresh.readsWithoutMembers();
            }
            roster = fresh.build(groupId, shape.rebalancing());
            rosterOf = List.of(shape, isAssigning);
        }
        return roster;
    }

    private static Holdings conditions(Timeline timeline, Symptoms symptoms) {
        Holdings.Builder found = new Holdings.Builder();
        for (Condition condition : Condition.values()) {
            List<TopicPartition> partitions = (condition == Condition.MOST_WRITTEN
                            ? mostWritten(timeline)
                            : symptoms.where(condition))
                    .mapToObj(timeline.shape().partitions()::get)
                    .toList();
            if (!partitions.isEmpty()) {
                found.holder(condition.code());
                partitions.forEach(partition -> found.add(found.topic(partition.topic()), partition.partition()));
            }
        }
        return found.build();
    }

    private static IntStream mostWritten(Timeline timeline) {
        long[] ends = timeline.before(0).ends();
        return timeline.shape().ranges().stream()
                .flatMapToInt(range -> IntStream.of(
                                Conditions.mostWritten(Arrays.copyOfRange(ends, range.first(), range.end())))
                        .filter(most -> most >= 0)
                        .map(most -> range.first() + most));
    }

    /** Those that left, or else those that came. */
    private static int changedMembers(Shape before, Shape now) {
        Set<String> stayed = new HashSet<>(before.memberIds());
        stayed.retainAll(Set.copyOf(now.memberIds()));
        return Math.max(before.members().size(), now.members().size()) - stayed.size();
    }
}
