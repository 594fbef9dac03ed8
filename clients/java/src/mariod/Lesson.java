package mariod;

import java.util.Optional;

/**
 * The level that is to be learnt, without giving it away.
 *
 * @param level its place in the contest, from 0
 * @param timeLeftMs none if learning has no time limit
 */
public record Lesson(int level, Edition edition, GameInfo.GridShape grid, int gamesLeft, Optional<Long> timeLeftMs)
        implements ServerMessage {}
