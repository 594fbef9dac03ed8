package mariod;

/** The sprites, with their codes at zoom 0. A sprite keeps its name when it loses its wings. */
public enum Sprite {
    NONE(0, 0),
    GOOMBA(2, 80),
    WINGED_GOOMBA(3, 95),
    RED_KOOPA(4, 82),
    WINGED_RED_KOOPA(5, 97),
    GREEN_KOOPA(6, 81),
    WINGED_GREEN_KOOPA(7, 96),
    /** 2011 only. It is on the grids, but not in the list of enemies. */
    WAVE_GOOMBA(0, 98),
    BULLET(8, 84),
    SHELL(13, 13),
    SPIKY(9, 93),
    WINGED_SPIKY(10, 99),
    PLANT(12, 91),
    /** 2011 only. It is harmful. */
    GREEN_MUSHROOM(0, 9),
    MUSHROOM(14, 2),
    FIRE_FLOWER(15, 3),
    FIREBALL(25, 25);

    private static final Sprite[] ALL = values();

    private final int code2009;
    private final int code2011;

    Sprite(int code2009, int code2011) {
        this.code2009 = code2009;
        this.code2011 = code2011;
    }

    /** The sprite that a code at zoom 0 stands for. */
    public static Sprite of(Edition edition, int code) {
        for (Sprite sprite : ALL) {
            if (code == (edition == Edition.Y2009 ? sprite.code2009 : sprite.code2011)) {
                return sprite;
            }
        }
        throw new IllegalArgumentException("no sprite of " + edition + " has the code " + code);
    }

    /** Whether running into it can hurt. */
    public boolean isHarmful() {
        return this != NONE && this != MUSHROOM && this != FIRE_FLOWER && this != FIREBALL;
    }

    /** Whether it is harmful, but safe to land on. */
    public boolean isStompable() {
        return isHarmful() && this != SPIKY && this != WINGED_SPIKY && this != PLANT && this != GREEN_MUSHROOM;
    }
}
