#include "settings.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef enum flag_kind { SWITCH, TEXT, INT, INT64, REAL, CHOICE } flag_kind;

typedef struct flag {
    unsigned set;
    flag_kind kind;
    const char *name;
    /* What the value looks like. For a CHOICE: the words for `first`, first + 1, ..., between |. */
    const char *value;
    int first; /* for a number: the least allowed */
    size_t offset;
    const char *help;
} flag;

#define AT(field) offsetof(settings, field)
#define FORMATS "mtx|edges|csv|tsv|metis|hb|npz|npy|text"

// clang-format off
static const flag FLAGS[] = {
    {FLAGS_OUTPUT, TEXT, "output", "FILE", 0, AT(output), "where to write; -o for short, - for standard output"},
    {FLAGS_METHOD, TEXT, "method", "M", 0, AT(method), "the ordering; see below"},
    {FLAGS_PERMUTATION, TEXT, "perm", "FILE", 0, AT(permutation), "line i: the new position of old row i"},
    {FLAGS_PERMUTATION, TEXT, "column-perm", "FILE", 0, AT(column_permutation), "the same for columns that move differently"},
    {FLAGS_SIDE, CHOICE, "side", "both|rows|columns", SPR_BOTH_SIDES, AT(reorder.side), "what moves"},
    {FLAGS_INVERSE, SWITCH, "inverse", "", 0, AT(inverse), "undo the permutation"},
    {FLAGS_PRODUCT, TEXT, "x", "FILE", 0, AT(x), "a vector or dense matrix; default x[j] = 1 + j mod 7"},
    {FLAGS_PRODUCT, CHOICE, "kernel", "tuned|cusparse|warp", SPR_KERNEL_TUNED, AT(plan.kernel), "the last two need a GPU"},
    {FLAGS_PRODUCT, CHOICE, "operation", "none|transpose|conjugate-transpose", SPR_NO_TRANSPOSE, AT(plan.operation), "applied to A"},
    {FLAGS_REPEAT, INT, "repeat", "N", 1, AT(repeat), "warm up, then time each stage N times"},
    {FLAGS_GENERATE, INT64, "size", "N", 1, AT(size), "a grid's side, the points, or R-MAT's scale"},
    {FLAGS_GENERATE, REAL, "degree", "D", 0, AT(generate.degree), "mean degree, or R-MAT's edge factor"},
    {FLAGS_GENERATE, SWITCH, "scramble", "", 0, AT(generate.scramble), "renumber at random"},
    {FLAGS_GENERATE, CHOICE, "values", "random|laplacian", SPR_VALUES_RANDOM, AT(generate.values), "unsymmetric, or positive definite"},
    {FLAGS_INFO, SWITCH, "fill", "", 0, AT(fill), "count the entries of the Cholesky factor"},
    {FLAGS_INFO, SWITCH, "triangles", "", 0, AT(triangles), "count the graph's triangles"},
    {FLAGS_INFO, TEXT, "jaccard", "FILE", 0, AT(jaccard), "write the matrix of the edges' Jaccard weights"},
    {FLAGS_INFO, INT64, "blocks", "K", 1, AT(blocks), "diagonal blocks for off_block_nnz; default 8"},
    {FLAGS_INFO, INT64, "heatmap", "N", 1, AT(size), "cells along the heatmap's side; default 8"},
    {FLAGS_PICTURE, INT64, "size", "N", 1, AT(size), "pixels or cells along the longer side"},
    {FLAGS_PARTITION, TEXT, "perm", "FILE", 0, AT(permutation), "line i: the new position of old row i"},
    {FLAGS_PARTITION, TEXT, "vertex-weights", "FILE", 0, AT(vertex_weights), "whole numbers, a row a vertex"},
    {FLAGS_PARTITION, CHOICE, "edge-weights", "yes|no", YES, AT(edge_weights), "weigh edges by |value|; default for METIS graphs"},
    {FLAGS_COMPARE, TEXT, "methods", "M,...", 0, AT(method_list), "default all but random and auto"},
    {FLAGS_COMPARE, TEXT, "html", "FILE", 0, AT(html), "also write a page with pictures"},
    {FLAGS_COMPARE, TEXT, "csv", "FILE", 0, AT(csv), "also write the table; - for standard output"},
    {FLAGS_SOLVE, CHOICE, "solver", "auto|cg|bicgstab|tridiagonal|cholesky|lu|qr", SPR_SOLVER_AUTO, AT(solve.kind), "default auto"},
    {FLAGS_SOLVE, SWITCH, "own-b", "", 0, AT(own_b), "take b from A's SuiteSparse bundle"},
    {FLAGS_SOLVE, REAL, "tolerance", "T", 0, AT(solve.tolerance), "cg, bicgstab: the relative residual to reach"},
    {FLAGS_SOLVE, INT64, "max-iterations", "N", 1, AT(solve.max_iterations), "cg, bicgstab: default by the size"},
    {FLAGS_SOLVE, REAL, "rank-tolerance", "T", 0, AT(solve.rank_tolerance), "qr: the norm up to which a column counts as zero"},
    {FLAGS_SEED, INT64, "seed", "N", 0, AT(seed), "default 1"},

    {FLAGS_TUNING, CHOICE, "effort", "normal|high", SPR_EFFORT_NORMAL, AT(reorder.rcm_effort), "rcm: high tries more starts"},
    {FLAGS_TUNING, INT, "resolution", "16|32|64", 16, AT(reorder.gray_resolution), "gray: bits in a row's bitmap"},
    {FLAGS_TUNING, INT64, "nnz-threshold", "N", 0, AT(reorder.gray_threshold), "gray: the longest sparse row"},
    {FLAGS_TUNING, INT64, "group-size", "N", 1, AT(reorder.gray_group_size), "gray: row lengths in a group"},
    {FLAGS_TUNING, SWITCH, "rising", "", 0, AT(reorder.degree_rising), "degree: lowest first"},
    {FLAGS_METIS, INT64, "parts", "K", 1, AT(reorder.metis_parts), "how many; the method metis takes one for 4,096 rows"},
    {FLAGS_METIS, SWITCH, "recursive", "", 0, AT(reorder.metis_recursive), "metis: bisect instead of k-way"},
    {FLAGS_METIS, CHOICE, "objective", "cut|volume", SPR_METIS_CUT, AT(reorder.metis_objective), "metis: what to minimise"},
    {FLAGS_METIS, SWITCH, "random-matching", "", 0, AT(reorder.metis_random_matching), "metis, metis-nd: coarsen at random"},
    {FLAGS_METIS, INT, "imbalance", "N", 1, AT(reorder.metis_imbalance), "metis, metis-nd: excess in thousandths"},
    {FLAGS_METIS, INT, "iterations", "N", 1, AT(reorder.metis_iterations), "metis, metis-nd: refinement passes"},
    {FLAGS_METIS, INT, "tries", "N", 1, AT(reorder.metis_tries), "metis, metis-nd: cuts to choose among"},
    {FLAGS_TUNING, REAL, "dense", "D", -1, AT(reorder.amd_dense), "amd, colamd: over D sqrt(n) entries is dense; default 10"},
    {FLAGS_TUNING, SWITCH, "no-absorption", "", 0, AT(reorder.amd_no_absorption), "amd, colamd: no aggressive absorption"},
    {FLAGS_TUNING, INT64, "hubs", "K", 1, AT(reorder.slashburn_hubs), "slashburn: removed in a round; default 1 in 200"},
    {FLAGS_TUNING, INT64, "calls", "N", 1, AT(plan.calls), "auto: the products expected; default many"},
    {FLAGS_TUNING, CHOICE, "order", "original|permuted", SPR_ORIGINAL_ORDER, AT(order), "auto: how they will number x and y; default permuted"},

    {FLAGS_READ, CHOICE, "from", FORMATS, SPR_FORMAT_MATRIX_MARKET, AT(read.format), "the input's format"},
    {FLAGS_READ, CHOICE, "symmetry", "general|symmetric|skew-symmetric|hermitian", SPR_GENERAL, AT(read.symmetry), "overrides or replaces the banner"},
    {FLAGS_READ, TEXT, "member", "NAME", 0, AT(read.member), "which file of an archive"},
    {FLAGS_READ, INT, "base", "N", 0, AT(read.index_base), "edge lists: the id of row 0"},
    {FLAGS_READ, SWITCH, "compact", "", 0, AT(read.compact), "edge lists: renumber the ids that occur"},
    {FLAGS_READ, TEXT, "id-map", "FILE", 0, AT(id_map), "with --compact: save each row's old id"},
    {FLAGS_READ, SWITCH, "symmetrize", "", 0, AT(read.symmetrize), "edge lists: add missing reverse edges"},
    {FLAGS_READ, TEXT, "fields", "S,T[,W]", 0, AT(fields), "edge lists: source, target and weight fields, from 1"},
    {FLAGS_READ, CHOICE, "header", "yes|no", SPR_HEADER_PRESENT, AT(read.header), "whether a table's first row is names"},
    {FLAGS_READ, CHOICE, "decimal", "point|comma", 1, AT(decimal_mark), "a table's decimal mark"},
    {FLAGS_READ, INT64, "max-dimension", "N", 1, AT(read.max_dimension), "accept N rows, however few the entries"},

    {FLAGS_WRITE, CHOICE, "to", FORMATS, SPR_FORMAT_MATRIX_MARKET, AT(write.format), "the output's format"},
    {FLAGS_WRITE, CHOICE, "store", "auto|general|symmetric|skew-symmetric|hermitian", SPR_SYMMETRY_AUTO, AT(write.symmetry), "mtx: check, and store one triangle"},
    {FLAGS_WRITE, CHOICE, "layout", "csr|csc|coo", SPR_CSR, AT(output_layout), "npz: the layout stored"},
    {FLAGS_WRITE, INT, "output-base", "N", 0, AT(write.index_base), "edge lists: the id written for row 0"},
    {FLAGS_WRITE, SWITCH, "as-graph", "", 0, AT(write.as_graph), "metis: write A + A^T's pattern, less its diagonal"},

    {FLAGS_COMMON, TEXT, "device", "auto|cpu|cuda[:N]", 0, AT(device), "where to compute"},
    {FLAGS_COMMON, INT64, "device-memory", "MIB", 1, AT(device_mebibytes), "the most GPU memory to use"},
    {FLAGS_COMMON, INT, "threads", "N", 1, AT(threads), "CPU threads; default all"},
    {FLAGS_COMMON, CHOICE, "type", "pattern|i32|i64|f32|f64|cf32|cf64", SPR_PATTERN, AT(type), "of the values; default the file's"},
    {FLAGS_COMMON, SWITCH, "json", "", 0, AT(json), "print the result as JSON"},
    {FLAGS_COMMON, SWITCH, "quiet", "", 0, AT(quiet), "no notes and no progress bar"},
    {FLAGS_COMMON, SWITCH, "explain", "", 0, AT(explain), "print the conversions taken"},
    {FLAGS_COMMON, SWITCH, "help", "", 0, AT(help), "print this"},
    {FLAGS_COMMON, SWITCH, "version", "", 0, AT(version), "print the version"},
};
// clang-format on

enum { FLAG_COUNT = sizeof FLAGS / sizeof *FLAGS, HELP_COLUMN = 30 };

void set_error(spr_error *error, spr_status status, const char *format, ...) {
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void print_flags(FILE *stream, unsigned flag_sets) {
    for (int i = 0; i < FLAG_COUNT; i++) {
        if (!(FLAGS[i].set & flag_sets))
            continue;
        const int width = fprintf(stream, "  --%s %s", FLAGS[i].name, FLAGS[i].value);
        if (width >= HELP_COLUMN)
            fputc('\n', stream);
        fprintf(stream, "%*s%s\n", HELP_COLUMN - (width >= HELP_COLUMN ? 0 : width), "",
                FLAGS[i].help);
    }
}

static spr_status store_choice(const flag *option, const char *text, void *field,
                               spr_error *error) {
    int choice = option->first;
    for (const char *word = option->value; *word; choice++) {
        const size_t length = strcspn(word, "|");
        if (strlen(text) == length && strncmp(text, word, length) == 0) {
            memcpy(field, &choice, sizeof choice);
            return SPR_OK;
        }
        word += length + (word[length] == '|');
    }
    return FAIL(error, SPR_ERROR_ARGUMENT, "--%s takes %s, not '%s'", option->name, option->value,
                text);
}

static spr_status store_number(const flag *option, const char *text, void *field,
                               spr_error *error) {
    char *end;
    errno = 0;
    const double real = option->kind == REAL ? strtod(text, &end) : 0;
    const int64_t integer = option->kind == REAL ? 0 : strtoll(text, &end, 10);
    if (errno || end == text || *end || !(real + (double)integer >= option->first) ||
        (option->kind == INT && integer > INT_MAX))
        return FAIL(error, SPR_ERROR_ARGUMENT, "--%s takes a %snumber of at least %d, not '%s'",
                    option->name, option->kind == REAL ? "" : "whole ", option->first, text);
    if (option->kind == REAL)
        *(double *)field = real;
    else if (option->kind == INT)
        *(int *)field = (int)integer;
    else
        *(int64_t *)field = integer;
    return SPR_OK;
}

/* Parses the flag at words[*at], and steps over its value. */
static spr_status parse_flag(int count, char **words, int *at, unsigned flag_sets, settings *parsed,
                             spr_error *error) {
    const char *word = words[*at];
    const char *name = strcmp(word, "-o") == 0   ? "output"
                       : strcmp(word, "-h") == 0 ? "help"
                                                 : word + 2;
    const size_t length = strcspn(name, "=");
    const flag *option = NULL;
    for (int i = 0; i < FLAG_COUNT && (word[1] == '-' || name != word + 2); i++)
        if ((FLAGS[i].set & flag_sets) && strlen(FLAGS[i].name) == length &&
            strncmp(FLAGS[i].name, name, length) == 0)
            option = &FLAGS[i];
    if (!option)
        return FAIL(error, SPR_ERROR_ARGUMENT, "this command has no flag %s", word);
    const bool shapes =
        option->set & (FLAGS_READ | FLAGS_TUNING | FLAGS_METIS | FLAGS_SEED | FLAGS_SIDE);
    const int word_count = option->kind == SWITCH || name[length] || *at + 1 == count ? 1 : 2;
    for (int i = 0; shapes && i < word_count && parsed->shaping_count < MAX_LISTED; i++)
        parsed->shaping[parsed->shaping_count++] = words[*at + i];
    void *field = (char *)parsed + option->offset;
    if (option->kind == SWITCH) {
        *(bool *)field = true;
        return name[length] ? FAIL(error, SPR_ERROR_ARGUMENT, "--%s takes no value", option->name)
                            : SPR_OK;
    }
    const char *text = name[length] ? name + length + 1 : ++*at < count ? words[*at] : NULL;
    if (!text)
        return FAIL(error, SPR_ERROR_ARGUMENT, "%s needs a value: %s", word, option->value);
    if (option->kind == TEXT) {
        *(const char **)field = text;
        return SPR_OK;
    }
    return (option->kind == CHOICE ? store_choice : store_number)(option, text, field, error);
}

static spr_status parse_fields(const char *text, spr_read_options *read, spr_error *error) {
    int *const fields[] = {&read->source_field, &read->target_field, &read->weight_field};
    char *end = (char *)text;
    int count = 0;
    for (bool more = true; more && count < 3; count++) {
        const long field = strtol(end + (count > 0), &end, 10);
        if (field < 1 || field > INT_MAX)
            return FAIL(error, SPR_ERROR_ARGUMENT, "--fields counts from 1, as in 1,2,4");
        *fields[count] = (int)field;
        more = *end == ',';
    }
    if (*end || count < 2)
        return FAIL(error, SPR_ERROR_ARGUMENT, "--fields takes S,T or S,T,W, not '%s'", text);
    return SPR_OK;
}

static spr_status find_method(const char *name, size_t length, const char **known,
                              spr_error *error) {
    for (int i = 0; (*known = spr_method_name(i)); i++)
        if (strlen(*known) == length && strncmp(name, *known, length) == 0)
            return SPR_OK;
    return FAIL(error, SPR_ERROR_ARGUMENT, "there is no method '%.*s'", (int)length, name);
}

static spr_status parse_methods(const char *list, settings *parsed, spr_error *error) {
    for (const char *name = list; parsed->method_count < MAX_LISTED; name++) {
        const size_t length = strcspn(name, ",");
        TRY(find_method(name, length, &parsed->methods[parsed->method_count++], error));
        name += length;
        if (!*name)
            return SPR_OK;
    }
    return FAIL(error, SPR_ERROR_ARGUMENT, "--methods takes at most %d names", MAX_LISTED);
}

spr_status parse_settings(int count, char **words, unsigned flag_sets, settings *parsed,
                          spr_error *error) {
    *parsed = (settings){.operands = words,
                         .device = "auto",
                         .seed = 1,
                         .order = SPR_PERMUTED_ORDER,
                         .read = SPR_READ_OPTIONS_INIT,
                         .write = SPR_WRITE_OPTIONS_INIT,
                         .reorder = SPR_REORDER_OPTIONS_INIT,
                         .plan = SPR_PLAN_OPTIONS_INIT,
                         .solve = SPR_SOLVE_OPTIONS_INIT,
                         .generate = SPR_GENERATE_OPTIONS_INIT};
    bool flags_ended = false;
    for (int at = 0; at < count; at++) {
        if (!flags_ended && strcmp(words[at], "--") == 0)
            flags_ended = true;
        else if (!flags_ended && words[at][0] == '-' && words[at][1])
            TRY(parse_flag(count, words, &at, flag_sets, parsed, error));
        else
            words[parsed->operand_count++] = words[at];
    }
    parsed->reorder.seed = parsed->generate.seed = (uint64_t)parsed->seed;
    parsed->reorder.auto_calls = parsed->plan.calls;
    parsed->read.decimal_mark = "\0.,"[parsed->decimal_mark];
    if (parsed->fields)
        TRY(parse_fields(parsed->fields, &parsed->read, error));
    if (parsed->id_map && !parsed->read.compact)
        return FAIL(error, SPR_ERROR_ARGUMENT, "--id-map goes with --compact");
    if (parsed->method_list)
        TRY(parse_methods(parsed->method_list, parsed, error));
    return parsed->method
               ? find_method(parsed->method, strlen(parsed->method), &parsed->method, error)
               : SPR_OK;
}
