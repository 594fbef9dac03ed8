package ch.idsia.benchmark.tasks;

import ch.idsia.agents.Agent;
import ch.idsia.tools.MarioAIOptions;

public class LearningTask extends BasicTask implements Task {
    public LearningTask(MarioAIOptions options) {
        super(options);
    }

    public static long getEvaluationQuota() {
        return 100_000;
    }

    @Override
    public int evaluate(Agent agent) {
        throw new AssertionError("the bridge answers this");
    }

    public void dumpFitnessEvaluation(float fitness, String file) {
        throw new AssertionError("the bridge answers this");
    }
}
