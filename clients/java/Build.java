import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** {@code java Build.java [FOLDER]} writes mariod.jar into FOLDER, or else beside this file. */
public final class Build {
    private Build() {}

    public static void main(String[] arguments) throws URISyntaxException {
        Path home = Path.of(Build.class.getProtectionDomain().getCodeSource().getLocation().toURI()).getParent();
        try {
            if (arguments.length > 1 || (arguments.length == 1 && arguments[0].startsWith("-"))) {
                throw new IOException("the usage is `java Build.java [FOLDER]`");
            }
            Path folder = arguments.length == 1 ? Path.of(arguments[0]) : home;
            if (!Files.isDirectory(folder)) {
                throw new IOException(folder + " is not a folder");
            }
            Path jar = folder.resolve("mariod.jar").toAbsolutePath().normalize();
            build(home.resolve("src"), jar);
            System.out.println(jar);
        } catch (IOException error) {
            System.err.println("error: " + error.getMessage());
            System.exit(1);
        }
    }

    private static void build(Path sources, Path jar) throws IOException {
        Path classes = Files.createTempDirectory("mariod-classes");
        try {
            var compile = new ArrayList<>(List.of("--release", "17", "-encoding", "UTF-8", "-Xlint:all", "-g"));
            // Without the user's CLASSPATH, whose classes and slips have no place in this build.
            compile.addAll(List.of("-cp", classes.toString(), "-d", classes.toString()));
            within(sources).stream().map(Path::toString).filter(name -> name.endsWith(".java")).forEach(compile::add);
            run("javac", compile);
            run("jar", List.of("-cfe", jar.toString(), "mariod.bridge.Bridge", "-C", classes.toString(), "."));
        } finally {
            for (Path path : within(classes)) {
                Files.delete(path);
            }
        }
    }

    /** Everything in a folder, each folder after its contents. */
    private static List<Path> within(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.sorted(Comparator.reverseOrder()).toList();
        }
    }

    private static void run(String name, List<String> arguments) throws IOException {
        ToolProvider tool = ToolProvider.findFirst(name)
                .orElseThrow(() -> new IOException("this Java has no " + name + "; install a JDK, 17 or later"));
        if (tool.run(System.out, System.err, arguments.toArray(String[]::new)) != 0) {
            throw new IOException(name + " failed");
        }
    }
}
