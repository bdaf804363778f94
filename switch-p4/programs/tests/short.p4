// Stands in for parser.p4, so that a test's packet is 14 bytes and not 114. Ingress and egress are the real ones.
//
//   who  where it comes from or goes to: c1 the client, 51 and 52 the servers, cc the controller
//   op   01 GET, 02 PUT, 03 UPDATE, 04 SCAN, 10 CUT, 11 RESET, 12 EVICT, 13 READ_CUT, 14 FREQUENCY,
//        15 CLEAR_COUNTS, 20 HOT
//   fl   the sum of 80 reply, 40 inline_value, 20 hit, 10 dirty, 08 with_record and 04 failed
//   ep   the epoch
//   ln   the lane or, from the controller, the slot
//   id   the request's id
//   cut  the number of a cut
//   vers a version: its epoch and its count
//   key  the digest
//   tok  the token or, to and from the controller, a frequency
//   gen  a slot's generation
//   shp  00 ABSENT, 01 BARE, 02 FIELDS
//   val  the inline value, or else the length of the body
#define PARSER_P4

#define VALUE_BYTES 8
#define SLOTS 4
#define LANES 4
#define SAMPLE_BITS 0
#define THRESHOLD 4
#define AGE_BITS 4
#define SKETCH_COLUMNS 16

#include "../headers.p4"

header short_h {
    bit<8> who;
    Op     op;
    bit<8> flags;
    bit<8> epoch;
    bit<8> lane;
    bit<8> id;
    bit<8> cut;
    bit<8> version_epoch;
    bit<8> version_count;
    bit<8> digest;
    bit<8> token;
    bit<8> generation;
    Shape  shape;
    bit<8> value;
}

parser Parse(packet_in packet, out headers_t hdr, inout pass_t pass, inout standard_metadata_t standard) {
    short_h s;

    state start {
        packet.extract(s);
        hdr.ethernet.setValid();
        hdr.ipv4.setValid();
        hdr.udp.setValid();
        hdr.kv.setValid();
        hdr.ipv4.src = (bit<32>) s.who;
        hdr.udp.src = (bit<16>) s.who;
        hdr.kv.format = FORMAT;
        hdr.kv.op = s.op;
        hdr.kv.reply = s.flags[7:7];
        hdr.kv.inline_value = s.flags[6:6];
        hdr.kv.hit = s.flags[5:5];
        hdr.kv.dirty = s.flags[4:4];
        hdr.kv.with_record = s.flags[3:3];
        hdr.kv.failed = s.flags[2:2];
        hdr.kv.value_words = 1;
        hdr.kv.epoch = (bit<32>) s.epoch;
        hdr.kv.lane = (bit<32>) s.lane;
        hdr.kv.id = (bit<64>) s.id;
        hdr.kv.snapshot = (bit<32>) s.cut;
        hdr.kv.version = ((version_t) s.version_epoch << COUNTER_BITS) + (version_t) s.version_count;
        hdr.kv.digest = (bit<128>) s.digest;
        hdr.kv.token = (bit<64>) s.token;
        hdr.kv.client_ip = 0xc1;
        hdr.kv.generation = (bit<32>) s.generation;
        hdr.kv.shape = s.shape;
        hdr.kv.body_length = (bit<16>) s.value;
        transition select(hdr.kv.inline_value) {
            1: value;
            default: accept;
        }
    }
    state value {
        hdr.value.setValid();
        hdr.value.bytes = (value_t) s.value;
        hdr.kv.value_length = 1;
        transition accept;
    }
}

control VerifyChecksums(inout headers_t hdr, inout pass_t pass) {
    apply {}
}

control UpdateChecksums(inout headers_t hdr, inout pass_t pass) {
    apply {}
}

control Deparse(packet_out packet, in headers_t hdr) {
    apply {
        short_h s = {
            hdr.ipv4.dst[7:0],
            hdr.kv.op,
            hdr.kv.reply ++ hdr.kv.inline_value ++ hdr.kv.hit ++ hdr.kv.dirty ++ hdr.kv.with_record ++ hdr.kv.failed ++ 2w0,
            hdr.kv.epoch[7:0],
            hdr.kv.lane[7:0],
            hdr.kv.id[7:0],
            hdr.kv.snapshot[7:0],
            (bit<8>) (hdr.kv.version >> COUNTER_BITS),
            hdr.kv.version[7:0],
            hdr.kv.digest[7:0],
            hdr.kv.token[7:0],
            hdr.kv.generation[7:0],
            hdr.kv.shape,
            hdr.value.isValid() ? hdr.value.bytes[7:0] : 8w0
        };
        packet.emit(s);
    }
}
