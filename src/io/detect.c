/* Telling the formats apart, and running the right reader. */
#include "io/names.h"
#include "io/reader.h"
#include "io/stream/layers.h"
#include "io/text/fields.h"

static spr_status refuse_non_matrices(spri_text head, spr_error *error) {
    if (memchr(head.at, 0, spri_text_length(head)))
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "this is binary data of a kind that spreorder does not read");
    while (spri_skip_blanks(&head) && *head.at == '\n')
        head.at++;
    if (head.at == head.end)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "the file is empty");
    if (*head.at == '<')
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "this is an HTML or XML page, not a matrix; did the download fail?");
    static const char POINTER[] = "version https://git-lfs";
    if (spri_text_starts(head, POINTER, sizeof POINTER - 1))
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "this is a Git LFS pointer, not a matrix; run `git lfs pull`");
    return SPR_OK;
}

/* METIS graphs and Matrix Market files have % comments, and blanks between their numbers. */
static bool can_only_be_a_table(spri_text head) {
    spri_text line = spri_take_line(&head);
    return spri_skip_blanks(&line) && *line.at != '%' &&
           (*line.at == '#' || memchr(line.at, ',', spri_text_length(line)) ||
            memchr(line.at, ';', spri_text_length(line)));
}

static spr_format guess_from_name(const spri_reader *reader, const char *name, spri_text head) {
    const spr_format named = spri_format_of_name(name);
    const bool is_table = spri_is_edge_list(named) || named == SPR_FORMAT_AUTO;
    if (is_table && (reader->wants_array || spri_looks_like_vector(head)))
        return SPR_FORMAT_TEXT;
    /* A .dat may hold an edge list as well as an array. */
    if (named == SPR_FORMAT_TEXT && !reader->wants_array && !spri_looks_like_vector(head))
        return SPR_FORMAT_AUTO;
    if (named == SPR_FORMAT_AUTO && reader->options.symmetry != SPR_SYMMETRY_AUTO)
        return SPR_FORMAT_MATRIX_MARKET;
    return named == SPR_FORMAT_AUTO && can_only_be_a_table(head) ? SPR_FORMAT_EDGE_LIST : named;
}

static spr_status detect_format(spri_reader *reader, const char *name, spr_format *format) {
    spri_text head;
    SPRI_TRY(spri_input_peek(reader->input, SPRI_WINDOW, &head, reader->error));
    if (spri_text_starts(head, "\x93NUMPY", 6)) {
        *format = SPR_FORMAT_NPY;
        return SPR_OK;
    }
    SPRI_TRY(spri_push_text_decoders(&reader->input, reader->error));
    SPRI_TRY(spri_input_peek(reader->input, SPRI_WINDOW, &head, reader->error));
    SPRI_TRY(refuse_non_matrices(head, reader->error));
    if (spri_looks_like_matrix_market(head))
        *format = SPR_FORMAT_MATRIX_MARKET;
    else if (spri_looks_like_harwell_boeing(head))
        *format = SPR_FORMAT_HARWELL_BOEING;
    else if (reader->options.format != SPR_FORMAT_AUTO)
        *format = reader->options.format;
    else
        *format = guess_from_name(reader, name, head);
    if (*format == SPR_FORMAT_AUTO)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "neither the content nor the name shows the format; --from mtx, edges, "
                         "metis or text says which it is");
    if (*format == SPR_FORMAT_NPZ || *format == SPR_FORMAT_NPY)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "this is text, not a NumPy .%s file",
                         spr_format_name(*format));
    return SPR_OK;
}

spr_status spri_read_plain(spri_reader *reader, const char *name) {
    SPRI_TRY(detect_format(reader, name, &reader->found.format));
    switch (reader->found.format) {
    case SPR_FORMAT_MATRIX_MARKET: return spri_read_matrix_market(reader);
    case SPR_FORMAT_METIS: return spri_read_metis(reader);
    case SPR_FORMAT_HARWELL_BOEING: return spri_read_harwell_boeing(reader);
    case SPR_FORMAT_NPY: return spri_read_npy(reader);
    case SPR_FORMAT_TEXT: return spri_read_text_array(reader);
    default: return spri_read_edge_list(reader);
    }
}
