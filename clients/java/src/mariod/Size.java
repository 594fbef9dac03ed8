package mariod;

/** Mario's size. The ordinal is the original's "mode". */
public enum Size {
    SMALL,
    LARGE,
    FIRE
}
