#include "wording.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *field;
    const char *flags[2]; /* by direction */
} FIELDS[] = {{"format", {"--from", "--to"}},
              {"symmetry", {"--symmetry", "--store"}},
              {"index_base", {"--base", "--output-base"}},
              {"type", {"--type"}},
              {"member", {"--member"}},
              {"compact", {"--compact"}},
              {"symmetrize", {"--symmetrize"}},
              {"header", {"--header"}},
              {"decimal_mark", {"--decimal"}},
              {"source_field, target_field, weight_field", {"--fields"}},
              {"max_dimension", {"--max-dimension"}},
              {"shape", {"--shape"}},
              {"count_repeats", {"--count-repeats"}},
              {"as_graph", {"--as-graph"}},
              {"row_names", {"--keep-ids"}},
              {"column_names", {"--keep-ids"}},
              {"wide_indices", {"--petsc-indices 64"}},
              {"mat_7_3", {"--mat-version 7.3"}}};

static const char *const VALUES[][2] = {{"SPR_FORMAT_TEXT", "text"},
                                        {"SPR_FORMAT_EDGE_LIST", "edges"},
                                        {"SPR_FORMAT_METIS", "metis"},
                                        {"SPR_COMPLEX_F32", "cf32"},
                                        {"SPR_GENERAL", "general"},
                                        {"SPR_SYMMETRIC", "symmetric"},
                                        {"SPR_HEADER_PRESENT", "yes"},
                                        {"SPR_HEADER_ABSENT", "no"},
                                        {"SPR_I64", "i64"},
                                        {"SPR_F32", "f32"},
                                        {"SPR_F64", "f64"},
                                        {"SPR_COMPLEX_F64", "cf64"},
                                        {"'.'", "point"},
                                        {"','", "comma"}};

static char *const *typed_words;

void keep_as_typed(char *const *words) {
    typed_words = words;
}

/* The length of a word of the command line that has a backquote, if `text` starts with one. */
static size_t typed_length(const char *text) {
    for (char *const *each = typed_words; each && *each; each++) {
        const char *value = **each == '-' && strchr(*each, '=') ? strchr(*each, '=') + 1 : *each;
        if (strchr(value, '`') && !strncmp(text, value, strlen(value)))
            return strlen(value);
    }
    return 0;
}

static bool spells(const char *at, const char *end, const char *word) {
    return strlen(word) == (size_t)(end - at) && strncmp(at, word, strlen(word)) == 0;
}

static void put_value(FILE *stream, const char *at, const char *end) {
    for (size_t i = 0; i < sizeof VALUES / sizeof *VALUES; i++) {
        if (spells(at, end, VALUES[i][0])) {
            fputs(VALUES[i][1], stream);
            return;
        }
    }
    for (; at < end; at++)
        if (!strchr("{ }", *at))
            fputc(*at, stream);
}

/* The text is "field" or "field = value". False if it names no field. */
static bool put_flag(FILE *stream, const char *at, const char *end, direction of) {
    const char *equals = memmem(at, (size_t)(end - at), " = ", strlen(" = "));
    for (size_t i = 0; i < sizeof FIELDS / sizeof *FIELDS; i++) {
        if (!spells(at, equals ? equals : end, FIELDS[i].field))
            continue;
        fputs(FIELDS[i].flags[FIELDS[i].flags[of] ? of : READING], stream);
        if (equals && fputc(' ', stream))
            put_value(stream, equals + strlen(" = "), end);
        return true;
    }
    return false;
}

void name_flags(char *text, size_t size, direction of) {
    char worded[2 * sizeof(spr_error)] = "";
    FILE *stream = fmemopen(worded, sizeof worded - 1, "w");
    if (!stream)
        return;
    for (const char *at = text; *at; at++) {
        const char *end = *at == '`' ? strchr(at + 1, '`') : NULL;
        const size_t typed = typed_length(at);
        if (typed > 0) {
            fwrite(at, 1, typed, stream);
            at += typed - 1;
        } else if (end && put_flag(stream, at + 1, end, of))
            at = end;
        else
            fputc(*at, stream);
    }
    fclose(stream);
    snprintf(text, size, "%s", worded);
}

spr_status with_flags_named(spr_status status, spr_error *error, direction of) {
    if (status != SPR_OK)
        name_flags(error->message, sizeof error->message, of);
    return status;
}
