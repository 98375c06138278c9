// Copies one variable between the running requests' slots and a pass's value.
//
//   slots    the buffer that holds them
//   places   Place [sequences][copy.columns], of which this takes `copy.column`
//   value    bytes [copy.outer][copy.stride] from `copy.start` on; a sequence's part of each row starts at its `before`
// In its slot, a sequence's bytes are [copy.outer][nbytes / copy.outer]. The groups are (any, sequences), and a
// work-item copies RUN bytes (a multiple of 4) at a time.

#include "general/elements.cl"

kernel void slot_copy(WORK_ITEM global uchar *slots, global const Place *places, global uchar *value, SlotCopy copy) {
    const Place place = places[get_group_id(1) * copy.columns + copy.column];
    const long width = place.nbytes / copy.outer, before = place.before / copy.outer, runs = RUNS(width);
    EACH_TASK(task, copy.outer * runs) {
        const long row = task / runs, first = task % runs * RUN, bytes = min((long)RUN, width - first);
        global uchar *stored = slots + place.offset + row * width + first;
        global uchar *passing = value + copy.start + row * copy.stride + before + first;
        global uchar *target = copy.writes ? stored : passing;
        global const uchar *source = copy.writes ? passing : stored;
        if ((place.offset | width | before | copy.start | copy.stride) % 4)
            NO_UNROLL for (long i = 0; i < bytes; i++) target[i] = source[i];
        else for (long i = 0; i < bytes / 4; i++) ((global uint *)target)[i] = ((global const uint *)source)[i];
    }
}

MEGAKERNEL_ENTRY(slot_copy, (item, THREE_BUFFERS(0), VALUE_AT(SlotCopy, 3)))
