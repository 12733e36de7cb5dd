/** What the readings of a group show over time. The diagnosis, the replica count and steering all read this. */
@NullMarked
package dev.allot.cluster.timeline;

import org.jspecify.annotations.NullMarked;
