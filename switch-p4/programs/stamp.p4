// Puts writes in one order by giving each a version, once, and marks where snapshots cut that order.
#ifndef STAMP_P4
#define STAMP_P4

#include "headers.p4"

control Stamp(inout headers_t hdr, inout pass_t pass) {
    register<bit<32>>(1) last_cut;
    register<bit<64>>(LANES) lane_id;
    register<bit<64>>(1) stamps;
    register<version_t>(LANES) lane_version;
    register<version_t>(1) version_at_cut;

    apply {
        last_cut.read(pass.cut, 0);
        bool cuts = hdr.kv.op == Op.CUT && hdr.kv.snapshot > pass.cut;
        if (cuts) {
            last_cut.write(0, hdr.kv.snapshot);
        }

        bool writes = pass.sender == Sender.CLIENT && hdr.kv.op == Op.PUT;
        if (writes) {
            bit<64> last_id;
            lane_id.read(last_id, hdr.kv.lane);
            pass.fresh = hdr.kv.id > last_id;
            // A later write has used the lane, so the version of this one is no longer known.
            pass.refused = hdr.kv.id < last_id;
            if (pass.fresh) {
                lane_id.write(hdr.kv.lane, hdr.kv.id);
            }
        }

        if (pass.fresh || cuts) {
            bit<64> count;
            stamps.read(count, 0);
            if (pass.fresh) {
                count = count + 2;
                stamps.write(0, count);
            }
            hdr.kv.version = ((version_t) hdr.kv.epoch << COUNTER_BITS) + count;
        }

        // A repeated packet gets the version that the first got.
        if (pass.fresh) {
            lane_version.write(hdr.kv.lane, hdr.kv.version);
        } else if (writes) {
            lane_version.read(hdr.kv.version, hdr.kv.lane);
        } else if (cuts) {
            version_at_cut.write(0, hdr.kv.version);
        } else if (hdr.kv.op == Op.CUT) {
            version_at_cut.read(hdr.kv.version, 0);
        }

        if (pass.sender == Sender.CLIENT) {
            hdr.kv.snapshot = pass.cut;
        }
    }
}

#endif
