#include "formats/match.h"

#include "core/sized.h"
#include "formats/edges.h"
#include "formats/route.h"

spr_status spri_call_begin(const spr_policy *policy, spr_error *error, spri_call *call) {
    *call = (spri_call){.policy = SPR_POLICY_INIT, .error = error};
    SPRI_TRY(spri_take_options(&call->policy, policy, "spr_policy", error));
    const int count = call->policy.context_count;
    if (count < 0 || count > SPR_MAX_POLICY_CONTEXTS || (count > 0 && !call->policy.contexts))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a policy needs a list of 0 to %d contexts; its count is %d",
                         SPR_MAX_POLICY_CONTEXTS, count);
    call->progress = (spri_progress){call->policy.progress, call->policy.progress_user};
    return SPR_OK;
}

static spri_node node_of(const spr_matrix *a) {
    return (spri_node){a->layout, a->context};
}

static spr_status take_step(const spri_call *call, const spr_matrix *a, spri_node to,
                            spr_matrix **result) {
    if (a->context == to.context)
        SPRI_TRY(spri_find_edge(a->layout, to.layout)->convert(a, result, call->error));
    else
        SPRI_TRY(spri_matrix_move(a, to.context, result, call->error));
    return spri_matrix_finish(
        spri_route_append(call->policy.route, node_of(a), to, *result, call->error), result);
}

/* Each intermediate is freed as soon as the next has been made from it. */
static spr_status follow(const spri_call *call, const spr_matrix *a, const spri_path *path,
                         spr_matrix **result) {
    spr_status status = spri_matrix_create(a, result, call->error);
    for (int step = 0; step < path->length && status == SPR_OK; step++) {
        spr_matrix *next = NULL;
        status = spri_progress_tell(call->progress, "converting", (double)step / path->length,
                                    call->error);
        if (status == SPR_OK)
            status = take_step(call, *result, path->nodes[step + 1], &next);
        spr_matrix_free(*result);
        *result = next;
    }
    return status;
}

static const char *obstacle(const spri_call *call) {
    return call->policy.forbid_conversion ? "the policy forbids conversion"
                                          : "no allowed context can do it";
}

static spr_status plan(const spri_call *call, const spr_matrix *a, spr_layout layout,
                       spr_context *context, spri_path *path) {
    SPRI_TRY(spri_check_layout(layout, call->error));
    const spri_node goal = {layout, spri_context_or_default(context)};
    if (spri_plan_path(node_of(a), goal, &call->policy, path))
        return SPR_OK;
    return SPRI_FAIL(call->error, SPR_ERROR_NO_ROUTE, "no route from %s on %s to %s on %s: %s",
                     spr_layout_name(a->layout), a->context->name, spr_layout_name(layout),
                     goal.context->name, obstacle(call));
}

spr_status spri_convert(const spri_call *call, const spr_matrix *a, spr_layout layout,
                        spr_context *context, spr_matrix **result) {
    spri_path path;
    SPRI_TRY(plan(call, a, layout, context, &path));
    return follow(call, a, &path, result);
}

spr_status spri_explain(const spri_call *call, const spr_matrix *a, spr_layout layout,
                        spr_context *context, spr_route *route) {
    spri_path path;
    SPRI_TRY(plan(call, a, layout, context, &path));
    for (int step = 0; step < path.length; step++)
        SPRI_TRY(
            spri_route_append(route, path.nodes[step], path.nodes[step + 1], NULL, call->error));
    return SPR_OK;
}

static bool cheapest_on(const spri_call *call, const spr_matrix *a, spr_context *context,
                        unsigned layouts, spri_path *best) {
    bool found = false;
    for (int layout = 0; layout < SPRI_LAYOUT_COUNT; layout++) {
        spri_path path;
        if (((layouts >> layout) & 1) &&
            spri_plan_path(node_of(a), (spri_node){(spr_layout)layout, context}, &call->policy,
                           &path) &&
            (!found || path.cost < best->cost)) {
            *best = path;
            found = true;
        }
    }
    return found;
}

spr_status spri_match(const spri_call *call, const spr_matrix *a, spri_implementations available,
                      spr_matrix **matched) {
    spr_context *const own_then_host[] = {a->context, spri_host_of(a->context)};
    const bool listed = call->policy.context_count > 0;
    spr_context *const *contexts = listed ? call->policy.contexts : own_then_host;
    const int count = listed ? call->policy.context_count : 2;
    for (int i = 0; i < count; i++) {
        spr_context *context = spri_context_or_default(contexts[i]);
        const unsigned layouts = spri_is_host(context) ? available.on_host : available.on_device;
        spri_path path;
        if (cheapest_on(call, a, context, layouts, &path))
            return follow(call, a, &path, matched);
    }
    return SPRI_FAIL(call->error, SPR_ERROR_NO_ROUTE, "%s cannot take a %s on %s: %s%s",
                     available.operation, spr_layout_name(a->layout), a->context->name,
                     obstacle(call),
                     !available.on_device ? " (it runs only on a CPU)"
                     : !available.on_host ? " (it runs only on a GPU)"
                                          : "");
}

spr_status spri_match_pattern(const spri_call *call, const spr_matrix *a,
                              spri_implementations available, spr_matrix **matched) {
    /* A dense matrix's pattern is in its values. */
    const spr_matrix pattern = a->layout == SPR_DENSE ? *a : spri_pattern_of(a);
    SPRI_TRY(spri_match(call, &pattern, available, matched));
    spri_buffer_release(&(*matched)->parts[SPRI_VALUES]);
    (*matched)->type = SPR_PATTERN;
    return SPR_OK;
}
