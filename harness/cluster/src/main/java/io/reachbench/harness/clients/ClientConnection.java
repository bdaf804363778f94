package io.reachbench.harness.clients;

import io.reachbench.api.RunFailedException;
import io.reachbench.harness.remote.Logins;
import io.reachbench.harness.remote.RemoteBuild;
import io.reachbench.harness.remote.RemoteCommand;
import io.reachbench.harness.remote.RemoteHost;
import io.reachbench.harness.remote.RemoteJson;
import io.reachbench.net.Clock;
import io.reachbench.process.ChildProcess;
import io.reachbench.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/** The coordinator's connection to one client, through the standard streams of its launcher. */
final class ClientConnection {
    /** A client reports each second, whatever it is doing. */
    static final Duration SILENCE_LIMIT = Duration.ofSeconds(30);

    /** @param message a {@link RemoteBuild} or a {@link ClientMessage}. The last is always a {@link ClientMessage.Failed} */
    record Received(int client, Object message) {}

    private final int client;
    private final BlockingQueue<Received> inbox;
    private final ChildProcess launcher;
    private final Path log;
    private volatile String lastLogLine = "";
    private volatile boolean greeted;
    private volatile long receivedAt;

    /** @param log takes what the client prints beside its messages, if it can be written */
    ClientConnection(int client, RemoteHost host, List<String> command, Path log, BlockingQueue<Received> inbox) {
        this.client = client;
        this.log = log;
        this.inbox = inbox;
        launcher = Logins.open(host, () -> {
            ChildProcess shell = ChildProcess.start(
                    "the launcher of " + host, ChildProcess.detached(host.shell()), this::parse, this::appendToLog);
            shell.send(host.script(command));
            return shell;
        });
        receivedAt = Clock.SYSTEM.nanos();
        launcher.onExit(status -> deliver(new ClientMessage.Failed(
                greeted
                        ? "it ended with status " + status + (lastLogLine.isEmpty() ? "" : ": " + lastLogLine)
                        : host.cannotRun(status, lastLogLine),
                false)));
    }

    /** If the client has ended, the inbox gets a message that says so. */
    void send(CoordinatorMessage message) {
        if (!launcher.send(RemoteJson.line(message) + "\n")) {
            launcher.terminate();
        }
    }

    boolean isSilent() {
        return Clock.SYSTEM.nanos() - receivedAt > (greeted ? SILENCE_LIMIT : RemoteCommand.LIMIT).toNanos();
    }

    /** Tells the client to stop and close its sessions, if it has not. */
    void closeInput() {
        launcher.closeInput();
        if (!greeted) {
            launcher.terminate();
        }
    }

    boolean hasEnded() {
        return !launcher.isAlive();
    }

    void kill() {
        launcher.kill();
    }

    private void parse(String line) {
        receivedAt = Clock.SYSTEM.nanos();
        try {
            Optional<?> message =
                    greeted ? RemoteJson.read(line, ClientMessage.class) : RemoteJson.read(line, RemoteBuild.class);
            if (message.isPresent()) {
                greeted = true;
            }
            message.ifPresentOrElse(this::deliver, () -> appendToLog(line));
        } catch (RunFailedException damaged) {
            deliver(new ClientMessage.Failed(String.valueOf(damaged.getMessage()), false));
        }
    }

    /** Kills the client if the coordinator has stopped taking messages. */
    private void deliver(Object message) {
        // A heartbeat only updates receivedAt. These would fill the inbox while other clients are still logging in.
        if (message instanceof ClientMessage.Alive) {
            return;
        }
        try {
            if (!inbox.offer(new Received(client, message), SILENCE_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                kill();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void appendToLog(String line) {
        if (Logins.lines(line).findAny().isEmpty()) {
            return;
        }
        // The frames of a stack trace do not say why it ended.
        if (!line.startsWith("\t")) {
            lastLogLine = line.strip();
        }
        try {
            Files.writeString(log, Secrets.maskText(line) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException unwritable) {
            // Anyone may be a client of a cluster that another user started. The last line is still reported.
        }
    }
}
