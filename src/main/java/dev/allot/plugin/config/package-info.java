/** What all parts of the plug-in share: its settings and its logger. */
@NullMarked
package dev.allot.plugin.config;

import org.jspecify.annotations.NullMarked;
