package dev.allot.diagnose.imports;

import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The forms of Kafka's member ids. */
final class MemberIds {
    private static final Pattern ENDING = Pattern.compile(Column.Shapes.UUID_ENDING);
    private static final int ENDING_LENGTH = 37;

    /**
     * A KIP-848 client makes its own id (KIP-1082), of 16 bytes in Base64. Java uses the alphabet for URLs, and
     * librdkafka the plain one.
     */
    private static final Pattern KIP_848 = Pattern.compile("(?=.{22}$)(?=.*[A-Z])(?=.*[a-z])[\\w+/-]{21}[AQgw]");

    private static final Pattern UUID = Pattern.compile(Column.Shapes.UUID_ENDING.substring(1));

    private MemberIds() {}

    /** What stands before the UUID in a classic group, or null if the id has another form. */
    static @Nullable String prefix(@Nullable String id) {
        if (id == null || id.length() < ENDING_LENGTH) {
            return null;
        }
        int cut = id.length() - ENDING_LENGTH;
        return ENDING.matcher(id).region(cut, id.length()).matches() ? id.substring(0, cut) : null;
    }

    static boolean isOfKip848(String id) {
        return KIP_848.matcher(id).matches();
    }

    /** False for an id that was redacted or cut short, and for a tool's stand-in. Several members may share those. */
    static boolean isUnique(String id) {
        return prefix(id) != null || isOfKip848(id) || UUID.matcher(id).matches();
    }
}
