package mariod.bridge;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import mariod.Agent;
import mariod.Edition;
import mariod.Game;
import mariod.GridSpec;
import mariod.Observation;
import mariod.Rehearsal;

/** An old agent as a mariod one. It is called in the order in which its edition's runner would call it. */
abstract class Adapter implements Agent {
    /** Left, right, down, jump and speed: the same order as the bits of {@code Keys}. */
    private static final int COMMON_KEYS = 5;

    final Interfaces interfaces;
    final Object agent;
    private final View view;
    private final UserMethod reset;
    private final Optional<SizeFields> sizeFields;

    Adapter(Interfaces interfaces, View view, Object agent) {
        this.interfaces = interfaces;
        this.view = view;
        this.agent = agent;
        reset = UserMethod.of(interfaces.agent(), "reset");
        sizeFields = SizeFields.find(interfaces);
    }

    static Adapter of(Interfaces interfaces, Object agent) {
        return interfaces.edition() == Edition.Y2009
                ? new Adapter2009(interfaces, new View2009(interfaces.environment()), agent)
                : new Adapter2011(interfaces, new View2011(interfaces.environment()), agent);
    }

    /**
     * Runs every path between the wire and an agent, with a stand-in that looks at everything. The real agent would
     * remember a made-up game, and might even learn from it and save what it has learnt.
     */
    static void warmUp(Interfaces interfaces) {
        InvocationHandler standIn = (proxy, method, arguments) -> {
            if (arguments != null && interfaces.environment().isInstance(arguments[0])) {
                lookAtEverything(interfaces.environment(), arguments[0]);
            }
            return method.getReturnType() == boolean[].class ? new boolean[COMMON_KEYS] : null;
        };
        Class<?> type = interfaces.agent();
        Rehearsal.play(of(interfaces, Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, standIn)));
    }

    private static void lookAtEverything(Class<?> type, Object environment) throws Throwable {
        InvocationHandler view = Proxy.getInvocationHandler(environment);
        for (Method method : type.getMethods()) {
            Object[] zooms = Arrays.stream(method.getParameterTypes()).map(parameter -> 1).toArray();
            try {
                if (method.getReturnType() != void.class && !method.isDefault()) {
                    view.invoke(environment, method, zooms);
                }
            } catch (RuntimeException | LinkageError unsupported) {
                // That matters only if the real agent calls it.
            }
        }
    }

    /** Shows the agent the latest observation, and returns its action. */
    abstract boolean[] consult(Object environment);

    @Override
    public final List<GridSpec> grids() {
        return View.GRIDS;
    }

    @Override
    public final Optional<Edition> edition() {
        return Optional.of(interfaces.edition());
    }

    /** As in the original, resetting is not timed. */
    @Override
    public final void prepare() {
        reset.call(agent);
    }

    @Override
    public void start(Game game) {
        view.show(game);
    }

    @Override
    public final int act(Observation seen) {
        boolean[] action = show(seen);
        if (action == null || action.length < COMMON_KEYS) {
            String found = action == null ? "null" : action.length + " keys";
            throw new BridgeException("the agent's getAction returned " + found + " in tick " + seen.tick()
                    + "; an action has at least " + COMMON_KEYS + " keys");
        }
        // Anything further is one of the original's cheat keys.
        int count = Math.min(action.length, interfaces.edition() == Edition.Y2009 ? COMMON_KEYS : COMMON_KEYS + 1);
        int keys = 0;
        for (int key = 0; key < count; key++) {
            keys |= action[key] ? 1 << key : 0;
        }
        return keys;
    }

    /** Both runners ask once more after the final tick, which is how an agent sees the end. */
    @Override
    public final void finish(Game game) {
        show(game.observation());
    }

    private boolean[] show(Observation seen) {
        sizeFields.ifPresent(fields -> fields.set(seen.size()));
        return consult(view.environment);
    }
}
