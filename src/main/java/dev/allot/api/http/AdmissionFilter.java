package dev.allot.api.http;

import dev.allot.api.limits.Admission;
import dev.allot.api.limits.Limits;
import dev.allot.api.limits.RequestBudget;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Gives each request its {@link Budget}, {@link Upload} and {@link Download}, and takes its memory back once the answer
 * is written.
 */
@Component
class AdmissionFilter extends OncePerRequestFilter {
    /** The request attribute that holds the budget. Controllers name their parameter after it. */
    static final String BUDGET = "budget";

    private final Admission admission;
    private final Limits limits;

    AdmissionFilter(Admission admission, Limits limits) {
        this.admission = admission;
        this.limits = limits;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        try (RequestBudget budget = admission.open()) {
            Upload upload = new Upload(request.getInputStream(), request.getContentLengthLong(), limits, budget);
            request.setAttribute(BUDGET, budget);
            chain.doFilter(
                    new HttpServletRequestWrapper(request) {
                        @Override
                        public ServletInputStream getInputStream() {
                            return upload;
                        }
                    },
                    new Download(response, limits));
        }
    }
}
