// Measures how often keys are used, and reports hot ones that have no slot to the controller.
//
// Every count halves once per age: a fixed number of samples, not of seconds, so admission works at any rate. A count
// stores the age of its last update and is halved for the ages since when it is next read, so nothing has to clear it.
#ifndef HOTKEYS_P4
#define HOTKEYS_P4

#include "headers.p4"
#include "partition.p4"

#ifndef ADMISSION
#define ADMISSION 1 // cache.admission
#endif
#ifndef SAMPLE_BITS
#define SAMPLE_BITS 2 // one use in 2^SAMPLE_BITS is sampled: cache.sample
#endif
#ifndef THRESHOLD
#define THRESHOLD 4 // cache.threshold
#endif
#ifndef AGE_BITS
#define AGE_BITS 18 // an age is 2^AGE_BITS samples: cache.halflife
#endif
#ifndef SKETCH_COLUMNS
#define SKETCH_COLUMNS 131072 // a power of two that grows with the age
#endif

const bit<32> REPORT_SESSION = 1;
const bit<32> INGRESS_CLONE = 1;

// An op from the controller. It moves the clock on by eight ages, which halves every count to 0.
const bit<8> CLEAR_COUNTS = 21;

// A count is 8 bits of age above 8 bits of frequency.
bit<8> frequency_now(in bit<16> count, in bit<8> age) {
    return count[7:0] >> (age - count[15:8]);
}

// One row of a count-min sketch, with conservative update: a count rises only if it is the least so far.
control SketchRow(in bit<32> key_hash, in bit<8> age, inout bit<8> least) {
    register<bit<16>>(SKETCH_COLUMNS) counts;

    apply {
        bit<32> column = key_hash & (SKETCH_COLUMNS - 1);
        bit<16> count;
        counts.read(count, column);
        bit<8> frequency = frequency_now(count, age);
        if (frequency <= least) {
            least = frequency;
            counts.write(column, age ++ (frequency |+| 1));
        }
    }
}

// `used` says that a slot served this packet, or could have.
control HotKeys(inout headers_t hdr, inout pass_t pass, in bool used) {
    register<bit<64>>(1) uses;
    register<bit<16>>(SLOTS) slot_counts;
    register<bit<16>>(1) bar; // the controller's last threshold for reports; it ages like a count
    SketchRow() row0;
    SketchRow() row1;
    SketchRow() row2;
    SketchRow() row3;

    apply {
        if (ADMISSION == 1 && (used || pass.sender == Sender.CONTROLLER)) {
            bit<64> clock;
            uses.read(clock, 0);
            if (used || (bit<8>) hdr.kv.op == CLEAR_COUNTS) {
                uses.write(0, clock + (used ? 1 : 64w8 << (SAMPLE_BITS + AGE_BITS)));
            }
            bit<8> age = (bit<8>) (clock >> (SAMPLE_BITS + AGE_BITS));
            bool sampled = used && (clock & ((1 << SAMPLE_BITS) - 1)) == 0;

            if (pass.has_slot) {
                bit<16> count;
                slot_counts.read(count, pass.slot);
                bit<8> frequency = frequency_now(count, age);
                if (sampled || hdr.kv.op == Op.RESET) {
                    slot_counts.write(pass.slot, age ++ (sampled ? frequency |+| 1 : (bit<8>) hdr.kv.token));
                } else if (hdr.kv.op == Op.FREQUENCY) {
                    bar.write(0, age ++ (bit<8>) hdr.kv.token);
                    hdr.kv.token = (bit<64>) frequency;
                }
            } else if (sampled) {
                // The digest is a hash already, and its quarters are independent.
                bit<8> least = 255;
                row0.apply(hdr.kv.digest[31:0], age, least);
                row1.apply(hdr.kv.digest[63:32], age, least);
                row2.apply(hdr.kv.digest[95:64], age, least);
                row3.apply(hdr.kv.digest[127:96], age, least);
                pass.estimate = least |+| 1;

                bit<16> last_bar;
                bar.read(last_bar, 0);
                bit<8> needed = frequency_now(last_bar, age);
                if (needed < THRESHOLD) {
                    needed = THRESHOLD;
                }

                // Report at the threshold, and above it at 6, 8, 12, 16, 24 and so on. That is too rare to need a Bloom
                // filter, and a key whose report was lost or refused is reported again if it keeps getting hotter.
                bit<8> lowest_bit = pass.estimate & (~pass.estimate + 1);
                bool on_a_rung = pass.estimate == lowest_bit || pass.estimate == lowest_bit + (lowest_bit << 1);
                if (pass.estimate == needed || (pass.estimate > needed && on_a_rung)) {
                    clone_preserving_field_list(CloneType.I2E, REPORT_SESSION, KEPT_IN_REPORT);
                }
            }
        }
    }
}

// The egress: turns the clone of a hot key's packet, which holds the whole key, into a report.
control ReportHotKey(inout headers_t hdr, inout pass_t pass, inout standard_metadata_t standard) {
    SendTo() send_to;
    bit<32> ip = 0;
    bit<16> port = 0;

    action report_to(bit<32> controller_ip, bit<16> controller_port) {
        ip = controller_ip;
        port = controller_port;
    }

    table reports {
        actions = { report_to; NoAction; }
        default_action = NoAction();
    }

    apply {
        if (standard.instance_type == INGRESS_CLONE) {
            reports.apply();
            hdr.kv.op = Op.HOT;
            hdr.kv.token = (bit<64>) pass.estimate;
            send_to.apply(hdr, ip, port);
        }
    }
}

#endif
