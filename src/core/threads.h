/* Running short loops on cores that other programs may want too. */
#ifndef SPRI_CORE_THREADS_H
#define SPRI_CORE_THREADS_H

/* Calls run(user, part) for each part, on up to `threads` threads. */
void spri_run_parts(int threads, int parts, void (*run)(void *user, int part), void *user);

#endif
