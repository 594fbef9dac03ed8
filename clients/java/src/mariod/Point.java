package mariod;

/** A position of Mario, in the level's pixels. */
public record Point(float x, float y) {}
