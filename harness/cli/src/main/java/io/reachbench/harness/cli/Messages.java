package io.reachbench.harness.cli;

import io.reachbench.api.Settings;
import io.reachbench.client.driver.Progress;
import io.reachbench.harness.experiment.RunObserver;
import io.reachbench.harness.output.OutputFolder;
import io.reachbench.harness.parts.RepeatsUntil;
import io.reachbench.harness.series.Profile;
import io.reachbench.harness.ycsb.StatusLines;
import io.reachbench.text.Secrets;
import java.io.PrintWriter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Standard error: steps, warnings, errors, status lines and, on a terminal, the state of the run, which stays below them. */
final class Messages implements RunObserver {

    private static final String ERASE_LINE = "\r\033[K";
    private static final String LINE_UP = "\033[A";
    private static final String NO_WRAP = "\033[?7l";
    private static final String WRAP = "\033[?7h";

    private final PrintWriter err;
    private final boolean terminal;
    private final Interruption interruption;
    private final Secrets secrets = new Secrets();
    private final Set<String> warnings = new LinkedHashSet<>();
    private @Nullable Settings statusSettings;
    private @Nullable StatusLines status;
    private @Nullable OutputFolder profileFolder;
    private String lastStep = "";
    private boolean brief;
    private boolean relayed;
    private String lastStatus = "";
    private int linesBelow;
    private boolean stopAnnounced;

    Messages(PrintWriter err, boolean terminal, Interruption interruption) {
        this.err = err;
        this.terminal = terminal;
        this.interruption = interruption;
    }

    PrintWriter writer() {
        return err;
    }

    /** Errors and warnings hide what this has learnt, wherever it occurs in them. */
    Secrets secrets() {
        return secrets;
    }

    synchronized void showStatus(Settings settings) {
        statusSettings = settings;
    }

    /** From now on the details of steps are left out, and on a terminal each step replaces the last. */
    synchronized void keepBrief() {
        brief = true;
    }

    /** For a process whose parent reads these lines, and shows them as its own. */
    synchronized void relay() {
        relayed = true;
    }

    /** Has each run from now on recorded into a file of its own there. */
    synchronized void profileInto(OutputFolder folder) {
        profileFolder = folder;
    }

    @Override
    public synchronized @Nullable Profile startProfile() {
        return profileFolder == null ? null : Profile.start(profileFolder.newProfileFile(lastStep));
    }

    /** Every warning so far. */
    synchronized List<String> warnings() {
        return List.copyOf(warnings);
    }

    synchronized void say(String line) {
        eraseBar();
        err.println(Secrets.maskText(line));
        err.flush();
    }

    void error(String message) {
        say("error: " + secrets.maskMessage(message));
    }

    /** Call it before printing results, which may go to the same terminal. */
    synchronized void eraseBar() {
        if (linesBelow > 0) {
            err.print(ERASE_LINE + (LINE_UP + ERASE_LINE).repeat(linesBelow - 1));
            err.flush();
            linesBelow = 0;
        }
    }

    @Override
    public synchronized void step(String what) {
        status = statusSettings == null ? null : new StatusLines(statusSettings);
        lastStep = Secrets.maskText(what);
        if (brief && terminal) {
            showBelow(lastStep);
        } else {
            say(what);
        }
    }

    @Override
    public synchronized void detail(String what) {
        if (!brief) {
            say("  " + what);
        } else if (terminal) {
            showBelow(lastStep + ": " + what);
        }
    }

    /** A line is cut where a narrow terminal would wrap it, or it could not be erased. */
    private void showBelow(String... lines) {
        eraseBar();
        err.print(NO_WRAP + String.join("\n", lines) + WRAP);
        err.flush();
        linesBelow = lines.length;
    }

    @Override
    public synchronized boolean showsStatus() {
        return terminal || relayed;
    }

    @Override
    public synchronized void status(String line) {
        if (relayed && !line.equals(lastStatus)) {
            say(RepeatsUntil.STATUS_LINE + line);
        } else if (terminal && brief) {
            showBelow(lastStep, line);
        } else if (terminal) {
            showBelow(line);
        }
        lastStatus = line;
    }

    @Override
    public synchronized void warn(String sentence) {
        String masked = secrets.maskMessage(sentence);
        if (warnings.add(masked)) {
            say("warning: " + masked);
        }
    }

    @Override
    public synchronized void progress(Progress progress) {
        if (status != null) {
            status.at(progress).forEach(this::say);
        }
    }

    @Override
    public synchronized boolean stopRequested() {
        if (interruption.requested() && !stopAnnounced) {
            stopAnnounced = true;
            if (!relayed) {
                say("Interrupted. Finishing outstanding writes and cleaning up.");
            }
        }
        return stopAnnounced;
    }
}
