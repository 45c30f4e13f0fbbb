/* How a product would read x, judged from a sample of a CSR's columns. */
#ifndef SPRI_CHOOSE_LOCALITY_H
#define SPRI_CHOOSE_LOCALITY_H

#include "formats/matrix.h"

/* Shares of the entries. */
typedef struct spri_locality {
    double misses;  /* those whose x is not in a small cache */
    double far;     /* those near a step that does not fit 16 bits */
    double popular; /* those whose column also came up elsewhere in the sample */
} spri_locality;

typedef struct spri_cache {
    int64_t lines;
    int64_t columns_in_a_line;
} spri_cache;

/* `csr` has at least one entry. */
spr_status spri_measure_locality(const spr_matrix *csr, spri_cache cache, spri_locality *locality,
                                 spr_error *error);

#endif
