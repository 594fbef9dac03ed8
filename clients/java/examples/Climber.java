import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import mariod.GameResult;
import mariod.Keys;
import mariod.Learner;
import mariod.Mariod;
import mariod.Observation;
import mariod.Practice;
import mariod.Trial;

/** Learns a level by hill climbing: it keeps one sequence of keys, and changes it near where its game ended. */
public final class Climber implements Learner {
    /** Each entry is held for this many ticks. */
    private static final int REPEAT = 4;
    private static final int ENTRIES = 750;
    private static final int GAMES_AT_ONCE = 20;

    private final Random random = new Random(1);
    private int[] best = {};

    @Override
    public void learn(Practice practice) {
        best = mutate(new int[ENTRIES], 0);
        double bestScore = Double.NEGATIVE_INFINITY;
        int end = 0;
        while (practice.gamesLeft() > 0) {
            int reached = end;
            List<int[]> candidates = Stream.generate(() -> mutate(best, Math.max(0, reached - random.nextInt(30))))
                    .limit(Math.min(GAMES_AT_ONCE, practice.gamesLeft()))
                    .toList();
            List<Trial> trials = practice.submit(candidates, REPEAT, Trial.Detail.RESULT);
            for (int index = 0; index < trials.size(); index++) {
                GameResult result = trials.get(index).result();
                if (result.score() > bestScore) {
                    best = candidates.get(index);
                    bestScore = result.score();
                    end = result.ticks() / REPEAT;
                }
            }
        }
    }

    private int[] mutate(int[] keys, int from) {
        int[] changed = keys.clone();
        for (int entry = from; entry < changed.length; entry++) {
            int direction = random.nextInt(8) == 0 ? Keys.LEFT : Keys.RIGHT;
            changed[entry] = direction | (random.nextInt() & (Keys.JUMP | Keys.SPEED));
        }
        return changed;
    }

    @Override
    public int act(Observation seen) {
        int entry = (seen.tick() - 1) / REPEAT;
        return entry < best.length ? best[entry] : Keys.NONE;
    }

    public static void main(String[] arguments) {
        Mariod.run(new Climber(), arguments);
    }
}
