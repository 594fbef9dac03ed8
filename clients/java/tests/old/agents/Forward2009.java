package agents;

import ch.idsia.ai.agents.Agent;
import ch.idsia.mario.environments.Environment;

/** Plays as the built-in `forward` does, with one of the original's cheat keys held. */
public class Forward2009 implements Agent {
    private boolean[] action;

    @Override
    public void reset() {
        action = new boolean[] {false, true, false, false, true, false, true};
    }

    @Override
    public boolean[] getAction(Environment environment) {
        action[3] = environment.mayMarioJump() || !environment.isMarioOnGround();
        return action;
    }
}
