#include "io/table_layout.h"

/* "1x" is a broken number, not a name. */
static bool starts_with_value(spri_text line) {
    spri_skip_blanks(&line);
    const char *first = line.at + (*line.at == '"' || *line.at == '(');
    double unused;
    const char *stop = spri_parse_real(first, line.end, false, &unused);
    return (stop && spri_is_digit(stop[-1])) || spri_looks_like_value(line);
}

bool spri_looks_like_vector(spri_text head) {
    int rows = 0;
    while (head.at < head.end && rows < 2) {
        const spri_text line = spri_take_line(&head);
        if (spri_is_idle_row(line) || !starts_with_value(line))
            continue;
        for (const char *separator = " ,;|"; *separator; separator++)
            if (spri_count_cells(line, *separator) > 1)
                return false;
        rows++;
    }
    return rows > 0;
}

/* pandas's header is an empty name and then, by default, numbers from 0. A row that is indented or
 * lacks its first value starts alike. `ahead` begins with the line in question. */
static bool is_header(spri_text ahead) {
    const spri_text line = spri_take_line(&ahead);
    const char separator = *line.at;
    if (separator != ',' && separator != ';' && separator != '\t')
        return !starts_with_value(line);
    const spri_text names = {line.at + 1, line.end};
    const spri_text next = spri_take_line(&ahead);
    return !starts_with_value(names) ||
           (spri_text_is(spri_first_cell(names, separator), "0") &&
            spri_count_cells(next, separator) > spri_count_cells(names, separator));
}

/* Copies the header to `room`. It is empty if the file has none. */
static spr_status skip_to_numbers(spri_reader *reader, char *room, spri_text *header,
                                  spri_declarations *declared) {
    const spr_header mode = reader->options.header;
    *header = (spri_text){room, room};
    for (bool may_name = mode != SPR_HEADER_ABSENT;;) {
        spri_text line;
        SPRI_TRY(spri_input_peek_line(reader->input, &line, reader->error));
        if (!line.at || spri_is_empty_value(line))
            return SPR_OK;
        const bool idle = spri_is_idle_row(line);
        spri_text ahead = line;
        if (!idle)
            SPRI_TRY(spri_input_peek(reader->input, SPRI_WINDOW, &ahead, reader->error));
        if (!idle && (!may_name || (mode == SPR_HEADER_AUTO && !is_header(ahead))))
            return SPR_OK;
        SPRI_TRY(spri_input_take_line(reader->input, &line, reader->error));
        if (!idle) {
            may_name = false;
            header->end = mempcpy(room, line.at, spri_text_length(line));
        } else {
            SPRI_TRY(spri_take_comment(reader, line, declared));
        }
    }
}

static char choose_separator(spri_text line, char decimal_mark) {
    const size_t length = spri_text_length(line);
    if (memchr(line.at, ';', length))
        return ';';
    if (memchr(line.at, '\t', length) || !memchr(line.at, ',', length) || decimal_mark == ',')
        return ' ';
    return ',';
}

static spr_status find_dialect(spri_reader *reader, spri_text header, spri_table_layout *layout) {
    const char given_mark = reader->options.decimal_mark;
    spri_text sample;
    SPRI_TRY(spri_peek_sample(reader->input, &sample, reader->error));
    spri_text rest = sample;
    const spri_text first = spri_take_line(&rest);
    /* Among blanks, a header's empty first name would not show. */
    const bool tab_leads =
        spri_text_starts(header, "\t", 1) && spri_starts_with_row_name(header, first, '\t');
    const char separator = (char)(tab_leads ? '\t' : choose_separator(first, given_mark));
    layout->dialect.separator = separator;
    layout->has_row_names = spri_starts_with_row_name(header, first, separator);
    layout->cols = spri_max(spri_count_cells(first, separator) - layout->has_row_names, 1);

    spri_evidence evidence = {0};
    bool unsigned_seconds = true;
    while (sample.at < sample.end) {
        spri_text line = spri_take_line(&sample);
        if (spri_is_idle_row(line))
            continue;
        const char *comma = memchr(line.at, ',', spri_text_length(line));
        unsigned_seconds &= !comma || (comma + 1 < line.end && spri_is_digit(comma[1]));
        spri_text cell;
        if (layout->has_row_names)
            spri_take_cell(&line, separator, &cell);
        while (spri_take_cell(&line, separator, &cell))
            spri_observe_cell(&evidence, cell);
    }
    if (separator == ',' && layout->cols == 2 && !layout->has_row_names && unsigned_seconds &&
        !evidence.point && !given_mark && layout->declared.origin != SPRI_OWN_DENSE)
        return SPRI_FAIL(
            reader->error, SPR_ERROR_PARSE,
            "line %" PRId64 ": '%s' may be one number or two; " SPRI_SET(
                "decimal_mark", "comma") " or " SPRI_SET("decimal_mark", "point") " says which",
            reader->input->lines_taken + 1, spri_excerpt_of(first).text);
    layout->began_with_integers =
        !evidence.has_other_number && reader->options.type == SPR_TYPE_AUTO;
    layout->type = layout->declared.integer_weights ? SPR_I64 : SPR_F64;
    return spri_settle_numbers(reader, &evidence, &layout->dialect, &layout->type);
}

spr_status spri_find_table_layout(spri_reader *reader, spri_table_layout *layout) {
    *layout = (spri_table_layout){.single = spri_is_single(reader->options.type),
                                  .declared = SPRI_NO_DECLARATIONS};
    spri_scratch scratch = spri_scratch_on(reader->context, reader->error);
    char *room = spri_scratch_take(&scratch, SPRI_WINDOW, 1);
    SPRI_TRY(scratch.status);
    spri_text header;
    scratch.status = skip_to_numbers(reader, room, &header, &layout->declared);
    if (scratch.status == SPR_OK)
        scratch.status = find_dialect(reader, header, layout);
    return spri_scratch_release(&scratch);
}
