package io.reachbench.controller;

import io.reachbench.controller.ClientLeases.Member;
import io.reachbench.net.Address;
import io.reachbench.net.Environment;
import io.reachbench.protocol.control.Message;
import io.reachbench.protocol.control.MessageCodec;
import io.reachbench.protocol.control.TableChange;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells the switch, during one epoch, who owns each lane. A member gets its lanes once it has answered a challenge, and
 * loses them when it leaves or its lease runs out.
 */
final class LaneOwners {
    private static final class Claim {
        final Message.Challenge challenge;
        boolean proven;
        boolean inSwitch;

        Claim(Message.Challenge challenge) {
            this.challenge = challenge;
        }
    }

    private final long controller;
    private final ClientLeases leases;
    private final Environment environment;
    private final Map<Member, Claim> claims = new LinkedHashMap<>();
    private @Nullable TableUpdater tables;
    private Consumer<Member> onAssigned = member -> {};

    LaneOwners(long controller, ClientLeases leases, Environment environment) {
        this.controller = controller;
        this.leases = leases;
        this.environment = environment;
    }

    /** The switch has been cleared and opened. {@code assigned} is called for each member that it then begins to serve. */
    void open(TableUpdater ofThisEpoch, Consumer<Member> assigned) {
        forgetDeparted();
        tables = ofThisEpoch;
        onAssigned = assigned;
        claims.forEach(this::assign);
    }

    boolean isServed(Member member) {
        Claim claim = claims.get(member);
        return claim != null && claim.inSwitch;
    }

    /** Does nothing once the member has answered. */
    void challenge(Member member) {
        Claim claim = claims.get(member);
        if (claim == null) {
            long nonce = environment.random().nextLong();
            claim = new Claim(new Message.Challenge(controller, nonce, member.address, member.client));
            claims.put(member, claim);
        }
        if (!claim.proven) {
            MessageCodec.send(0, claim.challenge, member.address, environment.transport());
        }
    }

    void receive(Member member, Message.Proof proof) {
        Claim claim = claims.get(member);
        if (claim != null && !claim.proven && claim.challenge.equals(proof.challenge())) {
            // A departed client may have had these lanes, and they must be revoked first.
            forgetDeparted();
            claim.proven = true;
            assign(member, claim);
        }
    }

    /** Call after every event. Every member has a claim, so the numbers differ only if one has gone. */
    void advance() {
        if (claims.size() != leases.all().size()) {
            forgetDeparted();
        }
    }

    /** Runs {@code then} once the open switch refuses every client that has gone by now. */
    void afterRevoking(Runnable then) {
        forgetDeparted();
        Objects.requireNonNull(tables).change(new TableChange.AssignLanes(0, 0, Address.NONE), then);
    }

    private void assign(Member member, Claim claim) {
        if (tables != null && claim.proven) {
            tables.change(new TableChange.AssignLanes(member.firstLane, member.lanes, member.address), () -> {
                claim.inSwitch = true;
                if (isServed(member)) {
                    onAssigned.accept(member);
                }
            });
        }
    }

    private void forgetDeparted() {
        claims.entrySet().removeIf(entry -> {
            Member member = entry.getKey();
            boolean departed = !member.equals(leases.at(member.address));
            if (departed && tables != null && entry.getValue().proven) {
                tables.change(new TableChange.AssignLanes(member.firstLane, member.lanes, Address.NONE), () -> {});
            }
            return departed;
        });
    }
}
