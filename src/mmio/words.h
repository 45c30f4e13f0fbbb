/* The banner's words, and their letters in a typecode. */
#ifndef SPRI_MMIO_WORDS_H
#define SPRI_MMIO_WORDS_H

#include "mmio.h"

typedef struct spri_mm_word {
    int place;
    char letter;
    const char *text;
} spri_mm_word;

static const spri_mm_word SPRI_MM_WORDS[] = {
    {0, 'M', MM_MTX_STR},  {1, 'C', MM_SPARSE_STR},  {1, 'A', MM_DENSE_STR},
    {2, 'R', MM_REAL_STR}, {2, 'C', MM_COMPLEX_STR}, {2, 'P', MM_PATTERN_STR},
    {2, 'I', MM_INT_STR},  {3, 'G', MM_GENERAL_STR}, {3, 'S', MM_SYMM_STR},
    {3, 'H', MM_HERM_STR}, {3, 'K', MM_SKEW_STR},    {0, 0, NULL}};

static inline int spri_mm_parts(const char *code) {
    return mm_is_pattern(code) ? 0 : mm_is_complex(code) ? 2 : 1;
}

#endif
