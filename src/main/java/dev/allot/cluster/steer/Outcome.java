package dev.allot.cluster.steer;

import java.util.Locale;

/** How a step has ended. */
enum Outcome {
    MADE,
    /** The broker did not let Allot's member in. */
    REFUSED,
    /** It did, but made no move. */
    IGNORED,
    /** The group changed first, or steering was stopped. */
    OVERTAKEN;

    final String code = name().toLowerCase(Locale.ROOT);
}
