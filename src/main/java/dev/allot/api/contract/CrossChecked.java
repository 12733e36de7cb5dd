package dev.allot.api.contract;

import dev.allot.api.refusal.Fault;
import jakarta.validation.Constraint;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorContext;
import jakarta.validation.Payload;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.hibernate.validator.constraintvalidation.HibernateConstraintValidatorContext;
import org.jspecify.annotations.Nullable;

/**
 * A record with rules that span its fields. Bean Validation runs {@link #check} beside the fields' own constraints, so
 * any field, and any item of a list, may still be null at that point.
 */
@CrossChecked.CrossCheck
public interface CrossChecked {
    void check(Inspection inspection);

    /** The items that could be read. */
    static <T> Stream<T> present(@Nullable List<T> items) {
        return items == null ? Stream.empty() : items.stream().filter(Objects::nonNull);
    }

    @Constraint(validatedBy = CrossCheckValidator.class)
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    @interface CrossCheck {
        String message() default "";

        Class<?>[] groups() default {};

        Class<? extends Payload>[] payload() default {};
    }

    final class CrossCheckValidator implements ConstraintValidator<CrossCheck, CrossChecked> {
        @Override
        public boolean isValid(CrossChecked value, ConstraintValidatorContext context) {
            List<Fault> faults = context.unwrap(HibernateConstraintValidatorContext.class)
                    .getConstraintValidatorPayload(Inspection.class)
                    .of(value);
            if (faults.isEmpty()) {
                return true;
            }
            context.disableDefaultConstraintViolation();
            faults.forEach(fault -> context.buildConstraintViolationWithTemplate(fault.detail())
                    .addPropertyNode(fault.pointer().substring(1))
                    .addConstraintViolation());
            return false;
        }
    }
}
