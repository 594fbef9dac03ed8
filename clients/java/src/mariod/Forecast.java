package mariod;

/**
 * Where a sequence of keys ends, in a world that holds only what is on the screen now.
 *
 * @param ticks fewer than the sequence has, unless it ends running
 * @param coins gained on the way, as are the kills
 */
public record Forecast(
        Ending ending,
        int ticks,
        float x,
        float y,
        float vx,
        float vy,
        Size size,
        boolean grounded,
        boolean jumpReady,
        int coins,
        int kills) {}
