package dev.allot;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter().importPath("target/classes");

    /** JSpecify's annotations are for the compiler: a JVM ignores them where they are missing. */
    @Test
    void theCoreNeedsTheJdkAlone() {
        classes()
                .that()
                .resideInAPackage("dev.allot.core..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.allot.core..", "java..", "org.jspecify.annotations")
                .check(SOURCE);
    }

    @Test
    void thePlugInNeedsTheCoreAndKafkaAlone() {
        classes()
                .that()
                .resideInAPackage("dev.allot.plugin")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.allot.plugin",
                        "dev.allot.core..",
                        "org.apache.kafka..",
                        "java..",
                        "org.jspecify.annotations")
                .check(SOURCE);
    }

    @Test
    void featuresFormNoCycle() {
        slices().matching("dev.allot.(*)..").should().beFreeOfCycles().check(SOURCE);
    }
}
