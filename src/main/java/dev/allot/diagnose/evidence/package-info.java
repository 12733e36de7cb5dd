/**
 * What a group's figures prove about each member's pace, and within what bounds. It has no words, and gives no advice.
 */
@NullMarked
package dev.allot.diagnose.evidence;

import org.jspecify.annotations.NullMarked;
