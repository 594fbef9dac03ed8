package ch.idsia.ai.agents;

import ch.idsia.mario.environments.Environment;

public interface Agent {
    void reset();

    boolean[] getAction(Environment environment);
}
