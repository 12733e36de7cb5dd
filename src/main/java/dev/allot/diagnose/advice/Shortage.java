package dev.allot.diagnose.advice;

/**
 * A peer group that has too few members.
 *
 * @param like one of its members
 * @param present how many usual members it has, by their capacities
 * @param count how many members it has
 * @param limit what the usual member can read
 * @param weakest what its weakest member can read
 */
record Shortage(int like, int present, int count, double limit, double weakest, Scaling scaling) {}
