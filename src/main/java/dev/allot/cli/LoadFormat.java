package dev.allot.cli;

import static java.util.Objects.requireNonNull;

import dev.allot.api.contract.GroupDescription;

/** A group's loads as a person sees them: for each second, where the time that they cover is known. */
record LoadFormat(GroupDescription group) {
    boolean areRates() {
        return group.sampleSeconds() != null && group.topics().stream().anyMatch(topic -> topic.weights() != null);
    }

    double shown(double load) {
        return areRates() ? load / requireNonNull(group.sampleSeconds()) : load;
    }

    String title(String ofLoad) {
        return areRates() ? ofLoad + " a second" : ofLoad;
    }
}
