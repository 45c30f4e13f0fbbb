/* Finding a method by its name, among ours and the caller's. */
#include "spreorder/choose.h"

#include "choose/auto.h"
#include "core/names.h"
#include "core/sized.h"
#include "formats/layout.h"
#include "formats/ordering.h"
#include "multiply/plan.h"
#include "reorder/nodes.h"
#include "reorder/reorder.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

/* Entries are only ever added, so readers need no lock. */
static struct {
    spr_method methods[SPR_MAX_OWN_METHODS];
    char names[SPR_MAX_OWN_METHODS][SPRI_NAME_SIZE];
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
        found.is_built = !ours->has_library || *ours->has_library;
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
    if (find_own(method.name))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "there already is a method '%s'", method.name);
    if (count == SPR_MAX_OWN_METHODS)
        return SPRI_FAIL(error, SPR_ERROR_RANGE, "at most %d methods can be registered", count);
    snprintf(own.names[count], SPRI_NAME_SIZE, "%s", method.name);
    method.name = own.names[count];
    own.methods[count] = method;
    own.count = count + 1;
    return SPR_OK;
}

spr_status spr_method_register(const spr_method *method, spr_error *error) {
    SPRI_REQUIRE(method, error);
    spr_method given = SPR_METHOD_INIT;
    SPRI_TRY(spri_take_options(&given, method, "spr_method", error));
    SPRI_REQUIRE(given.name, error);
    SPRI_REQUIRE(given.order, error);
    SPRI_TRY(spri_check_name("a method", given.name, error));
    const unsigned layouts = given.cpu_layouts | given.cuda_layouts;
    unsigned known = 0;
    for (int layout = 0; layout < SPRI_LAYOUT_LIMIT; layout++)
        known |= spri_find_layout((spr_layout)layout) ? SPR_TAKES(layout) : 0;
    if (layouts == 0 || (layouts & ~known))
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
    const unsigned for_patterns = SPR_TAKES(SPR_CSR) | SPR_TAKES(SPR_CSC) | SPR_TAKES(SPR_COO);
    const bool keeps_values =
        method->needs_values || ((method->cpu_layouts | method->cuda_layouts) & ~for_patterns);
    spr_matrix *matched;
    SPRI_TRY((keeps_values ? spri_match : spri_match_pattern)(call, matrix, available, &matched));
    const spri_buffer in_place = {0};
    spr_error cause = {.message = "it failed, and gave no reason"};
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

static spr_status reorder_by(const spri_call *call, const spr_matrix *matrix, const char *built_in,
                             const spr_method *own_method, const spr_reorder_options *options,
                             spr_ordering **ordering) {
    return own_method ? reorder_by_own(call, matrix, own_method, options, ordering)
                      : spri_reorder(call, matrix, built_in, options, ordering);
}

static spr_status reorder_nodes(const spri_call *call, const spri_nodes *nodes,
                                const char *built_in, const spr_method *own_method,
                                spr_reorder_options options, spr_ordering **ordering) {
    spr_ordering *of_nodes;
    options.block_size = 1;
    SPRI_TRY(reorder_by(call, nodes->graph, built_in, own_method, &options, &of_nodes));
    const spr_status status = spri_spread_ordering(nodes, of_nodes, ordering, call->error);
    spr_ordering_free(of_nodes);
    return status;
}

/* The model of costs knows nothing of nodes. So the method is chosen on the unknowns, and then
 * applied to the nodes. */
static spr_status choose_method(const spri_call *call, const spr_matrix *matrix,
                                const spri_nodes *nodes, const spr_reorder_options *options,
                                spr_ordering **ordering, spr_choice *choice) {
    if (options->side != SPR_BOTH_SIDES)
        return SPRI_FAIL(call->error, SPR_ERROR_ARGUMENT,
                         "auto orders both sides; name a method to order one");
    SPRI_TRY(spri_choose_ordering(call, matrix, options->products, ordering, choice));
    if (!nodes->graph)
        return SPR_OK;
    spr_ordering_free(*ordering);
    *ordering = NULL;
    return reorder_nodes(call, nodes, choice->method, NULL,
                         (spr_reorder_options)SPR_REORDER_OPTIONS_INIT, ordering);
}

spr_status spr_reorder(const spr_matrix *matrix, const char *method,
                       const spr_reorder_options *options, const spr_policy *policy,
                       spr_ordering **ordering, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(ordering, error);
    SPRI_REQUIRE(matrix, error);
    SPRI_REQUIRE(method, error);
    spr_reorder_options settings = SPR_REORDER_OPTIONS_INIT;
    spr_method_facts facts = SPR_METHOD_FACTS_INIT;
    spri_call call;
    SPRI_TRY(spr_method_describe(method, &facts, error));
    SPRI_TRY(spri_take_options(&settings, options, "spr_reorder_options", error));
    SPRI_TRY(spri_check_side(settings.side, error));
    SPRI_TRY(spri_call_begin(policy, error, &call));
    spr_choice *choice = settings.choice;
    spr_choice chosen = {sizeof chosen, facts.name, ""};
    if (choice)
        SPRI_TRY(spri_give_results(choice, &chosen, "spr_choice", error));
    const spr_method *own_method = find_own(method);
    const bool takes_blocks =
        own_method && matrix->layout == SPR_BSR &&
        ((own_method->cpu_layouts | own_method->cuda_layouts) & SPR_TAKES(SPR_BSR));
    spri_nodes nodes;
    SPRI_TRY(
        spri_find_nodes(&call, matrix,
                        takes_blocks || (!own_method && spri_find_built_in(method)->needs_values)
                            ? 1
                            : settings.block_size,
                        &nodes));
    const spr_status status =
        facts.chooses ? choose_method(&call, matrix, &nodes, &settings, ordering, &chosen)
        : nodes.graph ? reorder_nodes(&call, &nodes, method, own_method, settings, ordering)
                      : reorder_by(&call, matrix, method, own_method, &settings, ordering);
    spr_matrix_free(nodes.graph);
    SPRI_TRY(status);
    if (choice)
        spri_give_results(choice, &chosen, "spr_choice", NULL); /* its size has been checked */
    return SPR_OK;
}

spr_status spr_choose_ordering(const spr_matrix *matrix, spr_order order,
                               const spr_plan_options *options, const spr_policy *policy,
                               spr_ordering **ordering, spr_choice *choice, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(ordering, error);
    spr_plan_options products = SPR_PLAN_OPTIONS_INIT;
    spr_reorder_options settings = SPR_REORDER_OPTIONS_INIT;
    SPRI_TRY(spri_take_options(&products, options, "spr_plan_options", error));
    products.order = order;
    settings.products = &products;
    settings.choice = choice;
    return spr_reorder(matrix, "auto", &settings, policy, ordering, error);
}
