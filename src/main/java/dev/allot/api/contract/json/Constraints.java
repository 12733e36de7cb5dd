package dev.allot.api.contract.json;

import dev.allot.api.contract.CrossChecked;
import dev.allot.api.contract.GroupMember;
import dev.allot.api.contract.GroupRequest;
import dev.allot.api.contract.Inspection;
import dev.allot.api.refusal.Fault;
import dev.allot.api.refusal.Faults;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.MessageInterpolator;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.hibernate.validator.HibernateValidator;
import org.hibernate.validator.HibernateValidatorFactory;
import org.jspecify.annotations.Nullable;

/** Runs Bean Validation, and words each violation as a fault with a JSON pointer. */
final class Constraints {
    private static final Comparator<String> LIST_ORDER = Comparator.comparing(
                    (String pointer) -> pointer.split("/", 3)[1])
            .thenComparing(Constraints::firstIndex)
            .thenComparing(pointer -> pointer);

    private final HibernateValidatorFactory validators = Validation.byProvider(HibernateValidator.class)
            .configure()
            .ignoreXmlConfiguration()
            .messageInterpolator(new VerbatimInterpolator())
            .buildValidatorFactory()
            .unwrap(HibernateValidatorFactory.class);

    void check(CrossChecked request, Inspection inspection, Faults faults) {
        Validator validator =
                validators.usingContext().constraintValidatorPayload(inspection).getValidator();
        List<Fault> found = new ArrayList<>(
                request instanceof GroupRequest asked
                        ? faultsOfMembers(asked.group().members(), validator)
                        : List.of());
        validator.validate(request).forEach(violation -> found.add(fault("", violation)));
        found.sort(Comparator.comparing(Fault::pointer, LIST_ORDER).thenComparing(Fault::detail));
        found.forEach(fault -> faults.add(fault.pointer(), fault.detail()));
    }

    /**
     * Validates only the members that differ from the last valid one in more than their names. Validating each of
     * 10,000 members would take a third of the request's time.
     */
    private static List<Fault> faultsOfMembers(@Nullable List<GroupMember> members, Validator validator) {
        List<Fault> found = new ArrayList<>();
        GroupMember lastValid = null;
        for (int index = 0; members != null && index < members.size(); index++) {
            GroupMember member = members.get(index);
            if (member != null && (lastValid == null || !member.isValidLike(lastValid))) {
                Set<ConstraintViolation<GroupMember>> violations = validator.validate(member);
                for (ConstraintViolation<?> violation : violations) {
                    found.add(fault("/members/" + index, violation));
                }
                lastValid = violations.isEmpty() ? member : lastValid;
            }
        }
        return found;
    }

    private static Fault fault(String under, ConstraintViolation<?> violation) {
        StringBuilder pointer = new StringBuilder(under);
        String field = "";
        for (var node : violation.getPropertyPath()) {
            field = node.getName();
            pointer.append(node.isInIterable() ? "/" + node.getIndex() : "")
                    .append(field.equals("group") ? "" : "/" + field);
        }
        Annotation rule = violation.getConstraintDescriptor().getAnnotation();
        Object bound = violation.getConstraintDescriptor().getAttributes().get("value");
        String detail = rule instanceof NotNull
                ? "Add '%s': it is required.".formatted(field)
                : rule instanceof Min || rule instanceof DecimalMin
                        ? "Raise '%s' to %s or more.".formatted(field, bound)
                        : rule instanceof Max || rule instanceof DecimalMax
                                ? "Lower '%s' to %s or less.".formatted(field, bound)
                                : violation.getMessage();
        return new Fault(pointer.toString(), detail, null);
    }

    private static int firstIndex(String pointer) {
        String[] steps = pointer.split("/", 4);
        return steps.length > 2 && Character.isDigit(steps[2].charAt(0)) ? Integer.parseInt(steps[2]) : -1;
    }

    /** Messages quote callers' text, which must never be read as a template. */
    private static final class VerbatimInterpolator implements MessageInterpolator {
        @Override
        public String interpolate(String message, Context context) {
            return message;
        }

        @Override
        public String interpolate(String message, Context context, Locale locale) {
            return message;
        }
    }
}
