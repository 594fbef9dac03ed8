package mariod;

/** The tiles that a scene at zoom 1 tells apart. */
public enum Tile {
    /** Air, the inside of a hill, a hidden block, and in 2009 a coin. */
    EMPTY,
    /** Also stone and spent blocks. */
    GROUND,
    /** A hill's top: it carries Mario, and lets him through from below and from the side. */
    PLATFORM,
    /** Also a cannon. */
    TUBE,
    /** In 2011 also a question block. */
    BRICK,
    /** 2009 only. */
    QUESTION_BLOCK,
    /** 2011 only. */
    COIN,
    /** 2011 only. */
    LADDER,
    /** 2011 only. */
    EXIT,
    /** A tile that the edition shows by its raw id. */
    OTHER;

    /** The tile that a code of the scene at zoom 1 stands for. */
    public static Tile of(Edition edition, int code) {
        return edition == Edition.Y2009 ? of2009(code) : of2011(code);
    }

    /** Whether it stops Mario from every side. */
    public boolean isSolid() {
        return this == GROUND || this == TUBE || this == BRICK || this == QUESTION_BLOCK;
    }

    private static Tile of2009(int code) {
        return switch (code) {
            case 0 -> EMPTY;
            // 2009 leaves a few edges of the ground as their ids.
            case -10, -96, -95, -94, -93, -77 -> GROUND;
            case -11 -> PLATFORM;
            case 20 -> TUBE;
            case 16 -> BRICK;
            case 21, 23 -> QUESTION_BLOCK;
            default -> OTHER;
        };
    }

    private static Tile of2011(int code) {
        return switch (code) {
            case 0 -> EMPTY;
            case -60 -> GROUND;
            case -62 -> PLATFORM;
            case -85 -> TUBE;
            case -24 -> BRICK;
            case 2 -> COIN;
            case 61 -> LADDER;
            case 5 -> EXIT;
            default -> OTHER;
        };
    }
}
