package dev.allot.core.strategy;

import dev.allot.core.exact.SpreadSolver;
import dev.allot.core.group.Assignment;
import dev.allot.core.group.Cohorts;
import dev.allot.core.group.Group;
import java.util.Optional;
import java.util.Set;

/** Every topic within one across its subscribers, then sticky's priorities: see {@link SpreadSolver}. */
public final class SpreadStrategy implements Strategy {
    @Override
    public String name() {
        return "spread";
    }

    @Override
    public String description() {
        return "Shares every topic within one partition among its subscribers, then follows sticky's priorities.";
    }

    @Override
    public Protocol protocol() {
        return Protocol.COOPERATIVE;
    }

    @Override
    public Set<Input> uses() {
        return Set.of(Input.RACKS);
    }

    @Override
    public Optional<String> kafkaAssignor() {
        return Optional.of("dev.allot.plugin.SpreadConsumerAssignor");
    }

    @Override
    public Assignment assign(Group group) {
        Cohorts cohorts = new Cohorts(group);
        return RoundRobinStrategy.isOptimal(group, cohorts)
                ? RoundRobinStrategy.deal(group, cohorts)
                : SpreadSolver.solve(group, cohorts);
    }
}
