package mariod;

/** Where some ticks have led. */
public enum Ending {
    RUNNING,
    WON,
    DIED,
    OUT_OF_TIME,
    /** In a look-ahead only: Mario has reached the edge of what can be seen. */
    OFF_SCREEN
}
