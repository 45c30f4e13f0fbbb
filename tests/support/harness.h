/* Running one suite on every kind of context, with handles freed and leaks checked after each test.
 */
#ifndef TESTS_SUPPORT_HARNESS_H
#define TESTS_SUPPORT_HARNESS_H

#include <spreorder/spreorder.h>

#include <check.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { ON_CPU = 1, ON_TEST_DEVICE = 2, ON_GPU = 4, ON_DEVICES = 6, EVERYWHERE = 7 };
enum {
    NEEDS_METIS = 8,
    NEEDS_LIBARCHIVE = 16,
    NEEDS_MATRICES = 32,
    NEEDS_AMD = 64,
    NEEDS_DIRECT = 128,
    NEEDS_LARGE_GPU = 256,
    NEEDS_COMMA_LOCALE = 512
};

#define COMMA_LOCALE "de_DE.UTF-8"

typedef struct listed_test {
    TTest test;
    int where;
    int loops;
    struct listed_test *next;
} listed_test;

void list_test(listed_test *test);

/* Defines a test, which runs `loops` times in each place of `where`, with _i counting. */
#define TEST(name, where, loops)                                                                   \
    static void name(int _i);                                                                      \
    __attribute__((constructor)) static void list_##name(void) {                                   \
        static listed_test listed;                                                                 \
        listed = (listed_test){{#name, name, __FILE__, __LINE__}, where, loops, NULL};             \
        list_test(&listed);                                                                        \
    }                                                                                              \
    static void name(__attribute__((unused)) int _i)

extern spr_context *here; /* the context under test */
extern spr_error error;

/* The test device counts as a GPU for the library, but has no CUDA behind it. */
#define IS_REAL_GPU(context) (spr_context_device(context) >= 0)

#define OK(call) check_ok(call, __FILE__, __LINE__)
#define FAILS(status, words, call) check_fails(call, status, words, __FILE__, __LINE__)
void check_ok(spr_status status, const char *file, int line);
void check_fails(spr_status status, spr_status expected, const char *words, const char *file,
                 int line);

/* These are freed when the test ends. */
spr_matrix *keep_matrix(spr_matrix *matrix);
spr_array *keep_array(spr_array *array);
spr_ordering *keep_ordering(spr_ordering *ordering);
spr_plan *keep_plan(spr_plan *plan);
spr_route *keep_route(spr_route *route);
spr_context *keep_context(spr_context *context);
void *temporary(int64_t count, size_t size); /* zeroed */

spr_context *cpu_with_threads(int threads);

/* Another context of the kind under test. */
spr_context *context_like_here(size_t memory_limit, spr_allocator allocator);

/* A device in host memory that poisons new buffers and counts transfers. */
spr_context *create_test_device(void);
size_t bytes_downloaded(const spr_context *context);

/* A path in a folder that is emptied after each test, and a path among the real matrices. */
const char *scratch_path(const char *name);
int count_scratch_files(void);
const char *real_matrix_path(const char *name);

/* `full`, or a twentieth of it where SPREORDER_TEST_SMALL asks, as under a sanitizer. */
int64_t large(int64_t full);

#endif
