/* Finding a method by its name. */
#include "formats/ordering.h"
#include "reorder/reorder.h"
#include "spreorder/choose.h"

#include <stdio.h>

static int count_built_in(void) {
    int count = 0;
    while (spri_built_in_method(count))
        count++;
    return count;
}

const char *spr_method_name(int index) {
    return index == count_built_in() ? "auto" : spri_built_in_method(index);
}

static spr_status check_method(const char *name, spr_error *error) {
    char names[sizeof error->message] = "";
    for (int i = 0; spr_method_name(i); i++) {
        if (strcmp(spr_method_name(i), name) == 0)
            return SPR_OK;
        const size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", spr_method_name(i));
    }
    return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "unknown method '%s'; the methods are %s", name,
                     names);
}

static spr_status reorder_automatically(const spr_matrix *matrix,
                                        const spr_reorder_options *options,
                                        const spr_policy *policy, spr_ordering **ordering,
                                        spr_error *error) {
    if (options->side != SPR_BOTH_SIDES)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "auto orders both sides; name a method to order one");
    spr_plan_options products = SPR_PLAN_OPTIONS_INIT;
    products.calls = options->auto_calls;
    return spr_choose_ordering(matrix, SPR_PERMUTED_ORDER, &products, policy, ordering, NULL,
                               error);
}

spr_status spr_reorder(const spr_matrix *matrix, const char *method,
                       const spr_reorder_options *options, const spr_policy *policy,
                       spr_ordering **ordering, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(ordering, error);
    SPRI_REQUIRE(matrix, error);
    SPRI_REQUIRE(method, error);
    spr_reorder_options settings = SPR_REORDER_OPTIONS_INIT;
    spri_call call;
    SPRI_TRY(check_method(method, error));
    SPRI_TRY(spri_read_options(&settings, options, "spr_reorder_options", error));
    SPRI_TRY(spri_check_side(settings.side, error));
    SPRI_TRY(spri_call_begin(policy, error, &call));
    if (strcmp(method, "auto") == 0)
        return reorder_automatically(matrix, &settings, policy, ordering, error);
    return spri_reorder(&call, matrix, method, &settings, ordering);
}
