package agents;

import ch.idsia.agents.Agent;
import ch.idsia.benchmark.mario.environments.Environment;

/** Plays as the built-in `forward` does. */
public class Forward2011 implements Agent {
    private boolean[] action;

    @Override
    public void reset() {
        action = new boolean[] {false, true, false, false, true};
    }

    @Override
    public void setObservationDetails(int width, int height, int marioRow, int marioColumn) {}

    @Override
    public void integrateObservation(Environment environment) {
        action[3] = environment.isMarioAbleToJump() || !environment.isMarioOnGround();
    }

    @Override
    public void giveIntermediateReward(float reward) {}

    @Override
    public boolean[] getAction() {
        return action;
    }
}
