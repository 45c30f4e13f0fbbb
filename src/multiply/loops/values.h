/* Loops on the values of a plan's encodings. */
#ifndef SPRI_MULTIPLY_LOOPS_VALUES_H
#define SPRI_MULTIPLY_LOOPS_VALUES_H

#include "formats/loops/common.h"

/* Fails at an entry that differs from its mirror image. */
SPRI_REDUCE_ENTRIES(compare_mirrors, spri_arrays, row, k, 0, 1) {
    const int64_t mirror = spri_place_of(in, spri_get(in->cols, k), row);
    const spr_complex own = spri_load_value(in->type, in->values, k);
    const spr_complex other = spri_load_value(in->type, in->values, mirror < 0 ? k : mirror);
    spri_flag(totals, 0, mirror < 0 || own.real != other.real || own.imag != other.imag, k);
}

typedef struct spri_find_slots_args {
    spri_indices sources;
    spri_indices slots; /* receives each entry's */
} spri_find_slots_args;

/* Padding may name an entry too. It then holds that entry's value, so either slot will do. */
SPRI_FOR_EACH(find_slots, spri_find_slots_args, slot) {
    if (spri_get(in->sources, slot) >= 0)
        spri_set(in->slots, spri_get(in->sources, slot), slot);
}

/* A gather that also converts. A negative source gives zero. */
typedef struct spri_convert_slots_args {
    spr_type from_type;
    const void *from;
    spri_indices sources;
    bool conjugates;
    spr_type to_type;
    void *to;
} spri_convert_slots_args;

SPRI_FOR_EACH(convert_slots, spri_convert_slots_args, slot) {
    const int64_t source = spri_get(in->sources, slot);
    spr_complex value = {0, 0};
    if (source >= 0)
        value = spri_load_value(in->from_type, in->from, source);
    value.imag = in->conjugates ? -value.imag : value.imag;
    spri_store_value(in->to_type, in->to, slot, value);
}

#endif
