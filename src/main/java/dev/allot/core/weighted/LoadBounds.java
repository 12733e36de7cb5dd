package dev.allot.core.weighted;

/** What is good enough for each member. */
interface LoadBounds {
    /** The most load, for a member with this heaviest item or with {@link Items#NONE}. */
    double ceiling(int member, int heaviestItem);

    /** The least, as a weight and not a load. */
    long floor(int member);
}
