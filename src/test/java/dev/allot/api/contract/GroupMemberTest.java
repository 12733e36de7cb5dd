package dev.allot.api.contract;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.validation.Constraint;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GroupMemberTest {
    /** It finds the fields by reflection, so that a constraint added later cannot be skipped unnoticed. */
    @Test
    void aMemberThatBreaksAnyConstraintIsNotTakenForAValidOne() {
        Map<Class<?>, Object> wrong = Map.of(String.class, "", Long.class, -2L, Integer.class, -1, Double.class, 0.0);
        GroupMember valid = GroupMember.of("a", null, null);
        List<RecordComponent> constrained = Stream.of(GroupMember.class.getRecordComponents())
                .filter(field -> Stream.of(field.getAccessor().getAnnotations())
                        .anyMatch(rule -> rule.annotationType().isAnnotationPresent(Constraint.class)))
                .toList();

        assertThat(valid.withId("b").isValidLike(valid)).isTrue();
        assertThat(constrained)
                .hasSizeGreaterThan(6)
                .noneMatch(field -> Records.with(valid, field.getName(), wrong.get(field.getType()))
                        .isValidLike(valid));
    }
}
