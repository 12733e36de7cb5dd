/** How leaders and brokers learn each partition's traffic. */
@NullMarked
package dev.allot.plugin.traffic;

import org.jspecify.annotations.NullMarked;
