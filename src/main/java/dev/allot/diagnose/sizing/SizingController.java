package dev.allot.diagnose.sizing;

import dev.allot.core.Budget;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "What if")
class SizingController {
    private final Sizer sizer;

    SizingController(Sizer sizer) {
        this.sizer = sizer;
    }

    /**
     * Find how many members are enough. It lists the counts at which the peak load falls, and records nothing.
     *
     * @param request The topics, and what one member can carry.
     * @return The useful counts, and the fewest that reach the target.
     */
    @PostMapping(
            path = "/sizings",
            consumes = MediaType.APPLICATION_JSON_VALUE,
            produces = MediaType.APPLICATION_JSON_VALUE)
    SizingResponse size(@RequestBody SizingRequest request, @RequestAttribute Budget budget) {
        return sizer.size(request, budget);
    }
}
