@NullMarked
package dev.allot.api.http;

import org.jspecify.annotations.NullMarked;
