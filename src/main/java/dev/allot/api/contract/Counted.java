package dev.allot.api.contract;

import dev.allot.api.limits.Limit;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Holds a request to a limit while it is read, before the memory is spent. On a record type, it counts the records of
 * that type in all the request's lists. On a whole-number field, it adds up the field's values.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.PARAMETER})
public @interface Counted {
    Limit value();
}
