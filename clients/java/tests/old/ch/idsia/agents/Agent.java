package ch.idsia.agents;

import ch.idsia.benchmark.mario.environments.Environment;

public interface Agent {
    void reset();

    void setObservationDetails(int width, int height, int marioRow, int marioColumn);

    void integrateObservation(Environment environment);

    void giveIntermediateReward(float reward);

    boolean[] getAction();
}
