package mariod;

import java.util.Optional;

/** What is known of a game at its start. An untimed game has no clock. */
public record GameInfo(Edition edition, GridShape grid, Optional<Clock> clock, boolean contest) {
    /** The shape of every grid, and Mario's cell in it. */
    public record GridShape(short rows, short columns, int marioRow, int marioColumn) {}
}
