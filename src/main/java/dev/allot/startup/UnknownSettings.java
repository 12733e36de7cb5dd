package dev.allot.startup;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.properties.ConfigurationPropertiesBean;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.stereotype.Component;

/** Warns of each {@code allot.*} setting that nothing reads, and names the nearest real one. */
@Component
class UnknownSettings implements SmartInitializingSingleton {
    private static final Logger LOG = LoggerFactory.getLogger(UnknownSettings.class);

    /** Those that no settings record has. A star stands for a name of the operator's. */
    private static final List<String> OTHERS = List.of(
            "allot.default-strategy",
            "allot.watch.managed",
            "allot.clusters.*",
            "allot.steer.*.groups",
            "allot.steer.*.convert-classic",
            "allot.steer.*.max-moves",
            "allot.assignors.*.class-name",
            "allot.assignors.*.jars",
            "allot.assignors.*.properties.*");

    /** Kubernetes sets these in every pod, for a Service whose name begins with allot. */
    private static final Pattern SERVICE_LINK = Pattern.compile(".*\\.(service\\.host|port)([.\\[].*)?");

    private final ApplicationContext context;

    UnknownSettings(ApplicationContext context) {
        this.context = context;
    }

    @Override
    public void afterSingletonsInstantiated() {
        List<String> known = Stream.concat(OTHERS.stream(), ofRecords()).toList();
        StreamSupport.stream(
                        ConfigurationPropertySources.get(context.getEnvironment())
                                .spliterator(),
                        false)
                .flatMap(source -> unknownIn(source, known))
                .distinct()
                .forEach(name -> LOG.warn(
                        "There is no setting {}, so it is ignored. The nearest is {}.", name, nearest(name, known)));
    }

    static Stream<String> unknownIn(ConfigurationPropertySource source, List<String> known) {
        if (!(source instanceof IterableConfigurationPropertySource names)) {
            return Stream.empty();
        }
        // A variable's name has the same mark for a dot and a dash.
        boolean isEnvironment = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
        Pattern isKnown = Pattern.compile(known.stream()
                .map(setting -> setting.replace(".", "\\.")
                                .replace("-", isEnvironment ? "\\.?" : "")
                                .replace("*", ".+") + "(\\.\\d+)?")
                .collect(Collectors.joining("|")));
        return names.stream()
                .map(Object::toString)
                .filter(name -> name.startsWith("allot.")
                        && !(isEnvironment && SERVICE_LINK.matcher(name).matches()))
                .filter(name -> !isKnown.matcher(name.replace('[', '.').replaceAll("[\\]_-]", ""))
                        .matches());
    }

    private Stream<String> ofRecords() {
        return ConfigurationPropertiesBean.getAll(context).values().stream()
                .filter(bean ->
                        bean.getAnnotation().prefix().startsWith("allot") && bean.getInstance() instanceof Record)
                .flatMap(bean -> Stream.of(
                                requireNonNull(bean.getInstance()).getClass().getRecordComponents())
                        .filter(field -> field.getType() != Map.class)
                        .map(field -> bean.getAnnotation().prefix() + "."
                                + DataObjectPropertyName.toDashedForm(field.getName())));
    }

    /** Spring takes many spellings of one name, which differ only in what stands between the words. */
    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z\\d*]", "");
    }

    private static String nearest(String name, List<String> known) {
        String[] parts = name.split("\\.", 4);
        return known.stream()
                .map(setting -> parts.length > 2
                        ? setting.replace("*", setting.equals("allot.clusters.*") ? name.split("\\.", 3)[2] : parts[2])
                        : setting)
                .min(Comparator.comparingInt(setting -> edits(letters(name), letters(setting))))
                .orElseThrow();
    }

    /** Levenshtein's distance. */
    private static int edits(String one, String other) {
        int[] row = IntStream.rangeClosed(0, other.length()).toArray();
        for (int from = 0; from < one.length(); from++) {
            char letter = one.charAt(from);
            int[] above = row.clone();
            row[0]++;
            for (int at = 1; at < row.length; at++) {
                row[at] = Math.min(
                        above[at - 1] + (letter == other.charAt(at - 1) ? 0 : 1), Math.min(above[at], row[at - 1]) + 1);
            }
        }
        return row[other.length()];
    }
}
