package dev.allot.api.http;

import dev.allot.api.refusal.Fault;
import dev.allot.api.refusal.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An error, as RFC 9457 problem details. Every error has this form, with the media type `application/problem+json`. A
 * refused request changes nothing.
 *
 * @param type A stable name for the kind of error: `urn:allot:problem:` and one of the following. `invalid-request` has
 *     status 400, `not-found` 404, `method-not-allowed` 405, `not-acceptable` 406, `upload-too-slow` 408,
 *     `generation-conflict` and `conflict` 409, `limit-exceeded` 413 and `unsupported-media-type` 415. `strategy-failed` and
 *     `internal-error` have status 500, and the service's log has their cause. `busy`, `out-of-time`,
 *     `history-unavailable` and `cluster-unavailable` have status 503 and the header `Retry-After`, and it is safe to
 *     send the same request again. `history-full` has status 507.
 * @param title The kind of error in a few words.
 * @param status The HTTP status.
 * @param detail What went wrong this time.
 * @param errors With status 400: the faults that were found, up to 50. Outside the body, the faults are a raw `;` in
 *     the path (write `%3B`), a `Host` that the service does not answer to, and a query parameter that names a field of
 *     the body, such as `?dryRun=true`. Other unknown query parameters are ignored.
 * @param currentGeneration With status 409: the group's latest generation, or 0 if it has none.
 * @param limit With status 413: the setting that holds the limit.
 * @param missing With status 404, where the path names several things: `group`, `member`, `fleet` or `item`.
 */
public record Problem(
        String type,
        String title,
        int status,
        String detail,
        @Nullable List<Fault> errors,
        @Nullable Long currentGeneration,
        @Nullable String limit,
        @Nullable String missing) {
    private static final String PREFIX = "urn:allot:problem:";

    static Problem of(Refusal refusal) {
        ProblemType type = ProblemType.of(refusal.reason);
        return new Problem(
                PREFIX + type.slug(),
                type.title(),
                type.status(),
                refusal.detail(),
                refusal.faults.isEmpty() ? null : refusal.faults,
                refusal.currentGeneration,
                refusal.limit,
                refusal.missing);
    }

    /** For errors of HTTP itself, which come with nothing but a status. */
    static Problem of(int status) {
        ProblemType type = ProblemType.forStatus(status);
        if (type == ProblemType.INVALID_REQUEST) {
            return of(
                    Refusal.invalid(
                            "",
                            "The request is malformed. Check its URL's percent-encoding and its headers. A host name may not hold '_'."));
        }
        String detail = switch (type) {
            case NOT_FOUND ->
                "Nothing is at this path. Swagger UI, at swagger-ui.html under the service's root, lists the calls.";
            case METHOD_NOT_ALLOWED -> "Use one of the methods in the Allow header.";
            case NOT_ACCEPTABLE ->
                "The Accept header allows no type and charset that this path can send. Leave it out.";
            case UPLOAD_TOO_SLOW -> "The body stalled, or came slower than allot.limits.upload-rate allows.";
            case UNSUPPORTED_MEDIA_TYPE ->
                "Send the body uncompressed, with the header Content-Type: application/json.";
            default -> "The request could not be served. The service's log may say why.";
        };
        return new Problem(PREFIX + type.slug(), type.title(), type.status(), detail, null, null, null, null);
    }

    String slug() {
        return type.substring(PREFIX.length());
    }
}
