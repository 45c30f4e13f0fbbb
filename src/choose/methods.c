/* Finding a method by its name, among ours and the caller's. */
#include "choose/methods.h"

#include "core/sized.h"
#include "formats/ordering.h"
#include "reorder/reorder.h"
#include "spreorder/choose.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { NAME_SIZE = 32 };

/* Entries are only ever added, so readers need no lock. */
static struct {
    spr_method methods[SPR_MAX_OWN_METHODS];
    char names[SPR_MAX_OWN_METHODS][NAME_SIZE];
    atomic_int count;
    pthread_mutex_t adding;
} own = {.adding = PTHREAD_MUTEX_INITIALIZER};

const char *spr_method_name(int index) {
    int built_in = 0;
    while (spri_built_in_method(built_in))
        built_in++;
    if (index <= built_in)
        return index == built_in ? "auto" : spri_built_in_method(index);
    return index - built_in <= own.count ? own.names[index - built_in - 1] : NULL;
}

spr_status spri_find_method(const char *name, const char **known, spr_error *error) {
    char names[sizeof error->message] = "";
    for (int i = 0; spr_method_name(i); i++) {
        *known = spr_method_name(i);
        if (strcmp(*known, name) == 0)
            return SPR_OK;
        const size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", spr_method_name(i));
    }
    return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "unknown method '%s'; the methods are %s", name,
                     names);
}

static spr_status add_method(spr_method method, spr_error *error) {
    const int count = own.count;
    const char *known;
    if (spri_find_method(method.name, &known, NULL) == SPR_OK)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "there already is a method '%s'", method.name);
    if (count == SPR_MAX_OWN_METHODS)
        return SPRI_FAIL(error, SPR_ERROR_RANGE, "at most %d methods can be registered", count);
    snprintf(own.names[count], NAME_SIZE, "%s", method.name);
    method.name = own.names[count];
    own.methods[count] = method;
    own.count = count + 1;
    return SPR_OK;
}

spr_status spr_method_register(const spr_method *method, spr_error *error) {
    static const char LETTERS[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    SPRI_REQUIRE(method, error);
    spr_method given = SPR_METHOD_INIT;
    SPRI_TRY(spri_take_options(&given, method, "spr_method", error));
    SPRI_REQUIRE(given.name, error);
    SPRI_REQUIRE(given.order, error);
    const size_t length = strspn(given.name, LETTERS);
    if (length == 0 || length >= NAME_SIZE || given.name[length])
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a method's name is 1 to %d letters, digits, - and _, not '%s'",
                         NAME_SIZE - 1, given.name);
    const unsigned layouts = given.cpu_layouts | given.cuda_layouts;
    if (layouts == 0 || layouts >= 2 * SPR_TAKES(SPR_DENSE))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "method '%s' must list its layouts with SPR_TAKES", given.name);
    pthread_mutex_lock(&own.adding);
    const spr_status status = add_method(given, error);
    pthread_mutex_unlock(&own.adding);
    return status;
}

static spr_status reorder_by_own(const spri_call *call, const spr_matrix *matrix,
                                 const spr_method *method, const spr_reorder_options *options,
                                 spr_ordering **ordering) {
    const spri_implementations available = {method->name, method->cpu_layouts,
                                            method->cuda_layouts};
    const bool dense = (method->cpu_layouts | method->cuda_layouts) & SPR_TAKES(SPR_DENSE);
    spr_matrix *matched;
    SPRI_TRY((method->needs_values || dense ? spri_match : spri_match_pattern)(
        call, matrix, available, &matched));
    const spri_buffer in_place = {0};
    spr_error cause = {SPR_OK, "it failed, and gave no reason"};
    spr_ordering *found = NULL;
    spr_status status = method->order(matched, options, method->user, &found, &cause);
    if (status == SPR_OK && !found)
        status = SPRI_FAIL(&cause, SPR_ERROR_EXTERNAL, "it gave no ordering");
    if (status == SPR_OK)
        status = spri_check_ordering_fits(matrix, found, SPR_BOTH_SIDES, &cause);
    if (status == SPR_OK)
        status = spri_ordering_create(
            found->context, matrix->rows,
            options->side == SPR_COLUMNS ? in_place : found->rows.old_of_new, matrix->cols,
            options->side == SPR_ROWS ? in_place : found->cols.old_of_new, ordering, &cause);
    spr_ordering_free(found);
    spr_matrix_free(matched);
    return status == SPR_OK
               ? SPR_OK
               : SPRI_FAIL(call->error, status, "method '%s': %s", method->name, cause.message);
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
    SPRI_TRY(spri_find_method(method, &method, error));
    SPRI_TRY(spri_take_options(&settings, options, "spr_reorder_options", error));
    SPRI_TRY(spri_check_side(settings.side, error));
    SPRI_TRY(spri_call_begin(policy, error, &call));
    if (strcmp(method, "auto") == 0)
        return reorder_automatically(matrix, &settings, policy, ordering, error);
    for (int i = 0; i < own.count; i++)
        if (strcmp(method, own.names[i]) == 0)
            return reorder_by_own(&call, matrix, &own.methods[i], &settings, ordering);
    return spri_reorder(&call, matrix, method, &settings, ordering);
}
