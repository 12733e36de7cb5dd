package dev.allot.contract;

import dev.allot.limits.Limit;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Holds a request to a limit while it is read, before the memory is spent. On a record it counts the items of all lists
 * of them, and on a whole number it sums the values.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.PARAMETER})
public @interface Counted {
    Limit value();
}
