import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mariod.Agent;
import mariod.Ending;
import mariod.Forecast;
import mariod.Game;
import mariod.GridSpec;
import mariod.Keys;
import mariod.Mariod;
import mariod.Observation;

/** Plans without knowing the physics: in every tick it has the daemon try some hundred runs and jumps. */
public final class Planner implements Agent {
    private static final int HORIZON = 24;
    private static final int RUN = Keys.RIGHT | Keys.SPEED;
    private static final List<int[]> PLANS = plans();

    private Game game;

    /** Run, coast or brake for a while, then jump for a while, then run on. */
    private static List<int[]> plans() {
        List<int[]> plans = new ArrayList<>();
        for (int approach : new int[] {RUN, Keys.NONE, Keys.LEFT}) {
            for (int wait : new int[] {0, 1, 2, 4, 6, 9, 12, 16}) {
                for (int hold : new int[] {0, 1, 2, 4, 8}) {
                    int[] plan = new int[HORIZON];
                    Arrays.fill(plan, RUN);
                    Arrays.fill(plan, 0, wait, approach);
                    Arrays.fill(plan, wait, wait + hold, RUN | Keys.JUMP);
                    plans.add(plan);
                }
            }
        }
        return plans;
    }

    @Override
    public List<GridSpec> grids() {
        return List.of();
    }

    @Override
    public void start(Game started) {
        game = started;
    }

    @Override
    public int act(Observation seen) {
        List<Forecast> forecasts = game.lookAhead(PLANS, 1);
        int best = 0;
        for (int plan = 1; plan < forecasts.size(); plan++) {
            if (value(forecasts.get(plan)) > value(forecasts.get(best))) {
                best = plan;
            }
        }
        return PLANS.get(best)[0];
    }

    private static double value(Forecast end) {
        if (end.ending() == Ending.DIED) {
            return end.ticks() - 1e6;
        }
        // Ending high up leaves the most ways open, and ending below the ground none.
        double height = end.y() > 224 ? -500 : -end.y() / 4;
        return end.x() - 5 * end.ticks() + 1000 * end.size().ordinal() + height;
    }

    public static void main(String[] arguments) {
        Mariod.run(new Planner(), arguments);
    }
}
