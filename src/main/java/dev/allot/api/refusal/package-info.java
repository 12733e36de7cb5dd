@NullMarked
package dev.allot.api.refusal;

import org.jspecify.annotations.NullMarked;
