/** Metrics, plans and warnings: plain functions of a group and an assignment. */
@NullMarked
package dev.allot.core.report;

import org.jspecify.annotations.NullMarked;
