// Exercises what the architecture, rather than the language, defines. A packet's first byte picks the case.
#include <v1model.p4>

header probe_h { bit<8> op; bit<8> index; bit<16> a; bit<32> b; bit<32> out1; bit<32> out2; }
header odd_h { bit<3> x; bit<70> y; bit<63> z; }
header tag_h { bit<8> value; }
struct headers_t { probe_h probe; odd_h odd; tag_h[2] tags; }
struct meta_t { @field_list(1) bit<8> kept; bit<8> lost; }

parser Parse(packet_in packet, out headers_t hdr, inout meta_t meta, inout standard_metadata_t standard) {
    state start {
        packet.extract(hdr.probe);
        transition select(hdr.probe.op) {
            1: odd;
            2: unmatched;
            3: tags;
            4: checked;
            5: reject;
            default: accept;
        }
    }
    state odd { packet.extract(hdr.odd); transition accept; }
    state unmatched { transition select(hdr.probe.index) { 0x10 &&& 0xf0: odd; 3 .. 5: tags; } }
    state tags {
        packet.extract(hdr.tags.next);
        transition select(hdr.tags.last.value) { 0: accept; default: tags; }
    }
    state checked {
        verify(hdr.probe.index != 0, error.HeaderTooShort);
        packet.advance((bit<32>) hdr.probe.index);
        transition accept;
    }
}

control Verify(inout headers_t hdr, inout meta_t meta) {
    apply { verify_checksum(hdr.probe.op == 14, { hdr.probe.b }, hdr.probe.a, HashAlgorithm.csum16); }
}

control Ingest(inout headers_t hdr, inout meta_t meta, inout standard_metadata_t standard) {
    register<bit<32>>(4) cells;
    register<bit<70>>(2) wide;
    counter(4, CounterType.packets_and_bytes) seen;

    apply {
        standard.egress_spec = 1;
        seen.count((bit<32>) hdr.probe.index);
        if (hdr.probe.op <= 5) {
            error e = standard.parser_error;
            hdr.probe.out1 = e == error.NoError ? 32w0 : (e == error.PacketTooShort ? 32w1
                : (e == error.StackOutOfBounds ? 32w3 : (e == error.HeaderTooShort ? 32w4
                : (e == error.ParserInvalidArgument ? 32w6 : 32w99))));
            if (hdr.odd.isValid()) {
                bit<70> previous;
                wide.read(previous, 1);
                wide.write(1, hdr.odd.y);
                hash(hdr.probe.out2, HashAlgorithm.crc32, 32w0, { hdr.odd.x, hdr.odd.y }, 33w0x100000000);
                hdr.odd.y = previous - (bit<70>) hdr.odd.z;
            }
        } else if (hdr.probe.op == 6) {
            hash(hdr.probe.out1, HashAlgorithm.crc32, 32w7, { hdr.probe.a, hdr.probe.b }, 32w1000003);
            hash(hdr.probe.out2, HashAlgorithm.crc16, 32w0, { hdr.probe.index, hdr.probe.b }, (bit<32>) hdr.probe.a);
        } else if (hdr.probe.op == 7) {
            hash(hdr.probe.out1, HashAlgorithm.csum16, 32w0, { hdr.probe.index, hdr.probe.b }, 32w65536);
            hash(hdr.probe.out2, HashAlgorithm.identity, 32w0, { hdr.probe.b, hdr.probe.a, hdr.probe.b }, 32w0xfffffffb);
            hash(hdr.probe.a, HashAlgorithm.xor16, 16w0, { hdr.probe.b, hdr.probe.index }, 32w65536);
        } else if (hdr.probe.op == 8) {
            cells.read(hdr.probe.out1, (bit<32>) hdr.probe.index);
            cells.write((bit<32>) hdr.probe.index, hdr.probe.b);
        } else if (hdr.probe.op == 9) {
            mark_to_drop(standard);
        } else if (hdr.probe.op == 14) {
            hdr.probe.out1 = (bit<32>) standard.checksum_error;
        } else if (hdr.probe.op == 15) {
            truncate(3);
        } else if (hdr.probe.op >= 16 && standard.instance_type == 0) {
            meta.kept = 0xaa;
            meta.lost = 0xbb;
            hdr.probe.a = 0xcccc;
            hdr.tags[0].setValid();
            if (hdr.probe.op == 16) {
                clone_preserving_field_list(CloneType.I2E, (bit<32>) hdr.probe.index, 1);
            } else if (hdr.probe.op == 17) {
                standard.mcast_grp = (bit<16>) hdr.probe.index;
            } else if (hdr.probe.op == 18) {
                resubmit_preserving_field_list(1);
            }
        }
    }
}

control Egest(inout headers_t hdr, inout meta_t meta, inout standard_metadata_t standard) {
    apply {
        if (hdr.probe.op >= 16) {
            hdr.probe.out1 = meta.kept ++ meta.lost ++ (bit<8>) standard.instance_type ++ (bit<8>) standard.egress_rid;
            hdr.probe.out2 = (bit<16>) standard.ingress_port ++ (bit<16>) standard.packet_length;
            if (hdr.probe.op == 19 && hdr.probe.index == 0) {
                hdr.probe.index = 1;
                recirculate_preserving_field_list(1);
            } else if (hdr.probe.op == 20 && standard.instance_type == 0) {
                clone_preserving_field_list(CloneType.E2E, 5, 1);
                mark_to_drop(standard);
            }
        }
    }
}

control Compute(inout headers_t hdr, inout meta_t meta) {
    apply {
        update_checksum_with_payload(
            hdr.probe.op == 13, { hdr.tags[0].value, hdr.probe.b }, hdr.probe.a, HashAlgorithm.csum16);
    }
}

control Deparse(packet_out packet, in headers_t hdr) {
    apply { packet.emit(hdr); }
}

V1Switch(Parse(), Verify(), Ingest(), Egest(), Compute(), Deparse()) main;
