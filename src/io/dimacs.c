/* The graphs of the DIMACS challenges. After "p sp VERTICES ARCS" each line is "a u v length", and
 * after "p edge VERTICES EDGES" it is "e u v". PACE's "p tw" leaves out the letter. */
#include "io/text/parse_lines.h"

typedef struct dimacs_file {
    char letter; /* of an edge's line, or 0 */
    int64_t vertices;
    int64_t edges;
    bool single;
} dimacs_file;

/* Returns false for a blank line or a comment. */
static bool has_content(spri_text line) {
    return spri_skip_blanks(&line) && *line.at != 'c' && !spri_take_comment_mark(&line);
}

bool spri_looks_like_dimacs(spri_text head) {
    while (head.at < head.end) {
        spri_text line = spri_take_line(&head);
        if (has_content(line))
            return spri_count_words(line) == 4 && spri_text_is(spri_take_word(&line), "p") &&
                   spri_text_is_one_of(spri_take_word(&line), "sp edge edges col tw max min");
    }
    return false;
}

static spr_status parse_problem(spri_text line, dimacs_file *file, spr_error *error) {
    if (!spri_text_is(spri_take_word(&line), "p"))
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "a DIMACS file starts with a line 'p ...'");
    const spri_text kind = spri_take_word(&line);
    if (!spri_text_is_one_of(kind, "sp edge edges col tw"))
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                         "the problem '%s' is more than a graph; sp, edge, col and tw are read",
                         spri_excerpt_of(kind).text);
    file->letter = (char)(spri_text_is(kind, "sp") ? 'a' : spri_text_is(kind, "tw") ? 0 : 'e');
    SPRI_TRY(spri_take_count(&line, "a number of vertices", &file->vertices, error));
    SPRI_TRY(spri_take_count(&line, "a number of edges", &file->edges, error));
    return spri_expect_end(line, error);
}

static spr_status read_header(spri_reader *reader, dimacs_file *file) {
    for (;;) {
        spri_text line;
        SPRI_TRY(spri_take_header_line(reader, "the line 'p ...'", &line));
        if (*line.at != 'c')
            return spri_on_line(reader->input->lines_taken,
                                parse_problem(line, file, reader->error), reader->error);
        SPRI_TRY(spri_keep_comment(reader, (spri_text){line.at + 1, line.end}));
    }
}

static spr_status parse_edge(const void *format, spri_text line, spri_batch *batch,
                             spr_error *error) {
    const dimacs_file *file = format;
    if (!has_content(line))
        return SPR_OK;
    if (file->letter && !spri_text_is(spri_take_word(&line), (char[]){file->letter, 0}))
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "an edge's line must start with '%c'",
                         file->letter);
    if (batch->records++ == batch->record_limit)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "more edges than the header's %" PRId64,
                         file->edges);
    int64_t source, target;
    spri_value length = {0};
    SPRI_TRY(spri_take_index(&line, "a vertex", file->vertices, &source, error));
    SPRI_TRY(spri_take_index(&line, "a vertex", file->vertices, &target, error));
    SPRI_TRY(spri_take_value(&line, batch->entries.coo.type, file->single, &length, error));
    SPRI_TRY(spri_expect_end(line, error));
    /* An undirected edge may be listed from either end, or from both. */
    const bool turns = file->letter != 'a' && source < target;
    return spri_entries_push(&batch->entries, turns ? target : source, turns ? source : target,
                             length, error);
}

static spr_status build(spri_reader *reader, const dimacs_file *file, spri_batch *all) {
    if (all->records < file->edges)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "the file ends after %" PRId64 " of its %" PRId64 " edges", all->records,
                         file->edges);
    SPRI_TRY(spri_check_dimension(reader, (double)file->vertices, all->records, ""));
    all->entries.coo.rows = all->entries.coo.cols = file->vertices;
    reader->found.symmetry = file->letter == 'a' ? SPR_GENERAL : SPR_SYMMETRIC;
    SPRI_TRY(
        spri_entries_to_csr(&all->entries, reader->found.symmetry, &reader->matrix, reader->error));
    if (file->letter == 'a' && reader->matrix->nnz < all->records)
        return spri_note(reader, "arcs that are listed more than once had their lengths summed");
    return SPR_OK;
}

spr_status spri_read_dimacs(spri_reader *reader) {
    dimacs_file file = {.single = spri_is_single(reader->options.type)};
    SPRI_TRY(read_header(reader, &file));
    const spr_type type = file.letter != 'a'                      ? SPR_PATTERN
                          : spri_is_integer(reader->options.type) ? SPR_I64
                                                                  : SPR_F64;
    spri_batch all = {.entries = spri_entries_of(reader->context, type, true, false),
                      .record_limit = file.edges};
    spr_status status =
        spri_parse_lines(reader, (spri_line_parser){.parse = parse_edge, .format = &file}, &all);
    if (status == SPR_OK)
        status = build(reader, &file, &all);
    spri_batch_release(&all);
    return status;
}
