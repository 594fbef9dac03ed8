package mariod;

/** The ordinal is the original's status code. */
public enum Status {
    DEAD,
    WON,
    RUNNING
}
