package dev.allot.cluster.watch;

import dev.allot.api.contract.GroupDescription;
import dev.allot.assign.assignments.Assigner;
import dev.allot.cluster.imports.LiveRequests;
import dev.allot.cluster.timeline.Moment;
import dev.allot.cluster.timeline.Timeline;
import dev.allot.core.Budget;
import dev.allot.diagnose.advice.Advice;
import dev.allot.diagnose.imports.ImportedGroup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Diagnoses one watched group from its timeline. */
final class Diagnoser {
    record Diagnosis(ImportedGroup imported, Advice advice) {}

    private final LiveRequests requests;
    private final Assigner assigner;

    // The last diagnosis, with its time and with what the timeline said then.
    private @Nullable Diagnosis last;
    private long lastAt;
    private List<?> lastState = List.of();

    Diagnoser(LiveRequests requests, Assigner assigner) {
        this.assigner = assigner;
        this.requests = requests;
    }

    /** A cluster may have thousands of groups that nobody reads for. It is enough to diagnose those now and then. */
    Diagnosis of(Timeline timeline) {
        Moment latest = timeline.before(0);
        List<?> state = List.of(
                timeline.presence(), timeline.paces(), timeline.knowsAllEnds(), latest.shape(), latest.committed());
        if (last == null
                || !timeline.paces().readers().isEmpty()
                || !lastState.equals(state)
                || timeline.now() - lastAt >= timeline.periods.shortest()) {
            ImportedGroup imported = requests.ofWatch(timeline);
            GroupDescription group = imported.request().group();
            last = new Diagnosis(imported, Advice.of(group, assigner.resolve(group, Budget.UNLIMITED)));
            lastAt = timeline.now();
            lastState = state;
        }
        return last;
    }
}
