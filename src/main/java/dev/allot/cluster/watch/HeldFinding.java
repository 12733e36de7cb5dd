package dev.allot.cluster.watch;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.allot.diagnose.advice.Finding;
import java.time.Instant;

/**
 * A finding, in the words of the last reading that showed it.
 *
 * @param since When it was first found.
 */
record HeldFinding(@JsonUnwrapped Finding finding, Instant since) {}
