/** Reads offsets from a cluster by a deadline. It needs only kafka-clients, and serves the service and the plug-in. */
@NullMarked
package dev.allot.traffic.offsets;

import org.jspecify.annotations.NullMarked;
