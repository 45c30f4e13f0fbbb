#include "io/edges/fields.h"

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

int spri_split_edge(spri_text line, const spri_edge_fields *fields, spri_text cells[SPRI_ROLES]) {
    for (int role = 0; role < SPRI_ROLES; role++)
        cells[role] = (spri_text){line.end, line.end};
    int others = 0;
    spri_text cell;
    const int last_end = (int)spri_max(fields->of[SPRI_SOURCE], fields->of[SPRI_TARGET]);
    for (int field = 1; (field <= last_end ? spri_take_needed_cell
                                           : spri_take_cell)(&line, fields->separator, &cell);
         field++) {
        if (field == 3 && !fields->ignores_others && spri_text_starts(cell, "{", 1)) {
            spri_text weight = cells[SPRI_WEIGHT];
            const bool is_clear = take_attributes((spri_text){cell.at, line.end}, &weight);
            if (fields->of[SPRI_WEIGHT])
                cells[SPRI_WEIGHT] = weight;
            return others + (!is_clear || weight.at != cells[SPRI_WEIGHT].at);
        }
        int role = 0;
        while (role < SPRI_ROLES && fields->of[role] != field)
            role++;
        if (role < SPRI_ROLES)
            cells[role] = cell;
        else
            others += cell.at < cell.end;
    }
    return others;
}

static bool is_joint(char c) {
    return c == '_' || c == '-' || c == '.' || c == ' ';
}

/* "from_node", "SourceID" and "gene1" come down to "from", "Source" and "1". */
static spri_text without_affixes(spri_text name) {
    static const char *const AFFIXES[] = {"node", "vertex", "gene", "protein",
                                          "name", "index",  "id"};
    for (int i = 0; i < SPRI_COUNT(AFFIXES); i++) {
        const size_t length = strlen(AFFIXES[i]);
        if (spri_text_length(name) <= length)
            continue;
        if (spri_text_is((spri_text){name.at, name.at + length}, AFFIXES[i]))
            name.at += length + is_joint(name.at[length]);
        else if (spri_text_is((spri_text){name.end - length, name.end}, AFFIXES[i]))
            name.end -= length + is_joint(*(name.end - length - 1));
        else
            continue;
        i = -1;
    }
    return name;
}

static bool names_role(spri_text cell, int role) {
    static const char *const NAMES[SPRI_ROLES] = {"source src from row",
                                                  "target dst dest destination to col column",
                                                  "weight value val data w"};
    static const char *const WITH_AFFIX[SPRI_ROLES] = {"1 a start", "2 b end", ""};
    const spri_text stem = role == SPRI_WEIGHT ? cell : without_affixes(cell);
    return spri_text_is_one_of(stem, NAMES[role]) ||
           (spri_text_length(stem) < spri_text_length(cell) &&
            spri_text_is_one_of(stem, WITH_AFFIX[role]));
}

bool spri_may_name_weights(spri_text cell) {
    return names_role(cell, SPRI_WEIGHT) ||
           spri_text_is_one_of(cell, "weights values cost length distance capacity score strength "
                                     "count rating x v v3 c");
}

bool spri_names_no_weight(spri_text cell) {
    spri_text last_word = {cell.end, cell.end};
    while (last_word.at > cell.at && !is_joint(last_word.at[-1]))
        last_word.at--;
    /* A travel_time is a weight, so only these count as the end of a longer name. */
    return spri_text_is_one_of(last_word, "timestamp timestamps date datetime ts at id") ||
           spri_text_is_one_of(cell, "time unixtime unix_time unixts epoch year label type class");
}

bool spri_is_edge_header(spri_text row, char separator) {
    /* These could be anything's columns, so they choose no field. */
    static const char *const PLACEHOLDERS[][2] = {{"u", "v"}, {"i", "j"}, {"v1", "v2"}};
    bool named[2] = {false, false};
    spri_text previous = {row.at, row.at};
    for (spri_text cell; spri_take_cell(&row, separator, &cell); previous = cell) {
        for (int role = SPRI_SOURCE; role <= SPRI_TARGET; role++)
            named[role] |= names_role(cell, role);
        for (int i = 0; i < SPRI_COUNT(PLACEHOLDERS); i++)
            if (spri_text_is(previous, PLACEHOLDERS[i][0]) &&
                spri_text_is(cell, PLACEHOLDERS[i][1]))
                return true;
    }
    return named[SPRI_SOURCE] && named[SPRI_TARGET];
}

/* Chooses the fields by a header's names, where they leave no doubt. `row` is the next line. */
static void apply_header(spri_text header, spri_text row, spri_edge_fields *fields) {
    const char separator = fields->separator;
    const bool has_row_names = spri_starts_with_row_name(header, row, separator);
    const bool is_known = spri_is_edge_header(header, separator);
    int named[SPRI_ROLES] = {0};
    int count = 0;
    int margin = 0; /* empty fields, or the rows' own names or numbers */
    for (spri_text cell; spri_take_cell(&header, separator, &cell);) {
        if (count == 0 && has_row_names && cell.at < cell.end)
            count = margin = 1;
        const bool numbers_edges = spri_text_is(without_affixes(cell), "edge") ||
                                   (is_known && spri_text_is_one_of(cell, "id index"));
        margin += (cell.at == cell.end || numbers_edges) && margin == count;
        count++;
        for (int role = 0; role < SPRI_ROLES; role++)
            if (!named[role] && names_role(cell, role))
                named[role] = count;
    }
    const bool has_ends = named[SPRI_SOURCE] && named[SPRI_TARGET];
    const bool in_order = named[SPRI_SOURCE] + named[SPRI_TARGET] == 2 * margin + 3;
    const bool has_spare_fields = count > margin + SPRI_ROLES;
    for (int role = 0; role < SPRI_ROLES; role++)
        if (has_ends || count - margin >= 2)
            fields->of[role] = has_ends ? named[role] : margin + role + 1;
    if (has_ends && in_order && !named[SPRI_WEIGHT] && !has_spare_fields)
        fields->of[SPRI_WEIGHT] = margin + SPRI_ROLES;
    /* With no field called a weight, a further one might be it. A row that outruns the header might
     * start with its own number, unquoted. So both stay errors. */
    const bool may_be_numbered = spri_count_cells(row, separator) == count + 1 &&
                                 spri_text_is(spri_first_cell(row, separator), "1");
    fields->ignores_others =
        !may_be_numbered && ((has_ends && named[SPRI_WEIGHT]) || (margin && !has_spare_fields));
}

spri_edge_fields spri_choose_fields(const spr_read_options *options, spri_text header,
                                    spri_text row, char separator) {
    if (options->source_field)
        return (spri_edge_fields){
            separator, {options->source_field, options->target_field, options->weight_field}, true};
    int margin = 0; /* a spreadsheet's table may start some columns in */
    for (spri_text rest = row, cell;
         spri_take_cell(&rest, separator, &cell) && cell.at == cell.end;)
        margin++;
    spri_edge_fields fields = {separator, {margin + 1, margin + 2, margin + 3}, false};
    if (header.at)
        apply_header(header, row, &fields);
    return fields;
}

spr_status spri_check_field_options(const spr_read_options *options, spr_error *error) {
    const int source = options->source_field;
    const int target = options->target_field;
    const int weight = options->weight_field;
    if ((source || target || weight) && (source < 1 || target < 1 || weight < 0 ||
                                         source == target || weight == source || weight == target))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "the source, target and weight must be different fields, counted from 1");
    return SPR_OK;
}

bool spri_parse_id(spri_text cell, char separator, int64_t *id) {
    /* Between semicolons, 1.000 may well be a thousand. */
    const spri_dialect dialect = {.decimal_mark = separator == ';' ? ',' : '.'};
    spri_value value = {0};
    const bool is_id = spri_parse_cell(cell, dialect, SPR_I64, false, &value, NULL) == SPR_OK;
    *id = value.integer;
    return is_id;
}
