/* Finding a method by its name, among ours and the caller's. */
#include "spreorder/choose.h"

#include "core/sized.h"
#include "formats/ordering.h"
#include "multiply/plan.h"
#include "reorder/reorder.h"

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

static const spr_method *find_own(const char *name) {
    for (int i = 0; i < own.count; i++)
        if (strcmp(name, own.names[i]) == 0)
            return &own.methods[i];
    return NULL;
}

const char *spr_method_name(int index) {
    if (spri_built_in_method(index))
        return spri_built_in_method(index)->name;
    int listed = 0;
    while (spri_built_in_method(listed))
        listed++;
    for (int i = 0; i < own.count; i++)
        if (!spri_find_built_in(own.names[i]) && listed++ == index)
            return own.names[i];
    return NULL;
}

static spr_status refuse_unknown(const char *name, spr_error *error) {
    char names[sizeof error->message] = "";
    for (int i = 0; spr_method_name(i); i++) {
        const size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", spr_method_name(i));
    }
    return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "unknown method '%s'; the methods are %s", name,
                     names);
}

spr_status spr_method_describe(const char *name, spr_method_facts *facts, spr_error *error) {
    SPRI_REQUIRE(name, error);
    SPRI_REQUIRE(facts, error);
    const spr_method *given = find_own(name);
    const spri_method *ours = spri_find_built_in(name);
    spr_method_facts found = SPR_METHOD_FACTS_INIT;
    if (given) {
        found.name = given->name;
        found.summary = "";
        found.is_own = found.is_compared = true;
        found.runs_on_cpu = given->cpu_layouts != 0;
        found.runs_on_cuda = given->cuda_layouts != 0;
    } else if (ours) {
        found.name = ours->name;
        found.summary = ours->summary;
        found.chooses = ours->chooses;
        found.aim = ours->aim;
        found.is_compared = !ours->is_compared_on_request;
        found.runs_on_cpu = true;
        found.runs_on_cuda = ours->gpu_vertices > 0;
    } else {
        return refuse_unknown(name, error);
    }
    return spri_give_results(facts, &found, "spr_method_facts", error);
}

static spr_status add_method(spr_method method, spr_error *error) {
    const int count = own.count;
    const spri_method *ours = spri_find_built_in(method.name);
    if (find_own(method.name) || (ours && ours->is_reserved))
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

static spr_status choose_method(const spr_matrix *matrix, const spr_reorder_options *options,
                                spr_order order, const spr_plan_options *products,
                                const spr_policy *policy, spr_ordering **ordering,
                                spr_choice *choice, spr_error *error) {
    if (options->side != SPR_BOTH_SIDES)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "auto orders both sides; name a method to order one");
    spr_plan_options usual = SPR_PLAN_OPTIONS_INIT;
    usual.calls = options->auto_calls;
    return spr_choose_ordering(matrix, order, products ? products : &usual, policy, ordering,
                               choice, error);
}

spr_status spr_reorder_for_products(const spr_matrix *matrix, const char *method,
                                    const spr_reorder_options *options, spr_order order,
                                    const spr_plan_options *products, const spr_policy *policy,
                                    spr_ordering **ordering, spr_choice *choice, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(ordering, error);
    SPRI_REQUIRE(matrix, error);
    SPRI_REQUIRE(method, error);
    spr_reorder_options settings = SPR_REORDER_OPTIONS_INIT;
    spr_method_facts facts = SPR_METHOD_FACTS_INIT;
    spri_call call;
    SPRI_TRY(spr_method_describe(method, &facts, error));
    SPRI_TRY(spri_take_options(&settings, options, "spr_reorder_options", error));
    SPRI_TRY(spri_check_side(settings.side, error));
    SPRI_TRY(spri_check_order(order, error));
    SPRI_TRY(spri_call_begin(policy, error, &call));
    if (facts.chooses)
        return choose_method(matrix, &settings, order, products, policy, ordering, choice, error);
    const spr_choice named = {sizeof named, facts.name, ""};
    if (choice)
        SPRI_TRY(spri_give_results(choice, &named, "spr_choice", error));
    SPRI_TRY(facts.is_own ? reorder_by_own(&call, matrix, find_own(method), &settings, ordering)
                          : spri_reorder(&call, matrix, method, &settings, ordering));
    (*ordering)->serves_original_order = order == SPR_ORIGINAL_ORDER;
    return SPR_OK;
}

spr_status spr_reorder(const spr_matrix *matrix, const char *method,
                       const spr_reorder_options *options, const spr_policy *policy,
                       spr_ordering **ordering, spr_error *error) {
    return spr_reorder_for_products(matrix, method, options, SPR_PERMUTED_ORDER, NULL, policy,
                                    ordering, NULL, error);
}
