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

/* Registers a test, to run `loops` times with _i counting, or counts it as skipped. */
void add_test(const TTest *test, int where, int loops);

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

void add_core_tests(void);
void add_import_tests(void);
void add_convert_tests(void);
void add_padded_layout_tests(void);
void add_own_layout_tests(void);
void add_held_import_tests(void);
void add_algebra_tests(void);
void add_assembly_tests(void);
void add_node_tests(void);
void add_own_kernel_tests(void);
void add_route_tests(void);
void add_array_tests(void);
void add_ordering_tests(void);
void add_method_tests(void);
void add_plan_tests(void);
void add_sliced_tests(void);
void add_patch_tests(void);
void add_segment_tests(void);
void add_encoding_tests(void);
void add_format_choice_tests(void);
void add_auto_tests(void);
void add_compare_tests(void);
void add_partition_tests(void);
void add_graph_method_tests(void);
void add_dissection_tests(void);
void add_structural_tests(void);
void add_feature_tests(void);
void add_solution_tests(void);
void add_solve_failure_tests(void);
void add_solve_scaling_tests(void);
void add_singular_tests(void);
void add_accuracy_tests(void);
void add_preconditioner_tests(void);
void add_solve_loop_tests(void);
void add_matrix_market_tests(void);
void add_table_tests(void);
void add_edge_tests(void);
void add_output_tests(void);
void add_format_tests(void);
void add_real_matrix_tests(void);
void add_mmio_tests(void);
void add_locale_tests(void);
void add_whole_tests(void);
void add_allocation_tests(void);
void add_replay_tests(void);
void add_cuda_tests(void);
void add_stream_tests(void);
void add_card_tests(void);
void add_guest_tests(void);
void add_sample_tests(void);

#endif
