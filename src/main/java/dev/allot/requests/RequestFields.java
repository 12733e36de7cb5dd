package dev.allot.requests;

import dev.allot.contract.AssignmentRequest;
import dev.allot.contract.GroupMember;
import dev.allot.contract.Names;
import dev.allot.core.group.Holdings;
import dev.allot.core.group.Options;
import dev.allot.core.group.Topic;
import dev.allot.strategies.Catalog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a request to assign. Bodies that have some of them, and others besides, read them through this. */
public final class RequestFields {
    public static final List<String> REQUIRED = List.of("topics", "members");

    private static final List<String> OPTIONS = List.of("tolerance", "maxMoves");

    private final JsonInput in;

    private final NameLists racks;
    private final MemberReader memberReader;

    private @Nullable String groupId;
    private boolean groupIdGiven;
    private @Nullable String strategy;
    private @Nullable List<String> strategies;
    private List<Topic> topics = List.of();
    private List<GroupMember> members = List.of();
    private @Nullable Holdings previous;
    private @Nullable Boolean dryRun;
    private @Nullable Long expectedGeneration;
    private @Nullable Double tolerance;
    private @Nullable Integer maxMoves;

    public RequestFields(JsonInput in, Catalog catalog) {
        this.in = in;

        racks = NameLists.ofRacks(in);
        memberReader = new MemberReader(in, catalog, racks);
    }

    public MemberReader memberReader() {
        return memberReader;
    }

    public @Nullable List<String> strategies() {
        return strategies;
    }

    public void read(String field) {
        switch (field) {
            case "groupId" -> {
                groupIdGiven = true;
                groupId = in.text(Names::groupIdFault);
            }
            case "strategy" -> strategy = memberReader.readStrategy();
            case "strategies" -> strategies = memberReader.readStrategies();
            case "topics" -> topics = new TopicsReader(in, racks).read();
            case "members" -> members = memberReader.readAll();
            case "previous" -> previous = new HoldingsReader(in).read();
            case "dryRun" -> dryRun = in.flag();
            case "expectedGeneration" -> expectedGeneration = in.whole(0, Long.MAX_VALUE);
            case "options" -> in.fields(OPTIONS, List.of(), this::readOption);
            default -> throw new IllegalArgumentException(field);
        }
    }

    private void readOption(String option) {
        if (option.equals("tolerance")) {
            tolerance = in.number(0, Double.MAX_VALUE, "of 0 or more, such as 0.05 for 5%");
        } else {
            maxMoves = in.count();
        }
    }

    /** Makes the checks that need the whole body. */
    public AssignmentRequest finish() {
        if (expectedGeneration != null && !groupIdGiven) {
            in.faults()
                    .add(
                            "/expectedGeneration",
                            "Only a group in history has generations. Add 'groupId', or remove this.");
        }

        Options options = new Options(tolerance, maxMoves);
        return new AssignmentRequest(
                groupId,
                strategy,
                topics,
                members,
                previous,
                dryRun,
                expectedGeneration,
                options.equals(Options.NONE) ? null : options);
    }
}
