package mariod;

/** A sprite's code and exact position, in pixels: absolute in 2009, and relative to Mario in 2011. */
public record Enemy(byte kind, float x, float y) {
    public Sprite sprite() {
        // Of the listed sprites, only the shell has a low code in 2011, and that is its code in 2009.
        return Sprite.of(kind < 80 ? Edition.Y2009 : Edition.Y2011, kind);
    }
}
