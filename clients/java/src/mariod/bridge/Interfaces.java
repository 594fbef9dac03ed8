package mariod.bridge;

import java.util.Optional;
import mariod.Edition;

/** The user's own copies of an edition's {@code Agent} and {@code Environment}. */
record Interfaces(Edition edition, Class<?> agent, Class<?> environment) {
    private static final String AGENT_2009 = "ch.idsia.ai.agents.Agent";
    private static final String AGENT_2011 = "ch.idsia.agents.Agent";

    /** Those that a class is written for. */
    static Interfaces of(Class<?> type, UserClasses classes) {
        return find(type, classes, Edition.Y2011, AGENT_2011, "ch.idsia.benchmark.mario.environments.Environment")
                .or(() -> find(type, classes, Edition.Y2009, AGENT_2009, "ch.idsia.mario.environments.Environment"))
                .orElseThrow(() -> new BridgeException(
                        type.getName() + " implements neither " + AGENT_2009 + " nor " + AGENT_2011));
    }

    private static Optional<Interfaces> find(
            Class<?> type, UserClasses classes, Edition edition, String agent, String environment) {
        return classes.find(agent)
                .filter(found -> found.isAssignableFrom(type))
                .map(found -> new Interfaces(edition, found, classes.require(environment)));
    }
}
