package dev.allot.api.contract.json;

import dev.allot.core.group.Holdings;
import org.springframework.boot.jackson.JacksonComponent;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.io.SerializedString;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;

/** Writes partitions from their arrays, with each topic's name escaped once. */
@JacksonComponent
public class HoldingsSerializer extends ValueSerializer<Holdings> {
    @Override
    public void serialize(Holdings holdings, JsonGenerator json, SerializationContext context) {
        SerializedString[] topics =
                holdings.topicNames().stream().map(SerializedString::new).toArray(SerializedString[]::new);
        json.writeStartObject();
        for (int holder = 0; holder < holdings.holders().size(); holder++) {
            json.writeObjectPropertyStart(holdings.holders().get(holder));
            for (int entry = holdings.first(holder); entry < holdings.end(holder); ) {
                json.writeName(topics[holdings.topic(entry)]).writeStartArray();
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
