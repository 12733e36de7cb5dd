package dev.allot.history;

import dev.allot.contract.AssignmentRequest;
import dev.allot.contract.AssignmentResponse;

/** All that a group's next assignment may know of its earlier ones. */
public record Past(AssignmentRequest request, AssignmentResponse response, Departed departed) {}
