#include "support/failing_malloc.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_long left = -1;

void fail_allocation_after(long count) {
    left = count;
}

bool stop_failing(void) {
    return atomic_exchange(&left, -1) < 0;
}

static bool fails_now(void) {
    if (left < 0 || atomic_fetch_sub(&left, 1) != 0)
        return false;
    errno = ENOMEM;
    return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return fails_now() ? NULL : __real_##name arguments;                                       \
    }

WRAP(malloc, (size_t bytes), (bytes))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *data, size_t bytes), (data, bytes))
WRAP(aligned_alloc, (size_t alignment, size_t bytes), (alignment, bytes))
WRAP(strdup, (const char *text), (text))
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
