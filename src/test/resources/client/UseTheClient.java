import java.util.List;
import org.openapitools.client.ApiClient;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

/** A program written against the client that OpenAPI Generator makes. */
public class UseTheClient {
    public static void main(String[] args) throws Exception {
        ApiClient client = new ApiClient();
        client.updateBaseUri(args[0]);
        AssignmentsApi assignments = new AssignmentsApi(client);
        WhatIfApi whatIf = new WhatIfApi(client);

        AssignmentResponse answer = assignments.assign(new AssignmentRequest()
                .groupId("generated")
                .strategy("sticky")
                .options(new Options().allowUnassigned(true))
                .addTopicsItem(new Topic().name("tenants").partitions(3))
                .addMembersItem(new GroupMember().id("a").maxPartitions(2)));
        System.out.println(answer.getUnassigned().get("tenants").size());
        System.out.println(new HistoryApi(client).getMember("generated", "a", null).getAssignment().get("tenants").size());

        ImportedGroup imported = new ImportsApi(client).importToolOutput(args[1]).getGroups().get(0);
        AssignmentRequest request = imported.getRequest();
        System.out.println(assignments.assign(request).getBaseline());
        System.out.println(whatIf.compare(imported.getRequest()).getRecommendation().getAction());

        ComparisonRequest comparison = new ComparisonRequest().strategies(List.of("spread"));
        comparison.topics(request.getTopics()).members(request.getMembers());
        System.out.println(whatIf.compare(comparison).getResults().get(0).getStrategy());
    }
}
