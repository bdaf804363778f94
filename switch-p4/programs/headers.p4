// The wire format and the metadata of one pass. io.reachbench.protocol.rack.Packet is the Java view.
#ifndef HEADERS_P4
#define HEADERS_P4

#include <core.p4>
#include <v1model.p4>

// The switch defines these from its properties. The defaults serve a plain p4c run.
#ifndef SLOTS
#define SLOTS 10000 // cache.size
#endif
#ifndef VALUE_BYTES
#define VALUE_BYTES 128 // cache.valuebytes
#endif
#ifndef LANES
#define LANES 65536 // switch.lanes
#endif

typedef bit<(VALUE_BYTES * 8)> value_t;

// A version is the epoch above a 43-bit counter. Stamps are even: a field update sets the low bit.
typedef bit<64> version_t;
const bit<8> COUNTER_BITS = 43;

const bit<8> FORMAT = 0xB1;

enum bit<8> Op {
    // From clients. A delete is a PUT of an ABSENT record.
    GET = 1,
    PUT = 2,
    UPDATE = 3,
    SCAN = 4,
    // From the controller.
    CUT = 16,       // start snapshot number `snapshot`, and return the newest version before it
    RESET = 17,     // empty a slot for a new generation
    EVICT = 18,     // stop absorbing, and return the slot's record
    READ_CUT = 19,  // return the slot's record as it was at the cut
    FREQUENCY = 20, // return how hot the slot is
    // To the controller.
    HOT = 32
}

enum bit<8> Shape {
    ABSENT = 0, // deleted or never written
    BARE = 1,   // one field's bytes
    FIELDS = 2  // a list of named fields, which a slot can hold but does not absorb
}

header ethernet_h {
    bit<48> dst;
    bit<48> src;
    bit<16> type;
}

header ipv4_h {
    bit<8>  version_ihl;
    bit<8>  tos;
    bit<16> length;
    bit<16> id;
    bit<16> fragment;
    bit<8>  ttl;
    bit<8>  protocol;
    bit<16> checksum;
    bit<32> src;
    bit<32> dst;
}

header udp_h {
    bit<16> src;
    bit<16> dst;
    bit<16> length;
    bit<16> checksum;
}

// A design may put a header of its own after this one: it declares design_h, and defines DESIGN_HEADER.
// The whole key, and any value too long for a slot, follow the headers as payload that the switch never parses.
header kv_h {
    bit<8>    format;
    Op        op;
    bit<1>    reply;
    bit<1>    inline_value; // a value_h follows
    bit<1>    hit;          // the record comes from a readable slot
    bit<1>    dirty;        // the record comes from a slot that may be ahead of its server
    bit<1>    with_record;  // asks for, or answers with, the stored record
    bit<1>    failed;
    bit<1>    fragment;
    bit<1>    unused;
    bit<8>    value_words;  // the width of a value_h in 8-byte words
    bit<32>   epoch;
    bit<32>   lane;         // from the controller: the slot
    bit<32>   snapshot;     // the number of the last cut when the request passed
    bit<64>   id;
    version_t version;
    bit<128>  digest;
    bit<64>   token;        // to and from the controller: a frequency, or the threshold for reports;
                            // in a reply of odd version: the revision
    bit<32>   client_ip;
    bit<16>   client_port;
    bit<8>    key_length;
    Shape     shape;
    bit<32>   generation;   // the slot's when the request passed, or 0
    bit<16>   value_length;
    bit<16>   body_length;
}

header value_h {
    value_t bytes;
}

struct headers_t {
    ethernet_h ethernet;
    ipv4_h     ipv4;
    udp_h      udp;
    kv_h       kv;
#ifdef DESIGN_HEADER
    design_h   design;
#endif
    value_h    value;
}

enum bit<2> Sender {
    CLIENT = 0,
    SERVER = 1,
    CONTROLLER = 2
}

const bit<8> KEPT_IN_REPORT = 1;

struct pass_t {
    Sender  sender;
    bool    refused;   // drop the packet
    bool    cacheable; // the record it carries would fit a slot
    bit<32> cut;       // the number of the last cut
    bool    fresh;     // a PUT seen for the first time
    bool    has_slot;
    bit<32> slot;
    bool    answered;  // the switch replies in place of a server
    @field_list(KEPT_IN_REPORT)
    bit<8>  estimate;  // of a reported key's frequency
}

#endif
