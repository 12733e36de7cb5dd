package dev.allot.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.contract.GroupDescription;
import dev.allot.api.contract.GroupOptions;
import dev.allot.api.contract.GroupRequest;
import dev.allot.api.refusal.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.MethodParameter;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Refuses a query parameter that names a field of the body: ignored, {@code ?dryRun=true} would change history. Any
 * other parameter may be a gateway's, and passes.
 */
@Configuration(proxyBeanMethods = false)
class MisplacedFields implements WebMvcConfigurer, HandlerInterceptor {
    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        String query = request.getQueryString();
        if (query == null || !(handler instanceof HandlerMethod method)) {
            return true;
        }
        Set<String> given =
                Stream.of(query.split("[&;]")).map(MisplacedFields::key).collect(Collectors.toSet());
        if (request.getMethod().equals("DELETE")) {
            refuse(Stream.of("dryRun", "expectedGeneration"), given, "A DELETE takes no '%s', so nothing was deleted.");
        }
        refuse(
                Stream.of(method.getMethodParameters())
                        .map(MethodParameter::getParameterType)
                        .filter(GroupRequest.class::isAssignableFrom)
                        .flatMap(MisplacedFields::fields),
                given,
                "'%s' is a field of the JSON body. Move it there from the URL.");
        return true;
    }

    private static void refuse(Stream<String> fields, Set<String> given, String detail) {
        fields.filter(field -> given.contains(key(field))).findFirst().ifPresent(field -> {
            throw Refusal.invalid("", detail.formatted(field));
        });
    }

    private static Stream<String> fields(Class<?> record) {
        return Stream.of(record.getRecordComponents()).flatMap(field -> {
            Stream<String> own = Stream.of(field.getName());
            if (field.getType() == GroupDescription.class) {
                return fields(field.getType());
            }
            return field.getType() == GroupOptions.class ? Stream.concat(own, fields(field.getType())) : own;
        });
    }

    /**
     * The same for {@code dryRun=1}, {@code dry_run} and {@code dry%2Drun}; and for {@code options.x} and
     * {@code options}.
     */
    private static String key(String parameter) {
        String name = parameter.replaceFirst("=.*", "");
        try {
            name = URLDecoder.decode(name, UTF_8);
        } catch (IllegalArgumentException malformed) {
            // It is compared as it stands.
        }
        return name.replaceAll("[.\\[].*|[-_ ]", "").toLowerCase(Locale.ROOT);
    }
}
