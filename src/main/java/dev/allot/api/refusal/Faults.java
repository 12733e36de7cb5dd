package dev.allot.api.refusal;

import java.util.ArrayList;
import java.util.List;

/** Gathers a request's faults, so that one answer can list them all. */
public final class Faults {
    private static final int MOST = 50;

    private final List<Fault> found = new ArrayList<>();

    /** A field is blamed once: a value that could not be read is not reported as missing too. */
    public void add(String pointer, String detail) {
        if (pointer.isEmpty() || !has(pointer)) {
            add(new Fault(pointer, detail, null));
        }
    }

    /** Refuses the request at once when the list is full. */
    private void add(Fault fault) {
        found.add(fault);
        if (found.size() == MOST) {
            throw refusal();
        }
    }

    public boolean has(String pointer) {
        return found.stream().anyMatch(fault -> fault.pointer().equals(pointer));
    }

    public int count() {
        return found.size();
    }

    public void refuseIfAny() {
        if (!found.isEmpty()) {
            throw refusal();
        }
    }

    public Refusal refusal() {
        return Refusal.invalid(found);
    }
}
