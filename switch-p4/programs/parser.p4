// The parser, the deparser and the IPv4 checksum.
#ifndef PARSER_P4
#define PARSER_P4

#include "headers.p4"

parser Parse(packet_in packet, out headers_t hdr, inout pass_t pass, inout standard_metadata_t standard) {
    state start {
        packet.extract(hdr.ethernet);
        transition select(hdr.ethernet.type) {
            0x0800: ipv4;
            default: accept;
        }
    }
    state ipv4 {
        packet.extract(hdr.ipv4);
        transition select(hdr.ipv4.version_ihl, hdr.ipv4.protocol) {
            (0x45, 17): udp;
            default: accept;
        }
    }
    state udp {
        packet.extract(hdr.udp);
        packet.extract(hdr.kv);
#ifdef DESIGN_HEADER
        packet.extract(hdr.design);
#endif
        transition select(hdr.kv.inline_value) {
            1: value;
            default: accept;
        }
    }
    state value {
        packet.extract(hdr.value);
        transition accept;
    }
}

control VerifyChecksums(inout headers_t hdr, inout pass_t pass) {
    apply {}
}

control UpdateChecksums(inout headers_t hdr, inout pass_t pass) {
    apply {
        update_checksum(
            hdr.ipv4.isValid(),
            { hdr.ipv4.version_ihl, hdr.ipv4.tos, hdr.ipv4.length, hdr.ipv4.id, hdr.ipv4.fragment, hdr.ipv4.ttl,
              hdr.ipv4.protocol, hdr.ipv4.src, hdr.ipv4.dst },
            hdr.ipv4.checksum,
            HashAlgorithm.csum16);
    }
}

control Deparse(packet_out packet, in headers_t hdr) {
    apply {
        packet.emit(hdr);
    }
}

#endif
