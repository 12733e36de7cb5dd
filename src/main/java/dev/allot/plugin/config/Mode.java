package dev.allot.plugin.config;

import java.util.Locale;

/** Whether a wrapped consumer asks for the rebalances that it finds worthwhile, or only reports them. */
public enum Mode {
    ACT,
    OBSERVE;

    /** Takes any letter case, and throws an {@link IllegalArgumentException} for any other word. */
    public static Mode named(String name) {
        for (Mode mode : values()) {
            if (mode.name().equalsIgnoreCase(name.strip())) {
                return mode;
            }
        }
        throw new IllegalArgumentException("The mode must be act or observe.");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
