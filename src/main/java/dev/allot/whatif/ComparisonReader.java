package dev.allot.whatif;

import dev.allot.contract.AssignmentRequest;
import dev.allot.requests.BodyReader;
import dev.allot.requests.JsonInput;
import dev.allot.requests.RequestFields;
import dev.allot.strategies.Catalog;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
class ComparisonReader implements BodyReader<ComparisonRequest> {
    private static final List<String> FIELDS = List.of(
            "groupId", "strategies", "topics", "members", "previous", "dryRun", "expectedGeneration", "options");

    private final Catalog catalog;

    ComparisonReader(Catalog catalog) {
        this.catalog = catalog;
    }

    @Override
    public Class<ComparisonRequest> type() {
        return ComparisonRequest.class;
    }

    @Override
    public ComparisonRequest read(JsonInput in) {
        RequestFields fields = new RequestFields(in, catalog);
        in.fields(FIELDS, RequestFields.REQUIRED, fields::read);
        AssignmentRequest group = fields.finish();
        return new ComparisonRequest(
                group.groupId(),
                fields.strategies(),
                group.topics(),
                group.members(),
                group.previous(),
                group.dryRun(),
                group.expectedGeneration(),
                group.options());
    }
}
