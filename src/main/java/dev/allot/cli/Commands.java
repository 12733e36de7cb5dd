package dev.allot.cli;

import dev.allot.api.refusal.Reason;
import dev.allot.api.refusal.Refusal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.boot.convert.DurationStyle;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command line. It runs the service's use cases with no Spring context, and listens on no port. */
@Command(
        name = "allot",
        customSynopsis = {
            "java -jar allot.jar COMMAND [OPTION...] [FILE...]",
            "       java -jar allot.jar [--SETTING=VALUE...]    starts the service"
        },
        description = "Finds what is wrong with a Kafka consumer group's assignment, and says what to do.",
        footer = {
            "",
            "Example:",
            "  kafka-consumer-groups.sh --bootstrap-server HOST:PORT --describe --group G \\",
            "    | java -jar allot.jar compare",
            "",
            "COMMAND --help lists a command's options."
        })
public final class Commands {
    static final int FOUND = 1;
    private static final int BAD_INPUT = 2;
    private static final int FAILED = 3;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Commands() {}

    /** The service takes only settings, which have the form {@code --name=value}, and Spring's own two switches. */
    public static boolean areAskedFor(String... args) {
        return Stream.of(args).anyMatch(arg -> !arg.matches("(?s)--[^=]+=.*|--debug|--trace|--\\S+\\.\\S+"));
    }

    public static int run(String... args) {
        // Kafka's client would log its settings to standard output.
        System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "WARN");
        System.setProperty("org.jboss.logging.provider", "slf4j");
        return run(Terminal.ofProcess(), args);
    }

    static int run(Terminal terminal, String... args) {
        try {
            return execute(terminal, args);
        } catch (OutOfMemoryError e) {
            terminal.complain("Allot ran out of memory. Give Java more, as in: java -Xmx2g -jar allot.jar");
            return FAILED;
        }
    }

    private static int execute(Terminal terminal, String... args) {
        int status = new CommandLine(new Commands())
                .addSubcommand(new CompareCommand(terminal))
                .addSubcommand(new AssignCommand(terminal))
                .addSubcommand(new SimulateCommand(terminal))
                .addSubcommand(new SizeCommand(terminal))
                .addSubcommand(new SteerCommand(terminal))
                .registerConverter(Duration.class, Commands::duration)
                .setExpandAtFiles(false)
                .setOut(terminal.out)
                .setErr(terminal.err)
                .setParameterExceptionHandler((mistake, all) -> {
                    terminal.complain(String.valueOf(mistake.getMessage()));
                    terminal.complain("See: java -jar %s --help"
                            .formatted(mistake.getCommandLine()
                                    .getCommandSpec()
                                    .qualifiedName()
                                    .replace("allot", "allot.jar")));
                    return BAD_INPUT;
                })
                .setExecutionExceptionHandler(
                        (failure, command, parsed) -> report(failure, command.getParseResult(), terminal))
                .execute(args);
        terminal.out.flush();
        return status;
    }

    private static Duration duration(String text) {
        try {
            Duration duration = DurationStyle.detectAndParse(text, ChronoUnit.SECONDS);
            if (duration.toMillis() > 0) {
                return duration;
            }
        } catch (IllegalArgumentException | ArithmeticException e) {
            // Worded below.
        }
        throw new CommandLine.TypeConversionException("use a time such as 15s or 2m");
    }

    private static int report(Exception failure, CommandLine.ParseResult options, Terminal terminal) {
        if (!(failure instanceof Refusal refusal)) {
            terminal.complain("Allot failed: " + failure);
            return FAILED;
        }
        refusal.faults.forEach(fault -> terminal.complain(place(fault.pointer(), options) + fault.detail()));
        if (refusal.faults.isEmpty()) {
            terminal.complain(refusal.detail().replace("allot.limits.cluster-timeout", "--timeout"));
        }
        return refusal.reason == Reason.CLUSTER_UNAVAILABLE || refusal.reason == Reason.STRATEGY_FAILED
                ? FAILED
                : BAD_INPUT;
    }

    /** A field that an option set goes by the option's name. */
    private static String place(String pointer, CommandLine.ParseResult options) {
        String option =
                "--" + pointer.replaceAll(".*/", "").replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
        return pointer.isEmpty() ? "" : (options.hasMatchedOption(option) ? option : pointer) + ": ";
    }
}
