/* Loops on the values of a plan's encodings. */
#ifndef SPRI_MULTIPLY_LOOPS_VALUES_H
#define SPRI_MULTIPLY_LOOPS_VALUES_H

#include "formats/loops/common.h"
#include "multiply/mirroring.h"

/* Fails at an entry that differs from its mirror image. */
SPRI_REDUCE_ENTRIES(compare_mirrors, spri_arrays, row, k, 0, 1) {
    const int64_t mirror = spri_place_of(in, spri_get(in->cols, k), row);
    const spr_complex own = spri_load_value(in->type, in->values, k);
    const spr_complex other = spri_load_value(in->type, in->values, mirror < 0 ? k : mirror);
    spri_flag(totals, 0, mirror < 0 || own.real != other.real || own.imag != other.imag, k);
}

typedef struct spri_check_pairs_args {
    const int32_t *sources;
    const int32_t *mirrors;
    spri_mirroring mirroring;
    spr_type type;
    const void *values;
} spri_check_pairs_args;

/* Counts the pairs that the values break. */
SPRI_REDUCE(check_pairs, spri_check_pairs_args, slot, 1, 0) {
    totals->sums[0] +=
        in->mirrors[slot] >= 0 && !spri_are_mirrored(in->type, in->values, in->sources[slot],
                                                     in->mirrors[slot], in->mirroring);
}

/* Names the image of a slot's value, and back. -1 is left to name a zero. */
SPRI_PORTABLE int64_t spri_image_slot(int64_t slot) {
    return -2 - slot;
}

typedef struct spri_find_slots_args {
    spri_indices sources;
    const int32_t *mirrors; /* may be NULL */
    spri_mirroring mirroring;
    spri_indices slots; /* receives each entry's */
} spri_find_slots_args;

/* Padding may name an entry too. It then holds that entry's value, so either slot will do. */
SPRI_FOR_EACH(find_slots, spri_find_slots_args, slot) {
    if (spri_get(in->sources, slot) >= 0)
        spri_set(in->slots, spri_get(in->sources, slot), slot);
    if (in->mirrors && in->mirrors[slot] >= 0)
        spri_set(in->slots, in->mirrors[slot],
                 spri_changes(in->mirroring) ? spri_image_slot(slot) : slot);
}

/* A gather that also converts. */
typedef struct spri_convert_slots_args {
    spr_type from_type;
    const void *from;
    spri_indices sources;
    spri_mirroring mirroring;
    bool conjugates;
    spr_type to_type;
    void *to;
} spri_convert_slots_args;

SPRI_FOR_EACH(convert_slots, spri_convert_slots_args, slot) {
    const int64_t source = spri_get(in->sources, slot);
    spr_complex value = {0, 0};
    if (source >= 0)
        value = spri_load_value(in->from_type, in->from, source);
    else if (source < -1)
        value = spri_image_of(spri_load_value(in->from_type, in->from, spri_image_slot(source)),
                              in->mirroring);
    value.imag = in->conjugates ? -value.imag : value.imag;
    spri_store_value(in->to_type, in->to, slot, value);
}

#endif
