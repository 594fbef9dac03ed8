package mariod.bridge;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * On one core HotSpot's optimising compiler takes turns with the agent for many seconds, and each turn is some
 * milliseconds. Old agents think for 40 ms of their 42, so that loses them games. The quick compiler is done sooner.
 */
final class QuickCompiler {
    private static final String DIRECTIVE = "[{match: \"*.*\", c2: {Exclude: true}}]";

    private QuickCompiler() {}

    /** Leaves the optimising compiler out from now on, unless the user has chosen with a -XX flag. */
    static void chooseOnOneCore() {
        if (Runtime.getRuntime().availableProcessors() > 1) {
            return;
        }
        try {
            List<String> flags = ManagementFactory.getRuntimeMXBean().getInputArguments();
            if (flags.stream().noneMatch(flag -> flag.contains("Tiered"))) {
                addDirective();
            }
        } catch (IOException | JMException | NoClassDefFoundError failure) {
            System.err.println("for steadier answers on one core, start java with -XX:TieredStopAtLevel=1");
        }
    }

    private static void addDirective() throws IOException, JMException {
        Path file = Files.createTempFile("mariod", ".json");
        try {
            Files.writeString(file, DIRECTIVE);
            ManagementFactory.getPlatformMBeanServer().invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "compilerDirectivesAdd",
                    new Object[] {new String[] {"\"" + file + "\""}},
                    new String[] {String[].class.getName()});
        } finally {
            Files.delete(file);
        }
    }
}
