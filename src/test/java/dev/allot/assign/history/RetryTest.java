package dev.allot.assign.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.contract.AssignmentRequest;
import dev.allot.api.contract.AssignmentResponse;
import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.Records;
import dev.allot.core.group.Holdings;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Finds a request's fields by reflection, so that a field added later is covered without a change here. */
class RetryTest {
    private final Set<String> fields = new TreeSet<>();

    @Test
    void changingAnyOneFieldPreventsAReplay() {
        AssignmentRequest original = request("");
        assertThat(fields)
                .contains("/strategy", "/group/previous", "/group/members/capacity", "/group/options/maxMoves");
        assertThat(isReplayed(original, request(""))).isTrue();

        assertThat(List.copyOf(fields)).noneMatch(field -> isReplayed(original, request(field)));
    }

    @Test
    void everyFieldComesBackAsItWasStored() {
        AssignmentRequest original = request("");

        assertThat(Records.create(AssignmentRequest.class, Tagged.read(StoredFormat.request(original))))
                .usingRecursiveComparison()
                .isEqualTo(original);
    }

    @Test
    void aFieldFromALaterReleaseIsPassedOver() {
        byte[] stored = Tagged.write(Map.of("id", "a", "later", List.of(Map.of("x", 1.5)), "rack", "a"));

        assertThat(Records.create(GroupMember.class, Tagged.read(stored))).isEqualTo(GroupMember.of("a", null, "a"));
    }

    private boolean isReplayed(AssignmentRequest first, AssignmentRequest second) {
        AssignmentResponse response = (AssignmentResponse) sample(AssignmentResponse.class, "response", "");
        return StoredFormat.isRetry(
                "g",
                StoredFormat.write(
                        1, Instant.EPOCH, StoredFormat.request(first), new Past(first, response, Departed.NONE, null)),
                StoredFormat.request(second));
    }

    private AssignmentRequest request(String changedField) {
        return (AssignmentRequest) sample(AssignmentRequest.class, "", changedField);
    }

    private Object sample(Type type, String path, String changed) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            Object item = sample(arguments[arguments.length - 1], path, changed);
            return arguments.length == 1
                    ? List.of(item)
                    : Map.of("key", item instanceof Record record ? Records.fields(record) : item);
        }
        Class<?> raw = (Class<?>) type;
        if (raw.isRecord()) {
            return Records.create(
                    raw,
                    Stream.of(raw.getRecordComponents())
                            .collect(Collectors.toMap(
                                    RecordComponent::getName,
                                    field -> sample(field.getGenericType(), path + "/" + field.getName(), changed))));
        }
        if (path.startsWith("/")) {
            fields.add(path);
        }
        int value = path.equals(changed) ? 2 : 1;
        return switch (raw.getSimpleName()) {
            case "String" -> "text" + value;
            case "Boolean" -> value == 1;
            case "Integer", "int" -> value;
            case "Long" -> (long) value;
            case "Double", "double" -> (double) value;
            case "double[]" -> new double[] {value};
            case "Holdings" -> new Holdings.Builder().holder("member" + value).build();
            default -> throw new AssertionError("Add a sample of " + raw);
        };
    }
}
