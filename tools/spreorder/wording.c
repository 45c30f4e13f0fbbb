#include "wording.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *field;
    const char *flags[2]; /* by direction */
} FIELDS[] = {{"format", {"--from", "--to"}},
              {"symmetry", {"--symmetry", "--store"}},
              {"index_base", {"--base", "--output-base"}},
              {"type", {"--type"}},
              {"member", {"--member"}},
              {"compact", {"--compact"}},
              {"symmetrize", {"--symmetrize"}},
              {"header", {"--header"}},
              {"decimal_mark", {"--decimal"}},
              {"fields", {"--fields"}},
              {"max_dimension", {"--max-dimension"}},
              {"shape", {"--shape"}},
              {"count_repeats", {"--count-repeats"}},
              {"as_graph", {"--as-graph"}},
              {"row_names", {"--keep-ids"}},
              {"column_names", {"--keep-ids"}},
              {"block_size", {"--block-size"}},
              {"partitioner", {"--partitioner"}},
              {"kind", {"--solver"}},
              {"coordinates", {"--coordinates"}},
              {"near_null", {"--near-null"}},
              {"wide_indices", {"--petsc-indices 64"}},
              {"mat_7_3", {"--mat-version 7.3"}}};

static const char *flag_for(const char *field, direction of) {
    for (size_t i = 0; i < sizeof FIELDS / sizeof *FIELDS; i++)
        if (strcmp(field, FIELDS[i].field) == 0)
            return FIELDS[i].flags[FIELDS[i].flags[of] ? of : READING];
    return NULL;
}

/* It goes from the last to the first, so that the places of the others hold. */
void name_flags(spr_error *error, direction of) {
    while (error->advice_count > 0) {
        const spr_advice *advice = &error->advice[--error->advice_count];
        const char *flag = flag_for(advice->option, of);
        const spr_error old = *error;
        if (flag)
            snprintf(error->message + advice->begin, sizeof error->message - advice->begin,
                     "%s%s%s%s", flag, *advice->value ? " " : "",
                     old.advice[old.advice_count].value, old.message + advice->end);
    }
}

spr_status with_flags_named(spr_status status, spr_error *error, direction of) {
    if (status != SPR_OK)
        name_flags(error, of);
    return status;
}
