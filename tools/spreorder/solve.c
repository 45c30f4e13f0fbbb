#include "commands.h"
#include "memory.h"

#include <string.h>

/* b = A times ones, in A's precision. */
static spr_status make_b(job *run) {
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    spr_array *ones;
    TRY(spr_array_create(run->cpu, spr_vector_view(SPR_F32, a.cols, NULL), &ones, run->error));
    float *values = spr_array_data(ones);
    for (int64_t j = 0; j < a.cols; j++)
        values[j] = 1;
    spr_array *wide = NULL;
    spr_status status =
        a.type == SPR_PATTERN ? spr_array_cast(ones, SPR_F64, &wide, run->error) : SPR_OK;
    if (status == SPR_OK)
        status = spr_multiply(run->matrix, wide ? wide : ones, NULL, &run->array, run->error);
    spr_array_free(wide);
    spr_array_free(ones);
    job_note(run, "no B was given, so b is A times ones");
    return status;
}

static spr_status read_own_b(job *run, const char *path) {
    if (strcmp(path, "-") == 0)
        return FAIL(run->error, SPR_ERROR_ARGUMENT,
                    "--own-b reads the bundle twice, so it takes a file");
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.member = "*_b";
    return spr_array_read(run->cpu, spr_from_path(path), &options, &run->array, run->error);
}

static spr_status load(job *run) {
    const settings *chosen = &run->settings;
    if (chosen->operand_count > 2 - chosen->own_b)
        return FAIL(run->error, SPR_ERROR_ARGUMENT,
                    "solve takes A, and at most one of B and --own-b");
    TRY(job_read_matrix(run, chosen->operands[0]));
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    if (chosen->own_b)
        TRY(read_own_b(run, chosen->operands[0]));
    else if (chosen->operand_count == 2)
        TRY(job_read_operand(run, chosen->operands[1], "a b", a.rows));
    else
        return make_b(run);
    if (chosen->type != SPR_F32 && chosen->type != SPR_COMPLEX_F32)
        return SPR_OK;
    const spr_type given = spr_array_get_view(run->array).type;
    spr_array *single;
    TRY(spr_array_cast(run->array,
                       given == SPR_COMPLEX_F64 || given == SPR_COMPLEX_F32 ? SPR_COMPLEX_F32
                                                                            : SPR_F32,
                       &single, run->error));
    spr_array_free(run->array);
    run->array = single;
    return SPR_OK;
}

static spr_status prepare(job *run) {
    spr_solve_options options = run->settings.solve;
    options.method = run->settings.method;
    options.storage = run->settings.plan.storage;
    options.reorder = &run->settings.reorder;
    spr_solver_free(run->results.solver);
    return spr_solver_create(run->results.placed, &options, &run->policy, &run->results.solver,
                             run->error);
}

static spr_status find_x(job *run) {
    results *made = &run->results;
    spr_array_free(made->x);
    made->solved = (spr_solve_report)SPR_SOLVE_REPORT_INIT;
    return spr_solver_solve(made->solver, run->array, &run->policy, &made->x, &made->solved,
                            run->error);
}

static spr_status compute(job *run) {
    TRY(job_transfer(run));
    TRY(job_stage(run, "prepare", prepare));
    return job_stage(run, "solve", find_x);
}

/* The first factorisation maps the BLAS's workspace, little of which is ever touched. Under a cap
 * it must be there before the mappings are counted. */
static void warm_up_the_blas(job *run) {
    const spr_matrix_view one = {SPR_DENSE, SPR_32_32, SPR_F64, 1, 1, 1, .values = &(double){1}};
    spr_solve_options options = SPR_SOLVE_OPTIONS_INIT;
    options.kind = SPR_SOLVER_LU;
    spr_matrix *matrix;
    spr_solver *solver = NULL;
    if (spr_matrix_borrow(run->cpu, one, &matrix, NULL) == SPR_OK)
        spr_solver_create(matrix, &options, NULL, &solver, NULL);
    spr_solver_free(solver);
    spr_matrix_free(matrix);
}

static void note_storage(job *run) {
    const spr_solver_kind kind = run->results.solved.solver;
    if (kind == SPR_SOLVER_CG || kind == SPR_SOLVER_BICGSTAB)
        job_note(run, "--storage f32 rounds A's values to 24 bits within the iteration; the "
                      "residual is that of A itself");
    else
        job_note(run, "--storage f32 had no effect, as %s does not iterate", spr_solver_name(kind));
}

static spr_status solve(job *run) {
    settings *chosen = &run->settings;
    /* A small system is solved before a GPU could be opened. */
    enum { GPU_ROWS = 50000 };
    const bool is_automatic = strcmp(chosen->device, "auto") == 0;
    if (!is_automatic)
        TRY(job_choose_device(run, true));
    TRY(load(run));
    if (is_automatic)
        TRY(job_choose_device(run, chosen->solve.kind <= SPR_SOLVER_BICGSTAB &&
                                       spr_matrix_get_view(run->matrix).rows >= GPU_ROWS));
    if (memory_is_capped())
        warm_up_the_blas(run);
    TRY(job_compute(run, compute));
    if (chosen->plan.storage == SPR_F32)
        note_storage(run);
    chosen->write.comments = NULL;
    if (chosen->output)
        TRY(job_write_array(run, run->results.x, chosen->output));
    const spr_solve_report *solved = &run->results.solved;
    report *out = &run->report;
    job_report_shape(run, run->matrix);
    report_text(out, "b",
                chosen->own_b                ? "the bundle's own"
                : chosen->operand_count == 2 ? chosen->operands[1]
                                             : "A times ones");
    report_text(out, "solver", spr_solver_name(solved->solver));
    report_text(out, "method", solved->method);
    report_text(out, "device",
                spr_context_name(solved->device == SPR_CUDA ? run->context : run->cpu));
    report_text(out, "type", spr_type_name(spr_array_get_view(run->results.x).type));
    report_text(out, "account", solved->account[0] ? solved->account : NULL);
    report_real(out, "relative_residual", solved->relative_residual, 3);
    report_real(out, "backward_error", solved->backward_error, 3);
    report_count(out, "iterations", solved->iterations);
    report_count(out, "rank", solved->rank);
    job_report_seconds(run);
    return SPR_OK;
}

const command solve_command = {
    .name = "solve",
    .usage = "A [B] [-o X] [--solver S] [--method M]",
    .summary = "Solves A x = b, or its least-squares problem",
    .example = "stiffness.mtx load.txt -o x.txt",
    .details = "Without B, b is A times ones. B may have several columns.",
    .operands = 1,
    .takes_more = true,
    .flag_sets = FLAGS_READ | FLAGS_WRITE | FLAGS_OUTPUT | FLAGS_METHOD | FLAGS_METIS |
                 FLAGS_TUNING | FLAGS_SEED | FLAGS_SOLVE | FLAGS_STORAGE | FLAGS_REPEAT,
    .run = solve};
