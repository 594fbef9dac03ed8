package agents;

import ch.idsia.benchmark.mario.environments.Environment;
import java.util.List;
import java.util.StringJoiner;

public class Reporter2011 extends Forward2011 {
    private List<Integer> details;
    private byte[][] firstScene;
    private StringJoiner report;

    @Override
    public void setObservationDetails(int width, int height, int marioRow, int marioColumn) {
        details = List.of(width, height, marioRow, marioColumn);
        firstScene = null;
    }

    @Override
    public void integrateObservation(Environment environment) {
        firstScene = firstScene == null ? environment.getLevelSceneObservationZ(0) : firstScene;
        report = Report.of(Environment.class, environment)
                .add("\"details\":" + details)
                .add("\"same\":" + (firstScene == environment.getLevelSceneObservationZ(1)));
        super.integrateObservation(environment);
    }

    @Override
    public void giveIntermediateReward(float reward) {
        report.add("\"reward\":" + reward);
    }

    @Override
    public boolean[] getAction() {
        System.out.println(report);
        return super.getAction();
    }
}
