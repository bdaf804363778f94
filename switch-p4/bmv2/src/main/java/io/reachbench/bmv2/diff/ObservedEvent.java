package io.reachbench.bmv2.diff;

/** What the packets made a program do, as far as its output shows. */
public enum ObservedEvent {
    FORWARDED("requests sent on to a server"),
    REPLIED("replies sent on to a client"),
    ABSORBED("writes absorbed"),
    DIRTY_HIT("reads answered with an absorbed write"),
    FILLED_HIT("reads answered from a slot that a reply filled"),
    ATTACHED("field updates given the slot's record"),
    RESET("resets answered"),
    EVICTED("evictions that returned a record"),
    CUT("cuts answered"),
    SHADOW("snapshot reads answered from a shadow"),
    FREQUENCY("frequency queries answered"),
    REPORTED("hot keys reported"),
    REPEATED("packets repeated late"),
    DAMAGED("packets damaged, cut short or misaddressed"),
    DROPPED("packets dropped"),
    ENTRY_CHANGED("cache entries added or removed"),
    EPOCH("epochs opened");

    private final String description;

    ObservedEvent(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }
}
