/* Times the CPU's steps on one f64 Matrix Market file, and prints a JSON object for cpu.py.
 *
 *   bench_cpu_steps FILE THREADS OUTPUT          every step: the median of 3 runs
 *   bench_cpu_steps FILE THREADS OUTPUT memory   read, RCM, permute and write once, for the peak */
#include <spreorder/spreorder.h>

#include <stdlib.h>
#include <string.h>

typedef struct bench {
    spr_context *cpu;
    const char *input;
    const char *output;
    spr_matrix *a;
    spr_matrix *result;
    spr_ordering *rcm;
    spr_matrix_view shuffled;
    spr_plan *plan;
    spr_array *x;
    spr_array *y;
} bench;

static void check(spr_status status, const spr_error *error) {
    if (status != SPR_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static spr_status read_file(void *user, spr_error *error) {
    bench *b = user;
    return spr_matrix_read(b->cpu, spr_from_path(b->input), NULL, &b->result, error);
}

static spr_status write_file(void *user, spr_error *error) {
    const bench *b = user;
    return spr_matrix_write(b->a, spr_to_path(b->output), NULL, error);
}

static spr_status assemble(void *user, spr_error *error) {
    bench *b = user;
    spr_matrix *coo;
    check(spr_matrix_borrow(b->cpu, b->shuffled, &coo, error), error);
    const spr_status status = spr_matrix_convert(coo, SPR_CSR, b->cpu, NULL, &b->result, error);
    spr_matrix_free(coo);
    return status;
}

static spr_status transpose(void *user, spr_error *error) {
    bench *b = user;
    return spr_matrix_convert(b->a, SPR_CSC, b->cpu, NULL, &b->result, error);
}

static spr_status order(void *user, spr_error *error) {
    bench *b = user;
    spr_ordering_free(b->rcm);
    return spr_reorder(b->a, "rcm", NULL, NULL, &b->rcm, error);
}

static spr_status permute(void *user, spr_error *error) {
    bench *b = user;
    return spr_matrix_permute(b->a, b->rcm, SPR_BOTH_SIDES, NULL, &b->result, error);
}

static spr_status multiply(void *user, spr_error *error) {
    const bench *b = user;
    return spr_plan_multiply(b->plan, SPR_ORIGINAL_ORDER, 1, b->x, 0, b->y, error);
}

static int compare_seconds(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_median(bench *b, const char *key, spr_work_fn work, int runs) {
    spr_error error;
    double seconds[32];
    for (int run = 0; run < runs; run++) {
        remove(b->output);
        check(spr_context_time(b->cpu, work, b, &seconds[run], &error), &error);
        spr_matrix_free(b->result);
        b->result = NULL;
    }
    qsort(seconds, (size_t)runs, sizeof *seconds, compare_seconds);
    printf(", \"%s\": %g", key, seconds[runs / 2]);
}

static void time_assembly(bench *b, spr_error *error) {
    spr_matrix *coo;
    check(spr_matrix_convert(b->a, SPR_COO, b->cpu, NULL, &coo, error), error);
    const spr_matrix_view sorted = spr_matrix_get_view(coo);
    double *values = malloc((size_t)sorted.nnz * (sizeof(double) + 2 * sizeof(int32_t)));
    if (!values)
        exit(EXIT_FAILURE);
    int32_t *rows = (int32_t *)(void *)(values + sorted.nnz);
    int32_t *cols = rows + sorted.nnz;
    for (int64_t k = 0; k < sorted.nnz; k++) {
        const int64_t other = random() % (k + 1);
        if (other < k) {
            rows[k] = rows[other];
            cols[k] = cols[other];
            values[k] = values[other];
        }
        rows[other] = ((const int32_t *)sorted.row_indices)[k];
        cols[other] = ((const int32_t *)sorted.col_indices)[k];
        values[other] = ((const double *)sorted.values)[k];
    }
    b->shuffled = (spr_matrix_view){SPR_COO,    SPR_32_32, SPR_F64, sorted.rows, sorted.cols,
                                    sorted.nnz, NULL,      rows,    cols,        values};
    print_median(b, "assemble", assemble, 3);
    free(values);
    spr_matrix_free(coo);
}

static void time_steps(bench *b, spr_error *error) {
    print_median(b, "read", read_file, 3);
    print_median(b, "write", write_file, 3);
    time_assembly(b, error);
    print_median(b, "transpose", transpose, 3);
    print_median(b, "rcm", order, 3);
    print_median(b, "permute", permute, 3);
    const spr_matrix_view a = spr_matrix_get_view(b->a);
    check(spr_plan_create(b->a, NULL, NULL, NULL, &b->plan, error), error);
    check(spr_array_import(b->cpu, spr_vector_view(SPR_F64, a.cols, a.values), &b->x, error),
          error);
    check(spr_array_create(b->cpu, spr_vector_view(SPR_F64, a.rows, NULL), &b->y, error), error);
    print_median(b, "product", multiply, 31);
}

/* The high-water mark counts mapped pages too. Unlike getrusage's, it starts afresh at exec. */
static void measure_memory(bench *b, spr_error *error) {
    check(order(b, error), error);
    check(permute(b, error), error);
    check(spr_matrix_write(b->result, spr_to_path(b->output), NULL, error), error);
    FILE *status = fopen("/proc/self/status", "r");
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0)
            printf(", \"peak_bytes\": %.0f", 1024 * strtod(line + 6, NULL));
    if (status)
        fclose(status);
}

int main(int count, char **words) {
    if (count < 4) {
        fputs("usage: bench_cpu_steps FILE THREADS OUTPUT [memory]\n", stderr);
        return EXIT_FAILURE;
    }
    spr_error error;
    spr_cpu_options options = SPR_CPU_OPTIONS_INIT;
    options.threads = (int)strtol(words[2], NULL, 10);
    bench b = {.input = words[1], .output = words[3]};
    check(spr_context_create_cpu(&options, &b.cpu, &error), &error);
    check(spr_matrix_read(b.cpu, spr_from_path(b.input), NULL, &b.a, &error), &error);
    printf("{\"csr_bytes\": %zu", spr_matrix_bytes(b.a));
    (count > 4 ? measure_memory : time_steps)(&b, &error);
    puts("}");
    return EXIT_SUCCESS;
}
