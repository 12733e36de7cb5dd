/** What every endpoint shares: problem details, the server's set-up and the OpenAPI document. */
@NullMarked
package dev.allot.web;

import org.jspecify.annotations.NullMarked;
