package dev.allot.api.http;

import dev.allot.api.refusal.Reason;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;

/** Every kind of error. The slug ends the problem's {@code type}, which callers rely on. */
public enum ProblemType {
    INVALID_REQUEST(400, "The request is not valid"),
    NOT_FOUND(404, "Not found"),
    METHOD_NOT_ALLOWED(405, "The method is not allowed here"),
    NOT_ACCEPTABLE(406, "The answer cannot be given in that media type"),
    UPLOAD_TOO_SLOW(408, "The upload was too slow"),
    GENERATION_CONFLICT(409, "The group is at another generation"),
    CONFLICT(409, "The request conflicts with what is there"),
    LIMIT_EXCEEDED(413, "The request is past a limit"),
    UNSUPPORTED_MEDIA_TYPE(415, "The body's media type is not supported"),
    INTERNAL_ERROR(500, "Internal error"),
    STRATEGY_FAILED(500, "The strategy failed"),
    BUSY(503, "The service is busy"),
    OUT_OF_TIME(503, "The computation ran out of time"),
    HISTORY_UNAVAILABLE(503, "History cannot be reached"),
    CLUSTER_UNAVAILABLE(503, "The Kafka cluster cannot be read"),
    HISTORY_FULL(507, "History is full");

    static final Set<ProblemType> OF_ANY_GROUP =
            Set.of(INVALID_REQUEST, LIMIT_EXCEEDED, UNSUPPORTED_MEDIA_TYPE, BUSY, OUT_OF_TIME);

    private final int status;
    private final String title;

    ProblemType(int status, String title) {
        this.status = status;
        this.title = title;
    }

    static ProblemType of(Reason reason) {
        return valueOf(reason.name());
    }

    /** The general type for an error that the framework or the server raised. */
    static ProblemType forStatus(int status) {
        return Arrays.stream(values())
                .filter(type -> type.status == status)
                .findFirst()
                .orElse(status == 500 ? INTERNAL_ERROR : INVALID_REQUEST);
    }

    int status() {
        return status;
    }

    String slug() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    String title() {
        return title;
    }
}
