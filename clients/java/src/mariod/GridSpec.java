package mariod;

/** Which grid, at which zoom: 0, 1 or 2, from fine to coarse. Zoom 3 gives raw tiles, which contests refuse. */
public sealed interface GridSpec {
    record Scene(byte zoom) implements GridSpec {}

    record Enemies(byte zoom) implements GridSpec {}

    record Merged(byte sceneZoom, byte enemyZoom) implements GridSpec {}

    /** The tiles. */
    static GridSpec scene(int zoom) {
        return new Scene(toByte(zoom));
    }

    /** The sprites. */
    static GridSpec enemies(int zoom) {
        return new Enemies(toByte(zoom));
    }

    /** The sprites over the tiles. */
    static GridSpec merged(int sceneZoom, int enemyZoom) {
        return new Merged(toByte(sceneZoom), toByte(enemyZoom));
    }

    private static byte toByte(int zoom) {
        if (zoom < 0 || zoom > 3) {
            throw new IllegalArgumentException("there is no zoom " + zoom + "; use 0, 1 or 2");
        }
        return (byte) zoom;
    }
}
