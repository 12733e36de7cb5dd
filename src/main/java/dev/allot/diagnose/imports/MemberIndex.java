package dev.allot.diagnose.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.Names;
import dev.allot.core.report.Warning;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers the members that a group's readings show, and gives them names that a request can hold. */
public final class MemberIndex {
    private static final Pattern FORBIDDEN = Pattern.compile("[\\p{Cc}\\p{Cs}]");
    private static final int HEAD = 170;
    private static final int TAIL = 70;

    private final ImportLimits importLimits;
    private final List<ImportedMember> consumers = new ArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();

    MemberIndex(ImportLimits importLimits) {
        this.importLimits = importLimits;
    }

    int add(ImportedMember consumer) {
        int number = numbers.computeIfAbsent(consumer.key(), first -> {
            importLimits.addMember();
            consumers.add(consumer);
            return consumers.size() - 1;
        });
        consumers.set(number, get(number).with(consumer));
        return number;
    }

    ImportedMember get(int number) {
        return consumers.get(number);
    }

    /** Those present, by their number. Each reads every topic. */
    Map<Integer, GroupMember> members(Collection<Integer> present, List<Warning> warnings) {
        Map<String, Long> usesOfId =
                present.stream().map(this::get).collect(groupingBy(ImportedMember::id, counting()));
        Set<String> standIns = new TreeSet<>();
        Set<String> guessed = new TreeSet<>();
        Set<String> changed = new TreeSet<>();
        Set<String> taken = new HashSet<>();
        Map<Integer, String> instanceIds = instanceIds(present);
        Map<Integer, GroupMember> members = new TreeMap<>();
        for (int number : new TreeSet<>(present)) {
            ImportedMember consumer = get(number);
            String wanted = usesOfId.getOrDefault(consumer.id(), 0L) > 1
                            && consumer.host() != null
                            && !consumer.id().equals(consumer.host())
                    ? consumer.id() + "@" + consumer.host()
                    : consumer.id();
            String id = fit(wanted);
            if (!id.equals(wanted)) {
                changed.add(id);
            }
            while (!taken.add(id)) {
                id = fit(id + "#" + number);
            }
            if (!MemberIds.isUnique(consumer.id())) {
                standIns.add(id);
            }
            String instanceId = instanceIds.get(number);
            if (instanceId != null && !consumer.instanceIdShown()) {
                guessed.add(instanceId);
            }
            members.put(
                    number,
                    new GroupMember(
                            id,
                            null,
                            null,
                            null,
                            instanceId,
                            null,
                            null,
                            fitOrNull(consumer.rack()),
                            null,
                            fitOrNull(consumer.host()),
                            null,
                            null,
                            fitOrNull(consumer.clientId())));
        }
        Warning.about(
                        "assumed-members",
                        "Members without a whole id, of which several would look like one if their host and client id are the same",
                        standIns)
                .ifPresent(warnings::add);
        Warning.about(
                        "assumed-static-members",
                        "Members taken to be static, because their id begins with something other than their client id",
                        guessed)
                .ifPresent(warnings::add);
        Warning.about("changed-ids", "Ids that were changed, as they were too long or held control characters", changed)
                .ifPresent(warnings::add);
        return members;
    }

    /**
     * Instance ids are unique in a group. If several members seem to have the same one, it goes to the member for which
     * it was shown and not guessed, or else to nobody.
     */
    private Map<Integer, String> instanceIds(Collection<Integer> present) {
        Map<String, List<Integer>> claims = new HashMap<>();
        for (int number : present) {
            String instanceId = fitOrNull(get(number).instanceId());
            if (instanceId != null) {
                claims.computeIfAbsent(instanceId, first -> new ArrayList<>()).add(number);
            }
        }
        Map<Integer, String> instanceIds = new HashMap<>();
        claims.forEach((instanceId, claimants) -> {
            if (claimants.size() > 1) {
                claimants.removeIf(number -> !get(number).instanceIdShown());
            }
            if (claimants.size() == 1) {
                instanceIds.put(claimants.get(0), instanceId);
            }
        });
        return instanceIds;
    }

    public static @Nullable String fitOrNull(@Nullable String name) {
        return name == null || name.isEmpty() ? null : fit(name);
    }

    /** Keeps both ends, by which members sort, and adds a hash, so that names that differed still do. */
    public static String fit(String name) {
        if (Names.fault(name).isEmpty()) {
            return name;
        }
        String kept = name.length() > HEAD + TAIL
                ? name.substring(0, HEAD) + "…" + name.substring(name.length() - TAIL)
                : name;
        return FORBIDDEN.matcher(kept).replaceAll("?") + "~"
                + UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString().substring(24);
    }
}
