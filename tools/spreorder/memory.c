#include "memory.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>

/* The least of `limit` and the caps on `group` and the groups above it. */
static size_t least_cap(const char *root, char *group, const char *file, size_t limit) {
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = 0;
        char text[2 * PATH_MAX];
        snprintf(text, sizeof text, "%s%s/%s", root, group, file);
        FILE *stream = fopen(text, "r");
        if (!stream)
            continue;
        const size_t cap = fgets(text, sizeof text, stream) ? strtoull(text, NULL, 10) : 0;
        limit = cap > 0 && cap < limit ? cap : limit; /* "max" reads as 0 */
        fclose(stream);
    }
    return limit;
}

size_t usable_memory(void) {
    struct sysinfo machine = {0};
    size_t limit = sysinfo(&machine) == 0 ? machine.totalram * machine.mem_unit : SIZE_MAX / 2;
    FILE *groups = fopen("/proc/self/cgroup", "r");
    for (char line[PATH_MAX]; groups && fgets(line, sizeof line, groups);) {
        line[strcspn(line, "\n")] = 0;
        char *first_version = strstr(line, ":memory:");
        if (strncmp(line, "0::", 3) == 0)
            limit = least_cap("/sys/fs/cgroup", line + 3, "memory.max", limit);
        else if (first_version)
            limit = least_cap("/sys/fs/cgroup/memory", first_version + strlen(":memory:"),
                              "memory.limit_in_bytes", limit);
    }
    if (groups)
        fclose(groups);
    /* A tenth is left for the program and its libraries. */
    return limit - limit / 10 + machine.totalswap * machine.mem_unit;
}
