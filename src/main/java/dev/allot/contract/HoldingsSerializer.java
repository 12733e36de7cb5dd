package dev.allot.contract;

import dev.allot.core.group.Holdings;
import java.util.Arrays;
import org.springframework.boot.jackson.JacksonComponent;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.io.SerializedString;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;

/** Writes partitions straight from their arrays, and escapes each topic's name only once. */
@JacksonComponent
public class HoldingsSerializer extends ValueSerializer<Holdings> {
    @Override
    public void serialize(Holdings holdings, JsonGenerator json, SerializationContext context) {
        SerializedString[] names = new SerializedString[holdings.topicNames().size()];
        Arrays.setAll(names, topic -> new SerializedString(holdings.topicNames().get(topic)));
        json.writeStartObject();
        for (int holder = 0; holder < holdings.holders().size(); holder++) {
            json.writeName(holdings.holders().get(holder));
            json.writeStartObject();
            for (int entry = holdings.first(holder); entry < holdings.end(holder); ) {
                json.writeName(names[holdings.topic(entry)]);
                json.writeStartArray();
                for (int end = holdings.endOfTopic(holder, entry); entry < end; entry++) {
                    json.writeNumber(holdings.number(entry));
                }
                json.writeEndArray();
            }
            json.writeEndObject();
        }
        json.writeEndObject();
    }
}
