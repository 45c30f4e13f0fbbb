/* The linker sends the library's calls of malloc and its kin through here. */
#ifndef TESTS_SUPPORT_FAILING_MALLOC_H
#define TESTS_SUPPORT_FAILING_MALLOC_H

#include <stdbool.h>

/* Lets `count` allocations succeed, and fails the next. */
void fail_allocation_after(long count);

/* Ends that. True if the failure came. */
bool stop_failing(void);

#endif
