package dev.allot.whatif;

import dev.allot.contract.AssignmentRequest;
import dev.allot.limits.Limit;
import dev.allot.limits.Limits;
import dev.allot.requests.BodyReader;
import dev.allot.requests.JsonInput;
import dev.allot.requests.MemberReader;
import dev.allot.requests.RequestFields;
import dev.allot.strategies.Catalog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

@Component
class SimulationReader implements BodyReader<SimulationRequest> {
    private static final List<String> FIELDS =
            List.of("topics", "members", "previous", "strategies", "sessionTimeoutMs", "heartbeatIntervalMs", "events");

    private final Catalog catalog;
    private final Limits limits;

    SimulationReader(Catalog catalog, Limits limits) {
        this.catalog = catalog;
        this.limits = limits;
    }

    @Override
    public Class<SimulationRequest> type() {
        return SimulationRequest.class;
    }

    @Override
    public SimulationRequest read(JsonInput in) {
        RequestFields fields = new RequestFields(in, catalog);
        Map<String, @Nullable Long> times = new HashMap<>();
        List<Event> events = new ArrayList<>();
        in.fields(FIELDS, RequestFields.REQUIRED, field -> {
            switch (field) {
                case "sessionTimeoutMs", "heartbeatIntervalMs" -> times.put(field, in.whole(1, EventReader.LONGEST_MS));
                case "events" -> readEvents(in, fields.memberReader(), events);
                default -> fields.read(field);
            }
        });
        AssignmentRequest group = fields.finish();
        return new SimulationRequest(
                group.topics(),
                group.members(),
                group.previous(),
                fields.strategies(),
                times.get("sessionTimeoutMs"),
                times.get("heartbeatIntervalMs"),
                events);
    }

    private void readEvents(JsonInput in, MemberReader members, List<Event> events) {
        if (in.isList()) {
            while (in.nextItem()) {
                Limit.EVENTS.check(limits, events.size() + 1L);
                new EventReader(in, members).read().ifPresent(events::add);
            }
        }
    }
}
