package dev.allot.cluster.watch;

import dev.allot.cluster.scale.Outlook;
import dev.allot.cluster.timeline.Habits;

/**
 * What Allot has learnt about one group, as replicas share it. It is stored, so never rename a field.
 *
 * @param at the reading that it is of
 */
record Learnt(long at, Habits habits, Alarms.Memory alarms, Outlook outlook) {}
