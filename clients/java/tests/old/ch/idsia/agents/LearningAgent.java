package ch.idsia.agents;

import ch.idsia.benchmark.tasks.LearningTask;

public interface LearningAgent extends Agent {
    void setEvaluationQuota(long quota);

    void setLearningTask(LearningTask task);

    void init();

    void learn();

    Agent getBestAgent();
}
