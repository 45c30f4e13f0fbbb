#include "io/edges/layout.h"

#include "io/edges/ambiguity.h"

enum { MAX_TITLE_ROWS = 20 };
static const char SEPARATORS[] = ";\t,| ";

/* The first rows that are not idle, which are titles, a header, or edges. */
typedef struct lead {
    const spr_read_options *options;
    spri_text sample;
    spri_text rows[MAX_TITLE_ROWS + 2];
    int64_t numbers[MAX_TITLE_ROWS + 2]; /* of their lines */
    int count;
    int forced;     /* 1 if the options make the first a header */
    spri_text last; /* of the sample, and so surely an edge */
    int first_edge;
} lead;

bool spri_is_idle_edge_row(spri_text line, bool may_have_names) {
    if (!spri_is_idle_row(line))
        return false;
    if (!may_have_names || !spri_text_starts(line, "\"", 1))
        return true;
    const char *after = line.at;
    for (bool quoted = false; after < line.end && (quoted || *after == '"'); after++)
        quoted ^= *after == '"';
    while (after < line.end && strchr(",;| \t\r", *after))
        after++;
    return after == line.end;
}

static bool is_id(spri_text cell) {
    int64_t unused;
    return spri_parse_id(cell, ',', &unused);
}

static bool is_weight(spri_text cell) {
    spri_value unused;
    return spri_parse_cell(cell, (spri_dialect){0}, SPR_COMPLEX_F64, false, &unused, NULL) ==
           SPR_OK;
}

bool spri_may_be_marked_edge(spri_text comment, const spri_edge_layout *layout) {
    if (!layout->may_have_marked_names || comment.at == comment.end || spri_is_blank(*comment.at) ||
        spri_is_edge_header(comment, layout->fields.separator))
        return false;
    spri_text cells[SPRI_ROLES];
    const int others = spri_split_edge(comment, &layout->fields, cells);
    return (others == 0 || layout->fields.ignores_others) &&
           spri_text_length(cells[SPRI_TARGET]) > 0 &&
           (!layout->fields.of[SPRI_WEIGHT] || is_weight(cells[SPRI_WEIGHT]));
}

/* Takes `rows` rows, and the comments before, among and after them. Those after start at `below`
 * among the comments that are kept. */
static spr_status skip_rows(spri_reader *reader, int rows, spri_declarations *declared,
                            size_t *below) {
    for (*below = 0;;) {
        spri_text line;
        SPRI_TRY(spri_input_peek_line(reader->input, &line, reader->error));
        const bool idle = line.at && spri_is_idle_edge_row(line, reader->options.compact);
        if (!idle && rows-- == 0)
            return SPR_OK;
        SPRI_TRY(spri_input_take_line(reader->input, &line, reader->error));
        if (idle)
            SPRI_TRY(spri_take_comment(reader, line, declared));
        else
            *below = reader->found.comments.length;
    }
}

static spr_status peek_lead(spri_reader *reader, lead *top) {
    *top = (lead){&reader->options, .forced = reader->options.header == SPR_HEADER_PRESENT};
    SPRI_TRY(spri_peek_sample(reader->input, &top->sample, reader->error));
    spri_text rest = top->sample;
    for (int64_t number = reader->input->lines_taken + 1; rest.at < rest.end; number++) {
        const spri_text line = spri_take_line(&rest);
        if (spri_is_idle_edge_row(line, reader->options.compact))
            continue;
        top->last = line;
        if (top->count < SPRI_COUNT(top->rows)) {
            top->numbers[top->count] = number;
            top->rows[top->count++] = line;
        }
    }
    return SPR_OK;
}

static spri_text header_of(const lead *top) {
    return top->first_edge > 0 ? top->rows[top->first_edge - 1] : (spri_text){0};
}

/* Tries each separator on the row at `first_edge`. True if one finds two ids. */
static bool has_two_ids(const lead *top, spri_edge_fields *fields) {
    const spri_text row = top->rows[top->first_edge];
    for (const char *separator = SEPARATORS; *separator; separator++) {
        *fields = spri_choose_fields(top->options, header_of(top), row, *separator);
        spri_text cells[SPRI_ROLES];
        spri_split_edge(row, fields, cells);
        if (is_id(cells[SPRI_SOURCE]) && is_id(cells[SPRI_TARGET]))
            return true;
    }
    return false;
}

/* Leaves `first_edge` at the first row of two ids, or else at the row that stopped the search. */
static bool find_ids(lead *top, spri_edge_fields *fields) {
    for (top->first_edge = top->forced; top->first_edge < top->count; top->first_edge++) {
        if (has_two_ids(top, fields))
            return true;
        if (top->options->header == SPR_HEADER_ABSENT ||
            spri_looks_like_value(top->rows[top->first_edge]))
            break;
    }
    return false;
}

/* The first row with a header's names, or -1. A later one is more likely an edge. */
static int find_header(const lead *top, int count, char separator) {
    for (int i = 0; i < count && top->options->header != SPR_HEADER_ABSENT; i++)
        if (spri_is_edge_header(top->rows[i], separator))
            return i;
    return -1;
}

/* Of the rows above the first with two ids, finds one that is surely an edge too, or else one
 * that may be. Each is -1 if there is none. */
static void judge_titles(const lead *top, const spri_edge_fields *fields, int *sure,
                         int *ambiguous) {
    const int header = find_header(top, top->first_edge, fields->separator);
    *sure = *ambiguous = -1;
    if (header >= 0) {
        *sure = header + 1 < top->first_edge ? header + 1 : -1;
        return;
    }
    const spri_text edge = top->rows[top->first_edge];
    const spri_edge_fields own =
        spri_choose_fields(top->options, (spri_text){0}, edge, fields->separator);
    spri_text cells[SPRI_ROLES];
    spri_split_edge(edge, &own, cells);
    const bool is_weighted = is_weight(cells[SPRI_WEIGHT]);
    for (int i = top->forced; i < top->first_edge && *sure < 0; i++) {
        spri_split_edge(top->rows[i], &own, cells);
        if (spri_count_cells(top->rows[i], own.separator) !=
                spri_count_cells(edge, own.separator) ||
            is_weighted != is_weight(cells[SPRI_WEIGHT]))
            continue;
        if (*ambiguous >= 0)
            *sure = *ambiguous;
        else if (is_weighted || is_id(cells[SPRI_SOURCE]) || is_id(cells[SPRI_TARGET]))
            *sure = i;
        *ambiguous = i;
    }
}

static bool has_two_cells(spri_text row, char separator) {
    const char *attributes = memmem(row.at, spri_text_length(row), " {", 2);
    row.end = attributes ? attributes : row.end;
    int count = 0;
    for (spri_text cell; count < 2 && spri_take_needed_cell(&row, separator, &cell);)
        count += cell.at < cell.end;
    return count == 2;
}

/* A name may hold any separator, so it is the one that divides the most rows. In a .csv or a .tsv,
 * blanks are part of the names unless nothing else divides the last row. */
static char separator_of_names(const spri_reader *reader, const lead *top) {
    char best = ' ';
    int64_t most = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        if (!has_two_cells(top->last, *separator) ||
            (*separator == ' ' && most > 0 && reader->found.format != SPR_FORMAT_EDGE_LIST))
            continue;
        int64_t count = 0;
        for (spri_text rest = top->sample; rest.at < rest.end;) {
            const spri_text row = spri_take_line(&rest);
            /* A header that it divides settles the matter, whatever the titles above it. */
            if (!spri_is_idle_edge_row(row, true) && has_two_cells(row, *separator))
                count += count == 0 && spri_is_edge_header(row, *separator) ? MAX_TITLE_ROWS : 1;
        }
        best = (char)(count > most ? *separator : best);
        most = spri_max(most, count);
    }
    return best;
}

/* Whether another edge of the sample shares one end with the first. */
static bool first_edge_is_joined(const lead *top, const spri_edge_fields *fields) {
    spri_text first[SPRI_ROLES];
    spri_split_edge(top->rows[top->first_edge], fields, first);
    for (spri_text rest = top->sample; rest.at < rest.end;) {
        const spri_text line = spri_take_line(&rest);
        spri_text other[SPRI_ROLES];
        spri_split_edge(line, fields, other);
        if (!spri_same_text(line, top->rows[top->first_edge]) &&
            (spri_same_text(first[0], other[0]) || spri_same_text(first[0], other[1]) ||
             spri_same_text(first[1], other[0]) || spri_same_text(first[1], other[1])))
            return true;
    }
    return false;
}

/* Names give no sign of where the edges begin, so only a row that cannot be one is a title. */
static spr_status find_names(spri_reader *reader, lead *top, spri_edge_fields *fields) {
    const char separator = separator_of_names(reader, top);
    const bool may_skip = top->options->header != SPR_HEADER_ABSENT;
    *fields = spri_choose_fields(top->options, (spri_text){0}, top->last, separator);
    spri_text cells[SPRI_ROLES];
    spri_split_edge(top->last, fields, cells);
    const bool is_weighted = is_weight(cells[SPRI_WEIGHT]);
    bool is_header = false;
    for (top->first_edge = top->forced; may_skip && !is_header && top->first_edge + 1 < top->count;
         top->first_edge++) {
        const spri_text row = top->rows[top->first_edge];
        spri_split_edge(row, fields, cells);
        is_header = spri_is_edge_header(row, separator) ||
                    spri_starts_with_row_name(row, top->last, separator) ||
                    (is_weighted && spri_text_length(cells[SPRI_WEIGHT]) > 0 &&
                     !is_weight(cells[SPRI_WEIGHT]) && !spri_looks_like_value(cells[SPRI_WEIGHT]));
        if (!is_header && has_two_cells(row, separator))
            break;
    }
    const spri_text first = top->rows[top->first_edge];
    *fields = spri_choose_fields(top->options, header_of(top), first, separator);
    if (is_header || is_weighted || top->options->header != SPR_HEADER_AUTO || top->count == 1 ||
        first_edge_is_joined(top, fields))
        return SPR_OK;
    return spri_note(reader,
                     "line %" PRId64
                     ", '%s', was read as an edge; " SPRI_SET("header", "yes") " skips it",
                     top->numbers[top->first_edge], spri_excerpt_of(first).text);
}

static spr_status refuse_row(const lead *top, int row, spr_error *error) {
    if (row >= top->count)
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "line %" PRId64
                         ": no edges from here on; vertex ids must be integers unless " SPRI_OPTION(
                             "compact") " is set, in the first two fields or those "
                                        "that " SPRI_OPTION("fields") " names",
                         top->numbers[0]);
    return SPRI_FAIL(
        error, SPR_ERROR_PARSE,
        "line %" PRId64 ": '%s' does not start with two integer ids; " SPRI_OPTION(
            "compact") " reads names, " SPRI_SET("header", "yes") " skips a first row, "
                                                                  "and " SPRI_OPTION("fields") " na"
                                                                                               "mes"
                                                                                               " ot"
                                                                                               "her"
                                                                                               " fi"
                                                                                               "eld"
                                                                                               "s",
        top->numbers[row], spri_excerpt_of(top->rows[row]).text);
}

static spr_status find_edges(spri_reader *reader, lead *top, spri_edge_layout *layout) {
    spri_edge_fields *fields = &layout->fields;
    int sure = -1;
    int ambiguous = -1;
    const bool has_ids = find_ids(top, fields);
    if (has_ids)
        judge_titles(top, fields, &sure, &ambiguous);
    if (has_ids && sure < 0)
        return ambiguous < 0
                   ? SPR_OK
                   : spri_note(
                         reader,
                         "line %" PRId64 ", '%s', was skipped as a header; " SPRI_OPTION(
                             "compact") " with " SPRI_SET("header", "no") " reads it as an edge",
                         top->numbers[ambiguous], spri_excerpt_of(top->rows[ambiguous]).text);
    /* A header alone is how a matrix with no entries is written. */
    const char separator = separator_of_names(reader, top);
    if (top->count == 1 && (top->forced || find_header(top, 1, separator) == 0))
        return SPR_OK;
    if (!reader->options.compact && !has_ids && top->first_edge < top->count)
        SPRI_TRY(spri_refuse_dense_row(reader, top->rows[top->first_edge],
                                       top->numbers[top->first_edge], separator));
    if (!reader->options.compact)
        return refuse_row(top, has_ids ? sure : top->first_edge, reader->error);
    layout->has_names = true;
    return find_names(reader, top, fields);
}

static spri_text last_comment(const spri_reader *reader) {
    const spri_lines *comments = &reader->found.comments;
    if (comments->length == 0)
        return (spri_text){"", ""};
    const char *before = memrchr(comments->text, '\n', comments->length - 1);
    return (spri_text){before ? before + 1 : comments->text, comments->text + comments->length - 1};
}

/* What a header, or a last comment that serves as one, calls the field of the weights. It is empty
 * if the caller chose that field, or if our writer did. */
static spri_text name_of_weights(const spri_reader *reader, const lead *top,
                                 const spri_edge_layout *layout) {
    const spri_text none = {"", ""};
    const spri_edge_fields *fields = &layout->fields;
    spri_text header = header_of(top);
    if (!header.at) {
        header = last_comment(reader);
        spri_skip_blanks(&header);
        if (!spri_is_edge_header(header, fields->separator) ||
            layout->declared.origin == SPRI_OWN_WRITER)
            return none;
    }
    spri_text cells[SPRI_ROLES];
    spri_split_edge(header, fields, cells);
    const bool lines_up = spri_count_cells(top->rows[top->first_edge], fields->separator) >=
                          spri_count_cells(header, fields->separator);
    return reader->options.source_field || !lines_up ? none : cells[SPRI_WEIGHT];
}

static spr_status find_weights(spri_reader *reader, const lead *top, spri_edge_layout *layout) {
    const spri_text name = name_of_weights(reader, top, layout);
    spri_edge_fields *fields = &layout->fields;
    if (spri_names_no_weight(name)) {
        /* A further field might be the weight, and stays an error. */
        fields->ignores_others |= spri_count_cells(top->rows[top->first_edge], fields->separator) <=
                                  fields->of[SPRI_WEIGHT];
        fields->of[SPRI_WEIGHT] = 0;
        return SPR_OK;
    }
    spri_evidence evidence = {0};
    bool is_weighted = reader->options.weight_field > 0;
    spri_text rest = {top->rows[top->first_edge].at, top->sample.end};
    while (rest.at < rest.end) {
        const spri_text line = spri_take_line(&rest);
        if (spri_is_idle_edge_row(line, reader->options.compact))
            continue;
        spri_text cells[SPRI_ROLES];
        spri_split_edge(line, &layout->fields, cells);
        is_weighted |= cells[SPRI_WEIGHT].at < cells[SPRI_WEIGHT].end;
        spri_observe_cell(&evidence, cells[SPRI_WEIGHT]);
    }
    if (!is_weighted) {
        layout->fields.of[SPRI_WEIGHT] = 0;
        return SPR_OK;
    }
    layout->type = layout->declared.integer_weights ? SPR_I64 : SPR_F64;
    SPRI_TRY(spri_settle_numbers(reader, &evidence, &layout->dialect, &layout->type));
    if (name.at == name.end || is_weight(name) || spri_may_name_weights(name))
        return SPR_OK;
    return spri_note(reader,
                     "field %d, '%s', was read as the weight; " SPRI_OPTION(
                         "fields") " chooses the fields, with or without one",
                     fields->of[SPRI_WEIGHT], spri_excerpt_of(name).text);
}

static spr_status refuse_marked_edges(spri_reader *reader, const spri_edge_layout *layout,
                                      size_t below_header) {
    const char *comments = spr_metadata_comments(&reader->found);
    for (spri_text rest = {comments + below_header, strchr(comments, 0)}; rest.at < rest.end;) {
        const spri_text comment = spri_take_line(&rest);
        if (spri_may_be_marked_edge(comment, layout))
            return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "the line with '%s' " SPRI_MARKED_EDGE,
                             spri_excerpt_of(comment).text);
    }
    return SPR_OK;
}

spr_status spri_find_edge_layout(spri_reader *reader, spri_edge_layout *layout) {
    SPRI_TRY(spri_check_field_options(&reader->options, reader->error));
    *layout = (spri_edge_layout){
        .fields.separator = ' ', .type = SPR_PATTERN, .declared = SPRI_NO_DECLARATIONS};
    size_t below_header;
    SPRI_TRY(skip_rows(reader, 0, &layout->declared, &below_header));
    lead top;
    SPRI_TRY(peek_lead(reader, &top));
    if (top.count > 0)
        SPRI_TRY(find_edges(reader, &top, layout));
    layout->has_header = top.first_edge > 0;
    if (top.first_edge >= top.count)
        return skip_rows(reader, top.count, &layout->declared, &below_header);

    spri_edge_fields *fields = &layout->fields;
    /* Plain lists mix tabs and blanks freely. Tabs need be strict only around other text. */
    if (fields->separator == '\t' && *top.rows[top.first_edge].at != '\t' &&
        !fields->ignores_others && !layout->has_names)
        fields->separator = ' ';
    /* KONECT's fourth field is a time. */
    fields->ignores_others |= layout->declared.origin == SPRI_KONECT;
    layout->dialect.separator = fields->separator;
    layout->may_have_marked_names =
        layout->has_names || (reader->options.compact && fields->separator != ' ');
    layout->is_bare =
        !layout->has_header && !layout->has_names && layout->declared.origin == SPRI_UNKNOWN_ORIGIN;
    layout->has_real_ids =
        memchr(top.rows[0].at, '.',
               spri_text_length(spri_first_cell(top.rows[0], fields->separator))) != NULL;
    if (layout->is_bare)
        SPRI_TRY(spri_check_first_rows(reader, top.sample, top.numbers[0], fields));
    SPRI_TRY(find_weights(reader, &top, layout));
    SPRI_TRY(skip_rows(reader, top.first_edge, &layout->declared, &below_header));
    return refuse_marked_edges(reader, layout, below_header);
}
