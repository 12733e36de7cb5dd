package dev.allot.api.http;

import dev.allot.api.contract.GroupRequest;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.PathItem;
import io.swagger.v3.oas.models.Paths;
import io.swagger.v3.oas.models.examples.Example;
import io.swagger.v3.oas.models.headers.Header;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.responses.ApiResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.method.HandlerMethod;
import tools.jackson.databind.json.JsonMapper;

/**
 * Completes the document that springdoc makes from the controllers: their errors, and examples that run as they are.
 */
@Configuration(proxyBeanMethods = false)
class OpenApiSetup {
    private record ExampleRequest(String name, String summary, Object request) {}

    @Bean
    OpenAPI openApi() {
        return new OpenAPI()
                .components(new Components())
                .info(
                        new Info()
                                .title("Allot")
                                .version("1")
                                .description(
                                        "Kafka consumer partition assignment as a service. Post a group, and get who should read what."));
    }

    @Bean
    OpenApiCustomizer problemSchemas() {
        return document ->
                ModelConverters.getInstance(true).readAll(Problem.class).forEach(document.getComponents()::addSchemas);
    }

    /** By name, which puts Assignments first. */
    @Bean
    OpenApiCustomizer sortedTags() {
        return document -> document.getTags().sort(Comparator.comparing(tag -> tag.getName()));
    }

    /** In the order in which their examples can be run: a path that deletes comes after those that read. */
    @Bean
    OpenApiCustomizer sortedPaths() {
        return document -> {
            Paths sorted = new Paths();
            document.getPaths().entrySet().stream()
                    .sorted(Comparator.comparing((Map.Entry<String, PathItem> path) ->
                                    path.getValue().getDelete() != null)
                            .thenComparing(Map.Entry::getKey))
                    .forEachOrdered(path -> sorted.addPathItem(path.getKey(), path.getValue()));
            document.setPaths(sorted);
        };
    }

    @Bean
    OperationCustomizer errorsAndExamples(JsonMapper json) {
        return (operation, handler) -> {
            operation.setSummary(RecordSchemas.oneLine(operation.getSummary()));
            operation.setDescription(RecordSchemas.oneLine(operation.getDescription()));
            addErrors(operation, handler);
            addExamples(operation, json);
            return operation;
        };
    }

    private static void addErrors(Operation operation, HandlerMethod handler) {
        Refuses refuses = handler.getMethodAnnotation(Refuses.class);
        Set<ProblemType> types = EnumSet.noneOf(ProblemType.class);
        Collections.addAll(types, refuses == null ? new ProblemType[0] : refuses.value());
        if (Stream.of(handler.getMethod().getParameterTypes()).anyMatch(GroupRequest.class::isAssignableFrom)) {
            types.addAll(ProblemType.OF_ANY_GROUP);
        }
        types.stream()
                .collect(Collectors.groupingBy(
                        ProblemType::status,
                        TreeMap::new,
                        Collectors.mapping(type -> type.title() + ".", Collectors.joining(" Or: "))))
                .forEach((status, description) -> {
                    ApiResponse response = new ApiResponse()
                            .description(description)
                            .content(new Content()
                                    .addMediaType(
                                            "application/problem+json",
                                            new MediaType().schema(new JsonSchema().$ref("Problem"))));
                    if (status == HttpStatus.SERVICE_UNAVAILABLE.value()) {
                        response.addHeaderObject(
                                HttpHeaders.RETRY_AFTER,
                                new Header().description("Seconds to wait.").schema(new IntegerSchema()));
                    }
                    operation.getResponses().addApiResponse(status.toString(), response);
                });
    }

    /** The page and the tests read the same files. */
    private static void addExamples(Operation operation, JsonMapper json) {
        ClassPathResource file = new ClassPathResource("static/examples/" + operation.getOperationId() + ".json");
        if (operation.getRequestBody() == null || !file.exists()) {
            return;
        }
        try {
            for (ExampleRequest sample : json.readValue(file.getContentAsByteArray(), ExampleRequest[].class)) {
                operation
                        .getRequestBody()
                        .getContent()
                        .values()
                        .forEach(body -> body.addExamples(
                                sample.name(),
                                new Example().summary(sample.summary()).value(sample.request())));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
