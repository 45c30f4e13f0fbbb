/* Edge lists in text: a line "u v [weight]" is the entry A[u, v]. */
#include "io/edges/graph.h"
#include "io/edges/layout.h"
#include "io/text/parse_lines.h"

typedef struct edge_format {
    spri_edge_layout layout;
    int64_t base;
    bool single;
    spri_dictionary *dictionary; /* NULL unless vertices may have names */
    bool *is_partial;
} edge_format;

/* If the file proves to have names, an id written in another way could not be turned back into its
 * text. */
static bool is_plain_id(spri_text cell, int64_t *id) {
    return spri_is_digit(*cell.at) && (*cell.at != '0' || spri_text_length(cell) == 1) &&
           spri_parse_integer(cell.at, cell.end, id) == cell.end;
}

static spr_status parse_end(const edge_format *file, spri_text cell, int64_t *end,
                            spr_error *error) {
    const char separator = file->layout.fields.separator;
    int64_t id = 0;
    if (file->dictionary && !(is_plain_id(cell, &id) && id >= file->base)) {
        char room[SPRI_MAX_NAME];
        spri_text name;
        SPRI_TRY(spri_parse_name(cell, separator, room, &name, error));
        return spri_token_of(file->dictionary, name, end, error);
    }
    if (!file->dictionary && !spri_parse_id(cell, separator, &id))
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "'%s' is not a vertex id, which is a 64-bit integer%s",
                         spri_excerpt_of(cell).text,
                         spri_looks_like_value(cell) && memchr(cell.at, '.', spri_text_length(cell))
                             ? ""
                             : "; " SPRI_OPTION("compact") " reads names and longer ids");
    if (id < file->base)
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "the id %" PRId64 " is below the base, %" PRId64 "%s", id, file->base,
                         id == 0 ? "; " SPRI_SET("index_base", "0") " counts from 0" : "");
    *end = id - file->base;
    return SPR_OK;
}

static bool has_open_quote(spri_text line) {
    bool open = false;
    for (const char *at = line.at; at < line.end; at++)
        open ^= *at == '"';
    return open;
}

static spr_status parse_edge(const void *format, spri_text line, spri_batch *batch,
                             spr_error *error) {
    const edge_format *file = format;
    const spri_edge_layout *layout = &file->layout;
    const spri_edge_fields *fields = &layout->fields;
    if (spri_is_idle_edge_row(line, file->dictionary != NULL))
        return spri_take_comment_mark(&line) && spri_may_be_marked_edge(line, layout)
                   ? SPRI_FAIL(error, SPR_ERROR_PARSE, "this " SPRI_MARKED_EDGE)
                   : SPR_OK;
    spri_text cells[SPRI_ROLES];
    const bool has_others = spri_split_edge(line, fields, cells) > 0;
    const bool has_attributes = memmem(line.at, spri_text_length(line), ", '", 3) != NULL;
    if ((has_others || has_attributes) && !__atomic_load_n(file->is_partial, __ATOMIC_RELAXED))
        __atomic_store_n(file->is_partial, true, __ATOMIC_RELAXED);
    if (has_others && !fields->ignores_others)
        return SPRI_FAIL(
            error, SPR_ERROR_PARSE,
            "more fields than a source, a target%s; " SPRI_OPTION("fields") " chooses among them",
            fields->of[SPRI_WEIGHT] ? " and a weight" : " and, as above, no weight");
    for (int role = 0; role < SPRI_ROLES; role++)
        if (fields->of[role] && cells[role].at == cells[role].end)
            return SPRI_FAIL(error, SPR_ERROR_PARSE, "field %d, the %s, is missing%s",
                             fields->of[role], role == SPRI_WEIGHT ? "weight" : "vertex id",
                             has_open_quote(line) ? ", as a quote is not closed on its line" : "");
    int64_t source, target;
    spri_value weight = {0};
    SPRI_TRY(parse_end(file, cells[SPRI_SOURCE], &source, error));
    SPRI_TRY(parse_end(file, cells[SPRI_TARGET], &target, error));
    if (fields->of[SPRI_WEIGHT])
        SPRI_TRY(spri_parse_cell(cells[SPRI_WEIGHT], layout->dialect, layout->type, file->single,
                                 &weight, error));
    return spri_entries_push(&batch->entries, source, target, weight, error);
}

static spri_plain_format plain_format_of(const edge_format *file) {
    const spri_edge_fields *fields = &file->layout.fields;
    const bool is_plain = fields->of[SPRI_SOURCE] == 1 && fields->of[SPRI_TARGET] == 2 &&
                          fields->of[SPRI_WEIGHT] <= 3 && fields->separator != '\t' &&
                          file->layout.dialect.decimal_mark != ',';
    return (spri_plain_format){.separator = (char)(is_plain ? fields->separator : 0),
                               .single = file->single,
                               .base = file->base,
                               .rows = INT64_MAX,
                               .cols = INT64_MAX,
                               .leaves_padded_ids = file->dictionary != NULL};
}

spr_status spri_read_edge_list(spri_reader *reader) {
    const spr_read_options *options = &reader->options;
    edge_format file = {.single = spri_is_single(options->type),
                        .is_partial = &reader->found.is_partial};
    SPRI_TRY(spri_find_edge_layout(reader, &file.layout));
    const spri_edge_layout *layout = &file.layout;
    file.base =
        spri_has_base(options) ? options->index_base : layout->declared.origin == SPRI_KONECT;
    spri_dictionary dictionary;
    spri_dictionary_begin(&dictionary, reader->context, layout->fields.separator);
    file.dictionary = options->compact ? &dictionary : NULL;
    spri_batch all = {.entries = spri_entries_of(reader->context, layout->type, true, false),
                      .record_limit = INT64_MAX};
    const spri_line_parser parser = {
        .parse = parse_edge, .format = &file, .plain = plain_format_of(&file)};
    spr_status status = spri_parse_lines(reader, parser, &all);
    spri_edges edges = {&all.entries,    file.base,       layout->declared,
                        file.dictionary, layout->is_bare, layout->has_real_ids};
    if (status == SPR_OK)
        status = spri_build_graph(reader, &edges);
    spri_batch_release(&all);
    spri_dictionary_release(&dictionary);
    return status;
}
