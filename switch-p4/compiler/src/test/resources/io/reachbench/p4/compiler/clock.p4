// What depends on the switch's clock. A packet's first byte picks the case.
#include <v1model.p4>

header probe_h { bit<8> op; bit<16> a; bit<16> b; bit<16> c; }
struct headers_t { probe_h probe; }
struct meta_t {}

parser Parse(packet_in packet, out headers_t hdr, inout meta_t meta, inout standard_metadata_t standard) {
    state start { packet.extract(hdr.probe); transition accept; }
}

control Ingest(inout headers_t hdr, inout meta_t meta, inout standard_metadata_t standard) {
    meter(1, MeterType.packets) rate;
    table flows {
        key = { hdr.probe.a: exact; }
        actions = { NoAction; }
        support_timeout = true;
    }

    apply {
        if (hdr.probe.op == 1) {
            hdr.probe.a = (bit<16>) standard.ingress_global_timestamp;
        } else if (hdr.probe.op == 2) {
            rate.execute_meter(0, hdr.probe.a);
        } else if (hdr.probe.op == 3) {
            flows.apply();
        }
    }
}

control Emit(inout headers_t hdr, inout meta_t meta, inout standard_metadata_t standard) {
    apply {
        if (hdr.probe.op == 4) {
            hdr.probe.a = (bit<16>) standard.enq_qdepth;
            hdr.probe.b = (bit<16>) standard.deq_timedelta;
            hdr.probe.c = (bit<16>) ((bit<32>) standard.egress_global_timestamp - standard.enq_timestamp);
        }
    }
}

control Nothing(inout headers_t hdr, inout meta_t meta) { apply {} }
control Deparse(packet_out packet, in headers_t hdr) { apply { packet.emit(hdr); } }
V1Switch(Parse(), Nothing(), Ingest(), Emit(), Nothing(), Deparse()) main;
