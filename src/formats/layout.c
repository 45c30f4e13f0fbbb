/* The table of layouts, and adding to it. */
#include "formats/layout.h"

#include "core/names.h"
#include "core/sized.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <strings.h>

static const spri_layout *const BUILT_IN[SPR_FIRST_OWN_LAYOUT] = {[SPR_CSR] = &spri_csr_layout,
                                                                  [SPR_CSC] = &spri_csc_layout,
                                                                  [SPR_COO] = &spri_coo_layout,
                                                                  [SPR_DENSE] = &spri_dense_layout,
                                                                  [SPR_BSR] = &spri_bsr_layout,
                                                                  [SPR_ELL] = &spri_ell_layout,
                                                                  [SPR_SLICED_ELL] =
                                                                      &spri_sliced_ell_layout};

enum { MAX_OWN = SPRI_LAYOUT_LIMIT - SPR_FIRST_OWN_LAYOUT };

typedef struct own_layout {
    spri_layout layout;
    char name[SPRI_NAME_SIZE];
    char buffers[SPR_MAX_BUFFERS][SPRI_NAME_SIZE];
    char parameters[SPR_MAX_PARAMETERS][SPRI_NAME_SIZE];
} own_layout;

/* Entries are only ever added, so readers need no lock. */
static struct {
    own_layout layouts[MAX_OWN];
    atomic_int count;
    pthread_mutex_t adding;
} own = {.adding = PTHREAD_MUTEX_INITIALIZER};

const spri_layout *spri_find_layout(spr_layout layout) {
    if ((unsigned)layout < SPR_FIRST_OWN_LAYOUT)
        return BUILT_IN[layout];
    const unsigned index = (unsigned)layout - SPR_FIRST_OWN_LAYOUT;
    return index < (unsigned)own.count ? &own.layouts[index].layout : NULL;
}

const char *spr_layout_name(spr_layout layout) {
    return spri_find_layout(layout) ? spri_describe(layout)->name : "unknown";
}

spr_status spri_check_layout(spr_layout layout, spr_error *error) {
    if (!spri_find_layout(layout))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not a layout", (int)layout);
    return SPR_OK;
}

spr_status spr_layout_describe(spr_layout layout, spr_layout_descriptor *descriptor,
                               spr_error *error) {
    SPRI_REQUIRE(descriptor, error);
    SPRI_TRY(spri_check_layout(layout, error));
    return spri_give_results(descriptor, spri_describe(layout), "spr_layout_descriptor", error);
}

spr_target spri_target_of(const spr_matrix *a) {
    spr_target target = {a->layout, {0}};
    for (int i = 0; i < spri_describe(a->layout)->setting_count; i++)
        target.settings[i] = a->parameters[i];
    return target;
}

static spr_status check_descriptor(const spr_layout_descriptor *given, spr_error *error) {
    SPRI_REQUIRE(given->name, error);
    SPRI_REQUIRE(given->lengths, error);
    SPRI_TRY(spri_check_name("a layout", given->name, error));
    for (int i = 0; i < SPR_MAX_BUFFERS; i++) {
        const spr_buffer_descriptor buffer = given->buffers[i];
        if (!buffer.name)
            continue;
        SPRI_TRY(spri_check_name("a buffer", buffer.name, error));
        if (buffer.item < SPR_ITEM_OFFSET || buffer.item > SPR_ITEM_BYTE)
            return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "buffer '%s' must say what its items are",
                             buffer.name);
    }
    int named = 0;
    for (int i = 0; i < SPR_MAX_PARAMETERS; i++) {
        if (given->parameters[i])
            SPRI_TRY(spri_check_name("a parameter", given->parameters[i], error));
        named += given->parameters[i] && named == i;
    }
    if (given->setting_count < 0 || given->setting_count > named)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "layout '%s' has %d settings, but its first %d parameters are named",
                         given->name, given->setting_count, named);
    if (given->transfer_cost < 0 || given->transfer_cost > SPRI_MAX_COST)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "a transfer costs 0 to %d, not %d",
                         SPRI_MAX_COST, given->transfer_cost);
    return SPR_OK;
}

static void keep_name(const char **name, char *room) {
    if (*name) {
        snprintf(room, SPRI_NAME_SIZE, "%s", *name);
        *name = room;
    }
}

/* Only registered names count as taken, so that a new built-in layout breaks no program. */
static spr_status add_layout(spr_layout_descriptor given, spr_layout *layout, spr_error *error) {
    for (int i = 0; i < own.count; i++)
        if (strcasecmp(own.layouts[i].name, given.name) == 0)
            return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "there already is a layout '%s'",
                             given.name);
    const int count = own.count;
    if (count == MAX_OWN)
        return SPRI_FAIL(error, SPR_ERROR_RANGE, "at most %d layouts can be registered", count);
    own_layout *added = &own.layouts[count];
    keep_name(&given.name, added->name);
    for (int i = 0; i < SPR_MAX_BUFFERS; i++)
        keep_name(&given.buffers[i].name, added->buffers[i]);
    for (int i = 0; i < SPR_MAX_PARAMETERS; i++)
        keep_name(&given.parameters[i], added->parameters[i]);
    if (given.transfer_cost == 0)
        given.transfer_cost = spri_csr_layout.descriptor.transfer_cost;
    added->layout = (spri_layout){.descriptor = given};
    *layout = (spr_layout)(SPR_FIRST_OWN_LAYOUT + count);
    own.count = count + 1;
    return SPR_OK;
}

spr_status spr_layout_register(const spr_layout_descriptor *descriptor, spr_layout *layout,
                               spr_error *error) {
    SPRI_REQUIRE(descriptor, error);
    SPRI_REQUIRE(layout, error);
    spr_layout_descriptor given = SPR_LAYOUT_DESCRIPTOR_INIT;
    SPRI_TRY(spri_take_options(&given, descriptor, "spr_layout_descriptor", error));
    SPRI_TRY(check_descriptor(&given, error));
    pthread_mutex_lock(&own.adding);
    const spr_status status = add_layout(given, layout, error);
    pthread_mutex_unlock(&own.adding);
    return status;
}
