/** The records that callers send and get. Their Javadoc is the text of the OpenAPI document. */
@NullMarked
package dev.allot.api.contract;

import org.jspecify.annotations.NullMarked;
