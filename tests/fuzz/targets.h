/* Feeding any bytes to a parser. scripts/fuzz does it with libFuzzer, and the suite with the files
 * in inputs/: our seeds, and what the fuzzers have found. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <stddef.h>

/* NULL once `index` is past the last. */
const char *fuzz_target_name(int index);

/* NULL if the parser behaved, else what it did wrong. */
const char *fuzz(int target, const void *data, size_t size);

#endif
