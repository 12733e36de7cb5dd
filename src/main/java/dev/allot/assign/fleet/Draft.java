package dev.allot.assign.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupOptions;
import dev.allot.api.contract.GroupTopic;
import dev.allot.api.contract.Records;
import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import dev.allot.assign.assignments.Assigner;
import dev.allot.core.Budget;
import dev.allot.core.group.Holdings;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a fleet's next assignment is made from. It is a copy, so that solving holds up no heartbeat. */
record Draft(Fleet.State fleet, Schedule.Basis basis, Stamp now) {
    static final String HISTORY_PREFIX = "fleet:";

    private static final double LEAST_TOLERANCE = 0.05;
    private static final double MOST_TOLERANCE = 0.5;
    private static final MathContext DIGITS = new MathContext(4);

    /** A plan, with the request that records it in history. */
    record Outcome(Event.Planned plan, @Nullable AssignmentRequest request) {}

    static Optional<Draft> ifDue(Fleet fleet, Stamp now) {
        Schedule schedule = fleet.schedule;
        long heard = fleet.workers.values().stream()
                .filter(worker -> worker.isHeard(now))
                .count();
        Schedule.Basis basis = new Schedule.Basis(schedule.changes(), heard);
        return schedule.mayPlan(now) && (schedule.mayBalance(now) || !basis.equals(schedule.basis()))
                ? Optional.of(new Draft(fleet.state(), basis, now))
                : Optional.empty();
    }

    Outcome solve(String name, Assigner assigner) {
        List<Item> work = fleet.items().stream()
                .filter(Item::listed)
                .sorted(Comparator.comparing(Item::name))
                .toList();
        GroupOptions asked = requireNonNullElse(fleet.options(), GroupOptions.NONE);
        int maxMoves = fleet.schedule().mayBalance(now)
                ? requireNonNullElse(asked.maxMoves(), Math.max(8, work.size() / 10))
                : 0;
        List<Worker> workers = takers();
        double tolerance = requireNonNullElseGet(asked.tolerance(), () -> tolerance(work, workers.size()));
        GroupDescription group = GroupDescription.of(
                topics(work), workers.stream().map(Worker::asMember).toList(), targets(work));
        try {
            return solve(
                    name, Records.with(group, "options", new GroupOptions(tolerance, maxMoves, true)), work, assigner);
        } catch (Refusal refusal) {
            if (refusal.reason != Reason.INVALID_REQUEST) {
                throw refusal;
            }
            // A worker's cap or pattern forces more moves than one step may make.
            return solve(name, Records.with(group, "options", new GroupOptions(tolerance, null, true)), work, assigner);
        }
    }

    private Outcome solve(String name, GroupDescription group, List<Item> work, Assigner assigner) {
        String groupId = HISTORY_PREFIX + name;
        AssignmentResponse answer = assigner.assign(
                        new AssignmentRequest(groupId, "weighted", group, true, null), Budget.UNLIMITED)
                .response();
        List<Event.Retarget> moves = moves(work, answer.assignment());
        boolean isPartial = !moves.isEmpty()
                && requireNonNullElse(answer.metrics().migration().pending(), 0) > 0;
        Event.Step step =
                !fleet.schedule().mayBalance(now) ? Event.Step.NONE : isPartial ? Event.Step.PARTIAL : Event.Step.WHOLE;
        return new Outcome(
                new Event.Planned(fleet.schedule().plan(), basis, step, moves, null),
                moves.isEmpty() ? null : new AssignmentRequest(groupId, "weighted", group, null, null));
    }

    /** It is tried again after a lease, or when something changes. */
    Outcome failure(String why) {
        return new Outcome(new Event.Planned(fleet.schedule().plan(), basis, Event.Step.WHOLE, List.of(), why), null);
    }

    /** Of the workers with one instance id, only the newest counts. */
    private List<Worker> takers() {
        Set<String> instances = new HashSet<>();
        return fleet.workers().stream()
                .filter(worker -> worker.isHeard(now) && !worker.profile().draining())
                .sorted(Comparator.comparingLong(Worker::joined).reversed())
                .filter(worker -> worker.profile().instanceId() == null
                        || instances.add(worker.profile().instanceId()))
                .toList();
    }

    /** An imbalance within three standard errors of a worker's load may be chance, and chasing it would never end. */
    private double tolerance(List<Item> work, int workers) {
        List<Load> loads =
                work.stream().map(Item::load).filter(Objects::nonNull).toList();
        double total = loads.stream().mapToDouble(Load::mean).sum();
        double errors =
                loads.stream().mapToDouble(load -> load.squaredError(now)).sum();
        double noise = total == 0 ? 0 : Math.round(100 * 3 * Math.sqrt(errors * workers) / total) / 100.0;
        return Math.max(LEAST_TOLERANCE, Math.min(MOST_TOLERANCE, noise));
    }

    private static List<GroupTopic> topics(List<Item> work) {
        double[] unknown = work.stream().allMatch(item -> item.load() == null) ? new double[] {1} : null;
        return work.stream()
                .map(item -> new GroupTopic(
                        item.name(),
                        1,
                        null,
                        item.load() == null
                                ? unknown
                                : new double[] {new BigDecimal(item.load().mean(), DIGITS).doubleValue()},
                        null,
                        null))
                .toList();
    }

    private static Holdings targets(List<Item> work) {
        Holdings.Builder holdings = new Holdings.Builder();
        work.stream()
                .filter(item -> item.target() != null)
                .collect(Collectors.groupingBy(item -> requireNonNull(item.target())))
                .forEach((worker, items) -> {
                    holdings.holder(worker);
                    items.forEach(item -> holdings.add(holdings.topic(item.name()), 0));
                });
        return holdings.build();
    }

    private static List<Event.Retarget> moves(List<Item> work, Holdings assignment) {
        Map<String, String> targets = new HashMap<>();
        for (int holder = 0; holder < assignment.holders().size(); holder++) {
            for (String item : assignment.shareOf(holder).keySet()) {
                targets.put(item, assignment.holders().get(holder));
            }
        }
        return work.stream()
                .filter(item -> !Objects.equals(item.target(), targets.get(item.name())))
                .map(item -> new Event.Retarget(item.name(), item.target(), targets.get(item.name())))
                .toList();
    }
}
