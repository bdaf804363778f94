// OrbitCache (Kim, NSDI 2025): a cached record is a server's reply, which circles through the recirculation port.
// A read waits in a ring until its key's packet next passes, and a copy of that answers it.
#include "parser.p4"
#include "gate.p4"
#include "stamp.p4"
#include "slots.p4"
#include "scans.p4"
#include "hotkeys.p4"
#include "partition.p4"

const bit<9> RECIRCULATION_PORT = 68;
const bit<16> HOST_AND_ORBIT = 1; // a multicast group

#define RING 8 // readers that can wait for one key; a power of two

// Decides whether a key's circling packet is its newest record. `latest` says that this packet is the last to have
// started circling. Only that one may answer readers, and they join its ring only while it is `valid`.
control Validity(inout headers_t hdr, in pass_t pass, in bool circling, out bool reset, out bool valid, out bool latest,
                 out bool starts) {
    register<bit<40>>(SLOTS) lives;
    Revisions() revise;
    register<version_t>(SLOTS) floors; // the highest version that a reply has shown
    register<bit<32>>(SLOTS) cuts;     // the last cut that the slot has seen
    register<bit<64>>(1) serials;
    register<bit<64>>(SLOTS) orbits;   // the latest packet's serial, which is even, plus 1 while it is valid

    apply {
        bool request = !circling && pass.sender == Sender.CLIENT;
        bool reply = !circling && pass.sender == Sender.SERVER;
        bool ends = false;
        bool fills = false;
        reset = false;

        if (!circling) {
            bit<40> life;
            lives.read(life, pass.slot);
            if (hdr.kv.op == Op.RESET || hdr.kv.op == Op.EVICT) {
                bit<40> next = hdr.kv.generation ++ (hdr.kv.op == Op.RESET ? SERVING : EVICTING);
                if (next > life) {
                    lives.write(pass.slot, next);
                    reset = hdr.kv.op == Op.RESET;
                    ends = true;
                }
            }
            bool tag_is_current = (hdr.kv.generation ++ SERVING) == life && hdr.kv.snapshot == pass.cut;
            if (request) {
                hdr.kv.generation = life[39:8];
            }

            bool older;
            bool newer;
            revise.apply(hdr, pass, reset, older, newer);

            version_t floor;
            floors.read(floor, pass.slot);
            bool raises = reply && hdr.kv.version > floor;
            if (raises || reset) {
                floors.write(pass.slot, reset ? 0 : hdr.kv.version);
            }
            // As published, a write ends the orbit as it passes, and the next reply starts another although later writes
            // may be under way. That is safe: no client can have seen those before their replies have ended it again.
            ends = ends || raises || newer || pass.fresh || (request && hdr.kv.op == Op.UPDATE);
            fills = reply && hdr.kv.with_record == 1 && hdr.kv.fragment == 0 && tag_is_current && !older
                && hdr.kv.version >= floor;
        }

        // A snapshot is read from the servers, so no later read may be answered with what is older than that.
        bit<32> cut;
        cuts.read(cut, pass.slot);
        if (cut != pass.cut) {
            cuts.write(pass.slot, pass.cut);
            ends = true;
        }

        bit<64> serial = 0;
        if (fills) {
            serials.read(serial, 0);
            serial = serial + 2;
            serials.write(0, serial);
        }

        bit<64> orbit;
        orbits.read(orbit, pass.slot);
        valid = orbit[0:0] == 1 && !ends;
        starts = fills && !valid;
        if (starts) {
            orbits.write(pass.slot, serial | 1);
            hdr.kv.token = serial;
        } else if (reset || (ends && orbit[0:0] == 1)) {
            orbits.write(pass.slot, reset ? 0 : orbit - 1);
        }
        latest = circling && hdr.kv.token[63:1] == orbit[63:1];
    }
}

// Each key's waiting readers. `done` says that this packet joined them, or now has the header of the first of them.
control Ring(inout headers_t hdr, in pass_t pass, in bool joins, in bool serves, in bool reset, out bool done) {
    register<bit<8>>(SLOTS) lengths;
    register<bit<8>>(SLOTS) heads;
    register<bit<48>>(SLOTS * RING) addresses;
    register<bit<32>>(SLOTS * RING) lanes;
    register<bit<64>>(SLOTS * RING) ids;

    apply {
        bit<8> length;
        lengths.read(length, pass.slot);
        done = (joins && length < RING) || (serves && length > 0);
        if (done || reset) {
            lengths.write(pass.slot, reset ? 0 : (joins ? length + 1 : length - 1));
        }
        if (done) {
            bit<8> head;
            heads.read(head, pass.slot);
            if (serves) {
                heads.write(pass.slot, head + 1);
            }
            bit<32> place = pass.slot * RING + (bit<32>) ((joins ? head + length : head) & (RING - 1));
            if (joins) {
                addresses.write(place, hdr.kv.client_ip ++ hdr.kv.client_port);
                lanes.write(place, hdr.kv.lane);
                ids.write(place, hdr.kv.id);
            } else {
                bit<48> address;
                addresses.read(address, place);
                lanes.read(hdr.kv.lane, place);
                ids.read(hdr.kv.id, place);
                hdr.ipv4.dst = address[47:16];
                hdr.udp.dst = address[15:0];
                hdr.kv.op = Op.GET;
                hdr.kv.hit = 1;
            }
        }
    }
}

control OrbitCache(inout headers_t hdr, inout pass_t pass, inout standard_metadata_t standard) {
    Gate() gate;
    Lookup() find_slot;
    Stamp() stamp;
    Validity() validity;
    Ring() ring;
    MarkScans() mark_scans;
    HotKeys() hot_keys;
    Forward() forward;

    counter(1, CounterType.packets) ring_overflows;
    counter(1, CounterType.packets) reads_while_invalid;

    apply {
        bool circling = standard.ingress_port == RECIRCULATION_PORT;
        if (circling) {
            pass.sender = Sender.SERVER;
        } else {
            gate.apply(hdr, pass, standard);
        }

        bool starts = false;
        bool waits = false;
        bool answers = false;
        bool goes_round = false;
        if (!pass.refused) {
            find_slot.apply(hdr, pass);
            stamp.apply(hdr, pass);
            bool read = pass.sender == Sender.CLIENT && hdr.kv.op == Op.GET;
            if (pass.has_slot) {
                bool reset;
                bool valid;
                bool latest;
                bool done;
                validity.apply(hdr, pass, circling, reset, valid, latest, starts);
                // Readers that joined before a write may still have the record that was the newest then.
                ring.apply(hdr, pass, read && valid, latest, reset, done);
                waits = read && done;
                answers = circling && done;
                goes_round = latest && valid;
                if (read && !valid) {
                    reads_while_invalid.count(0);
                } else if (read && !done) {
                    ring_overflows.count(0);
                } else if (pass.sender == Sender.CLIENT && !read) {
                    hdr.kv.with_record = 1;
                }
            }
            if (!circling) {
                mark_scans.apply(hdr, pass);
                // A missed read counts when its reply shows that the record fits one packet.
                bool fits = pass.sender == Sender.SERVER && hdr.kv.op == Op.GET && hdr.kv.fragment == 0;
                hot_keys.apply(hdr, pass, waits || fits);
            }
        }

        if (!circling) {
            pass.refused = pass.refused || waits;
            forward.apply(hdr, pass, standard);
        }
        if (starts || answers) {
            standard.mcast_grp = HOST_AND_ORBIT;
        } else if (goes_round) {
            standard.egress_spec = RECIRCULATION_PORT;
        } else if (circling) {
            mark_to_drop(standard);
        }
    }
}

V1Switch(Parse(), VerifyChecksums(), OrbitCache(), ReportHotKey(), UpdateChecksums(), Deparse()) main;
