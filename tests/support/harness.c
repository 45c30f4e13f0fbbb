#include "support/harness.h"

#include "core/context.h"

#include <dirent.h>
#include <fnmatch.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

spr_context *here;
spr_error error;

typedef enum held_kind { MATRIX, ARRAY, ORDERING, PLAN, ROUTE, CONTEXT, MEMORY } held_kind;

typedef struct held {
    held_kind kind;
    void *object;
    struct held *older;
} held;

enum { PLACES = 3, PATH_BYTES = 4096 };
static spr_context *contexts[PLACES];
static TCase *cases[PLACES];
static held *newest;
static char folder[PATH_BYTES / 2];
static int skipped;
static int available;

void check_ok(spr_status status, const char *file, int line) {
    if (status != SPR_OK)
        ck_abort_msg("%s:%d: %s: %s", file, line, spr_status_name(status), error.message);
}

void check_fails(spr_status status, spr_status expected, const char *words, const char *file,
                 int line) {
    if (status != expected || error.status != status || !strstr(error.message, words))
        ck_abort_msg("%s:%d: expected %s with '%s', got %s: %s", file, line,
                     spr_status_name(expected), words, spr_status_name(status),
                     status == SPR_OK ? "" : error.message);
    error = (spr_error){0};
}

static void *hold(held_kind kind, void *object) {
    held *item = malloc(sizeof *item);
    if (!item || !object)
        abort();
    *item = (held){kind, object, newest};
    newest = item;
    return object;
}

spr_matrix *keep_matrix(spr_matrix *matrix) {
    return hold(MATRIX, matrix);
}

spr_array *keep_array(spr_array *array) {
    return hold(ARRAY, array);
}

spr_ordering *keep_ordering(spr_ordering *ordering) {
    return hold(ORDERING, ordering);
}

spr_plan *keep_plan(spr_plan *plan) {
    return hold(PLAN, plan);
}

spr_route *keep_route(spr_route *route) {
    return hold(ROUTE, route);
}

spr_context *keep_context(spr_context *context) {
    return hold(CONTEXT, context);
}

void *temporary(int64_t count, size_t size) {
    return hold(MEMORY, calloc((size_t)count + 1, size ? size : 1));
}

static void release(const held *item) {
    switch (item->kind) {
    case MATRIX: spr_matrix_free(item->object); break;
    case ARRAY: spr_array_free(item->object); break;
    case ORDERING: spr_ordering_free(item->object); break;
    case PLAN: spr_plan_free(item->object); break;
    case ROUTE: spr_route_free(item->object); break;
    case CONTEXT: spr_context_free(item->object); break;
    case MEMORY: free(item->object); break;
    }
}

spr_context *cpu_with_threads(int threads) {
    spr_cpu_options options = SPR_CPU_OPTIONS_INIT;
    options.threads = threads;
    spr_context *context;
    OK(spr_context_create_cpu(&options, &context, &error));
    return keep_context(context);
}

spr_context *context_like_here(size_t memory_limit, spr_allocator allocator) {
    spr_context *context;
    if (here == contexts[0]) {
        const spr_cpu_options options = {sizeof options, 2, memory_limit, allocator};
        OK(spr_context_create_cpu(&options, &context, &error));
    } else if (here == contexts[1]) {
        context = create_test_device();
        context->memory_limit = memory_limit;
        context->allocator = allocator;
    } else {
        const spr_cuda_options options = {sizeof options, .memory_limit = memory_limit,
                                          .allocator = allocator};
        OK(spr_context_create_cuda(&options, &context, &error));
    }
    return keep_context(context);
}

static const char *join(const char *parent, const char *name) {
    char *path = temporary(PATH_BYTES, 1);
    snprintf(path, PATH_BYTES, "%s/%s", parent, name);
    return path;
}

const char *scratch_path(const char *name) {
    return join(folder, name);
}

const char *real_matrix_path(const char *name) {
    return join(getenv("SPREORDER_MATRICES"), name);
}

static int visit_scratch_files(bool removes) {
    DIR *listing = opendir(folder);
    int count = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (entry->d_type == DT_DIR)
            continue;
        count++;
        if (removes)
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    if (listing)
        closedir(listing);
    return count;
}

int count_scratch_files(void) {
    return visit_scratch_files(false);
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value && strcmp(value, "0") != 0;
}

int64_t large(int64_t full) {
    return is_set("SPREORDER_TEST_SMALL") ? full / 20 : full;
}

static spr_context *entered; /* a test may go on to set `here` to a context of its own */
static size_t bytes_before;

static size_t bytes_held(void) {
    while (newest) {
        held *item = newest;
        newest = item->older;
        release(item);
        free(item);
    }
    return spr_context_bytes_in_use(entered) + spr_context_bytes_in_use(NULL);
}

static void enter(int place) {
    here = entered = contexts[place];
    bytes_before = bytes_held();
    visit_scratch_files(true);
}

static void enter_cpu(void) {
    enter(0);
}

static void enter_test_device(void) {
    enter(1);
}

static void enter_gpu(void) {
    enter(2);
}

static void leave(void) {
    const size_t bytes_after = bytes_held();
    ck_assert_msg(bytes_after == bytes_before, "leaked %zu bytes", bytes_after - bytes_before);
}

static listed_test *listed;

void list_test(listed_test *test) {
    static listed_test **end = &listed;
    *end = test;
    end = &test->next;
}

static void add_test(const TTest *test, int where, int loops) {
    const char *only = getenv("SPREORDER_TEST_ONLY");
    if (only && fnmatch(only, test->name, FNM_EXTMATCH) != 0)
        return;
    const int needs = where & ~EVERYWHERE;
    for (int place = 0; place < PLACES; place++) {
        if (!((where >> place) & 1))
            continue;
        if (contexts[place] && (needs & available) == needs)
            tcase_add_loop_test(cases[place], test, 0, loops);
        else
            skipped += loops;
    }
}

/* False if a GPU is required and missing. */
static bool prepare(void) {
    const spr_cpu_options three_threads = {.size = sizeof three_threads, .threads = 3};
    if (spr_context_create_cpu(&three_threads, &contexts[0], &error) != SPR_OK)
        abort();
    contexts[1] = create_test_device();
    available = (HAVE_METIS ? NEEDS_METIS : 0) | (HAVE_AMD ? NEEDS_AMD : 0) |
                (HAVE_DIRECT ? NEEDS_DIRECT : 0) | (HAVE_LIBARCHIVE ? NEEDS_LIBARCHIVE : 0);
    if (is_set("SPREORDER_MATRICES"))
        available |= NEEDS_MATRICES;
    else
        puts("Skipping the tests on real matrices: SPREORDER_MATRICES is not set");
    if (setlocale(LC_ALL, COMMA_LOCALE))
        available |= NEEDS_COMMA_LOCALE;
    else
        puts("Skipping the tests with a decimal comma: there is no locale " COMMA_LOCALE);
    setlocale(LC_ALL, "C");
    spr_device_info gpu = SPR_DEVICE_INFO_INIT;
    if (spr_cuda_device_info(0, &gpu, NULL) == SPR_OK && gpu.memory_bytes >> 30 >= 64 &&
        !is_set("SPREORDER_TEST_SMALL"))
        available |= NEEDS_LARGE_GPU;
    if (spr_context_create_cuda(NULL, &contexts[2], &error) == SPR_OK)
        return true;
    printf("%s the GPU tests: %s\n", is_set("SPREORDER_REQUIRE_GPU") ? "Cannot run" : "Skipping",
           error.message);
    return !is_set("SPREORDER_REQUIRE_GPU");
}

int main(void) {
    static const char *const NAMES[PLACES] = {"cpu", "test-device", "gpu"};
    static const SFun ENTRIES[PLACES] = {enter_cpu, enter_test_device, enter_gpu};
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/spreorder-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!prepare() || !mkdtemp(folder))
        return EXIT_FAILURE;
    Suite *suite = suite_create("spreorder");
    for (int place = 0; place < PLACES; place++) {
        cases[place] = tcase_create(NAMES[place]);
        tcase_add_checked_fixture(cases[place], ENTRIES[place], leave);
        suite_add_tcase(suite, cases[place]);
    }
    for (const listed_test *each = listed; each; each = each->next)
        add_test(&each->test, each->where, each->loops);

    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK); /* CUDA does not survive a fork */
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    printf("%d passed, %d failed, %d skipped\n", srunner_ntests_run(runner) - failed, failed,
           skipped);
    srunner_free(runner);
    bytes_held();
    visit_scratch_files(true);
    rmdir(folder);
    for (int place = 0; place < PLACES; place++)
        spr_context_free(contexts[place]);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
