/* Symmetric storage: the mirror image of a value, and whether one triangle would do. */
#ifndef SPRI_IO_SYMMETRY_H
#define SPRI_IO_SYMMETRY_H

#include "io/entries.h"

/* The value at `from`, as its mirror image across the diagonal. */
spr_status spri_mirror_value(spr_type type, const void *values, int64_t from, spr_symmetry symmetry,
                             spri_value *mirrored, spr_error *error);

/* Finds the first entry of a square host CSR that breaks a symmetry. False if none does. */
bool spri_find_asymmetry(const spr_matrix *csr, spr_symmetry symmetry, int64_t *row, int64_t *col);

/* Removes from `entries`, which lists the CSR, each lower entry that its mirror implies. */
void spri_drop_mirrors(const spr_matrix *csr, spr_symmetry symmetry, spri_entries *entries);

#endif
