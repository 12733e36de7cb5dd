package dev.allot.cluster.watch;

import dev.allot.diagnose.advice.Advice;
import dev.allot.diagnose.evidence.Evidence;
import dev.allot.diagnose.imports.ImportedGroup;

/** What the {@link Diagnoser} made of some consecutive snapshots of a group. */
record Diagnosis(ImportedGroup imported, Advice advice) {

    Evidence evidence() {
        return advice.evidence();
    }

    boolean findsTrouble() {
        return Status.of(advice.findings().stream()) != Status.HEALTHY;
    }
}
