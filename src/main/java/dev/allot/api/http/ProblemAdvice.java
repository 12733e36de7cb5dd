package dev.allot.api.http;

import dev.allot.api.refusal.Faults;
import dev.allot.api.refusal.Refusal;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.catalina.connector.ClientAbortException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;
import org.springframework.web.method.annotation.HandlerMethodValidationException;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;

/** Turns whatever a controller throws into problem details. Other code's messages never reach the caller. */
@RestControllerAdvice
class ProblemAdvice {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemAdvice.class);

    private final MeterRegistry meters;

    ProblemAdvice(MeterRegistry meters) {
        this.meters = meters;
    }

    @ExceptionHandler
    ResponseEntity<Problem> refused(Refusal refusal) {
        return answer(Problem.of(refusal), HttpHeaders.EMPTY);
    }

    @ExceptionHandler(HttpMessageNotReadableException.class)
    ResponseEntity<Problem> noBody() {
        return refused(Refusal.invalid("", "The body is missing or cut short. Send the whole request."));
    }

    @ExceptionHandler
    ResponseEntity<Problem> wrongType(MethodArgumentTypeMismatchException mismatch) {
        String expected = mismatch.getRequiredType() == boolean.class ? "true or false" : "a whole number";
        return refused(Refusal.invalid("", "'%s' must be %s.".formatted(mismatch.getName(), expected)));
    }

    @ExceptionHandler
    ResponseEntity<Problem> outOfRange(HandlerMethodValidationException invalid) {
        Faults faults = new Faults();
        invalid.getParameterValidationResults()
                .forEach(result -> result.getResolvableErrors()
                        .forEach(error -> faults.add(
                                "",
                                "'%s' %s."
                                        .formatted(
                                                result.getMethodParameter().getParameterName(),
                                                error.getDefaultMessage()))));
        return refused(faults.refusal());
    }

    @ExceptionHandler
    @Nullable
    ResponseEntity<Problem> other(Exception exception, HttpServletResponse response) {
        if (exception instanceof ErrorResponse error) {
            return answer(Problem.of(error.getStatusCode().value()), error.getHeaders());
        }
        if (hasCause(exception, ClientAbortException.class, AsyncRequestNotUsableException.class)) {
            return null;
        }
        if (hasCause(exception, InvalidParameterException.class)) {
            return answer(Problem.of(400), HttpHeaders.EMPTY);
        }
        LOG.error("A request failed", exception);
        return response.isCommitted() ? null : answer(Problem.of(500), HttpHeaders.EMPTY);
    }

    private static boolean hasCause(Throwable thrown, Class<?>... types) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> Stream.of(types).anyMatch(type -> type.isInstance(cause)));
    }

    private ResponseEntity<Problem> answer(Problem problem, HttpHeaders headers) {
        meters.counter("allot.refusals", "reason", problem.slug()).increment();
        int status = problem.status();
        ResponseEntity.BodyBuilder answer =
                ResponseEntity.status(status).headers(headers).contentType(MediaType.APPLICATION_PROBLEM_JSON);
        if (status == HttpStatus.SERVICE_UNAVAILABLE.value()) {
            answer.header(HttpHeaders.RETRY_AFTER, "1");
        }
        return answer.body(problem);
    }
}
