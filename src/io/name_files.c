/* Id maps: files with a name on each line. */
#include "io/format_names.h"
#include "io/metadata.h"
#include "io/names.h"
#include "io/stream/layers.h"
#include "io/text/cells.h"
#include "io/text/number.h"
#include "io/text/write_lines.h"

static spr_status read_lines(spri_input *input, char separator, spr_names *names,
                             spr_error *error) {
    for (;;) {
        spri_text line;
        SPRI_TRY(spri_input_take_line(input, &line, error));
        if (!line.at)
            return spri_input_drain(input, error);
        /* The array writer marks an empty file so. */
        if (!spri_skip_blanks(&line) || spri_text_is(line, "# no values"))
            continue;
        char room[SPRI_MAX_NAME];
        spri_text name = {0};
        SPRI_TRY(spri_on_line(
            input->lines_taken,
            spri_parse_name(spri_first_cell(line, '\n'), separator, room, &name, error), error));
        SPRI_TRY(spri_names_append(names, name, error));
    }
}

static spr_status read_text(spr_context *context, spr_source source, spr_names **names,
                            spr_error *error) {
    spri_input *input = NULL;
    bool is_archive = false;
    spr_status status = spri_input_open(source, &input, error);
    if (status == SPR_OK)
        status = spri_push_decompressors(&input, &is_archive, error);
    if (status == SPR_OK)
        status = spri_push_text_decoders(&input, error);
    if (status == SPR_OK)
        status = spri_names_begin(context, names, error);
    if (status == SPR_OK)
        status =
            read_lines(input, spri_separator_of(spr_format_of_name(source.name)), *names, error);
    spri_input_close(&input, NULL);
    if (status != SPR_OK)
        spri_error_prefix(error, "%s", source.name);
    return spri_names_finish(status, names);
}

static bool holds_text(spr_format format) {
    return format == SPR_FORMAT_AUTO || format == SPR_FORMAT_TEXT || spri_is_edge_list(format);
}

spr_status spr_names_read(spr_context *context, spr_source source, spr_names **names,
                          spr_error *error) {
    SPRI_REQUIRE_OUTPUT(names, error);
    SPRI_REQUIRE(source.name, error);
    if (holds_text(spr_format_of_name(source.name)))
        return read_text(context, source, names, error);
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.type = SPR_I64;
    spr_metadata found = {0};
    SPRI_TRY(spr_array_read(spri_host_of(spri_context_or_default(context)), source, &options,
                            &found.ids, error));
    const spr_status status = spr_names_from_metadata(&found, names, error);
    spri_metadata_clear(&found);
    return status;
}

typedef struct name_output {
    const spr_names *names;
    char separator;
} name_output;

static char *format_lines(const void *format, spri_range rows, char *to) {
    const name_output *file = format;
    for (int64_t row = rows.begin; row < rows.end; row++) {
        to = spri_format_name(to, spri_name_at(file->names, row), file->separator);
        *to++ = '\n';
    }
    return to;
}

/* A name such as 007 is no id, as it would read back as another. */
static spr_status write_as_ids(const spr_names *names, spr_sink sink, spr_error *error) {
    spr_array *ids;
    SPRI_TRY(spr_array_create(names->context, spr_vector_view(SPR_I64, names->count, NULL), &ids,
                              error));
    int64_t *id = spr_array_data(ids);
    bool are_ids = true;
    for (int64_t row = 0; are_ids && row < names->count; row++, id++) {
        const spri_text name = spri_name_at(names, row);
        char digits[SPRI_NUMBER_CHARS];
        are_ids = spri_parse_integer(name.at, name.end, id) == name.end &&
                  spri_format_integer(digits, *id) - digits == name.end - name.at;
    }
    const spr_status status = are_ids ? spr_array_write(ids, sink, NULL, error) : SPR_OK;
    spr_array_free(ids);
    if (are_ids)
        return status;
    return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                     "%s: %s files hold numbers, not names; write .txt or .csv", sink.name,
                     spr_format_name(spr_format_of_name(sink.name)));
}

spr_status spr_names_write(const spr_names *names, spr_sink sink, spr_error *error) {
    SPRI_REQUIRE(names, error);
    SPRI_REQUIRE(sink.name, error);
    const spr_format format = spr_format_of_name(sink.name);
    const name_output file = {names, spri_separator_of(format)};
    spri_writer writer = {.context = names->context, .error = error};
    if (!holds_text(format))
        return write_as_ids(names, sink, error);
    spr_status status = spri_output_open(sink, false, &writer.output, error);
    if (status == SPR_OK)
        status =
            spri_write_items(&writer, names->count, spri_name_chars(names), format_lines, &file);
    return spri_writer_end(&writer, sink, status);
}
