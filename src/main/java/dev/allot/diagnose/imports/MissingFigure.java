package dev.allot.diagnose.imports;

import dev.allot.core.report.Warning;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** The warnings of an import about figures that its readings do not give. */
public enum MissingFigure {
    LAG("missing-lag", "Partitions whose lag is missing or negative, and is given as 0"),
    TRAFFIC("missing-traffic", "Partitions whose log end is missing from a reading or went back, which weigh 0"),
    CONSUMPTION(
            "missing-consumption",
            "Partitions whose committed offset is missing from a reading or went back, so that what was read is unknown"),
    OWNER("changed-owners", "Partitions that changed hands between the readings");

    public static final Warning NO_TRAFFIC = new Warning(
            "no-traffic",
            "No log end grew between the readings, so there are no weights. Take them further apart, while records arrive.");

    private final String code;
    private final String subject;

    MissingFigure(String code, String subject) {
        this.code = code;
        this.subject = subject;
    }

    /** Adds nothing if there are no such partitions. */
    public void warn(Stream<TopicPartition> partitions, List<Warning> warnings) {
        List<TopicPartition> all = partitions.toList();
        if (!all.isEmpty()) {
            warnings.add(Warning.about(code, subject, all.stream().map(TopicPartition::toString), all.size()));
        }
    }
}
