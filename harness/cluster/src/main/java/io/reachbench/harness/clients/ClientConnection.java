package io.reachbench.harness.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.remote.Logins;
import io.reachbench.harness.remote.RemoteBuild;
import io.reachbench.harness.remote.RemoteCommand;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.harness.remote.RemoteJson;
import io.reachbench.net.Clock;
import io.reachbench.process.DaemonThreads;
import io.reachbench.text.Secrets;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The conductor's connection to one client: its launcher, and the threads that read what it prints. */
final class ClientConnection {
    /** A client reports each second, whatever it is doing. */
    static final Duration SILENCE_LIMIT = Duration.ofSeconds(30);

    private static final long LAST_WORDS_MILLIS = 2000;

    /** @param message a {@link RemoteBuild} or a {@link ClientMessage}. The last is always a {@link ClientMessage.Failed} */
    record Heard(int client, Object message) {}

    private final int client;
    private final RemoteHost host;
    private final Process launcher;
    private final Path log;
    private volatile String lastWords = "";
    private volatile boolean greeted;
    private volatile long heardAt = Clock.SYSTEM.nanos();

    /** @param log takes what the client prints beside its reports, if it can be written */
    ClientConnection(int client, RemoteHost host, Path log, BlockingQueue<Heard> inbox) {
        this.client = client;
        this.host = host;
        this.log = log;
        launcher = RemoteCommand.launch(host, host.shell(), List.of("host", "client"));
        Thread errors =
                DaemonThreads.start("client-errors-" + client, () -> readLines(launcher.getErrorStream(), this::note));
        DaemonThreads.start("client-reports-" + client, () -> readReports(inbox, errors));
    }

    /** A client that has ended is heard of through its reports. */
    void send(CoordinatorMessage order) {
        try {
            launcher.getOutputStream().write((RemoteJson.line(order) + "\n").getBytes(StandardCharsets.US_ASCII));
            launcher.getOutputStream().flush();
        } catch (IOException ended) {
            launcher.destroy();
        }
    }

    boolean isSilent() {
        return Clock.SYSTEM.nanos() - heardAt > (greeted ? SILENCE_LIMIT : RemoteCommand.LIMIT).toNanos();
    }

    /** Tells the client to stop and close its sessions, if it has not. */
    void hangUp() {
        try {
            launcher.getOutputStream().close();
        } catch (IOException ended) {
            launcher.destroy();
        }
        if (!greeted) {
            launcher.destroy();
        }
    }

    boolean hasEnded() {
        return !launcher.isAlive();
    }

    void cut() {
        launcher.destroyForcibly();
    }

    private void readReports(BlockingQueue<Heard> inbox, Thread errors) {
        String cause;
        try {
            readLines(launcher.getInputStream(), line -> {
                Optional<?> message =
                        greeted ? RemoteJson.read(line, ClientMessage.class) : RemoteJson.read(line, RemoteBuild.class);
                heardAt = Clock.SYSTEM.nanos();
                if (message.isPresent()) {
                    greeted = true;
                }
                message.ifPresentOrElse(heard -> deliver(inbox, heard), () -> note(line));
            });
            int status = launcher.waitFor();
            errors.join(LAST_WORDS_MILLIS);
            cause = greeted
                    ? "it ended with status " + status + (lastWords.isEmpty() ? "" : ": " + lastWords)
                    : RemoteCommand.explain(host, status, lastWords);
        } catch (RunFailedException | InterruptedException e) {
            cause = String.valueOf(e.getMessage());
        }
        deliver(inbox, new ClientMessage.Failed(cause, false));
    }

    /** Gives up on a conductor that has stopped listening. */
    private void deliver(BlockingQueue<Heard> inbox, Object message) {
        // These have done their work, and would fill the inbox while other clients are still logging in.
        if (message instanceof ClientMessage.Alive) {
            return;
        }
        try {
            if (!inbox.offer(new Heard(client, message), SILENCE_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                cut();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void note(String line) {
        if (Logins.isGreeting(line)) {
            return;
        } else if (!line.isBlank() && !line.startsWith("\t")) {
            lastWords = line.strip();
        }
        try {
            Files.writeString(log, Secrets.maskText(line) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException notOurs) {
            // Anyone may be a client of a cluster that another user started. The last words are still told.
        }
    }

    private static void readLines(InputStream in, Consumer<String> each) {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8))) {
            for (String line; (line = lines.readLine()) != null; ) {
                each.accept(line);
            }
        } catch (IOException cut) {
            // The launcher's end is reported.
        }
    }
}
