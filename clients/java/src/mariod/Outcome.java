package mariod;

/** Why a game ended. */
public enum Outcome {
    WON,
    DIED,
    OUT_OF_TIME,
    LATE,
    /** The agent's connection ended, or never began. */
    CRASHED,
    /** The agent sent something other than an answer. */
    BAD_MESSAGE
}
