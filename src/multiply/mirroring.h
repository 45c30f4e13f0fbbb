/* How an entry A(j, i) can follow from A(i, j), so that one value serves both. */
#ifndef SPRI_MULTIPLY_MIRRORING_H
#define SPRI_MULTIPLY_MIRRORING_H

#include "formats/scalar.h"

/* A symmetric matrix does neither, and a skew-Hermitian one both. */
typedef struct spri_mirroring {
    bool negates;
    bool conjugates;
} spri_mirroring;

SPRI_PORTABLE bool spri_changes(spri_mirroring how) {
    return how.negates || how.conjugates;
}

/* Subtracting from 0 gives no zero a minus sign. */
SPRI_PORTABLE spr_complex spri_image_of(spr_complex value, spri_mirroring how) {
    const spr_complex image = {how.negates ? 0 - value.real : value.real,
                               how.negates != how.conjugates ? 0 - value.imag : value.imag};
    return image;
}

/* The signs of zeros may differ, as no sum shows them. A NaN has no image. */
SPRI_PORTABLE bool spri_are_mirrored(spr_type type, const void *values, int64_t one, int64_t other,
                                     spri_mirroring how) {
    const spr_complex image = spri_image_of(spri_load_value(type, values, one), how);
    const spr_complex found = spri_load_value(type, values, other);
    return image.real == found.real && image.imag == found.imag;
}

#endif
