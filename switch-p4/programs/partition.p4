// Sends a request to the server that owns its token, and a reply to whoever asked.
#ifndef PARTITION_P4
#define PARTITION_P4

#include "headers.p4"

// The switch has an address of its own and only one port: every frame goes back to the neighbour it came from.
control SendTo(inout headers_t hdr, in bit<32> ip, in bit<16> port) {
    apply {
        bit<48> neighbour = hdr.ethernet.src;
        hdr.ethernet.src = hdr.ethernet.dst;
        hdr.ethernet.dst = neighbour;
        hdr.ipv4.src = hdr.ipv4.dst;
        hdr.ipv4.dst = ip;
        hdr.udp.src = hdr.udp.dst;
        hdr.udp.dst = port;
        hdr.udp.checksum = 0;
    }
}

control Forward(inout headers_t hdr, inout pass_t pass, inout standard_metadata_t standard) {
    SendTo() send_to;
    bit<32> ip = 0;
    bit<16> port = 0;

    action to_server(bit<32> server_ip, bit<16> server_port) {
        ip = server_ip;
        port = server_port;
    }
    action refuse() { pass.refused = true; }

    table partitions {
        key = { hdr.kv.token: range; }
        actions = { to_server; refuse; }
        const default_action = refuse();
        size = 1024;
    }

    apply {
        if (!pass.refused) {
            if (pass.sender == Sender.SERVER) {
                ip = hdr.kv.client_ip;
                port = hdr.kv.client_port;
            } else if (pass.answered || pass.sender == Sender.CONTROLLER) {
                hdr.kv.reply = 1;
                ip = hdr.ipv4.src;
                port = hdr.udp.src;
            } else {
                partitions.apply();
            }
        }
        if (pass.refused) {
            mark_to_drop(standard);
        } else {
            send_to.apply(hdr, ip, port);
            standard.egress_spec = standard.ingress_port;
        }
    }
}

#endif
