#include "io/format_names.h"

#include "io/stream/layers.h"
#include "io/text/fields.h"

const char *spr_format_name(spr_format format) {
    static const char *const NAMES[] = {"auto", "mtx", "edges", "csv", "tsv",   "metis", "hb",
                                        "npz",  "npy", "text",  "mat", "petsc", "dimacs"};
    return (unsigned)format < (unsigned)SPRI_COUNT(NAMES) ? NAMES[format] : NULL;
}

const char *spr_symmetry_name(spr_symmetry symmetry) {
    static const char *const NAMES[] = {"auto", "general", "symmetric", "skew-symmetric",
                                        "hermitian"};
    return (unsigned)symmetry < (unsigned)SPRI_COUNT(NAMES) ? NAMES[symmetry] : NULL;
}

spr_format spr_format_of_name(const char *name) {
    static const struct {
        spr_format format;
        const char *endings;
    } TABLE[] = {
        {SPR_FORMAT_MATRIX_MARKET, "mtx mm"},
        {SPR_FORMAT_EDGE_LIST, "txt edges edgelist el wel snap"},
        {SPR_FORMAT_CSV, "csv"},
        {SPR_FORMAT_TSV, "tsv tab"},
        {SPR_FORMAT_METIS, "graph mgraph metis"},
        {SPR_FORMAT_HARWELL_BOEING, "hb rb rua rsa rra rza cua csa cha cra pua psa pra"},
        {SPR_FORMAT_NPZ, "npz"},
        {SPR_FORMAT_NPY, "npy"},
        {SPR_FORMAT_TEXT, "vec dat perm iperm"},
        {SPR_FORMAT_MAT, "mat"},
        {SPR_FORMAT_PETSC, "petsc"},
        {SPR_FORMAT_DIMACS, "gr dimacs"},
    };
    if (!name)
        return SPR_FORMAT_AUTO;
    size_t length;
    spri_compression_of_name(name, &length);
    const char *dot = memrchr(name, '.', length);
    for (int i = 0; dot && i < SPRI_COUNT(TABLE); i++)
        if (spri_text_is_one_of((spri_text){dot + 1, name + length}, TABLE[i].endings))
            return TABLE[i].format;
    return SPR_FORMAT_AUTO;
}

spr_status spri_check_scopes(const spri_option_scope *options, int count, spr_format format,
                             spr_error *error) {
    for (int i = 0; i < count; i++)
        if (options[i].is_set && !(options[i].formats >> format & 1))
            return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%s is for %s, but this file is %s",
                             options[i].name, options[i].formats_in_words, spr_format_name(format));
    return SPR_OK;
}
