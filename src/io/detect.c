/* Telling the formats apart, and running the right reader. */
#include "io/declarations.h"
#include "io/format_names.h"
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
    const spr_format named = spr_format_of_name(name);
    const bool is_table = spri_is_edge_list(named) || named == SPR_FORMAT_AUTO;
    /* Other formats hand their comments down, so there a declaration is not the file's own. */
    const spr_format declared = spri_declared_format(head);
    if (declared != SPR_FORMAT_AUTO &&
        (is_table || named == SPR_FORMAT_TEXT || named == SPR_FORMAT_MAT))
        return spri_is_edge_list(declared) && spri_is_edge_list(named) ? named : declared;
    if (is_table && (reader->wants_array || spri_looks_like_vector(head)))
        return SPR_FORMAT_TEXT;
    /* A .dat may hold an edge list as well as an array. */
    if (named == SPR_FORMAT_TEXT && !reader->wants_array && !spri_looks_like_vector(head))
        return SPR_FORMAT_AUTO;
    const char *slash = strrchr(name, '/');
    if (named == SPR_FORMAT_AUTO && strncmp(slash ? slash + 1 : name, "out.", strlen("out.")) == 0)
        return SPR_FORMAT_EDGE_LIST; /* KONECT's */
    if (named == SPR_FORMAT_AUTO && reader->options.symmetry != SPR_SYMMETRY_AUTO)
        return SPR_FORMAT_MATRIX_MARKET;
    return named == SPR_FORMAT_AUTO && can_only_be_a_table(head) ? SPR_FORMAT_EDGE_LIST : named;
}

static spr_format binary_format_of(spri_text head) {
    if (spri_text_starts(head, "\x93NUMPY", 6))
        return SPR_FORMAT_NPY;
    if (spri_looks_like_mat(head))
        return SPR_FORMAT_MAT;
    return spri_looks_like_petsc(head) ? SPR_FORMAT_PETSC : SPR_FORMAT_AUTO;
}

static spr_status detect_text_format(spri_reader *reader, const char *name, spr_format *format) {
    spri_text head;
    SPRI_TRY(spri_push_text_decoders(&reader->input, reader->error));
    SPRI_TRY(spri_input_peek(reader->input, SPRI_WINDOW, &head, reader->error));
    SPRI_TRY(refuse_non_matrices(head, reader->error));
    *format = reader->options.format != SPR_FORMAT_AUTO ? reader->options.format
              : spri_looks_like_matrix_market(head)     ? SPR_FORMAT_MATRIX_MARKET
              : spri_looks_like_harwell_boeing(head)    ? SPR_FORMAT_HARWELL_BOEING
              : spri_looks_like_dimacs(head)            ? SPR_FORMAT_DIMACS
                                                        : guess_from_name(reader, name, head);
    if (*format == SPR_FORMAT_AUTO)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "neither the content nor the name shows the format; " SPRI_OPTION(
                             "format") " says whether it is mtx, edges, metis or text");
    if ((SPRI_IN(NPZ) | SPRI_IN(NPY) | SPRI_IN(MAT) | SPRI_IN(PETSC)) >> *format & 1)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "this is text, not a %s .%s file",
                         *format == SPR_FORMAT_MAT     ? "MATLAB"
                         : *format == SPR_FORMAT_PETSC ? "PETSc"
                                                       : "NumPy",
                         spr_format_name(*format));
    return SPR_OK;
}

static spr_status detect_and_read(spri_reader *reader, const char *name) {
    const spr_format given = reader->options.format;
    spri_text head;
    SPRI_TRY(spri_input_peek(reader->input, SPRI_WINDOW, &head, reader->error));
    spr_format format = binary_format_of(head);
    reader->found.verbatim.has_byte_order_mark = spri_text_starts(head, SPRI_BYTE_ORDER_MARK, 3);
    if (format == SPR_FORMAT_NPY && spri_is_edge_list(given)) {
        SPRI_TRY(spri_begin_format(reader, given));
        return spri_read_edge_array(reader);
    }
    /* Version 4 of MATLAB's files has no signature. */
    if (format == SPR_FORMAT_AUTO && (given ? given : spr_format_of_name(name)) == SPR_FORMAT_MAT &&
        memchr(head.at, 0, spri_text_length(head)))
        format = SPR_FORMAT_MAT;
    if (format != SPR_FORMAT_AUTO)
        SPRI_TRY(spri_check_given_format(reader, format));
    else
        SPRI_TRY(detect_text_format(reader, name, &format));
    SPRI_TRY(spri_begin_format(reader, format));
    switch (format) {
    case SPR_FORMAT_MATRIX_MARKET: return spri_read_matrix_market(reader);
    case SPR_FORMAT_METIS: return spri_read_metis(reader);
    case SPR_FORMAT_HARWELL_BOEING: return spri_read_harwell_boeing(reader);
    case SPR_FORMAT_DIMACS: return spri_read_dimacs(reader);
    case SPR_FORMAT_NPY: return spri_read_verbatim(reader, spri_read_npy);
    case SPR_FORMAT_MAT: return spri_read_mat(reader);
    case SPR_FORMAT_PETSC: return spri_read_petsc(reader);
    case SPR_FORMAT_TEXT: return spri_read_verbatim(reader, spri_read_text_array);
    default: return spri_read_edge_list(reader);
    }
}

spr_status spri_read_plain(spri_reader *reader, const char *name) {
    static const char OCTAVES[] = "# Created by Octave";
    spri_text head;
    SPRI_TRY(spri_input_peek(reader->input, SPRI_WINDOW, &head, reader->error));
    const bool is_octaves = spri_text_starts(head, OCTAVES, strlen(OCTAVES)) ||
                            spri_text_starts(head, "# name: ", strlen("# name: "));
    const spr_status status = detect_and_read(reader, name);
    if (!is_octaves || !reader->error ||
        (status != SPR_ERROR_PARSE && !(status == SPR_ERROR_ARGUMENT && reader->options.member)))
        return status;
    /* The advice for other tables would not help here. */
    const spr_error cause = *reader->error;
    return SPRI_FAIL(reader->error, status,
                     "%.*s; Octave's text is read only if it holds one real matrix, so write the "
                     "file with save -v7",
                     (int)strcspn(cause.message, ";"), cause.message);
}
