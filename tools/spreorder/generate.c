#include "commands.h"

#include <string.h>

typedef struct kind {
    const char *name;
    const char *family;
    int64_t size;
    bool has_degree;
    bool scramble;
    spr_generated_values values;
} kind;

/* The default sizes are those of the benchmark suite. */
static const kind KINDS[] = {
    {"box27", "box27", 128, false, false, SPR_VALUES_RANDOM},
    {"star5", "star5", 3072, false, false, SPR_VALUES_RANDOM},
    {"star7", "star7", 128, false, false, SPR_VALUES_RANDOM},
    {"rgg2d", "rgg2d", 1 << 22, true, false, SPR_VALUES_RANDOM},
    {"fem3", "fem3", 500000, true, false, SPR_VALUES_RANDOM},
    {"rmat", "rmat", 21, true, true, SPR_VALUES_RANDOM},
    {"rmat21", "rmat", 21, true, true, SPR_VALUES_RANDOM},
    {"laplacian", "star5", 800, false, false, SPR_VALUES_LAPLACIAN},
    {NULL, NULL, 0, false, false, SPR_VALUES_RANDOM},
};

static spr_status make_matrix(job *run) {
    const settings *chosen = &run->settings;
    return spr_generate(run->cpu, chosen->operands[0], chosen->size, &chosen->generate,
                        &run->matrix, run->error);
}

static spr_status generate(job *run) {
    settings *chosen = &run->settings;
    const kind *found = KINDS;
    while (found->name && strcmp(found->name, chosen->operands[0]) != 0)
        found++;
    if (!found->name)
        return FAIL(run->error, SPR_ERROR_ARGUMENT, "there is no kind '%s'", chosen->operands[0]);
    if (!chosen->output)
        return FAIL(run->error, SPR_ERROR_ARGUMENT, "generate needs -o");
    if (is_given(chosen, "degree") && !found->has_degree)
        return FAIL(run->error, SPR_ERROR_ARGUMENT, "--degree is not for a grid such as %s",
                    found->name);
    if (is_given(chosen, "values") && found->values > chosen->generate.values)
        return FAIL(run->error, SPR_ERROR_ARGUMENT, "%s has its own values; star5 takes --values",
                    found->name);
    TRY(job_choose_device(run, false));
    chosen->operands[0] = (char *)found->family;
    chosen->size = chosen->size ? chosen->size : found->size;
    chosen->generate.type = chosen->type;
    chosen->generate.scramble |= found->scramble;
    if (found->values != SPR_VALUES_RANDOM)
        chosen->generate.values = found->values;
    TRY(job_stage(run, "generate", make_matrix));
    TRY(job_write_matrix(run, run->matrix, chosen->output));
    job_report_shape(run, run->matrix);
    return SPR_OK;
}

const command generate_command = {
    .name = "generate",
    .usage = "KIND [--size N] -o OUT",
    .summary = "Makes a seeded test matrix",
    .example = "box27 --size 64 --scramble -o box.npz",
    .details = "Kinds, with their default sizes:\n"
               "  box27 128      27-point stencil on a cubic grid of that side\n"
               "  star7 128      7-point stencil on a cubic grid\n"
               "  star5 3072     5-point stencil on a square grid\n"
               "  laplacian 800  star5 with --values laplacian\n"
               "  rgg2d 4194304  random points in a square, joined within a radius\n"
               "  fem3 500000    the same in a cube, each entry a 3x3 block\n"
               "  rmat 21        symmetrised R-MAT graph of 2^size rows, always scrambled",
    .operands = 1,
    .flag_sets = FLAGS_WRITE | FLAGS_OUTPUT | FLAGS_GENERATE | FLAGS_SEED,
    .output = MATRIX_FILE,
    .run = generate};
