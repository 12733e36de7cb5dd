@NullMarked
package dev.allot.api.contract.json;

import org.jspecify.annotations.NullMarked;
