package dev.allot.api.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.github.therapi.runtimejavadoc.ClassJavadoc;
import com.github.therapi.runtimejavadoc.Comment;
import com.github.therapi.runtimejavadoc.CommentFormatter;
import com.github.therapi.runtimejavadoc.RuntimeJavadoc;
import dev.allot.api.contract.Extends;
import dev.allot.api.contract.MayOmit;
import dev.allot.api.contract.Name;
import dev.allot.api.contract.Names;
import dev.allot.core.group.Holdings;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.core.util.PrimitiveType;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.Schema;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.stereotype.Component;

/**
 * Describes our records to OpenAPI from what their source already says: descriptions come from Javadoc and bounds from
 * constraints, and a field is required unless it is {@link Nullable}.
 */
@Component
class RecordSchemas implements ModelConverter {
    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        Class<?> raw = Json.mapper().constructType(type.getType()).getRawClass();
        if (raw.isRecord() && raw.getPackageName().startsWith("dev.allot")) {
            return define(raw, context);
        }
        return chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
    }

    private static Schema<?> define(Class<?> type, ModelConverterContext context) {
        JsonTypeName renamed = type.getAnnotation(JsonTypeName.class);
        String name = renamed == null ? type.getSimpleName() : renamed.value();
        // Defined before its fields are, since a record may hold its own kind.
        if (!context.getDefinedModels().containsKey(name)) {
            Schema<?> object = typed("object")
                    .description(text(RuntimeJavadoc.getJavadoc(type).getComment()));
            context.defineModel(name, object);
            addFields(object, type, context);
            Optional.ofNullable(type.getAnnotation(Extends.class))
                    .ifPresent(parent -> inherit(object, parent.value(), context));
        }
        return new JsonSchema().$ref(name);
    }

    /** Without the extension {@code x-parent}, OpenAPI Generator would copy the fields into an unrelated class. */
    private static void inherit(Schema<?> object, Class<?> parentType, ModelConverterContext context) {
        object.addAllOfItem(define(parentType, context));
        Schema<?> parent = requireNonNull(context.getDefinedModels().get(parentType.getSimpleName()));
        parent.addExtension("x-parent", true);
        object.getProperties().keySet().removeAll(parent.getProperties().keySet());
        object.setRequired(null);
    }

    private static void addFields(Schema<?> object, Class<?> type, ModelConverterContext context) {
        ClassJavadoc javadoc = RuntimeJavadoc.getJavadoc(type);
        for (RecordComponent field : type.getRecordComponents()) {
            if (field.getAccessor().isAnnotationPresent(JsonUnwrapped.class)) {
                addFields(object, field.getType(), context);
                Optional.ofNullable(field.getAccessor().getAnnotation(MayOmit.class))
                        .ifPresent(omitted -> object.getRequired().remove(omitted.value()));
                continue;
            }
            Schema<?> property = schema(field.getAnnotatedType(), context);
            if (!field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                object.addRequiredItem(field.getName());
            } else if (property.getItems() != null || property.getAdditionalProperties() != null) {
                // Generated clients would otherwise send an empty list or map where their user set nothing.
                property.addType("null");
            }
            javadoc.getRecordComponents().stream()
                    .filter(param -> param.getName().equals(field.getName()))
                    .forEach(param -> property.setDescription(text(param.getComment())));
            Stream.of(field.getAccessor().getAnnotations()).forEach(constraint -> bound(property, constraint));
            object.addProperty(field.getName(), property);
        }
    }

    private static void bound(Schema<?> property, Annotation constraint) {
        if (constraint instanceof Min min) {
            property.minimum(BigDecimal.valueOf(min.value()));
        } else if (constraint instanceof Max max) {
            property.maximum(BigDecimal.valueOf(max.value()));
        } else if (constraint instanceof DecimalMin min) {
            property.minimum(new BigDecimal(min.value()));
        } else if (constraint instanceof DecimalMax max) {
            property.maximum(new BigDecimal(max.value()));
        } else if (constraint instanceof Name) {
            property.minLength(1).maxLength(Names.LONGEST);
        }
    }

    private static Schema<?> schema(java.lang.reflect.AnnotatedType type, ModelConverterContext context) {
        if (type instanceof AnnotatedArrayType array) {
            return listOf(array.getAnnotatedGenericComponentType(), context);
        }
        if (type instanceof AnnotatedParameterizedType generic) {
            var value = generic.getAnnotatedActualTypeArguments()[generic.getAnnotatedActualTypeArguments().length - 1];
            return ResolvableType.forType(type.getType()).toClass() == Map.class
                    ? mapOf(schema(value, context))
                    : listOf(value, context);
        }
        Class<?> raw = (Class<?>) type.getType();
        if (raw == Holdings.class) {
            return mapOf(mapOf(typed("array").items(typed("integer").format("int32"))));
        }
        if (raw.isRecord()) {
            return define(raw, context);
        }
        Schema<?> primitive =
                raw == Instant.class ? PrimitiveType.DATE_TIME.createProperty() : PrimitiveType.createProperty(raw);
        return typed(primitive.getType()).format(primitive.getFormat());
    }

    private static Schema<?> listOf(java.lang.reflect.AnnotatedType item, ModelConverterContext context) {
        Schema<?> items = schema(item, context);
        if (item.isAnnotationPresent(Nullable.class)) {
            items.addType("null");
        }
        return typed("array").items(items);
    }

    private static Schema<?> mapOf(Schema<?> values) {
        return typed("object").additionalProperties(values);
    }

    private static Schema<?> typed(String type) {
        return new JsonSchema().types(new LinkedHashSet<>(List.of(type)));
    }

    static String text(Comment comment) {
        return oneLine(new CommentFormatter().format(comment));
    }

    static String oneLine(String javadoc) {
        return javadoc.replaceAll("\\s+", " ").strip();
    }
}
