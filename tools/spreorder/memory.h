#ifndef SPREORDER_TOOL_MEMORY_H
#define SPREORDER_TOOL_MEMORY_H

#include <stddef.h>

/* The bytes of arrays that this process can hold. Past its control group's cap or the machine's
 * memory, the system grants an allocation and then kills the process, so it must refuse by itself.
 */
size_t usable_memory(void);

#endif
