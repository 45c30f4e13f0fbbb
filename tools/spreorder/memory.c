#include "memory.h"

#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

/* The number after `label` at the start of a file's line, or `otherwise`. */
static size_t number_in(const char *path, const char *label, size_t otherwise) {
    FILE *stream = fopen(path, "re");
    size_t number = otherwise;
    for (char line[256]; stream && fgets(line, sizeof line, stream);) {
        if (strncmp(line, label, strlen(label)) != 0)
            continue;
        char *end;
        const size_t found = strtoull(line + strlen(label), &end, 10);
        number = end > line + strlen(label) ? found : otherwise;
        break;
    }
    if (stream)
        fclose(stream);
    return number;
}

/* The least of `limit` and the caps on `group` and the groups above it. */
static size_t least_cap(const char *root, const char *group, const char *file, size_t limit) {
    for (const char *end = strchr(group, 0); end;
         end = memrchr(group, '/', (size_t)(end - group))) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s%.*s/%s", root, (int)(end - group), group, file);
        const size_t cap = number_in(path, "", limit);
        limit = cap < limit ? cap : limit;
    }
    return limit;
}

/* Memory and swap together: the machine's, and what the control group leaves of them. */
typedef struct room {
    size_t machine;
    size_t group;
} room;

static room find_room(void) {
    static const char FIRST_VERSION[] = "/sys/fs/cgroup/memory";
    static const char SECOND_VERSION[] = "/sys/fs/cgroup";
    struct sysinfo machine = {0};
    size_t memory = sysinfo(&machine) == 0 ? machine.totalram * machine.mem_unit : SIZE_MAX / 2;
    size_t swap = machine.totalswap * machine.mem_unit;
    room found = {memory + swap, memory + swap};
    FILE *groups = fopen("/proc/self/cgroup", "re");
    for (char line[PATH_MAX]; groups && fgets(line, sizeof line, groups);) {
        line[strcspn(line, "\n")] = 0;
        const char *group = strchr(line, '/');
        if (group && strncmp(line, "0::", 3) == 0) {
            memory = least_cap(SECOND_VERSION, group, "memory.max", memory);
            swap = least_cap(SECOND_VERSION, group, "memory.swap.max", swap);
        } else if (group && strstr(line, ":memory:")) {
            memory = least_cap(FIRST_VERSION, group, "memory.limit_in_bytes", memory);
            found.group =
                least_cap(FIRST_VERSION, group, "memory.memsw.limit_in_bytes", found.group);
        }
    }
    if (groups)
        fclose(groups);
    found.group = memory + swap < found.group ? memory + swap : found.group;
    return found;
}

/* A tenth is left for the program and its libraries. */
size_t usable_memory(void) {
    return find_room().group / 10 * 9;
}

bool memory_is_capped(void) {
    const room found = find_room();
    return found.group < found.machine;
}

static size_t own_status(const char *label) {
    return number_in("/proc/self/status", label, 0);
}

static size_t stack_bytes(void) {
    pthread_attr_t attributes;
    size_t bytes = 0;
    if (pthread_attr_init(&attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &bytes);
        pthread_attr_destroy(&attributes);
    }
    return bytes;
}

/* RLIMIT_DATA counts what is mapped, and the cap what is touched. So the limit allows for what lies
 * untouched now, and for the stacks of threads to come. */
void confine_allocations(int threads) {
    static struct rlimit inherited;
    if (!memory_is_capped() || (inherited.rlim_max == 0 && getrlimit(RLIMIT_DATA, &inherited) != 0))
        return;
    const size_t mapped = own_status("VmData:") << 10;
    const size_t touched = (own_status("RssAnon:") + own_status("VmSwap:")) << 10;
    const size_t running = own_status("Threads:");
    const size_t to_come = (size_t)threads + 1 > running ? (size_t)threads + 1 - running : 0;
    const struct rlimit confined = {find_room().group / 20 * 19 +
                                        (mapped > touched ? mapped - touched : 0) +
                                        to_come * stack_bytes(),
                                    inherited.rlim_max};
    if (mapped > 0)
        setrlimit(RLIMIT_DATA, confined.rlim_cur < inherited.rlim_cur ? &confined : &inherited);
}
