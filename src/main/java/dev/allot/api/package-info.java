/** What every call shares: its records, its limits, its refusals and HTTP. */
@NullMarked
package dev.allot.api;

import org.jspecify.annotations.NullMarked;
