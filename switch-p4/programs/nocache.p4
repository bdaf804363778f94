// NoCache: the switch orders writes and forwards everything.
#include "parser.p4"
#include "gate.p4"
#include "stamp.p4"
#include "partition.p4"

control NoCache(inout headers_t hdr, inout pass_t pass, inout standard_metadata_t standard) {
    Gate() gate;
    Stamp() stamp;
    Forward() forward;

    apply {
        gate.apply(hdr, pass, standard);
        if (!pass.refused) {
            stamp.apply(hdr, pass);
        }
        forward.apply(hdr, pass, standard);
    }
}

control NoEgress(inout headers_t hdr, inout pass_t pass, inout standard_metadata_t standard) {
    apply {}
}

V1Switch(Parse(), VerifyChecksums(), NoCache(), NoEgress(), UpdateChecksums(), Deparse()) main;
