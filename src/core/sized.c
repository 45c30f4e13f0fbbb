#include "core/sized.h"

#include <string.h>

static size_t size_of(const void *sized) {
    size_t size;
    memcpy(&size, sized, sizeof size);
    return size;
}

static spr_status check_size(const void *given, const void *ours, const char *name,
                             spr_error *error) {
    if (size_of(given) > sizeof(size_t) && size_of(given) <= size_of(ours))
        return SPR_OK;
    return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                     "%s has size %zu, not %zu: it lacks its _INIT macro, or comes from a newer "
                     "release",
                     name, size_of(given), size_of(ours));
}

static void copy_fields(void *to, const void *from, size_t size) {
    memcpy((char *)to + sizeof size, (const char *)from + sizeof size, size - sizeof size);
}

spr_status spri_take_options(void *defaults, const void *given, const char *name,
                             spr_error *error) {
    if (!given)
        return SPR_OK;
    SPRI_TRY(check_size(given, defaults, name, error));
    copy_fields(defaults, given, size_of(given));
    return SPR_OK;
}

spr_status spri_give_results(void *given, const void *results, const char *name, spr_error *error) {
    SPRI_TRY(check_size(given, results, name, error));
    copy_fields(given, results, size_of(given));
    return SPR_OK;
}
