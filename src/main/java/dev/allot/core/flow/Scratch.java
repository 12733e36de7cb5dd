package dev.allot.core.flow;

/** Hears how much working memory a solver is about to take, and may throw to stop it. */
@FunctionalInterface
public interface Scratch {
    Scratch UNLIMITED = bytes -> {};

    void need(long bytes);
}
