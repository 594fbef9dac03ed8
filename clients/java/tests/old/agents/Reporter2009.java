package agents;

import ch.idsia.mario.engine.sprites.Mario;
import ch.idsia.mario.environments.Environment;

public class Reporter2009 extends Forward2009 {
    @Override
    public boolean[] getAction(Environment environment) {
        System.out.println(Report.of(Environment.class, environment)
                .add("\"statics\":[" + Mario.large + "," + Mario.fire + "]")
                .add("\"same\":" + (environment.getCompleteObservation() == environment.getCompleteObservation())));
        return super.getAction(environment);
    }
}
