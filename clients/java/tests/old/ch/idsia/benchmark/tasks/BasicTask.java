package ch.idsia.benchmark.tasks;

import ch.idsia.benchmark.mario.environments.Environment;
import ch.idsia.tools.EvaluationInfo;
import ch.idsia.tools.MarioAIOptions;

public class BasicTask {
    @SuppressWarnings("this-escape")
    public BasicTask(MarioAIOptions options) {
        setOptionsAndReset(options);
    }

    public void setOptionsAndReset(MarioAIOptions options) {
        throw new AssertionError("the bridge answers this");
    }

    public Environment getEnvironment() {
        throw new AssertionError("the bridge answers this");
    }

    public EvaluationInfo getEvaluationInfo() {
        throw new AssertionError("the bridge answers this");
    }
}
