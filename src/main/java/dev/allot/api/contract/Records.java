package dev.allot.api.contract;

import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Turns a record into a map of its fields by name, and back. Code that copies or stores records this way cannot forget
 * a field that is added later.
 */
public final class Records {
    private record RecordType(RecordComponent[] declared, List<RecordComponent> byName, Constructor<?> constructor) {}

    private static final ClassValue<RecordType> RECORD_TYPES = new ClassValue<>() {
        @Override
        protected RecordType computeValue(Class<?> type) {
            RecordComponent[] fields = type.getRecordComponents();
            Stream.of(fields).forEach(field -> field.getAccessor().setAccessible(true));
            return new RecordType(
                    fields,
                    Stream.of(fields)
                            .sorted(Comparator.comparing(RecordComponent::getName))
                            .toList(),
                    BeanUtils.getResolvableConstructor(type));
        }
    };

    private Records() {}

    /** The fields that are not null, in name order. */
    public static Map<String, Object> fields(Record record) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (RecordComponent field : RECORD_TYPES.get(record.getClass()).byName) {
            Object value = ReflectionUtils.invokeMethod(field.getAccessor(), record);
            if (value != null) {
                fields.put(field.getName(), value);
            }
        }
        return fields;
    }

    /** A missing field is null, and an unknown one is ignored. A field that is a record may be given as a map too. */
    public static <T> T create(Class<T> type, Map<?, ?> fields) {
        RecordType shape = RECORD_TYPES.get(type);
        Object[] values = new Object[shape.declared.length];
        Arrays.setAll(values, i -> bind(shape.declared[i], fields.get(shape.declared[i].getName())));
        return type.cast(BeanUtils.instantiateClass(shape.constructor, values));
    }

    /** A copy that differs in one field. */
    @SuppressWarnings("unchecked") // A record has no subclass.
    public static <T extends Record> T with(T record, String field, @Nullable Object value) {
        Map<String, @Nullable Object> fields = new HashMap<>(fields(record));
        fields.put(field, value);
        return (T) create(record.getClass(), fields);
    }

    private static @Nullable Object bind(RecordComponent field, @Nullable Object value) {
        if (value instanceof List<?> list && !list.isEmpty() && list.get(0) instanceof Map) {

            return list.stream()
                    .map(each -> create(itemType(field), (Map<?, ?>) each))
                    .toList();
        }

        if (value instanceof Map<?, ?> byKey && field.getType() == Map.class) {
            Map<Object, Object> bound = new LinkedHashMap<>();
            byKey.forEach((key, each) ->
                    bound.put(key, each instanceof Map<?, ?> fields ? create(itemType(field), fields) : each));
            return bound;
        }
        return value instanceof Map<?, ?> fields ? create(field.getType(), fields) : value;
    }

    private static Class<?> itemType(RecordComponent field) {
        Type[] arguments = ((ParameterizedType) field.getGenericType()).getActualTypeArguments();
        return (Class<?>) arguments[arguments.length - 1];
    }
}
