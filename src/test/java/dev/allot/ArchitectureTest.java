package dev.allot;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.allot.core.strategy.Strategy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.web.bind.annotation.RestController;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .importUrl(
                    AllotApplication.class.getProtectionDomain().getCodeSource().getLocation());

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
                .resideInAnyPackage("dev.allot.plugin..", "dev.allot.traffic..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.allot.plugin..",
                        "dev.allot.core..",
                        "dev.allot.traffic..",
                        "javax.management",
                        "org.apache.kafka..",
                        "org.slf4j",
                        "java..",
                        "org.jspecify.annotations")
                .check(SOURCE);
    }

    @Test
    void theClientNeedsTheJdkAlone() {
        classes()
                .that()
                .resideInAPackage("dev.allot.client")
                .and()
                .doNotHaveSimpleName("package-info")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.allot.client", "java..")
                .check(SOURCE);
    }

    @Test
    void featuresFormNoCycle() {
        slices().matching("dev.allot.(*)..").should().beFreeOfCycles().check(SOURCE);
        slices().matching("dev.allot.(*).(*)..").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void theCoresPackagesDependOnlyDownwards() {
        List<String> bottomUp = List.of("flow", "group", "exact", "weighted", "strategy", "report", "engine");
        classes()
                .that()
                .resideInAPackage("dev.allot.core.*")
                .should()
                .resideInAnyPackage(core(bottomUp))
                .check(SOURCE);
        noClasses()
                .that()
                .resideInAPackage("dev.allot.core")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(core(bottomUp))
                .check(SOURCE);
        for (int layer = 0; layer < bottomUp.size() - 1; layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(core(bottomUp.subList(layer, layer + 1)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(core(bottomUp.subList(layer + 1, bottomUp.size())))
                    .check(SOURCE);
        }
    }

    private static String[] core(List<String> packages) {
        return packages.stream().map(name -> "dev.allot.core." + name).toArray(String[]::new);
    }

    @Test
    void onlyTheAdaptersKnowOfHttp() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.allot.api.http", "dev.allot.client")
                .and()
                .areNotAnnotatedWith(RestController.class)
                .and()
                .doNotHaveSimpleName("AllotApplication")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.allot.api.http",
                        "jakarta.servlet..",
                        "org.springframework.web..",
                        "org.springframework.http..",
                        "org.springframework.boot.web..",
                        "org.apache.catalina..",
                        "org.apache.coyote..",
                        "org.apache.tomcat..",
                        "java.net.http..",
                        "io.swagger..",
                        "org.springdoc..")
                .check(SOURCE);
    }

    @Test
    void onlyTheEngineRunsAStrategy() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.allot.core..")
                .should()
                .callMethodWhere(target(owner(assignableTo(Strategy.class))).and(target(name("assign"))))
                .check(SOURCE);
    }
}
