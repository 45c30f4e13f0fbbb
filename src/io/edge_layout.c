#include "io/edge_layout.h"

enum { MAX_TITLE_ROWS = 20 };
static const char SEPARATORS[] = ";\t,| ";

/* NetworkX ends a line with the edge's attributes, such as {'weight': 2.5}. Returns whether they
 * are empty or have a weight, and so hold nothing else that might be one. */
static bool take_attributes(spri_text attributes, spri_text *weight) {
    static const char KEY[] = "'weight': ";
    const char *key = memmem(attributes.at, spri_text_length(attributes), KEY, strlen(KEY));
    if (!key)
        return spri_text_is(spri_take_word(&attributes), "{}");
    *weight = (spri_text){key + strlen(KEY), key + strlen(KEY)};
    while (weight->end < attributes.end && *weight->end != ',' && *weight->end != '}')
        weight->end++;
    return weight->end < attributes.end;
}

int spri_split_edge(spri_text line, const spri_edge_layout *layout, spri_text cells[SPRI_ROLES]) {
    for (int role = 0; role < SPRI_ROLES; role++)
        cells[role] = (spri_text){line.end, line.end};
    int others = 0;
    spri_text cell;
    for (int field = 1; spri_take_cell(&line, layout->dialect.separator, &cell); field++) {
        if (field == 3 && !layout->ignores_others && spri_text_starts(cell, "{", 1)) {
            spri_text weight = cells[SPRI_WEIGHT];
            const bool is_clear = take_attributes((spri_text){cell.at, line.end}, &weight);
            if (layout->fields[SPRI_WEIGHT])
                cells[SPRI_WEIGHT] = weight;
            return others + (!is_clear || weight.at != cells[SPRI_WEIGHT].at);
        }
        int role = 0;
        while (role < SPRI_ROLES && layout->fields[role] != field)
            role++;
        if (role < SPRI_ROLES)
            cells[role] = cell;
        else
            others += cell.at < cell.end;
    }
    return others;
}

/* Chooses the fields by a header's names, where they leave no doubt. `row` is the next line.
 */
static void apply_header(spri_text header, spri_text row, spri_edge_layout *layout) {
    static const char *const NAMES[SPRI_ROLES] = {
        "source src from row fromnodeid source_id",
        "target dst dest destination to col column tonodeid target_id", "weight value val data w"};
    const char separator = layout->dialect.separator;
    const bool has_row_names = spri_starts_with_row_name(header, row, separator);
    int named[SPRI_ROLES] = {0};
    int count = 0;
    int unnamed_first = 0; /* the rows' own names, or a margin */
    for (spri_text cell; spri_take_cell(&header, separator, &cell);) {
        if (count == 0 && has_row_names && cell.at < cell.end)
            count = unnamed_first = 1;
        count++;
        unnamed_first += cell.at == cell.end && unnamed_first == count - 1;
        for (int role = 0; role < SPRI_ROLES; role++)
            if (!named[role] && spri_text_is_one_of(cell, NAMES[role]))
                named[role] = count;
    }
    const bool has_ends = named[SPRI_SOURCE] && named[SPRI_TARGET];
    const bool in_order = named[SPRI_SOURCE] + named[SPRI_TARGET] == 2 * unnamed_first + 3;
    const bool has_spare_fields = count > unnamed_first + SPRI_ROLES;
    for (int role = 0; role < SPRI_ROLES; role++)
        if (has_ends || count - unnamed_first >= 2)
            layout->fields[role] = has_ends ? named[role] : unnamed_first + role + 1;
    if (has_ends && in_order && !named[SPRI_WEIGHT] && !has_spare_fields)
        layout->fields[SPRI_WEIGHT] = unnamed_first + SPRI_ROLES;
    /* With no field called a weight, a further one might be it. A row that outruns the header might
     * start with its own number, unquoted. So both stay errors. */
    const bool may_be_numbered = spri_count_cells(row, separator) == count + 1 &&
                                 spri_text_is(spri_first_cell(row, separator), "1");
    layout->ignores_others = !may_be_numbered && ((has_ends && named[SPRI_WEIGHT]) ||
                                                  (unnamed_first && !has_spare_fields));
}

static bool is_id(spri_text cell) {
    spri_value unused;
    return spri_parse_cell(cell, (spri_dialect){.decimal_mark = '.'}, true, false, &unused, NULL) ==
           SPR_OK;
}

/* Tries each separator on a row. True, with the layout set, if one finds two ids. */
static bool fits_as_edge(const spr_read_options *options, spri_text header, spri_text line,
                         spri_edge_layout *layout) {
    const int chosen[SPRI_ROLES] = {options->source_field, options->target_field,
                                    options->weight_field};
    for (const char *separator = SEPARATORS; *separator; separator++) {
        layout->dialect.separator = *separator;
        layout->ignores_others = chosen[SPRI_SOURCE] > 0;
        int margin = 0; /* a spreadsheet's table may start some columns in */
        for (spri_text rest = line, cell;
             spri_take_cell(&rest, *separator, &cell) && cell.at == cell.end;)
            margin++;
        for (int role = 0; role < SPRI_ROLES; role++)
            layout->fields[role] = layout->ignores_others ? chosen[role] : margin + role + 1;
        if (header.at && !layout->ignores_others)
            apply_header(header, line, layout);
        spri_text cells[SPRI_ROLES];
        spri_split_edge(line, layout, cells);
        if (!is_id(cells[SPRI_SOURCE]) || !is_id(cells[SPRI_TARGET]))
            continue;
        /* Plain lists mix tabs and blanks freely. Tabs need be strict only around other fields. */
        if (*separator == '\t' && margin == 0 && !layout->ignores_others)
            layout->dialect.separator = ' ';
        return true;
    }
    return false;
}

/* The writer's own notes, which keep what an edge list could not otherwise say. */
static bool take_note(spri_text comment, spri_edge_layout *layout) {
    const spri_text key = spri_take_word(&comment);
    int64_t rows, cols;
    if (spri_text_is(key, "shape:") && spri_take_count(&comment, "", &rows, NULL) == SPR_OK &&
        spri_take_count(&comment, "", &cols, NULL) == SPR_OK) {
        layout->rows = rows;
        layout->cols = cols;
        return true;
    }
    const bool says_integers =
        spri_text_is(key, "type:") && spri_text_is(spri_take_word(&comment), "i64");
    layout->integer_weights |= says_integers;
    return says_integers;
}

static spr_status skip_to_edges(spri_reader *reader, spri_edge_layout *layout, char *header_copy) {
    spri_input *input = reader->input;
    const spr_header mode = reader->options.header;
    spri_text header = {0};
    int64_t first_title = 0;
    for (int titles = 0;;) {
        spri_text line;
        SPRI_TRY(spri_input_peek_line(input, &line, reader->error));
        if (!line.at && titles <= 1)
            return SPR_OK;
        const bool idle = line.at && spri_is_idle_row(line);
        const bool forced = mode == SPR_HEADER_PRESENT && titles == 0;
        if (line.at && !idle && !forced && fits_as_edge(&reader->options, header, line, layout))
            return SPR_OK;
        if (!line.at || titles > MAX_TITLE_ROWS)
            return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                             "line %" PRId64
                             ": no edges from here on; vertex ids must be integers, "
                             "in the first two fields or those that --fields names",
                             first_title);
        if (!idle && !forced && (mode == SPR_HEADER_ABSENT || spri_looks_like_value(line)))
            return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                             "line %" PRId64 ": '%s' does not start with two integer ids; --header "
                             "yes skips it, and --fields names other fields",
                             input->lines_taken + 1, spri_excerpt_of(line).text);
        SPRI_TRY(spri_input_take_line(input, &line, reader->error));
        if (!idle) {
            first_title = titles++ ? first_title : input->lines_taken;
            header = (spri_text){header_copy, header_copy + spri_text_length(line)};
            memcpy(header_copy, line.at, spri_text_length(line));
        } else if (spri_take_comment_mark(&line) && !take_note(line, layout)) {
            SPRI_TRY(spri_keep_comment(reader, line));
        }
    }
}

static spr_status check_fields(const spr_read_options *options, spr_error *error) {
    const int source = options->source_field;
    const int target = options->target_field;
    const int weight = options->weight_field;
    if ((source || target || weight) && (source < 1 || target < 1 || weight < 0 ||
                                         source == target || weight == source || weight == target))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "the source, target and weight must be different fields, counted from 1");
    return SPR_OK;
}

spr_status spri_find_edge_layout(spri_reader *reader, spri_edge_layout *layout) {
    const spr_read_options *options = &reader->options;
    SPRI_TRY(check_fields(options, reader->error));
    *layout = (spri_edge_layout){
        .dialect.separator = ' ', .integer_weights = spri_is_integer(options->type), .rows = -1};
    spri_scratch scratch = spri_scratch_on(reader->context, reader->error);
    char *header_copy = spri_scratch_take(&scratch, SPRI_WINDOW, 1);
    SPRI_TRY(scratch.status);
    scratch.status = skip_to_edges(reader, layout, header_copy);
    SPRI_TRY(spri_scratch_release(&scratch));

    spri_text sample;
    SPRI_TRY(spri_peek_sample(reader->input, &sample, reader->error));
    spri_mark_evidence evidence = {0};
    bool weighted = false;
    while (sample.at < sample.end) {
        const spri_text line = spri_take_line(&sample);
        if (spri_is_idle_row(line))
            continue;
        spri_text cells[SPRI_ROLES];
        spri_split_edge(line, layout, cells);
        weighted |= cells[SPRI_WEIGHT].at < cells[SPRI_WEIGHT].end;
        spri_observe_mark(&evidence, cells[SPRI_WEIGHT]);
    }
    if (!weighted && !options->weight_field)
        layout->fields[SPRI_WEIGHT] = 0;
    return spri_settle_mark(&evidence, options->decimal_mark, &layout->dialect, reader->error);
}
