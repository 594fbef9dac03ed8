package ch.idsia.benchmark.tasks;

import ch.idsia.agents.Agent;

public interface Task {
    int evaluate(Agent agent);
}
