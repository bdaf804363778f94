// Pegasus (Li et al., OSDI 2020): the switch holds no values, only a directory of the servers that have the newest
// version of each hot key. A write of such a key may go to any server, and a read to any that has it.
//
// Before an eviction or a cut the controller drains a slot: writes then go to the key's home, and the newest version is
// brought there. A cut empties every replica set.

// io.reachbench.bindings.designs.Pegasus is the Java view.
header design_h {
    bit<64> version;    // in a DRAIN: one that the home has; in its reply: the newest
    bit<16> server;     // the one that a request goes to, or that a reply comes from
    bit<1>  home;       // that server is the key's home; in a DRAIN's reply: the home has the newest version
    bit<1>  again;      // in a request: this is a resend; in a reply: resend it
    bit<1>  to_replica; // egress sends it to `server`
    bit<1>  wants_copy; // the reply to this read is to be copied to the replica at `offset`
    bit<1>  is_copy;    // a write that the switch made out of a reply
    bit<1>  for_update; // that copy goes home, because a field update needs it there
    bit<2>  unused;
    bit<8>  offset;
    bit<32> padding;
}
#define DESIGN_HEADER

#include "parser.p4"
#include "gate.p4"
#include "stamp.p4"
#include "slots.p4"
#include "hotkeys.p4"
#include "partition.p4"

const bit<8> DRAIN = 64;            // an op from the controller
const bit<16> CLIENT_AND_COPY = 1;  // a multicast group
const bit<16> MAX_REPLICAS = 64;

// A key's replicas are among the servers from `first` on. Bit n of `members` stands for the nth after it.
struct entry_t {
    bool    draining;
    bool    at_home; // the key's home has the newest version
    bit<16> first;
    bit<64> members; // 0 until a server has answered: then only the home may be asked
    bit<32> reads;   // of the newest version
}

// Keeps a slot's entry up to date. It sets `known` if the directory accounts for the version in a reply, so that a client
// may see it, and `newest` if that is the newest.
control Directory(inout headers_t hdr, in pass_t pass, in bit<16> servers, out entry_t entry, out bool known,
                  out bool newest) {
    register<bit<40>>(SLOTS) lives;
    register<bit<33>>(SLOTS) periods;  // the last cut that the slot has seen, above whether it is draining
    register<bit<64>>(SLOTS) versions; // whether it is only on other servers than the home, above the newest version
    register<bit<80>>(SLOTS) sets;     // first, above members
    register<bit<32>>(SLOTS) read_counts;

    apply {
        bool reply = pass.sender == Sender.SERVER;

        bit<40> life;
        bool reset = false;
        lives.read(life, pass.slot);
        if (hdr.kv.op == Op.RESET && (hdr.kv.generation ++ SERVING) > life) {
            lives.write(pass.slot, hdr.kv.generation ++ SERVING);
            reset = true;
        }
        bool same_key = hdr.kv.generation == life[39:8];
        bool current = same_key && hdr.kv.snapshot == pass.cut;
        if (pass.sender == Sender.CLIENT) {
            hdr.kv.generation = life[39:8];
        }

        bit<33> period;
        periods.read(period, pass.slot);
        bool emptied = reset || period[32:1] != pass.cut;
        bool drains = (bit<8>) hdr.kv.op == DRAIN && current;
        entry.draining = drains || (period[0:0] == 1 && !emptied);
        if (emptied || drains) {
            periods.write(pass.slot, pass.cut ++ (bit<1>) entry.draining);
        }

        bit<64> stored;
        versions.read(stored, pass.slot);
        version_t version = reset ? 0 : (version_t) stored[62:0];
        entry.at_home = reset || stored[63:63] == 0;
        // Once the home of a draining key has the newest version, no other server may come ahead of it.
        bool may_lead = hdr.design.home == 1 || (current && !(entry.draining && entry.at_home));
        bool leads = reply && may_lead && hdr.kv.version > version;
        newest = leads || (reply && hdr.kv.version == version);
        known = leads || (same_key && hdr.kv.version <= version);
        if (leads) {
            version = hdr.kv.version;
            entry.at_home = hdr.design.home == 1;
        } else if ((newest && hdr.design.home == 1) || (drains && hdr.design.version >= version)) {
            entry.at_home = true;
        }
        if (reset || newest || drains) {
            versions.write(pass.slot, (bit<1>) !entry.at_home ++ version[62:0]);
        }
        newest = newest && current;

        bit<80> set;
        sets.read(set, pass.slot);
        entry.first = set[79:64];
        entry.members = emptied ? 0 : set[63:0];
        bool begins = leads || (newest && entry.members == 0 && hdr.design.home == 1);
        bit<16> offset = hdr.design.server - entry.first + (hdr.design.server < entry.first ? servers : 0);
        bool joins = newest && entry.members != 0 && hdr.design.is_copy == 1 && offset < MAX_REPLICAS;
        if (begins) {
            entry.first = hdr.design.server;
            entry.members = 1;
        } else if (joins) {
            entry.members = entry.members | (64w1 << (bit<8>) offset);
        }
        if (emptied || begins || joins) {
            sets.write(pass.slot, entry.first ++ entry.members);
        }

        read_counts.read(entry.reads, pass.slot);
        if (begins || (pass.sender == Sender.CLIENT && hdr.kv.op == Op.GET)) {
            read_counts.write(pass.slot, begins ? 0 : entry.reads + 1);
        }

        if (pass.sender == Sender.CONTROLLER) {
            hdr.kv.version = version;
            hdr.design.version = version;
            hdr.design.server = entry.first;
            hdr.design.home = (bit<1>) entry.at_home;
        }
    }
}

control Pegasus(inout headers_t hdr, inout pass_t pass, inout standard_metadata_t standard) {
    Gate() gate;
    Lookup() find_slot;
    Stamp() stamp;
    Directory() directory;
    register<bit<81>>(LANES) lane_routes; // where a lane's write went, and its tags
    register<version_t>(1) last_away;
    HotKeys() hot_keys;
    Forward() forward;

    counter(1, CounterType.packets) writes_spread;
    counter(1, CounterType.packets) copies_made;

    bit<16> servers = 1;
    entry_t entry = { false, true, 0, 0, 0 };

    action has_servers(bit<16> count) { servers = count; }

    table rack {
        actions = { has_servers; NoAction; }
        default_action = NoAction();
    }

    action send_to_replica(in bit<16> offset) {
        bit<16> server = entry.first + offset;
        hdr.design.server = server - (server >= servers ? servers : 0);
        hdr.design.to_replica = 1;
    }

    apply {
        gate.apply(hdr, pass, standard);
        bool copies = false;
        if (!pass.refused) {
            bool request = pass.sender == Sender.CLIENT;
            bool resend = hdr.design.again == 1;
            if (request) {
                hdr.design = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 };
            }
            hdr.design.to_replica = 0;
            rack.apply();
            find_slot.apply(hdr, pass);
            stamp.apply(hdr, pass);

            bool known = false;
            bool newest = false;
            if (pass.has_slot) {
                directory.apply(hdr, pass, servers, entry, known, newest);
            }

            if (request && hdr.kv.op == Op.PUT) {
                // Stamps count the writes, so they give the servers turns. A write's other fragments follow its first.
                bit<81> route = 0;
                if (pass.fresh) {
                    if (pass.has_slot && !entry.draining && !resend) {
                        bit<16> server;
                        hash(server, HashAlgorithm.identity, 16w0, { hdr.kv.version[32:1] }, servers);
                        route = 1w1 ++ server ++ hdr.kv.generation ++ hdr.kv.snapshot;
                    }
                    lane_routes.write(hdr.kv.lane, route);
                } else if (!resend) {
                    lane_routes.read(route, hdr.kv.lane);
                }
                if (route[80:80] == 1) {
                    hdr.design.to_replica = 1;
                    hdr.design.server = route[79:64];
                    hdr.kv.generation = route[63:32];
                    hdr.kv.snapshot = route[31:0];
                    if (pass.fresh) {
                        last_away.write(0, hdr.kv.version);
                        writes_spread.count(0);
                    }
                }
            } else if (request && hdr.kv.op == Op.SCAN) {
                // As in scans.p4: if a snapshot has covered this version, the homes have every acknowledged write.
                last_away.read(hdr.kv.version, 0);
                hdr.kv.version = hdr.kv.version | 1;
            } else if (request && hdr.kv.op == Op.UPDATE) {
                if (!entry.at_home) {
                    send_to_replica(0);
                }
            } else if (request) {
                if (entry.members != 0 && !((entry.draining || resend) && entry.at_home)) {
                    bit<16> offset;
                    hash(offset, HashAlgorithm.identity, 16w0, { entry.reads }, servers < MAX_REPLICAS ? servers : MAX_REPLICAS);
                    if (((entry.members >> (bit<8>) offset) & 1) == 0) {
                        // A version is worth copying once it has had as many reads as make a key hot.
                        bit<16> draw;
                        random(draw, 0, (1 << SAMPLE_BITS) - 1);
                        hdr.design.wants_copy = (bit<1>) (entry.reads >= (THRESHOLD << SAMPLE_BITS) && draw == 0);
                        hdr.design.offset = (bit<8>) offset;
                        offset = 0;
                    }
                    send_to_replica(offset);
                }
            }
            hot_keys.apply(hdr, pass, request && (hdr.kv.op == Op.GET || pass.fresh));

            if (pass.sender == Sender.SERVER) {
                if (hdr.design.for_update == 1) {
                    hdr.kv.op = Op.UPDATE;
                    hdr.design.again = 1;
                } else if (hdr.design.is_copy == 1) {
                    pass.refused = true;
                } else if (hdr.design.home == 0 && hdr.kv.op == Op.UPDATE && hdr.kv.failed == 0) {
                    // The replica has answered with its record. As a client's write would, it goes home.
                    hdr.kv.op = Op.PUT;
                    hdr.kv.reply = 0;
                    hdr.kv.with_record = 0;
                    hdr.design.is_copy = 1;
                    hdr.design.for_update = 1;
                    pass.sender = Sender.CLIENT;
                } else if (hdr.design.home == 0 && !known) {
                    hdr.design.again = 1;
                } else {
                    // Field updates do not raise an odd version, so copies of one could not be told apart.
                    copies = hdr.design.wants_copy == 1 && newest && hdr.kv.version[0:0] == 0 && !entry.draining;
                }
            }
        }

        forward.apply(hdr, pass, standard);
        if (copies) {
            send_to_replica((bit<16>) hdr.design.offset);
            hdr.design.to_replica = 0;
            standard.mcast_grp = CLIENT_AND_COPY;
            copies_made.count(0);
        }
    }
}

control ToReplica(inout headers_t hdr, inout pass_t pass, inout standard_metadata_t standard) {
    ReportHotKey() report_hot_key;

    action to_replica(bit<32> ip, bit<16> port) {
        hdr.ipv4.dst = ip;
        hdr.udp.dst = port;
    }

    table servers {
        key = { hdr.design.server: exact; }
        actions = { to_replica; NoAction; }
        const default_action = NoAction();
        size = 1024;
    }

    apply {
        // The second packet of the multicast group is the copy.
        if (standard.egress_rid == 1) {
            hdr.kv.op = Op.PUT;
            hdr.kv.reply = 0;
            hdr.kv.with_record = 0;
            hdr.design.home = 0;
            hdr.design.is_copy = 1;
            hdr.design.to_replica = 1;
        }
        if (hdr.design.to_replica == 1 && standard.instance_type != INGRESS_CLONE) {
            servers.apply();
        }
        report_hot_key.apply(hdr, pass, standard);
    }
}

V1Switch(Parse(), VerifyChecksums(), Pegasus(), ToReplica(), UpdateChecksums(), Deparse()) main;
