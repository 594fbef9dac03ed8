package agents;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.stream.Stream;

final class Report {
    private Report() {}

    /** A JSON object of all that an environment answers, with 2 for a first zoom and 1 for a second. */
    static StringJoiner of(Class<?> type, Object environment) {
        var report = new StringJoiner(",", "{", "}");
        for (Method method : type.getMethods()) {
            if (method.getReturnType() != void.class) {
                Object[] zooms = Stream.of(2, 1).limit(method.getParameterCount()).toArray();
                Object answer = call(method, environment, zooms);
                String text = Arrays.deepToString(new Object[] {
                    answer instanceof String bits ? bits.chars().toArray() : answer
                });
                report.add("\"" + method.getName() + "\":" + text.substring(1, text.length() - 1));
            }
        }
        return report;
    }

    private static Object call(Method method, Object environment, Object[] zooms) {
        try {
            return method.invoke(environment, zooms);
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }
}
