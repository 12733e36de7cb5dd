package dev.allot.api.contract.json;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.allot.api.contract.Counted;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.module.SimpleModule;

/**
 * Reads a record with Jackson's field deserializers and creator, but with its own loop over the keys, which notes each
 * fault and goes on. Jackson's loop would stop at a repeated key, and would buffer unknown and {@link JsonUnwrapped
 * unwrapped} fields before any limit could refuse them.
 */
final class StrictRecord extends ValueDeserializer<Object> {
    /** A slot is a place among the constructor's arguments. Those of an unwrapped record follow its parent's. */
    private record Field(
            int slot,
            Class<?> type,
            ValueDeserializer<Object> deserializer,
            @Nullable Counted counted) {}

    private final ValueInstantiator creator;
    private final @Nullable Counted counted;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private int arity;
    private @Nullable StrictRecord unwrapped;
    private int unwrappedSlot;

    private StrictRecord(BeanDeserializerBase jacksons) {
        creator = jacksons.getValueInstantiator();
        counted = jacksons.handledType().getAnnotation(Counted.class);
    }

    static SimpleModule module() {
        return new SimpleModule().setDeserializerModifier(new ValueDeserializerModifier() {
            @Override
            public ValueDeserializer<?> modifyDeserializer(
                    DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> jacksons) {
                return bean.getType().isRecordType() ? new StrictRecord((BeanDeserializerBase) jacksons) : jacksons;
            }
        });
    }

    @Override
    public void resolve(DeserializationContext context) {
        SettableBeanProperty[] properties = creator.getFromObjectArguments(context.getConfig());
        arity = properties.length;
        for (SettableBeanProperty property : properties) {
            ValueDeserializer<Object> deserializer = property.hasValueDeserializer()
                    ? property.getValueDeserializer()
                    : context.findContextualValueDeserializer(property.getType(), property);
            if (property.getAnnotation(JsonUnwrapped.class) == null) {
                fields.put(
                        property.getName(),
                        new Field(
                                property.getCreatorIndex(),
                                property.getType().getRawClass(),
                                deserializer,
                                property.getAnnotation(Counted.class)));
            } else {
                unwrapped = (StrictRecord) deserializer;
                unwrappedSlot = property.getCreatorIndex();
                unwrapped.fields.forEach((name, field) ->
                        fields.put(name, new Field(arity + field.slot, field.type, field.deserializer, field.counted)));
            }
        }
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) {
        JsonInput in = JsonInput.of(context);
        if (!in.isObject()) {
            return null;
        }
        if (counted != null && parser.streamReadContext().getParent().inArray()) {
            in.tally(this, counted.value(), 1);
        }
        Object[] values = new Object[fields.size() + 1];
        long seen = 0;
        for (String name = in.nextKey(); name != null; name = in.nextKey()) {
            Field field = fields.get(name);
            if (field == null) {
                // A null field is an absent one. Generated clients send those of a subclass too.
                if (in.isNull()) {
                    continue;
                }
                in.reject("There is no such field. Use one of: " + String.join(", ", fields.keySet()) + ".");
            } else if ((seen >> field.slot & 1) != 0) {
                in.rejectRepeatedKey();
            } else {
                seen |= 1L << field.slot;
                values[field.slot] = in.isNull() || !in.fits(field.type) ? null : read(field, parser, context, in);
            }
        }
        if (unwrapped != null) {
            values[unwrappedSlot] =
                    unwrapped.creator.createFromObjectWith(context, Arrays.copyOfRange(values, arity, values.length));
        }
        return creator.createFromObjectWith(context, Arrays.copyOf(values, arity));
    }

    private static Object read(Field field, JsonParser parser, DeserializationContext context, JsonInput in) {
        Object value = field.deserializer.deserialize(parser, context);
        if (field.counted != null) {
            in.tally(field, field.counted.value(), Math.max(0, ((Number) value).longValue()));
        }
        return value;
    }

    /** A null field never gets here, so this is an item of a list. */
    @Override
    public @Nullable Object getNullValue(DeserializationContext context) {
        JsonInput.of(context).fault("Use an object here, not null.");
        return null;
    }

    @Override
    public boolean isCachable() {
        return true;
    }
}
