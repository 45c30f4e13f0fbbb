/* Living in another program: its language, its forks and its quota. */
#include "core/threads.h"
#include "support/model.h"

#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(defaults_fill_only_the_callers_size, ON_CPU, 1) {
    spr_plan_options options;
    memset(&options, 0xff, sizeof options);
    const size_t older = offsetof(spr_plan_options, calls);
    OK(spr_plan_options_init(&options, older, &error));
    ck_assert(options.size == older && options.columns == 1 && options.calls == -1);
    spr_plan *plan;
    OK(spr_plan_create(generated("star5", 3, false), NULL, &options, NULL, &plan, &error));
    keep_plan(plan);
    FAILS(SPR_ERROR_ARGUMENT, "spr_plan_options has",
          spr_plan_options_init(&options, sizeof options + 8, &error));
    spr_solve_options solving;
    OK(spr_solve_options_init(&solving, sizeof solving, &error));
    ck_assert(solving.size == sizeof solving && solving.rank_tolerance == -1);
}

/* The alarm ends a child that waits for its parent's threads. */
TEST(a_forked_child_multiplies_on_threads, ON_CPU, 1) {
    spr_context *cpu = cpu_with_threads(3);
    const spr_matrix *a = converted(generated("star5", 150, false), SPR_CSR, cpu);
    const int64_t n = spr_matrix_get_view(a).rows;
    seed_random(0);
    const spr_array *x = array_of(SPR_F64, SPR_COLUMN_MAJOR, n, 1, random_values(n, SPR_F64));
    for (int round = 0; round < 2; round++) {
        spr_array *y, *again;
        OK(spr_multiply(a, x, NULL, &y, &error));
        keep_array(y);
        const pid_t child = fork();
        if (child == 0) {
            alarm(20);
            _exit(spr_multiply(a, x, NULL, &again, NULL) != SPR_OK ||
                  memcmp(spr_array_data(y), spr_array_data(again), (size_t)n * sizeof(double)) !=
                      0);
        }
        int status = -1;
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        ck_assert_int_eq(status, 0);
    }
}

typedef struct tally {
    _Atomic int runs;
    int worker;
} tally;

static void count_run(void *user, int worker, int64_t task) {
    tally *own = (tally *)user + task;
    own->runs++;
    own->worker = worker;
}

/* On one thread, the first worker runs before the others start. */
TEST(each_task_runs_once_and_late_workers_are_helped, ON_CPU, 6) {
    tally tasks[1000] = {0};
    const int threads = _i % 2 ? 3 : 1, workers = (int[]){2, 3, 200}[_i / 2];
    spri_run_tasks(cpu_with_threads(threads), workers, COUNT(tasks), count_run, tasks);
    for (int i = 0; i < COUNT(tasks); i++) {
        ck_assert_int_eq(tasks[i].runs, 1);
        ck_assert_int_lt(tasks[i].worker, threads == 1 ? 1 : workers);
    }
}

TEST(a_quota_counts_as_whole_cores, ON_CPU, 6) {
    static const struct {
        const char *text;
        int cores;
    } cases[] = {{"200000 100000\n", 2},    {"150000 100000\n", 2}, {"1000 100000\n", 1},
                 {"max 100000\n", INT_MAX}, {"", INT_MAX},          {NULL, INT_MAX}};
    const char *path = scratch_path("cpu.max");
    if (cases[_i].text) {
        FILE *file = fopen(path, "w");
        ck_assert(file && fputs(cases[_i].text, file) >= 0 && fclose(file) == 0);
    } else {
        path = scratch_path("absent");
    }
    ck_assert_int_eq(spri_cores_in_quota(path), cases[_i].cores);
}
