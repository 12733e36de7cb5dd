package dev.allot.diagnose.imports;

import static dev.allot.api.http.ProblemType.BUSY;
import static dev.allot.api.http.ProblemType.INVALID_REQUEST;
import static dev.allot.api.http.ProblemType.LIMIT_EXCEEDED;

import dev.allot.api.http.Refuses;
import dev.allot.api.limits.Limits;
import dev.allot.api.refusal.Refusal;
import dev.allot.core.Budget;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Imports", description = "Turn a running Kafka group into a request.")
class ImportController {
    /**
     * The groups that the text describes.
     *
     * @param groups In the order of their ids.
     */
    record ImportResponse(List<ImportedGroup> groups) {}

    private final Limits limits;

    ImportController(Limits limits) {
        this.limits = limits;
    }

    /**
     * Import a tool's output. It reads the tables of `kafka-consumer-groups.sh --describe`, rpk, the Confluent CLI and
     * RocketMQ by their column names, and `kafka-topics.sh --describe`, alone or pasted together. Two readings of a
     * group give its traffic as weights.
     *
     * @return A ready request for each group.
     */
    @PostMapping("/imports")
    @RequestBody(
            description =
                    "The text, under any content type. It is UTF-8 unless a byte order mark or the `charset` parameter says otherwise.",
            required = true,
            content = @Content(mediaType = "text/plain", schema = @Schema(type = "string")))
    @Refuses({INVALID_REQUEST, LIMIT_EXCEEDED, BUSY})
    ImportResponse importToolOutput(HttpServletRequest request, @RequestAttribute Budget budget) {
        return new ImportResponse(ToolOutput.read(body(request), charset(request), limits, budget));
    }

    private static @Nullable Charset charset(HttpServletRequest request) {
        try {
            String type = request.getContentType();
            return type == null || type.isBlank()
                    ? null
                    : MediaType.parseMediaType(type).getCharset();
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid(
                    "", "The Content-Type is malformed, or names an unknown charset. Send the text as UTF-8.");
        }
    }

    /** From the stream itself: curl labels the body a form, which Spring would parse as one. */
    private static byte[] body(HttpServletRequest request) {
        try {
            return request.getInputStream().readAllBytes();
        } catch (IOException e) {
            throw Refusal.invalid("", "The body is cut short. Send the whole text.");
        }
    }
}
