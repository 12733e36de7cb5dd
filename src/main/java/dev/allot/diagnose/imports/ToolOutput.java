package dev.allot.diagnose.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.allot.api.limits.Limit;
import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Refusal;
import dev.allot.core.Budget;
import dev.allot.core.Cancellation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.input.XmlStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a tool printed of consumer groups, as people paste it. A line is a header, a row, a topic's line or
 * chatter. One that is none of these but may be a damaged row is a fault, so that no row is dropped unseen.
 */
public final class ToolOutput {
    /** Prompts, remarks, and what loggers, the JVM and the tools themselves say. */
    private static final Pattern CHATTER = Pattern.compile(
            "~~~|[$#%❯➜^↑←]|<-|//|PS |\\S*+(?: \\S*+)?(?<=[$#%>])(?: |$)|\\S*+(?<=[$#%>]) |\\[|\\d{4}-\\d\\d-\\d\\d|\\d\\d:\\d\\d:\\d\\d|at \\S+\\(|Caused by:"
                    + "|(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR)\\b|(?:Warning|Error|Note|SLF4J\\S*|log4j):|Consumer group |Picked up |OpenJDK |Defaulted container "
                    + "|\\S*Exception\\b|.*kafka-(?:consumer-groups|topics)");

    /** Markdown's line below a header, a frame, or a row of empty cells. */
    private static final Pattern RULE = Pattern.compile("[-+=|:,;#/*\"\\s\\u2500-\\u257F]*+");

    private static final Pattern ELLIPSIS = Pattern.compile("[|\\[(<\\s]*+(?:\\.\\s?\\.|…|⋮|snip\\b)");

    /** Below a header: an id, a host, two numbers, or a line that ends at a partition. */
    private static final Pattern ROW_LIKE = Pattern.compile(Column.Shapes.UUID_ENDING
            + "\\s*+$|\\s/\\d|\\s\\d++\\s++(?:-|\\d++)(?:\\s|$)|^(?:\\S++\\s++)?[^\\s:]++\\s++\\d++$");

    /** The titles of kafkactl, and the opening of JSON. */
    private static final Pattern OTHER_TOOL = Pattern.compile(
            "TOPIC\\s++PARTITION\\s++NEWEST_OFFSET\\b.*|CLIENT_HOST\\s++CLIENT_ID\\b.*|\\[?\\s*+\\{\\s*+(?:\".*)?");

    /** A number that is not whole, or that a spreadsheet has rounded. */
    private static final Pattern ROUNDED = Pattern.compile(
            "(?:^|[\\s|;,\"])\\d++(?:[.,]\\d++[Ee]\\+\\d++|\\.\\d{1,2}(?<!\\.0|\\.00))(?:[\\s|;,\"]|$)");

    private static final Pattern DELIMITER = Pattern.compile("[|,;\"]");

    /** Enough for a member with 200,000 partitions. */
    private static final int LONGEST_LINE = 4_000_000;

    private final PastedGroups groups;
    private final TopicCounts topics;

    private int lines;
    private @Nullable Header header;
    private int headerLine;
    private String whyNoGroup = "There is no group's table here. Run";

    // Of the table's last row.
    private @Nullable GroupRows lastGroup;
    private String rowOpening = "";
    private int lastRowLine;

    /** An unknown line straight below a row: a fault if more rows follow, as it may be one's wrapped end. */
    private int strayLine;

    private boolean dotsBeforeFirstRow;
    private boolean wrapped;

    private ToolOutput(Limits limits, Budget budget) {
        groups = new PastedGroups(new ImportLimits(limits, budget));
        topics = new TopicCounts(limits);
    }

    /**
     * The groups that a text describes, in the order of their ids. A byte order mark decides over the charset, which is
     * UTF-8 if null.
     *
     * @throws Refusal if the text cannot be read, or passes a limit
     */
    public static List<ImportedGroup> read(byte[] text, @Nullable Charset charset, Limits limits, Budget budget) {
        Limit.BODY.check(limits, text.length);
        return budget.inTime(() -> {
            ToolOutput output = new ToolOutput(limits, budget);
            try {
                return output.read(text, charset, UnaryOperator.identity());
            } catch (Refusal refusal) {
                for (int gap = 0; output.wrapped && gap <= 1; gap++) {
                    try {
                        return new ToolOutput(limits, budget).read(text, charset, new Unwrapper(gap)::rejoin);
                    } catch (Refusal inDoubt) {
                        refusal.addSuppressed(inDoubt);
                    }
                }
                throw refusal;
            }
        });
    }

    private List<ImportedGroup> read(byte[] text, @Nullable Charset charset, UnaryOperator<Stream<String>> repair) {
        try (BufferedReader reader = decoded(text, charset)) {
            repair.apply(reader.lines()).forEach(this::readLine);
        } catch (IOException e) {
            throw noGroup();
        }
        return finish();
    }

    /** Several files, each in its own encoding, as one text in UTF-8. */
    public static byte[] joined(List<byte[]> files) throws IOException {
        StringWriter all = new StringWriter();
        for (byte[] file : files) {
            try (BufferedReader reader = decoded(file, null)) {
                reader.lines().forEach(line -> all.append(line).append('\n'));
            }
        }
        return all.toString().getBytes(UTF_8);
    }

    /** Whatever its name, XmlStreamReader reads any text. */
    private static BufferedReader decoded(byte[] text, @Nullable Charset charset) throws IOException {
        return new BufferedReader(XmlStreamReader.builder()
                .setByteArray(text)
                .setCharset(requireNonNullElse(charset, UTF_8))
                .get());
    }

    private void readLine(String raw) {
        Cancellation.check();
        lines++;
        if (raw.length() > LONGEST_LINE) {
            throw Line.fault(
                    lines,
                    "This line is longer than any that Kafka's tools print. Check that the text has its line ends.");
        }
        if (raw.isBlank()) {
            return;
        }
        if (raw.indexOf('\0') >= 0 && header == null) {
            whyNoGroup = "The text holds zero bytes. Save it as UTF-8, or name its charset. Or run";
        }
        String text = Line.of(lines, raw).text();
        // Kafka 3.8 and 3.9 end without a line end, so the topics' output may go on from their last row.
        Matcher joined = TopicCounts.TOPIC.matcher(text);
        int cut = joined.find() ? joined.start() : 0;
        read(new Line(lines, text.substring(0, cut).strip()));
        read(new Line(lines, text.substring(cut)));
    }

    private void read(Line line) {
        if (RULE.matcher(line.text()).matches()) {
            return;
        }
        String text = line.bare();
        if (header == null && OTHER_TOOL.matcher(text).matches()) {
            whyNoGroup = "This is the output of %s, which cannot be read here. Run"
                    .formatted(text.contains("{") ? "a tool that prints JSON" : "kafkactl");
            if (!text.contains("{")) {
                throw noGroup();
            }
        }
        if (text.startsWith("Topic:")) {
            topics.read(text + " ", line);
            return;
        }
        if (header != null && readRow(header, text, line)) {
            return;
        }
        if (header != null && headerLine == line.number() - 1 && Header.isEndOfOne(text)) {
            wrapped = true;
            throw line.fault(
                    "The header goes on in this line, so the terminal wrapped the table. Send the tool's output to a file, and paste that.");
        }
        Optional<Header> next = Header.of(text);
        if (next.isPresent() || groups.readSummary(text)) {
            header = next.orElse(null);
            headerLine = line.number();
            lastGroup = null;
            strayLine = 0;
            dotsBeforeFirstRow = false;
        } else {
            readOther(text, line);
        }
    }

    private boolean readRow(Header table, String text, Line line) {
        List<Row> readings = table.read(text);
        if (readings.isEmpty()) {
            return false;
        }
        if (readings.size() > 1) {
            throw line.fault(
                    "This row can be read in several ways, because its ids hold spaces. Paste it with its original spacing.");
        }
        if (text.indexOf('\uFFFD') >= 0) {
            throw line.fault("This row is not UTF-8. Save the text as UTF-8, or name its charset.");
        }
        if (strayLine > 0) {
            throw Line.fault(
                    strayLine,
                    "This line stands among the rows but is not one. If a row was wrapped, paste it on one line.");
        }
        Row row = readings.get(0);
        GroupRows group = groups.get(row.get(Column.GROUP));
        switch (table.view()) {
            case OFFSETS -> group.addOffsets(table, headerLine, row, line);
            case MEMBERS -> group.addMembers(table, headerLine, row, line);
            case STATE -> {
                group.addState(row);
                whyNoGroup = "--state shows no partitions. Run";
                return true;
            }
            case OTHER -> {
                if (table.showsOffsets() && table.has(Column.PARTITION, Column.CONSUMER_ID, Column.MEMBER_ID)) {
                    throw Line.fault(
                            headerLine,
                            "This table has no %s column. Paste it with all its columns."
                                    .formatted(table.has(Column.TOPIC) ? "PARTITION" : "TOPIC"));
                }
                return true;
            }
        }
        group.draft.rowsLeftOut |= dotsBeforeFirstRow;
        lastGroup = group;
        lastRowLine = line.number();
        rowOpening = firstWord(text);
        return true;
    }

    private void readOther(String text, Line line) {
        boolean belowARow = lastGroup != null && lastRowLine == line.number() - 1;
        boolean hasCells = Line.hasCells(text);
        if (!hasCells && ELLIPSIS.matcher(text).lookingAt()) {
            if (lastGroup != null && lastRowLine >= line.number() - 2) {
                lastGroup.draft.rowsLeftOut = true;
            }
            dotsBeforeFirstRow = true;
            return;
        }
        if (text.startsWith("Error")) {
            whyNoGroup =
                    "The tool reported an error, so there is no assignment here. Check the group's name with --list. Then run";
        }
        groups.readChatter(text);
        boolean opensLikeARow = belowARow && (firstWord(text).equals(rowOpening) || rowOpening.startsWith(text));
        if (!opensLikeARow && !hasCells && CHATTER.matcher(line.text()).lookingAt()) {
            return;
        }
        Header.View view = header == null ? Header.View.OTHER : header.view();
        if (view == Header.View.OTHER || view == Header.View.STATE) {
            if (hasCells) {
                throw line.fault(
                        "No known header stands above this row. Paste the header that kafka-consumer-groups.sh prints too, on one line.");
            }
        } else if (opensLikeARow
                || hasCells
                || ROW_LIKE.matcher(DELIMITER.matcher(text).replaceAll(" ").strip())
                        .find()) {
            if (ROUNDED.matcher(text).find()) {
                throw line.fault(
                        "A number in this row is not whole, so a spreadsheet may have rounded it. Format the offsets as plain numbers, or paste what the tool printed.");
            }
            throw line.fault(
                    "This row does not fit the columns of the header at line %d. It may be cut short or wrapped. Paste it whole, on one line."
                            .formatted(headerLine));
        } else if (belowARow) {
            strayLine = line.number();
        }
    }

    private static String firstWord(String text) {
        return text.isBlank() ? "" : new StringTokenizer(text).nextToken();
    }

    private List<ImportedGroup> finish() {
        List<ImportedGroup> found = groups.finish(topics);
        if (found.isEmpty()) {
            throw noGroup();
        }
        return found;
    }

    private Refusal noGroup() {
        return Refusal.invalid(
                "",
                whyNoGroup
                        + " kafka-consumer-groups.sh --describe --group NAME, with or without --members --verbose, and send what it prints.");
    }
}
