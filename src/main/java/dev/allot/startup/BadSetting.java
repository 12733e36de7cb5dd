package dev.allot.startup;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Ends the start with a few plain lines where one of our checks has refused a setting. Spring does so for its own. */
@Order(Ordered.HIGHEST_PRECEDENCE)
class BadSetting implements FailureAnalyzer {
    @Override
    public @Nullable FailureAnalysis analyze(Throwable failure) {
        List<Throwable> causes =
                Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
        String under = causes.stream()
                .filter(BindException.class::isInstance)
                .reduce((outer, inner) -> inner)
                .map(cause -> "A setting under %s is wrong. ".formatted(((BindException) cause).getName()))
                .orElse("");
        return causes.stream()
                .filter(BadSetting::isOurs)
                .findFirst()
                .map(cause -> new FailureAnalysis(
                        under + cause.getMessage(), "Correct the setting, and start Allot again.", cause))
                .orElse(null);
    }

    private static boolean isOurs(Throwable cause) {
        return cause instanceof IllegalArgumentException
                && Stream.of(cause.getStackTrace())
                        .limit(1)
                        .anyMatch(frame -> frame.getClassName().startsWith("dev.allot."));
    }
}
