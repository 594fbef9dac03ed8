package ch.idsia.mario.engine.sprites;

public class Mario {
    public static boolean large;
    public static boolean fire;
}
