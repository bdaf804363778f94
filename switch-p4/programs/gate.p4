// Decides who sent a packet and whether the rest of the pipeline may act on it.
#ifndef GATE_P4
#define GATE_P4

#include "headers.p4"

control Gate(inout headers_t hdr, inout pass_t pass, in standard_metadata_t standard) {
    bit<32> epoch = 0;
    bool serving = false;

    action from_server() { pass.sender = Sender.SERVER; }
    action from_controller() { pass.sender = Sender.CONTROLLER; }
    action from_client() { pass.sender = Sender.CLIENT; }

    table senders {
        key = {
            hdr.ipv4.src: exact;
            hdr.udp.src: exact;
        }
        actions = { from_server; from_controller; from_client; }
        const default_action = from_client();
        size = 2048;
    }

    action open(bit<32> current) {
        epoch = current;
        serving = true;
    }
    // A closed switch accepts only the controller, which empties the slots.
    action closed(bit<32> current) { epoch = current; }

    // A switch that has just started is in no epoch, and refuses everything.
    table mode {
        actions = { open; closed; NoAction; }
        default_action = NoAction();
    }

    apply {
        pass.refused = true;
        if (hdr.kv.isValid() && standard.parser_error == error.NoError && hdr.kv.format == FORMAT
                && hdr.kv.value_words == VALUE_BYTES / 8 && hdr.kv.value_length <= VALUE_BYTES
                && (hdr.kv.inline_value == 0 || hdr.kv.shape == Shape.BARE
                    || (hdr.kv.shape == Shape.FIELDS && hdr.kv.reply == 1))) {
            senders.apply();
            mode.apply();
            bool from_clients = hdr.kv.op == Op.GET || hdr.kv.op == Op.PUT
                || hdr.kv.op == Op.UPDATE || hdr.kv.op == Op.SCAN;
            bool allowed;
            if (pass.sender == Sender.CLIENT) {
                allowed = serving && from_clients && hdr.kv.lane < LANES
                    && (hdr.kv.reply | hdr.kv.hit | hdr.kv.dirty | hdr.kv.failed) == 0
                    && (hdr.kv.inline_value == 0 || hdr.kv.op == Op.PUT);
                // The reply goes where the request came from, whatever the request says.
                hdr.kv.client_ip = hdr.ipv4.src;
                hdr.kv.client_port = hdr.udp.src;
                hdr.kv.generation = 0;
            } else if (pass.sender == Sender.SERVER) {
                allowed = serving && from_clients && hdr.kv.reply == 1;
            } else {
                allowed = !from_clients && hdr.kv.lane < SLOTS;
            }
            pass.refused = !allowed || epoch == 0 || hdr.kv.epoch != epoch;
            pass.cacheable = hdr.kv.inline_value == 1 || hdr.kv.shape == Shape.ABSENT;
        }
    }
}

#endif
