// The cache. A pass accesses each register once, in the order declared, as a hardware pipeline must.
#ifndef SLOTS_P4
#define SLOTS_P4

#include "headers.p4"

#ifndef INVALIDATE
#define INVALIDATE 0 // cache.invalidate
#endif

// Finds the slot that a packet is about, if there is one.
control Lookup(in headers_t hdr, inout pass_t pass) {
    action cached(bit<32> slot) {
        pass.has_slot = true;
        pass.slot = slot;
    }

    table lookup {
        key = { hdr.kv.digest: exact; }
        actions = { cached; NoAction; }
        const default_action = NoAction();
        size = SLOTS;
    }

    apply {
        if (pass.sender == Sender.CONTROLLER) {
            pass.has_slot = hdr.kv.op != Op.CUT;
            pass.slot = hdr.kv.lane;
        } else if (hdr.kv.op != Op.SCAN && hdr.kv.failed == 0) {
            lookup.apply();
        }
    }
}

// `lives` holds a slot's generation above one of these phases. It only rises, so a late control packet has no effect.
const bit<8> SERVING = 1;
const bit<8> EVICTING = 2;

// `states` holds these flags above the length of the slot's value.
const bit<32> LENGTH = 0xffff;
const bit<32> FILLED = 0x10000;
const bit<32> DIRTY = 0x20000;
const bit<32> DELETED = 0x40000;
const bit<32> READABLE = 0x80000; // follows from version and floor, so only shadows store it
const bit<32> LISTED = 0x100000;  // the value is a list of fields

// Lets slots hold records of several fields, which servers put inline only if asked. Apply it after the slots.
control AskForFieldLists(inout headers_t hdr, inout pass_t pass) {
    apply {
        if (pass.sender == Sender.CLIENT && pass.has_slot && !pass.answered && hdr.kv.op != Op.PUT) {
            hdr.kv.with_record = 1;
        } else if (pass.sender == Sender.SERVER && hdr.kv.shape == Shape.FIELDS && hdr.kv.fragment == 0) {
            // Its key may then be counted as hot.
            pass.cacheable = hdr.kv.body_length <= VALUE_BYTES;
        }
    }
}

// Field updates after the first leave a record's odd version as it is. Its server's revision orders their replies.
control Revisions(in headers_t hdr, in pass_t pass, in bool reset, out bool older, out bool newer) {
    register<bit<64>>(SLOTS) revisions;

    apply {
        older = false;
        newer = false;
        if (pass.sender == Sender.SERVER && hdr.kv.version[0:0] == 1) {
            bit<64> revision;
            revisions.read(revision, pass.slot);
            older = hdr.kv.token < revision;
            newer = hdr.kv.token > revision;
        }
        if (newer || reset) {
            revisions.write(pass.slot, reset ? 0 : hdr.kv.token);
        }
    }
}

// Replaces the record in a packet.
control Carry(inout headers_t hdr, in version_t version, in bit<32> state, in value_t value) {
    apply {
        hdr.kv.version = version;
        hdr.kv.hit = (bit<1>) ((state & READABLE) != 0);
        hdr.kv.dirty = (bit<1>) ((state & DIRTY) != 0);
        hdr.kv.value_length = (bit<16>) (state & LENGTH);
        if ((state & (FILLED | DELETED)) == FILLED) {
            hdr.kv.shape = (state & LISTED) != 0 ? Shape.FIELDS : Shape.BARE;
            hdr.kv.inline_value = 1;
            hdr.value.setValid();
            hdr.value.bytes = value;
            hdr.ipv4.length = hdr.ipv4.length + VALUE_BYTES;
            hdr.udp.length = hdr.udp.length + VALUE_BYTES;
        } else {
            hdr.kv.shape = Shape.ABSENT;
        }
    }
}

// Turns an absorbed PUT into its acknowledgement.
control Acknowledge(inout headers_t hdr) {
    apply {
        hdr.kv.hit = 1;
        hdr.kv.dirty = 1;
        if (hdr.value.isValid()) {
            hdr.value.setInvalid();
            hdr.kv.inline_value = 0;
            hdr.kv.value_length = 0;
            hdr.ipv4.length = hdr.ipv4.length - VALUE_BYTES;
            hdr.udp.length = hdr.udp.length - VALUE_BYTES;
        }
    }
}

// Apply it only to a packet that has a slot. `write_back` says whether the slot may absorb writes.
control Slots(inout headers_t hdr, inout pass_t pass, in bool write_back) {
    register<bit<40>>(SLOTS) lives;
    register<version_t>(SLOTS) versions;
    register<version_t>(SLOTS) floors; // a slot below this version is not readable
    register<bit<32>>(SLOTS) states;
    register<bit<32>>(SLOTS) shadow_cuts; // the shadow_ registers copy the slot as it was at this cut
    register<value_t>(SLOTS) values;
    register<version_t>(SLOTS) shadow_versions;
    register<bit<32>>(SLOTS) shadow_states;
    register<value_t>(SLOTS) shadow_values;

    Revisions() revise;
    Carry() carry;
    Acknowledge() acknowledge;

    apply {
        bool request = pass.sender == Sender.CLIENT;
        bool reply = pass.sender == Sender.SERVER;

        bit<40> life;
        bool reset = false;
        lives.read(life, pass.slot);
        if (hdr.kv.op == Op.RESET || hdr.kv.op == Op.EVICT) {
            bit<40> next = hdr.kv.generation ++ (hdr.kv.op == Op.RESET ? SERVING : EVICTING);
            if (next > life) {
                lives.write(pass.slot, next);
                reset = hdr.kv.op == Op.RESET;
            }
        }
        bool absorb = write_back && pass.fresh && pass.cacheable && life[7:0] == SERVING;

        // A reply to a request that passed before this generation, or before the cut, may already be stale.
        bool tag_is_current = hdr.kv.generation == life[39:8] && hdr.kv.snapshot == pass.cut;
        if (request) {
            hdr.kv.generation = life[39:8];
        }

        bool older;
        bool newer;
        revise.apply(hdr, pass, reset, older, newer);

        version_t version;
        versions.read(version, pass.slot);
        bool fill = reply && hdr.kv.with_record == 1 && pass.cacheable && tag_is_current && !older
            && hdr.kv.version >= version;
        bool outdated = newer && !fill && hdr.kv.version == version;
        bool store = absorb || fill;
        if (store || reset) {
            versions.write(pass.slot, reset ? 0 : hdr.kv.version);
        }

        version_t floor;
        floors.read(floor, pass.slot);
        // A reply shows what the server has. A write on its way there need not hide the slot, but does in NetCache.
        bool hides = INVALIDATE == 1 && !write_back && pass.fresh;
        bool raise = (reply || hides) && hdr.kv.version > floor;
        if (raise || reset) {
            floors.write(pass.slot, reset ? 0 : hdr.kv.version);
        }

        bit<32> state;
        states.read(state, pass.slot);
        if (store || outdated || reset) {
            bit<32> stored = FILLED | (absorb ? DIRTY : 0) | (hdr.kv.shape == Shape.ABSENT ? DELETED : 0)
                | (hdr.kv.shape == Shape.FIELDS ? LISTED : 0);
            states.write(pass.slot, store ? stored | (bit<32>) hdr.kv.value_length : 0);
        }
        if ((state & FILLED) != 0 && version >= floor) {
            state = state | READABLE;
        }

        bit<32> shadow_cut;
        shadow_cuts.read(shadow_cut, pass.slot);
        bool shadow = (store || raise || outdated || reset) && shadow_cut != pass.cut;
        if (shadow) {
            shadow_cuts.write(pass.slot, pass.cut);
        }

        bool hit = request && hdr.kv.op == Op.GET && (state & READABLE) != 0;
        // The server merges a field update, so it must first be given the write that it has not seen.
        bool attach = request && hdr.kv.op == Op.UPDATE && (state & DIRTY) != 0;
        bool show = hit || attach || hdr.kv.op == Op.EVICT || hdr.kv.op == Op.READ_CUT;

        value_t value = 0;
        if (show || shadow) {
            values.read(value, pass.slot);
        }
        if (store && hdr.value.isValid()) {
            values.write(pass.slot, hdr.value.bytes);
        }

        if (shadow) {
            shadow_versions.write(pass.slot, version);
            shadow_states.write(pass.slot, state);
            shadow_values.write(pass.slot, value);
        } else if (hdr.kv.op == Op.READ_CUT && shadow_cut == pass.cut) {
            shadow_versions.read(version, pass.slot);
            shadow_states.read(state, pass.slot);
            shadow_values.read(value, pass.slot);
        }

        if (show) {
            carry.apply(hdr, version, state, value);
        } else if (absorb) {
            acknowledge.apply(hdr);
        }
        pass.answered = hit || absorb;
    }
}

#endif
