package dev.allot.cluster.watch;

import java.util.Locale;

/** The watch's metrics. All are gauges. */
enum Metric {
    STALE("1 if the cluster's latest reading failed or is overdue."),
    READING_AGE_SECONDS("The time since the cluster was last read."),
    READING_DURATION_SECONDS("How long that reading took, diagnosis included."),
    GROUPS("The watched groups, by status."),
    GROUPS_LEFT_OUT(
            "Groups that a limit leaves unwatched (watch), without series (series), or without those of their topics or partitions (detail)."),
    GROUP_STALE("1 for a group whose latest reading failed. It then has only its last findings."),
    FINDING("1 for each finding that has lasted."),
    LAG_RECORDS("The records that wait."),
    LAG_SECONDS("The age of the oldest record that waits."),
    ARRIVAL_RATE("The records that arrive each second."),
    READ_RATE("The records that are committed each second."),
    CATCH_UP_SECONDS("While the lag shrinks: how long that will take."),
    TOPIC_LAG_RECORDS("The records that wait in one topic."),
    TOPIC_LAG_SECONDS("The age of the oldest record that waits in one topic."),
    PARTITION_LAG_RECORDS("The records that wait in one partition."),
    PARTITION_LAG_SECONDS("The age of the oldest record that waits in one partition."),
    PARTITION_COMMITTED_OFFSET("The group's committed offset."),
    PARTITION_END_OFFSET("The end of the partition's log."),
    MEMBERS("The group's members."),
    MEMBERS_NEEDED("What /scale gives with its default parameters."),
    STEERING("1 for the mode of each group that the settings list for steering."),
    STEERING_STEPS("The steps that this replica has ended, by outcome."),
    STEERING_PEAK_LOAD("The busiest member's share of its time before the last step, and after it.");

    final String help;

    Metric(String help) {
        this.help = help;
    }

    String fullName() {
        return "allot_watch_" + name().toLowerCase(Locale.ROOT);
    }
}
