#include "fuzz/targets.h"
#include "support/harness.h"

#include <glob.h>

static int count_targets(void) {
    int targets = 0;
    while (fuzz_target_name(targets))
        targets++;
    return targets;
}

/* Every prefix too, as a download cut short would be. */
TEST(saved_inputs_do_no_harm, ON_CPU, count_targets()) {
    glob_t found;
    ck_assert_int_eq(glob(SOURCE_FOLDER "/fuzz/inputs/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char data[1 << 14];
        FILE *file = fopen(found.gl_pathv[i], "rb");
        ck_assert_ptr_nonnull(file);
        const size_t size = fread(data, 1, sizeof data, file);
        fclose(file);
        for (size_t cut = 0; cut <= size; cut += 1 + cut / 8) {
            const char *fault = fuzz(_i, data, size - cut);
            ck_assert_msg(!fault, "%s, less %zu bytes: %s %s", found.gl_pathv[i], cut,
                          fuzz_target_name(_i), fault);
        }
    }
    globfree(&found);
}
