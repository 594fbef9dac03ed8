import mariod.Agent;
import mariod.Keys;
import mariod.Mariod;
import mariod.Observation;

/** Runs right, and jumps at walls, gaps and enemies. Make it better. */
public class MyAgent implements Agent {
    @Override
    public int act(Observation seen) {
        // Cells are counted from Mario's feet: to the right, then down.
        boolean wall = seen.tile(1, 0).isSolid() || seen.tile(2, 0).isSolid();
        boolean enemy = seen.sprite(2, 0).isHarmful() || seen.sprite(3, 0).isHarmful();
        boolean gap = !seen.tile(1, 1).isSolid();
        // Holding jump in the air lifts Mario higher, but he must let go before he can jump again.
        boolean jump = !seen.grounded() || (seen.jumpReady() && (wall || enemy || gap));
        return Keys.RIGHT | Keys.SPEED | (jump ? Keys.JUMP : Keys.NONE);
    }

    public static void main(String[] arguments) {
        Mariod.run(new MyAgent(), arguments);
    }
}
