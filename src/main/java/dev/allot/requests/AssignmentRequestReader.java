package dev.allot.requests;

import dev.allot.contract.AssignmentRequest;
import dev.allot.limits.Deadline;
import dev.allot.strategies.Catalog;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
class AssignmentRequestReader implements BodyReader<AssignmentRequest> {
    private static final List<String> FIELDS =
            List.of("groupId", "strategy", "topics", "members", "previous", "dryRun", "expectedGeneration", "options");

    private final Catalog catalog;
    private final Deadline deadline;

    AssignmentRequestReader(Catalog catalog, Deadline deadline) {
        this.catalog = catalog;
        this.deadline = deadline;
    }

    @Override
    public Class<AssignmentRequest> type() {
        return AssignmentRequest.class;
    }

    @Override
    public AssignmentRequest read(JsonInput in) {
        RequestFields request = new RequestFields(in, catalog, deadline);
        in.fields(FIELDS, RequestFields.REQUIRED, request::read);
        return request.finish();
    }
}
