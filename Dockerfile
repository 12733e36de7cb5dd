ARG BUILD_IMAGE=maven:3.9-eclipse-temurin-17
ARG RUN_IMAGE=eclipse-temurin:25-jre

FROM $BUILD_IMAGE AS build
WORKDIR /build
COPY .mvn .mvn
COPY pom.xml .
COPY src/main src/main
COPY docs docs
COPY monitoring monitoring
COPY openapi openapi
COPY deploy deploy
RUN --mount=type=cache,target=/root/.m2 mvn --batch-mode --no-transfer-progress -Dmaven.test.skip=true package
RUN java -Djarmode=tools -jar target/allot.jar extract --layers --destination layers

FROM $RUN_IMAGE
WORKDIR /app
# Least often changed first, so that a new release pulls only the last layer.
COPY --from=build /build/layers/dependencies/ ./
COPY --from=build /build/layers/spring-boot-loader/ ./
COPY --from=build /build/layers/snapshot-dependencies/ ./
COPY --from=build /build/layers/application/ ./
COPY image.options .
ENV SERVER_ADDRESS=0.0.0.0 \
    LOGGING_STRUCTURED_FORMAT_CONSOLE=ecs
# The cache fits only this JVM and these very files, so it is made here.
RUN java @image.options -XX:AOTMode=record -XX:AOTConfiguration=allot.aotconf -cp /app/allot.jar dev.allot.api.http.AotTraining \
 && java @image.options -XX:AOTMode=create -XX:AOTConfiguration=allot.aotconf -XX:AOTCache=allot.aot -cp /app/allot.jar \
 && rm allot.aotconf
USER 10001:10001
EXPOSE 8080
# Jars in /app/extra, such as a login module for Kafka, come last, which keeps the cache valid.
ENTRYPOINT ["java", "@/app/image.options", "-XX:AOTCache=/app/allot.aot", "-cp", "/app/allot.jar:/app/extra/*", "dev.allot.AllotApplication"]
