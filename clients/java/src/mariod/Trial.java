package mariod;

import java.util.List;
import java.util.Optional;

/**
 * How a submitted practice game went. Entry {@code i} of the path and of the observations is the state after
 * {@code skip + i} ticks of keys. Both stop where the game or the keys do.
 */
public record Trial(GameResult result, List<Point> path, List<Observation> observations) {
    /**
     * What to report besides the result.
     *
     * @param observations the grids of the observations, or none for no observations
     * @param skip the ticks of keys that are played before the path and the observations begin
     */
    public record Detail(boolean path, Optional<List<GridSpec>> observations, int skip) {
        public static final Detail RESULT = new Detail(false, Optional.empty(), 0);
        public static final Detail PATH = new Detail(true, Optional.empty(), 0);
    }
}
