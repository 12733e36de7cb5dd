package dev.allot.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.allot.api.contract.json.HoldingsSerializer;
import dev.allot.api.contract.json.RequestReader;
import dev.allot.api.limits.Limits;
import dev.allot.assign.assignments.Assigner;
import dev.allot.assign.history.History;
import dev.allot.assign.history.HistorySettings;
import dev.allot.assign.strategies.Catalog;
import dev.allot.core.group.Holdings;
import dev.allot.diagnose.advice.Advice;
import dev.allot.diagnose.sizing.Sizer;
import dev.allot.diagnose.whatif.Comparer;
import dev.allot.diagnose.whatif.SelectedStrategies;
import dev.allot.diagnose.whatif.Simulator;
import java.util.Map;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** What Spring would wire together, with the built-in strategies and an empty history. */
final class UseCases {
    final JsonMapper json = JsonMapper.builder()
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .addModule(new SimpleModule().addSerializer(Holdings.class, new HoldingsSerializer()))
            .build();
    final Binder binder;
    final Limits limits;
    final RequestReader reader;
    final Assigner assigner;
    final Comparer comparer;
    final Simulator simulator;
    final Sizer sizer;

    /** The limits are the service's, and can be set in the environment as there. */
    UseCases(Map<String, Object> settings) {
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(new MapPropertySource("options", settings));
        binder = new Binder(ConfigurationPropertySources.from(environment.getPropertySources()));
        limits = binder.bindOrCreate("allot.limits", Limits.class);
        HistorySettings historySettings = binder.bindOrCreate("allot.history", HistorySettings.class);
        History history = History.inMemory(historySettings, limits);
        Catalog catalog = new Catalog(
                Advice.BUILT_IN_STRATEGIES,
                binder.bind("allot.default-strategy", String.class).orElse("range"));
        SelectedStrategies selected = new SelectedStrategies(catalog, limits);
        reader = new RequestReader(catalog, limits);
        assigner = new Assigner(catalog, history, limits, historySettings);
        comparer = new Comparer(assigner, selected, history);
        simulator = new Simulator(assigner, selected, limits);
        sizer = new Sizer(assigner, limits);
    }
}
