package mariod;

import java.util.List;
import java.util.Optional;

/**
 * The game that a client wants. A contest chooses the level and the clock itself.
 *
 * @param edition none for whichever a contest plays, and otherwise 2009
 * @param options pairs such as {@code -ls 7 -ld 4}
 * @param level the text of a level file, to play instead of a generated level
 * @param grids the grids that each observation is to carry
 */
public record Play(
        Optional<Edition> edition, String options, Optional<String> level, List<GridSpec> grids, boolean untimed)
        implements ClientMessage {

    /** The grids that {@link Observation#tile} and {@link Observation#sprite} read. */
    public static final List<GridSpec> DEFAULT_GRIDS = List.of(Observation.NAMED_TILES, Observation.NAMED_SPRITES);

    public Play {
        grids = List.copyOf(grids);
    }

    /** A timed game with these options and the default grids. */
    public static Play of(String options) {
        return new Play(Optional.empty(), options, Optional.empty(), DEFAULT_GRIDS, false);
    }

    public Play withEdition(Edition edition) {
        return new Play(Optional.of(edition), options, level, grids, untimed);
    }

    public Play withLevel(String text) {
        return new Play(edition, options, Optional.of(text), grids, untimed);
    }

    public Play withGrids(List<GridSpec> grids) {
        return new Play(edition, options, level, grids, untimed);
    }

    public Play withoutClock() {
        return new Play(edition, options, level, grids, true);
    }
}
