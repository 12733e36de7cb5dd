package dev.allot.limits;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Gives each request its {@link Share}, {@link Upload} and {@link Download}, and takes the share back once the answer is written. */
@Component
class AdmissionFilter extends OncePerRequestFilter {
    private final Admission admission;
    private final Limits limits;

    AdmissionFilter(Admission admission, Limits limits) {
        this.admission = admission;
        this.limits = limits;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        try (Share share = admission.newShare()) {
            Upload upload = new Upload(request.getInputStream(), request.getContentLengthLong(), limits, share);
            request.setAttribute(Share.ATTRIBUTE, share);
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
