/* The host's multiplier, whose vectors tests may narrow. */
#ifndef SPRI_MULTIPLY_CSR_HOST_H
#define SPRI_MULTIPLY_CSR_HOST_H

#include "multiply/format.h"

typedef struct spri_host_multiplier {
    spri_multiplier base;
    spr_matrix *csr;
    spr_type storage;
    int vector_bytes; /* 16, or 32 with AVX2, or 64 with AVX-512 */
} spri_host_multiplier;

/* aggregate.c. Takes the values from the product alone. */
void spri_aggregate_rows(const spr_matrix *a, const spri_product *product, spri_range rows);

#endif
