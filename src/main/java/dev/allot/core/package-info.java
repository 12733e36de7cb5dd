/**
 * The assignment logic. It needs the JDK alone, so the same code runs inside a Kafka consumer or broker. The solvers
 * use these words:
 *
 * <ul>
 *   <li>A <i>cohort</i> is the members with the same subscription, cap and draining.
 *   <li>A <i>pool</i> is the topics that the same cohorts read.
 *   <li>A <i>bundle</i> is partition n of each of some joined topics.
 *   <li>A <i>unit</i> is a bundle, or a partition that is in none.
 *   <li>A <i>level</i> is the cohorts and pools that end equally loaded.
 *   <li>A <i>quota</i> is the count that a member gets at least.
 *   <li>An <i>item</i> is a partition, as {@code weighted} packs it.
 *   <li>A <i>ceiling</i> and a <i>floor</i> are the most and the least that is good enough for a member.
 * </ul>
 */
@NullMarked
package dev.allot.core;

import org.jspecify.annotations.NullMarked;
