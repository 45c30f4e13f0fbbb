/* Running short loops on cores that other programs may want too. */
#ifndef SPRI_CORE_THREADS_H
#define SPRI_CORE_THREADS_H

/* The cores, rounded up, whose time a cgroup's cpu.max file allows; INT_MAX if it sets no limit. */
int spri_cores_in_quota(const char *path);

/* OpenMP's count, but within the container's quota. */
int spri_default_threads(void);

/* Calls run(user, part) for each part, on up to `threads` threads. */
void spri_run_parts(int threads, int parts, void (*run)(void *user, int part), void *user);

#endif
