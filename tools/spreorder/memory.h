/* Past its control group's cap or the machine's memory, the system grants an allocation and then
 * kills the process. So the process must refuse by itself. */
#ifndef SPREORDER_TOOL_MEMORY_H
#define SPREORDER_TOOL_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* The bytes of arrays that this process can hold. */
size_t usable_memory(void);

bool memory_is_capped(void);

/* METIS and SuiteSparse allocate outside any context. Under a cap, this makes their allocations
 * fail where it would be passed. It goes by what is mapped now, so call it before each step. */
void confine_allocations(int threads);

#endif
