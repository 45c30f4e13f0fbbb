#include "formats/path.h"

#include "formats/edges.h"

#include <limits.h>

enum { MAX_CONTEXTS = SPR_MAX_POLICY_CONTEXTS + 2, MAX_NODES = MAX_CONTEXTS * SPRI_LAYOUT_COUNT };
enum { NO_EDGE = -1 };

static bool may_convert_on(const spr_context *context, const spr_policy *policy) {
    for (int i = 0; i < policy->context_count; i++)
        if (spri_context_or_default(policy->contexts[i]) == context)
            return true;
    return policy->context_count == 0;
}

static int step_cost(spri_node from, spri_node to, spri_node goal, const spr_policy *policy) {
    if (from.context != to.context) {
        if (from.layout != to.layout)
            return NO_EDGE;
        if (spri_shares_memory(from.context, to.context))
            return 0;
        return policy->forbid_conversion ? NO_EDGE : spri_transfer_cost(from.layout);
    }
    const spri_edge *edge = spri_find_edge(from.layout, to.layout);
    /* Passing through a dense matrix would drop explicit zeros. */
    if (!edge || policy->forbid_conversion || !may_convert_on(from.context, policy) ||
        (to.layout == SPR_DENSE && goal.layout != SPR_DENSE))
        return NO_EDGE;
    return spri_is_host(from.context) ? edge->host_cost : edge->device_cost;
}

/* Lists every node once. A dense matrix that is to stay dense is only moved, since a sparse
 * detour would lose its negative zeros. */
static int list_nodes(spri_node start, spri_node goal, const spr_policy *policy, spri_node *nodes) {
    const bool only_dense = start.layout == SPR_DENSE && goal.layout == SPR_DENSE;
    int count = 0;
    for (int i = -2; i < policy->context_count; i++) {
        spr_context *context = i == -2   ? goal.context
                               : i == -1 ? start.context
                                         : spri_context_or_default(policy->contexts[i]);
        bool listed = false;
        for (int node = 0; node < count; node++)
            listed |= nodes[node].context == context;
        for (int layout = 0; layout < SPRI_LAYOUT_COUNT && !listed; layout++)
            if (!only_dense || layout == SPR_DENSE)
                nodes[count++] = (spri_node){(spr_layout)layout, context};
    }
    return count;
}

static bool same_node(spri_node a, spri_node b) {
    return a.layout == b.layout && a.context == b.context;
}

/* Dijkstra's algorithm from the goal backwards, so that `next` reads forwards. */
bool spri_plan_path(spri_node start, spri_node goal, const spr_policy *policy, spri_path *path) {
    spri_node nodes[MAX_NODES];
    int cost[MAX_NODES];
    int next[MAX_NODES];
    bool settled[MAX_NODES] = {false};
    const int count = list_nodes(start, goal, policy, nodes);
    for (int node = 0; node < count; node++) {
        cost[node] = same_node(nodes[node], goal) ? 0 : INT_MAX;
        next[node] = -1;
    }
    for (;;) {
        int nearest = -1;
        for (int node = 0; node < count; node++)
            if (!settled[node] && cost[node] < (nearest < 0 ? INT_MAX : cost[nearest]))
                nearest = node;
        if (nearest < 0)
            return false;
        if (same_node(nodes[nearest], start)) {
            *path = (spri_path){.cost = cost[nearest], .nodes = {start}};
            for (int node = next[nearest]; node >= 0; node = next[node])
                path->nodes[++path->length] = nodes[node];
            return true;
        }
        settled[nearest] = true;
        for (int node = 0; node < count; node++) {
            const int step = step_cost(nodes[node], nodes[nearest], goal, policy);
            if (step != NO_EDGE && cost[nearest] + step < cost[node]) {
                cost[node] = cost[nearest] + step;
                next[node] = nearest;
            }
        }
    }
}
