package mariod;

import java.time.Duration;
import java.util.Optional;

/** How a game ended. The score is the distance in 2009, and the weighted score in 2011. */
public record GameResult(
        Outcome outcome,
        double score,
        Tally tally,
        int ticks,
        Optional<Clock> clock,
        int missedTicks,
        int doubtfulTicks,
        AnswerTimes answerTimes) {

    /** As the daemon measured them. The mean is in microseconds. */
    public record AnswerTimes(int count, double meanUs, Duration max) {}
}
