#include "io/declarations.h"

#include "io/text/fields.h"

static bool take_count(spri_text *text, int64_t *count) {
    int64_t found;
    const bool is_there = spri_take_count(text, "", &found, NULL) == SPR_OK;
    *count = is_there ? found : *count;
    return is_there;
}

static bool is_own(spri_text key, spri_text rest, spri_declarations *declared) {
    int64_t rows = 0;
    int64_t cols = 0;
    if (spri_text_is_one_of(key, "shape: dense:") && take_count(&rest, &rows) &&
        take_count(&rest, &cols)) {
        *declared =
            (spri_declarations){spri_text_is(key, "dense:") ? SPRI_OWN_DENSE : SPRI_OWN_WRITER,
                                rows,
                                cols,
                                -1,
                                .integer_weights = declared->integer_weights,
                                .says_undirected = declared->says_undirected};
        return true;
    }
    const bool says_integers =
        spri_text_is(key, "type:") && spri_text_is(spri_take_word(&rest), "i64");
    declared->integer_weights |= says_integers;
    return says_integers;
}

static bool is_konects(spri_text key, spri_text rest, spri_declarations *declared) {
    if (declared->origin == SPRI_UNKNOWN_ORIGIN && spri_text_is_one_of(key, "sym asym bip") &&
        spri_count_words(rest) == 1) {
        declared->origin = SPRI_KONECT;
        declared->is_symmetric = spri_text_is(key, "sym");
        declared->is_bipartite = spri_text_is(key, "bip");
        return true;
    }
    if (declared->origin != SPRI_KONECT || declared->entries >= 0 ||
        !take_count(&key, &declared->entries))
        return false;
    if (take_count(&rest, &declared->rows) && !take_count(&rest, &declared->cols))
        declared->cols = declared->rows;
    return true;
}

static bool is_octaves(spri_text key, spri_text rest, spri_declarations *declared) {
    if (declared->origin == SPRI_UNKNOWN_ORIGIN && spri_text_is(key, "type:")) {
        const spri_text first = spri_take_word(&rest);
        spri_text last = first;
        while (spri_skip_blanks(&rest))
            last = spri_take_word(&rest);
        if (spri_text_is(last, "matrix"))
            declared->origin =
                spri_text_is(first, "sparse") ? SPRI_OCTAVE_SPARSE : SPRI_OCTAVE_DENSE;
        return declared->origin != SPRI_UNKNOWN_ORIGIN;
    }
    int64_t *count = spri_text_is(key, "rows:")      ? &declared->rows
                     : spri_text_is(key, "columns:") ? &declared->cols
                     : spri_text_is(key, "nnz:")     ? &declared->entries
                                                     : NULL;
    return declared->origin >= SPRI_OCTAVE_SPARSE && count && take_count(&rest, count);
}

bool spri_says_undirected(spri_text comment) {
    if (!spri_text_is_one_of(spri_take_word(&comment),
                             "undirected undirected: undirected, undirected."))
        return false;
    spri_text answer = spri_take_word(&comment);
    if (spri_text_is_one_of(answer, "= :"))
        answer = spri_take_word(&comment);
    return !spri_text_is_one_of(answer, "no false 0");
}

/* `comment` comes after its mark. KONECT's is %, which the edge-list writer never uses, so a copy
 * that has been renumbered does not pass for the original. */
static bool is_declaration(spri_text comment, spri_declarations *declared) {
    const char mark = comment.at[-1];
    declared->says_undirected |= spri_says_undirected(comment);
    const spri_text key = spri_take_word(&comment);
    return is_own(key, comment, declared) ||
           (mark == '%' ? is_konects : is_octaves)(key, comment, declared);
}

/* A spreadsheet that saves a table again may quote its comments, and pads them with separators. */
static bool take_mark(spri_text *line, spri_text *bare) {
    line->at += spri_text_starts(*line, "\"", 1);
    if (!spri_take_comment_mark(line))
        return false;
    *bare = *line;
    while (bare->end > bare->at && strchr("\",;\r", bare->end[-1]))
        bare->end--;
    return true;
}

spr_status spri_take_comment(spri_reader *reader, spri_text line, spri_declarations *declared) {
    spri_text bare;
    return take_mark(&line, &bare) && !is_declaration(bare, declared)
               ? spri_keep_comment(reader, line)
               : SPR_OK;
}

spr_format spri_declared_format(spri_text head) {
    spri_declarations declared = SPRI_NO_DECLARATIONS;
    bool is_indented = false;
    while (head.at < head.end) {
        spri_text line = spri_take_line(&head);
        spri_text bare;
        is_indented = spri_text_starts(line, " ", 1);
        if (take_mark(&line, &bare))
            is_declaration(bare, &declared);
        else if (line.at < line.end)
            break;
    }
    if (declared.origin == SPRI_OWN_DENSE)
        return SPR_FORMAT_TEXT;
    /* Octave indents a dense row, and an edge list that merely inherited its comments does not. */
    if (declared.origin == SPRI_OCTAVE_DENSE)
        return is_indented ? SPR_FORMAT_TEXT : SPR_FORMAT_AUTO;
    return declared.origin == SPRI_UNKNOWN_ORIGIN ? SPR_FORMAT_AUTO : SPR_FORMAT_EDGE_LIST;
}
