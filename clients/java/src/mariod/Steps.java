package mariod;

import java.util.List;

/**
 * A batch after a step, with one gain and one state for each game.
 *
 * @param grids the cells, game after game, grid after grid, row after row
 * @param finalStates under {@code SAME_STEP}, the last states of the games that ended, in the games' order
 * @param finalGrids the cells of those games
 */
public record Steps(List<Gain> gains, List<State> states, byte[] grids, List<State> finalStates, byte[] finalGrids)
        implements ServerMessage {

    /** What the step did to one game. The reward is 2011's, counted in both editions. */
    public record Gain(Ending ending, float distance, float score, int reward) {}

    /** The score is the edition's, with a running game counted as lost. */
    public record State(
            int levelSeed,
            int tick,
            float x,
            float y,
            Size size,
            boolean grounded,
            boolean jumpReady,
            boolean carrying,
            boolean fireReady,
            int timeLeft,
            int coins,
            int kills,
            float score) {}
}
