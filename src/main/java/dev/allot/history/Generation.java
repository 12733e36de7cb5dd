package dev.allot.history;

import dev.allot.contract.AssignmentRequest;
import dev.allot.contract.AssignmentResponse;
import java.time.Instant;

/**
 * One recorded assignment of a group.
 *
 * @param groupId The group.
 * @param generation Its number, from 1.
 * @param createdAt When it was recorded.
 * @param request What was asked, with its lists sorted.
 * @param response What was answered.
 */
public record Generation(
        String groupId, long generation, Instant createdAt, AssignmentRequest request, AssignmentResponse response) {}
