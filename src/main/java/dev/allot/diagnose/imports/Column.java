package dev.allot.diagnose.imports;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a column means: how many words its cells have, what they look like, and the titles that tools give it. To read
 * another tool's table, add its titles here, as capital letters alone.
 */
enum Column {
    GROUP(1, 12, ".+", "GROUP GROUPID CONSUMERGROUP"),
    TOPIC(1, 1, Shapes.PLACEHOLDER + "|[^\\s\\p{Cc}]{1,249}", "TOPIC TOPICNAME"),
    /** RocketMQ numbers a topic's queues anew on each broker. */
    BROKER(1, 1, "\\S+", "BROKERNAME"),
    PARTITION(1, 1, "-|\\d{1,9}(?:[.,]0{1,2})?", "PARTITION PARTITIONID PID QID"),
    COMMITTED(1, 1, Shapes.NUMBER, "CURRENTOFFSET CONSUMEROFFSET COMMITTEDOFFSET OFFSET"),
    END(1, 1, Shapes.NUMBER, "LOGENDOFFSET ENDOFFSET LATESTOFFSET BROKEROFFSET LOGSIZE"),
    START(1, 1, Shapes.NUMBER, "LOGSTARTOFFSET"),
    LAG(1, 1, Shapes.NUMBER, "LAG DIFF"),

    CONSUMER_ID(1, 12, Shapes.ID, "CONSUMERID CONSUMER"),
    /** The same, from tools that leave it blank where Kafka's prints a dash. */
    MEMBER_ID(0, 12, Shapes.ID, "MEMBERID OWNER"),
    INSTANCE_ID(0, 1, "\\S+", "GROUPINSTANCEID INSTANCEID INSTANCE"),
    HOST(0, 1, "(?=\\S*+$).*[/.:*<].*|-|NA|localhost|[xX]+", "HOST CLIENTIP"),
    /** Where the last row has no line end, the shell's prompt and the next command follow it. */
    CLIENT_ID(0, 40, ".+", "CLIENTID CLIENT"),

    PARTITIONS(1, 1, "\\d{1,9}", "PARTITIONS"),
    /** Up to Kafka 3.9: {@code orders(0,1), audit(2)}, in some releases without the names. */
    ASSIGNMENT(1, Integer.MAX_VALUE, "(?:-|(?:" + Shapes.NAME + ")?\\(|" + Shapes.NAME + ":\\d).*", "ASSIGNMENT"),
    /** From Kafka 4.0: {@code orders:0,1;audit:2}. */
    CURRENT_ASSIGNMENT(1, 1, Shapes.ASSIGNED, "CURRENTASSIGNMENT"),
    /** Shown only while some members use the classic protocol and others that of KIP-848 (KIP-1099). */
    UPGRADED(1, 1, "-|true|false", "UPGRADED"),

    ASSIGNOR(0, 1, "[\\w.-]+", "ASSIGNMENTSTRATEGY BALANCER"),
    STATE(1, 1, "(?i)Stable|Empty|Dead|Unknown|\\w+Rebalance|AwaitingSync|Assigning|Reconciling", "STATE"),
    MEMBERS(1, 1, "\\d{1,9}", "MEMBERS"),

    // The rest only have to be stepped over.
    TARGET_ASSIGNMENT(1, 1, Shapes.ASSIGNED, "TARGETASSIGNMENT"),
    COORDINATOR(1, 2, "\\S+\\s*\\(-?\\d+\\)|\\S+:\\d+|\\d+", "COORDINATOR COORDINATORID"),
    TIME(1, 2, "N/A|-|[\\d-]{10}\\s+[\\d:]{8}", "LASTTIME"),
    ERROR(0, 40, "[A-Z_]+:.*|-", "ERROR"),
    SHARE_OF_LAG(1, 1, "\\S+", "LAG%"),
    FIGURE(
            1,
            1,
            Shapes.NUMBER,
            "LEADEREPOCH CURRENTEPOCH TARGETEPOCH GROUPEPOCH TARGETASSIGNMENTEPOCH INFLIGHT NEWOFFSET"),
    UNKNOWN(1, 1, ".+", "");

    static final class Shapes {
        /** What people put in place of a name that they keep to themselves, such as {@code <my topic>}. */
        static final String PLACEHOLDER = "<\\p{L}[\\p{L}\\d _.-]{0,60}>";

        static final String NAME = "[\\w.-]{1,249}";
        static final String NUMBER = "-|unknown|N/A|-?(?:\\d{1,18}|\\d{1,3}(?:[.,' ]\\d{3}){1,5})(?:[.,]0{1,2})?";
        static final String ASSIGNED = "-|" + NAME + ":[\\w.,:;-]*";
        static final String UUID_ENDING = "-\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
        /** Only a client id brings spaces into it, and a UUID then follows. An address is the next column's. */
        static final String ID = "(?!/\\d+\\.)\\S++|.*" + UUID_ENDING;

        private Shapes() {}
    }

    private static final Pattern NO_LETTER = Pattern.compile("[^\\p{L}\\d%]");
    private static final Map<String, Column> BY_TITLE = Arrays.stream(values())
            .filter(column -> column != UNKNOWN)
            .flatMap(column -> Stream.of(column.titles.split(" ")).map(title -> Map.entry(title, column)))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

    final int fewestWords;
    final int mostWords;
    private final Pattern shape;
    private final boolean takesAnything;
    private final boolean takesCounts;
    private final String titles;

    Column(int fewestWords, int mostWords, String shape, String titles) {
        this.fewestWords = fewestWords;
        this.mostWords = mostWords;
        this.shape = Pattern.compile(shape, Pattern.DOTALL);
        takesAnything = shape.equals(".+");
        takesCounts = this.shape.matcher("1").matches();
        this.titles = titles;
    }

    static Optional<Column> titled(String title) {
        return Optional.ofNullable(
                BY_TITLE.get(NO_LETTER.matcher(title).replaceAll("").toUpperCase(Locale.ROOT)));
    }

    boolean accepts(String cell) {
        return cell.isEmpty()
                ? fewestWords == 0
                : takesAnything
                        || (isCount(cell) ? takesCounts : shape.matcher(cell).matches());
    }

    /** Most cells are plain numbers, and need no pattern. */
    static boolean isCount(String cell) {
        int at = 0;
        while (at < cell.length() && cell.charAt(at) >= '0' && cell.charAt(at) <= '9') {
            at++;
        }
        return at == cell.length() && at <= 9;
    }

    boolean mayRepeat() {
        return this == FIGURE || this == UNKNOWN;
    }
}
