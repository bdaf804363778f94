// Tells each scan the version of the last absorbed write. If the servers have that one, the scan needs no slot.
#ifndef SCANS_P4
#define SCANS_P4

#include "headers.p4"

// Apply it after the slots. In a program without it, scans are still right, but each asks the controller.
control MarkScans(inout headers_t hdr, in pass_t pass) {
    register<version_t>(1) last_absorbed;

    apply {
        if (pass.answered && hdr.kv.op == Op.PUT) {
            last_absorbed.write(0, hdr.kv.version);
        } else if (hdr.kv.op == Op.SCAN && pass.sender == Sender.CLIENT) {
            version_t last;
            last_absorbed.read(last, 0);
            // The low bit distinguishes "no write yet" from a scan that was not marked.
            hdr.kv.version = last | 1;
        }
    }
}

#endif
