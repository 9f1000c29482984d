package org.baobabowl.protege.python;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import org.baobabowl.protege.work.Monitor;
import org.baobabowl.protege.work.Problem;
import org.protege.editor.core.prefs.Preferences;
import org.protege.editor.core.prefs.PreferencesManager;
import org.slf4j.LoggerFactory;

/** Which Python runs the service: the user's own if it has baobab-owl, and otherwise a private environment. */
public final class Environment {
    public static final Path FOLDER = Path.of(System.getProperty("user.home"), ".Protege", "baobab");

    private static final Path VENV = FOLDER.resolve("environment");
    private static final Path PYTHON = VENV.resolve(Platform.current().interpreter);
    /** Holds the digest of the package that was installed. It is written last. */
    private static final Path STAMP = VENV.resolve("installed");

    private static final ReentrantLock INSTALLING = new ReentrantLock();

    private Environment() {}

    /** The interpreter that the preferences name, or an empty string. */
    public static String preferred() {
        return preferences().getString("python", System.getProperty("baobab.python", ""));
    }

    public static void prefer(String interpreter) {
        preferences().putString("python", interpreter);
    }

    private static Preferences preferences() {
        return PreferencesManager.getInstance().getApplicationPreferences("org.baobabowl.protege");
    }

    public static Path interpreter() throws Problem, IOException, InterruptedException {
        if (!preferred().isEmpty()) {
            Interpreter own = Interpreter.find();
            if (own.hasBaobab) {
                return own.path;
            }
        }
        if (!Files.exists(STAMP) || !works()) {
            throw new Problem("Baobab reasons in Python, which has to be set up once.", Problem.Remedy.SET_UP);
        }
        if (!Files.readString(STAMP).equals(digest(carried()))) {
            throw new Problem("The plugin has changed, so its Python part has to be updated.", Problem.Remedy.SET_UP);
        }
        return PYTHON;
    }

    public static void awaitInstallation(Monitor<?> monitor) throws InterruptedException {
        if (INSTALLING.isLocked()) {
            monitor.progress("Waiting for the set-up", 0, 0);
            INSTALLING.lockInterruptibly();
            INSTALLING.unlock();
        }
    }

    /** Installs the package that the jar carries. The service then runs in the private environment. */
    public static void install(Interpreter base, boolean learning, Monitor<?> monitor, Runnable begun)
            throws Problem, IOException, InterruptedException {
        INSTALLING.lockInterruptibly();
        try {
            begun.run();
            if (!Files.exists(STAMP) || !works()) {
                monitor.progress("Creating the environment", 0, 0);
                run(
                        monitor,
                        "The environment could not be created. " + Platform.current().advice + ".",
                        base.path,
                        "-m",
                        "venv",
                        "--clear",
                        VENV.toString());
            }
            byte[] carried = carried();
            Path archive = Files.write(FOLDER.resolve("baobab-owl.zip"), carried);
            run(
                    monitor,
                    "The packages could not be installed. Check the connection to the internet and the free"
                            + " disk space. Protégé's log has the details.",
                    PYTHON,
                    "-m",
                    "pip",
                    "install",
                    "--prefer-binary",
                    "--no-input",
                    "--disable-pip-version-check",
                    archive + (learning ? "[learn]" : ""));
            Files.writeString(STAMP, digest(carried));
            if (base.hasBaobab) {
                prefer("");
            }
        } finally {
            INSTALLING.unlock();
        }
    }

    private static void run(Monitor<?> monitor, String failure, Path python, String... arguments)
            throws Problem, IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(python.toString(), "-P"));
        command.addAll(List.of(arguments));
        Child child = new Child(command, line -> {
            LoggerFactory.getLogger(Environment.class).info("[Baobab] {}", line);
            String step = line.strip();
            if (step.matches("(Collecting|Downloading|Building|Installing) .*")) {
                monitor.progress(step.replaceFirst("(: | \\(from ).*", "").replaceFirst("-\\d\\S*", ""), 0, 0);
            }
        });
        if (!child.succeeds(Long.MAX_VALUE)) {
            throw new Problem(failure + "\n" + child.lastLines());
        }
    }

    /** An environment breaks when the Python that it was made from is removed. */
    private static boolean works() throws InterruptedException {
        return Interpreter.probe(PYTHON.toString())
                .filter(found -> found.hasBaobab)
                .isPresent();
    }

    private static byte[] carried() throws IOException {
        try (InputStream archive = Environment.class.getResourceAsStream("/baobab-owl.zip")) {
            return archive.readAllBytes();
        }
    }

    private static String digest(byte[] bytes) {
        return UUID.nameUUIDFromBytes(bytes).toString();
    }
}
