/** How many replicas a watched group needs, for an autoscaler. */
@NullMarked
package dev.allot.cluster.scale;

import org.jspecify.annotations.NullMarked;
