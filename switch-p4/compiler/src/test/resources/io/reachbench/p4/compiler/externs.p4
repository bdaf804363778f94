// Externs, and syntax that p4c 1.2.4.2 takes, whose results do not depend on time. A packet's first byte picks the case.
#include <v1model.p4>
#define FIRST(a, ...) a
#define SUM(...) (FIRST(__VA_ARGS__) + 1)
#define TEXT(x) #x

type bit<16> id_t;
header probe_h { bit<8> op; bit<8> index; id_t id; bit<32> result; }
header tag_h { bit<8> value; }
struct headers_t { probe_h probe; tag_h tag; }
struct meta_t { bit<8> kept; bit<8> lost; bit<2> colour; }
struct pair_t { bit<8> op; bit<8> index; }

parser Parse(packet_in packet, out headers_t hdr, inout meta_t meta, inout standard_metadata_t standard) {
    value_set<pair_t>(4) tagged;
    state start {
        packet.extract(hdr.probe);
        transition select(hdr.probe.op, hdr.probe.index) { tagged: tag; default: accept; }
    }
    state tag { packet.extract(hdr.tag); transition accept; }
}

control Ingest(inout headers_t hdr, inout meta_t meta, inout standard_metadata_t standard) {
    direct_counter(CounterType.packets_and_bytes) hits;
    direct_meter<bit<2>>(MeterType.bytes) per_entry;
    meter(4, MeterType.packets) per_index;
    action_selector(HashAlgorithm.crc16, 16, 16) by_hash;

    action set(bit<32> value) { hdr.probe.result = value; }
    action paint() { per_entry.read(meta.colour); }

    @pragma stage 3
    @pragma name "renamed"
    table counted {
        key = { hdr.probe.id: exact; }
        actions = { set; NoAction; }
        counters = hits;
        support_timeout = true;
    }
    table metered {
        key = { hdr.probe.index: exact; }
        actions = { paint; NoAction; }
        meters = per_entry;
    }
    table profiled {
        key = { hdr.probe.index: exact; }
        actions = { set; NoAction; }
        implementation = action_profile(8);
    }
    table spread {
        key = { hdr.probe.index: exact; hdr.probe.result: selector; }
        actions = { set; NoAction; }
        implementation = by_hash;
    }

    apply {
        standard.egress_spec = 1;
        if (hdr.probe.op == 1) {
            hdr.probe.result = hdr.tag.isValid() ? (bit<32>) hdr.tag.value : SUM(6, 7, 8);
        } else if (hdr.probe.op == 2) {
            counted.apply();
            hdr.probe.id = (id_t) ((bit<16>) hdr.probe.id + 1);
        } else if (hdr.probe.op == 3) {
            meta.colour = 3;
            metered.apply();
            hdr.probe.result = (bit<32>) meta.colour;
        } else if (hdr.probe.op == 4) {
            per_index.execute_meter((bit<32>) hdr.probe.index, hdr.probe.result);
        } else if (hdr.probe.op == 5) {
            profiled.apply();
        } else if (hdr.probe.op == 6) {
            spread.apply();
        } else if (hdr.probe.op == 7) {
            hash(hdr.probe.result, HashAlgorithm.crc32_custom, 32w0, { hdr.probe.result }, 33w0x100000000);
        } else if (hdr.probe.op == 8) {
            hash(hdr.probe.result, HashAlgorithm.crc32_custom, 32w0, { hdr.probe.result }, 33w0x100000000);
        } else if (hdr.probe.op == 9) {
            hash(hdr.probe.result, HashAlgorithm.crc16_custom, 32w0, { hdr.probe.result }, 32w65536);
        } else if (hdr.probe.op == 10) {
            assert(hdr.probe.index != 0);
            digest<pair_t>(7, { hdr.probe.op, hdr.probe.index });
            log_msg(TEXT(index {} of {}), { hdr.probe.index, hdr.probe.result });
        } else if (standard.instance_type != 0) {
            hdr.probe.result = 16w0 ++ meta.kept ++ meta.lost;
        } else {
            meta.kept = 1;
            meta.lost = 2;
            if (hdr.probe.op == 11) {
                clone3(CloneType.I2E, 1, { meta.kept });
            } else if (hdr.probe.op == 12) {
                resubmit({ meta.kept });
            }
        }
    }
}

control Emit(inout headers_t hdr, inout meta_t meta, inout standard_metadata_t standard) {
    apply {
        if (standard.instance_type == 1) {
            hdr.probe.result = 16w0 ++ meta.kept ++ meta.lost;
        } else if (hdr.probe.op == 13) {
            hdr.probe.op = 14;
            recirculate({ meta.kept });
        }
    }
}

control Nothing(inout headers_t hdr, inout meta_t meta) { apply {} }
control Deparse(packet_out packet, in headers_t hdr) { apply { packet.emit(hdr); } }
V1Switch(Parse(), Nothing(), Ingest(), Emit(), Nothing(), Deparse()) main;
