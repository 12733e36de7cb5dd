/** What the plug-in and the service share to measure and weigh traffic. */
@NullMarked
package dev.allot.traffic;

import org.jspecify.annotations.NullMarked;
