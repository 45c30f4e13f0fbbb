/* libFuzzer's way in. SPREORDER_FUZZ_TARGET names the parser. */
#include "fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const unsigned char *data,
                           size_t size); // NOLINT(readability-identifier-naming)

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
    const char *name = getenv("SPREORDER_FUZZ_TARGET");
    int target = 0;
    while (name && fuzz_target_name(target) && strcmp(fuzz_target_name(target), name) != 0)
        target++;
    const char *fault = fuzz_target_name(target) ? fuzz(target, data, size) : "does not exist";
    if (fault) {
        fprintf(stderr, "the parser %s\n", fault);
        abort();
    }
    return 0;
}
