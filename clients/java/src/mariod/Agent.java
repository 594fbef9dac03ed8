package mariod;

import java.util.List;
import java.util.Optional;

/** Something that chooses keys. Only {@link #act} must be written, so a lambda will do. */
@FunctionalInterface
public interface Agent {
    /** The {@link Keys} for the next tick. */
    int act(Observation seen);

    /** The grids that its observations are to carry. */
    default List<GridSpec> grids() {
        return Play.DEFAULT_GRIDS;
    }

    /** The only edition that it can play, if it cannot play both. */
    default Optional<Edition> edition() {
        return Optional.empty();
    }

    /** A game is about to be asked for, though a contest may have none left. The clock is not running. */
    default void prepare() {}

    /** A game has begun. The clock is already running for its first answer. */
    default void start(Game game) {}

    /** The game is over. The clock is not running. */
    default void finish(Game game) {}
}
