#include "commands.h"

static bool is_complex(spr_type type) {
    return type == SPR_COMPLEX_F32 || type == SPR_COMPLEX_F64;
}

static bool is_transposed(const job *run) {
    return run->settings.plan.operation != SPR_NO_TRANSPOSE;
}

/* Leaves x in the job's array, with `length` rows. */
static spr_status load_x(job *run, int64_t length) {
    if (run->settings.x)
        return job_read_operand(run, run->settings.x, "an x", length, &run->array);
    TRY(spr_array_create(run->cpu, spr_vector_view(SPR_I32, length, NULL), &run->array,
                         run->error));
    int32_t *x = spr_array_data(run->array);
    for (int64_t j = 0; j < length; j++)
        x[j] = (int32_t)(1 + j % 7);
    return SPR_OK;
}

/* --type sets the precision. The product is complex if either operand is. */
static spr_status load(job *run) {
    settings *chosen = &run->settings;
    const spr_type asked = chosen->type;
    if (asked == SPR_I32 || asked == SPR_I64)
        return FAIL(run->error, SPR_ERROR_ARGUMENT, "products are computed in floating point");
    if (asked > SPR_PATTERN) {
        chosen->read.type = SPR_F64;
        chosen->read.keep_type = true;
    }
    TRY(job_read_matrix(run, chosen->operands[0]));
    TRY(job_read_ordering(run));
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    TRY(load_x(run, is_transposed(run) ? a.rows : a.cols));
    const spr_array_view x = spr_array_get_view(run->array);
    const spr_type precision = asked > SPR_PATTERN ? asked : a.type;
    const bool single = precision == SPR_F32 || precision == SPR_COMPLEX_F32;
    if (is_complex(asked) || is_complex(a.type) || is_complex(x.type))
        chosen->plan.type = single ? SPR_COMPLEX_F32 : SPR_COMPLEX_F64;
    else
        chosen->plan.type = single ? SPR_F32 : SPR_F64;
    chosen->plan.columns = x.cols > 0 ? x.cols : 1;
    chosen->plan.already_permuted = true;
    chosen->write.comments = NULL;
    return SPR_OK;
}

static spr_status make_plan(job *run) {
    results *made = &run->results;
    spr_plan_free(made->plan);
    return spr_plan_create(made->permuted, made->ordering, &run->settings.plan, &run->policy,
                           &made->plan, run->error);
}

static spr_status place_vectors(job *run) {
    results *made = &run->results;
    spr_array *typed;
    TRY(spr_array_cast(run->array, run->settings.plan.type, &typed, run->error));
    const spr_status status = spr_array_copy(typed, run->context, &made->x, run->error);
    spr_array_free(typed);
    TRY(status);
    TRY(spr_array_permute(made->x, made->ordering, is_transposed(run) ? SPR_ROWS : SPR_COLUMNS,
                          &made->permuted_x, run->error));
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    spr_array_view shape = spr_array_get_view(made->x);
    shape.rows = is_transposed(run) ? a.cols : a.rows;
    return spr_array_create(run->context, shape, &made->y, run->error);
}

static spr_status multiply_permuted(void *user, spr_error *error) {
    const results *made = &((job *)user)->results;
    return spr_plan_multiply(made->plan, SPR_PERMUTED_ORDER, 1, made->permuted_x, 0, made->y,
                             error);
}

static spr_status multiply_original(void *user, spr_error *error) {
    const results *made = &((job *)user)->results;
    return spr_plan_multiply(made->plan, SPR_ORIGINAL_ORDER, 1, made->x, 0, made->y, error);
}

static spr_status compute(job *run) {
    TRY(job_transfer(run));
    TRY(job_reorder(run));
    TRY(job_permute(run));
    spr_matrix_free(run->results.placed);
    run->results.placed = NULL;
    TRY(job_stage(run, "plan", make_plan));
    TRY(place_vectors(run));
    TRY(job_queued_stage(run, "spmv", multiply_permuted));
    return job_queued_stage(run, "spmv_original_order", multiply_original);
}

static spr_status spmv(job *run) {
    const settings *chosen = &run->settings;
    TRY(job_choose_device(run, true));
    if (run->context == run->cpu && chosen->plan.kernel != SPR_KERNEL_TUNED)
        return FAIL(run->error, SPR_ERROR_ARGUMENT, "the %s kernel runs only on a GPU",
                    spr_kernel_name(chosen->plan.kernel));
    TRY(load(run));
    TRY(job_compute(run, compute));
    const results *made = &run->results;
    const spr_type storage =
        chosen->plan.storage == SPR_TYPE_AUTO ? chosen->plan.type : chosen->plan.storage;
    if (storage != chosen->plan.type)
        job_note(run, "--storage f32 rounds A's values to 24 bits, so y has about 7 right digits");
    spr_product_check check = SPR_PRODUCT_CHECK_INIT;
    TRY(spr_check_product(run->matrix, chosen->plan.operation, run->array, made->y, &check,
                          run->error));
    if (chosen->output)
        TRY(job_write_array(run, made->y, chosen->output));
    report *out = &run->report;
    job_report_shape(run, run->matrix);
    job_report_method(run);
    report_text(out, "device", spr_context_name(run->context));
    report_text(out, "kernel", spr_kernel_name(chosen->plan.kernel));
    report_text(out, "type", spr_type_name(chosen->plan.type));
    report_text(out, "storage", spr_type_name(storage));
    report_text(out, "encoding", spr_plan_encoding(made->plan));
    report_count(out, "plan_bytes", (int64_t)spr_plan_get_memory(made->plan).encodings);
    report_real(out, "norm_y", check.norm_y, 15);
    report_real(out, "relative_error", check.relative_error, 2);
    return SPR_OK;
}

const command spmv_command = {.name = "spmv",
                              .usage = "A [--x X] [-o Y] [--method M | --perm P] [--kernel K]",
                              .summary = "Reorders, multiplies, and gives y in A's original order",
                              .example = "mesh.mtx --method rcm --x x.txt -o y.txt",
                              .operands = 1,
                              .flag_sets = FLAGS_READ | FLAGS_WRITE | FLAGS_OUTPUT | FLAGS_METHOD |
                                           FLAGS_METIS | FLAGS_TUNING | FLAGS_SEED | FLAGS_SIDE |
                                           FLAGS_PRODUCT | FLAGS_STORAGE | FLAGS_REPEAT |
                                           FLAGS_PERMUTATION | FLAGS_PERMUTATION_FORM | FLAGS_NAMES,
                              .output = VECTOR_FILE,
                              .multiplies = true,
                              .run = spmv};
