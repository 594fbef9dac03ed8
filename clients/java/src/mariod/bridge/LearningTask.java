package mariod.bridge;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import mariod.GameResult;
import mariod.MariodException;
import mariod.Practice;

/**
 * Answers for the original's {@code LearningTask} with practice games. Learners ask that class for the quota through
 * a static method, which no subclass can change, so it is replaced.
 */
final class LearningTask {
    private static final String NAME = "ch.idsia.benchmark.tasks.LearningTask";
    private static final long ORIGINAL_QUOTA = 100_000;

    /** What the learner is handed. */
    final Object task;
    private final Interfaces interfaces;
    private final View2011 view;
    private Practice practice;
    private GameResult lastResult;
    private boolean isSpent;

    LearningTask(Interfaces interfaces, View2011 view, UserClasses classes) {
        this.interfaces = interfaces;
        this.view = view;
        try (UserClasses originals = classes.afresh()) {
            Class<?> type = classes.replace(NAME, ForwardingClass.of(originals.require(NAME)));
            var signature = MethodType.methodType(Object.class, String.class, Object[].class);
            type.getField(ForwardingClass.HANDLER).set(null, MethodHandles.lookup().bind(this, "answer", signature));
            Constructor<?> constructor = type.getConstructors()[0];
            task = constructor.newInstance(new Object[constructor.getParameterCount()]);
        } catch (IOException | ReflectiveOperationException unfit) {
            Throwable cause = unfit.getCause() == null ? unfit : unfit.getCause();
            throw new BridgeException(NAME + " is not that of the 2011 edition: " + cause);
        }
    }

    void begin(Practice next) {
        practice = next;
        lastResult = null;
        isSpent = false;
    }

    long quota() {
        return practice == null ? ORIGINAL_QUOTA : practice.lesson().gamesLeft();
    }

    synchronized Object answer(String method, Object... arguments) {
        return switch (method) {
            case "evaluate" -> evaluate(arguments[0]);
            case "getEvaluationQuota" -> quota();
            case "getEnvironment" -> view.environment;
            case "getEvaluationInfo" -> lastResult == null ? null : view.evaluationInfo(lastResult.tally());
            case "getName" -> "LearningTask";
            case "isFinished" -> lastResult != null;
            // The daemon keeps the learning curve.
            case "dumpFitnessEvaluation", "printStatistics" -> null;
            case "setOptionsAndReset", "reset", "runSingleEpisode", "doEpisodes" -> {
                // The parent's constructor resets, while this task is still being made.
                if (task != null) {
                    throw View.control("LearningTask." + method);
                }
                yield null;
            }
            default -> throw View.unknown("LearningTask." + method);
        };
    }

    /** As in the original, an evaluation past the quota returns 0 without playing. */
    private int evaluate(Object agent) {
        if (isSpent) {
            return 0;
        }
        try {
            lastResult = practice.play(new Adapter2011(interfaces, view, agent));
            return (int) lastResult.score();
        } catch (MariodException refusal) {
            isSpent = refusal.is(MariodException.Code.QUOTA_SPENT);
            if (!isSpent) {
                throw refusal;
            }
            return 0;
        }
    }
}
