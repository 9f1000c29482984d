package org.baobabowl.protege.python;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.baobabowl.protege.work.Problem;

/** A Python that has been seen to run, and that is new enough. */
public final class Interpreter {
    private static final String PROBE = "import sys, importlib.util as u;"
            + " assert sys.version_info >= (3, 11) and sys.maxsize > 2**32;"
            + " print('Python', '%d.%d' % sys.version_info[:2], u.find_spec('baobab_owl') is not None)";
    private static final Pattern ANSWER = Pattern.compile("Python (\\S+) (True|False)");
    private static final int PATIENCE_SECONDS = 30;

    public final Path path;
    public final String version;
    final boolean hasBaobab;

    private Interpreter(Path path, String version, boolean hasBaobab) {
        this.path = path;
        this.version = version;
        this.hasBaobab = hasBaobab;
    }

    static Optional<Interpreter> probe(String file) throws InterruptedException {
        try {
            Child child = new Child(List.of(file, "-P", "-c", PROBE), line -> {});
            Matcher answer = ANSWER.matcher(child.succeeds(PATIENCE_SECONDS) ? child.lastLines() : "");
            return answer.find()
                    ? Optional.of(new Interpreter(
                            Path.of(file), answer.group(1), answer.group(2).equals("True")))
                    : Optional.empty();
        } catch (IOException | InvalidPathException notAProgram) {
            return Optional.empty();
        }
    }

    /** The one that the preferences name, or else the first on this computer. */
    public static Interpreter find() throws Problem, InterruptedException {
        String preferred = Environment.preferred();
        if (!preferred.isEmpty()) {
            return probe(preferred)
                    .orElseThrow(() -> new Problem(preferred + " is not a working 64-bit Python 3.11"
                            + " or later. Choose another under File > Preferences > Baobab, or clear that field."));
        }
        for (Path file : Platform.current().candidates(Path.of(System.getProperty("user.home")), System.getenv())) {
            Optional<Interpreter> found = probe(file.toString());
            if (found.isPresent()) {
                return found.get();
            }
        }
        throw new Problem("No Python 3.11 or later was found. " + Platform.current().advice
                + ", or name yours under File > Preferences > Baobab.");
    }
}
