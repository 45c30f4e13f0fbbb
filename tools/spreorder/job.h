/* One run of a subcommand: its contexts, its timed stages, and the objects they leave. */
#ifndef SPREORDER_TOOL_JOB_H
#define SPREORDER_TOOL_JOB_H

#include "report.h"
#include "settings.h"

enum { MAX_STAGES = 12 };
enum { USUAL_BLOCKS = 8 }; /* along the diagonal, where entries outside them are counted */

typedef struct stage_time {
    const char *name;
    double seconds;
} stage_time;

/* What is computed from the input. It is dropped whole if the job must move to the CPU. */
typedef struct results {
    spr_matrix *placed; /* the input, on the job's context */
    spr_ordering *ordering;
    spr_choice choice; /* its reason is empty unless the method is auto */
    spr_matrix *permuted;
    spr_names *row_names; /* these two once a permuted matrix or array is written */
    spr_names *column_names;
    spr_matrix *product;
    spr_plan *plan;
    spr_array *x;
    spr_array *permuted_x;
    spr_array *y;
    spr_partition_quality quality;
    spr_comparison *comparison;
    spr_solver *solver;
    spr_solve_report solved;
    double *history; /* each iteration's residual */
    int64_t history_length;
} results;

typedef struct job {
    settings settings;
    spr_error *error;
    report report;
    bool stdout_is_taken; /* by a file, so the report goes to standard error */
    /* Fails the job, though its files are written and its report is printed. */
    spr_error shortfall;
    spr_staging *staging;
    bool reads_b;
    spr_context *cpu;
    spr_context *gpu;
    spr_context *context; /* where work runs */
    spr_policy policy;
    stage_time stages[MAX_STAGES];
    int stage_count;
    const char *path; /* of the input */
    spr_metadata *metadata;
    int64_t block_size[2]; /* of the input: rows and columns; 0 if it has none */
    spr_names *names;      /* of the input's rows, if a flag needs them */
    spr_matrix *matrix;    /* the input, on the CPU */
    spr_matrix *factor;    /* a second one, by which it is multiplied */
    spr_array *array;      /* a dense input, on the CPU */
    spr_array *guess;      /* at x, on the CPU */
    spr_array *hints[2];   /* the coordinates and the near-null vectors, on the CPU */
    spr_ordering *given;   /* by --perm, on the CPU */
    results results;
} job;

typedef spr_status (*job_step)(job *run);

spr_status job_begin(job *run);
void job_end(job *run);

void job_drop_results(job *run);

/* Makes the job ready for another file. */
void job_forget_input(job *run);

/* Holds other libraries to the control group's cap, unless --memory takes charge. */
void job_confine(const job *run);

/* A message on standard error, unless --quiet. */
void job_note(const job *run, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* placement.c. Chooses the context that --device names. `auto` takes a GPU only where it can help.
 */
spr_status job_choose_device(job *run, bool gpu_helps);

/* Runs `work`. Under --device auto, runs it again on the CPU if the GPU's memory is too small. */
spr_status job_compute(job *run, job_step work);

/* timing.c. Times a step as --repeat says. A step frees what its last run made. */
spr_status job_stage(job *run, const char *name, job_step step);

/* The same for queued work, which is always warmed up and is timed on the device. */
spr_status job_queued_stage(job *run, const char *name, spr_work_fn work);

/* Runs `work` once, and adds its time to a stage's. */
spr_status job_time(job *run, const char *name, spr_work_fn work, void *user);

void job_report_seconds(job *run);

/* stages.c. Each fills one of the results. */
spr_status job_transfer(job *run);
spr_status job_reorder(job *run); /* by --method, or as `given` */
spr_status job_permute(job *run);

/* Reports the method that ran, and why auto chose it. */
void job_report_method(job *run);

/* Reports rows, cols and nnz. */
void job_report_shape(job *run, const spr_matrix *matrix);

/* reading.c. `-` is standard input. */
spr_status job_read_matrix(job *run, const char *path);
void job_pass_on_notes(job *run); /* which reading does itself, unless it keeps the bytes */
spr_status job_read_either(job *run, const char *path); /* sets `array` if the file is dense */
spr_status job_read_array(job *run, const char *path, spr_type type, spr_array **array);
/* An array of `rows` rows; a single row is taken as a column. */
spr_status job_read_operand(job *run, const char *path, const char *name, int64_t rows,
                            spr_array **array);

/* outputs.c. Fails if the output would replace an input that holds more than was read. */
spr_status job_protect_input(job *run, const char *path, const spr_metadata *metadata);

/* writing.c. `-` is standard output. */
bool is_standard_output(const char *path);
bool is_table(spr_format format); /* an edge list or an array, in text */
spr_format format_to_write(const char *path, spr_format given, bool is_array);
spr_status job_check_writing(job *run, const char *path, spr_write_options options, bool is_array);

spr_status job_write_matrix(job *run, const spr_matrix *matrix, const char *path);
spr_status job_write_array(job *run, const spr_array *array, const char *path);
spr_status job_write_list(job *run, const spr_array *array, const char *path); /* ignores --to */
spr_status job_write_bytes(job *run, const void *data, size_t bytes, const char *path);

/* These write to --output: the permuted matrix, with its vertices' weights and names, or the
 * input's own bytes with their rows moved. */
spr_status job_write_permuted(job *run);
spr_status job_write_table(job *run);
spr_status job_move_names(job *run);

/* Writes any id map, and puts all files in place. */
spr_status job_commit_outputs(job *run);

/* permutations.c. Sets `given` from any --perm and --column-perm, for the input that has been read.
 */
spr_status job_read_ordering(job *run);
spr_status job_write_permutation(job *run, bool of_columns, const char *path);

#endif
