package dev.allot.requests;

/** Reads one kind of JSON body. A bean of this type lets controllers take that kind as a {@code @RequestBody}. */
public interface BodyReader<T> {
    Class<T> type();

    /** Begins at the body's opening brace. What it returns is dropped if it reported a fault. */
    T read(JsonInput in);
}
