package dev.allot.requests;

import dev.allot.contract.AssignmentRequest;
import dev.allot.strategies.Catalog;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
class AssignmentRequestReader implements BodyReader<AssignmentRequest> {
    private static final List<String> FIELDS =
            List.of("groupId", "strategy", "topics", "members", "previous", "dryRun", "expectedGeneration", "options");

    private final Catalog catalog;

    AssignmentRequestReader(Catalog catalog) {
        this.catalog = catalog;
    }

    @Override
    public Class<AssignmentRequest> type() {
        return AssignmentRequest.class;
    }

    @Override
    public AssignmentRequest read(JsonInput in) {
        RequestFields request = new RequestFields(in, catalog);
        in.fields(FIELDS, RequestFields.REQUIRED, request::read);
        return request.finish();
    }
}
