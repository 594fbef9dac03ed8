package mariod;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Objects;

final class Checks {
    private Checks() {}

    /** Calls every public method that the object's class declares, and prints its name. */
    static void runAll(Object tests) throws ReflectiveOperationException {
        for (Method test : tests.getClass().getDeclaredMethods()) {
            if (test.getModifiers() == Modifier.PUBLIC) {
                test.invoke(tests);
                System.out.println("passed " + test.getName());
            }
        }
    }

    static void equal(Object found, Object expected) {
        if (!Objects.equals(found, expected)) {
            throw new AssertionError("found " + found + ", expected " + expected);
        }
    }

    static <T extends RuntimeException> T fails(Class<T> type, String cause, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException failure) {
            if (type.isInstance(failure) && failure.getMessage().contains(cause)) {
                return type.cast(failure);
            }
            throw failure;
        }
        throw new AssertionError("nothing failed with " + cause);
    }
}
