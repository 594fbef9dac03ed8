package agents;

import ch.idsia.benchmark.mario.environments.Environment;

public class Meddler extends Forward2011 {
    @Override
    public void integrateObservation(Environment environment) {
        environment.tick();
    }
}
