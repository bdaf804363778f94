// FarReach (Sheng et al., USENIX ATC 2023): the switch answers reads of hot keys and absorbs their writes.
#include "parser.p4"
#include "gate.p4"
#include "stamp.p4"
#include "slots.p4"
#include "scans.p4"
#include "hotkeys.p4"
#include "partition.p4"

control FarReach(inout headers_t hdr, inout pass_t pass, inout standard_metadata_t standard) {
    Gate() gate;
    Lookup() find_slot;
    Stamp() stamp;
    Slots() slots;
    AskForFieldLists() ask_for_field_lists;
    MarkScans() mark_scans;
    HotKeys() hot_keys;
    Forward() forward;

    apply {
        gate.apply(hdr, pass, standard);
        if (!pass.refused) {
            find_slot.apply(hdr, pass);
            stamp.apply(hdr, pass);
            if (pass.has_slot) {
                slots.apply(hdr, pass, true);
            }
            ask_for_field_lists.apply(hdr, pass);
            mark_scans.apply(hdr, pass);
            // A missed read counts when its reply shows that the record would fit a slot.
            bool read = hdr.kv.op == Op.GET && pass.sender == Sender.SERVER;
            hot_keys.apply(hdr, pass, pass.answered || (pass.cacheable && (read || pass.fresh)));
        }
        forward.apply(hdr, pass, standard);
    }
}

V1Switch(Parse(), VerifyChecksums(), FarReach(), ReportHotKey(), UpdateChecksums(), Deparse()) main;
