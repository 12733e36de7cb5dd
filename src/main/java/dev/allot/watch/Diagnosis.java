package dev.allot.watch;

import dev.allot.advice.Advice;
import dev.allot.evidence.Evidence;
import dev.allot.imports.ImportedGroup;

/** What the {@link Diagnoser} made of some consecutive snapshots of a group. */
record Diagnosis(ImportedGroup imported, Advice advice) {

    Evidence evidence() {
        return advice.evidence();
    }

    boolean findsTrouble() {
        return Status.of(advice.findings().stream()) != Status.HEALTHY;
    }
}
