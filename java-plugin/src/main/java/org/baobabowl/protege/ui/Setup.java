package org.baobabowl.protege.ui;

import org.baobabowl.protege.Session;
import org.baobabowl.protege.python.Environment;
import org.baobabowl.protege.python.Interpreter;

/** The first run: find a Python, ask, build the private environment, then do what the user wanted. */
final class Setup {
    private final Session session;
    private final Runner runner;
    private final boolean learning;
    private final Runnable declined;
    private final Runnable finished;

    Setup(Session session, Runner runner, boolean learning, Runnable declined, Runnable finished) {
        this.session = session;
        this.runner = runner;
        this.learning = learning;
        this.declined = declined;
        this.finished = finished;
    }

    void begin() {
        runner.<Interpreter>perform(
                monitor -> {
                    monitor.progress("Looking for Python", 0, 0);
                    return Interpreter.find();
                },
                this::confirm);
    }

    private void confirm(Interpreter base) {
        String download = learning
                ? "PyTorch is downloaded from the Python Package Index: from 100 MB to 3 GB, by operating system."
                : "Its libraries, about 100 MB, are downloaded from the Python Package Index.";
        String text = "Baobab will use Python " + base.version + " (" + base.path
                + ") to make an environment of its own, and run there: "
                + Environment.FOLDER + ".\n\n" + download + " Nothing else on this computer changes, and you can go on"
                + " editing meanwhile.";
        if (!new Form(runner.status, "Set up Baobab", Form.prose(text), "Install").confirmed()) {
            declined.run();
            return;
        }
        runner.perform(
                monitor -> {
                    session.service.stop(); // Windows cannot replace files that are in use
                    Environment.install(base, learning, monitor);
                    return base;
                },
                installed -> finished.run());
    }
}
