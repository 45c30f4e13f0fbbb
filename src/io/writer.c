/* Steps that the writers of all formats share. */
#include "io/writer.h"

#include "io/entries.h"
#include "spreorder/names.h"

spr_status spri_writer_put(spri_writer *writer, const void *data, size_t bytes, double fraction) {
    SPRI_TRY(spri_output_write(&writer->output, data, bytes, writer->error));
    const spri_progress progress = {writer->options.progress, writer->options.progress_user};
    return spri_progress_tell(progress, "writing", fraction, writer->error);
}

spr_status spri_writer_end(spri_writer *writer, spr_sink sink, spr_status status) {
    if (status == SPR_OK)
        status = spri_writer_put(writer, "", 0, 1);
    status = spri_output_close(&writer->output, status, writer->error);
    if (status != SPR_OK)
        spri_error_prefix(writer->error, "%s", sink.name);
    return status;
}

spr_status spri_check_names(const spr_names *names, int64_t count, const char *unit,
                            spr_error *error) {
    if (names && spr_names_count(names) != count)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "there are %" PRId64 " names for %" PRId64 " %s", spr_names_count(names),
                         count, unit);
    return SPR_OK;
}

spr_status spri_check_exact_as_double(spr_type type, const void *values, int64_t at,
                                      spr_error *error) {
    const int64_t value = type == SPR_I64 ? ((const int64_t *)values)[at] : 0;
    if (!spri_is_exact_as_double(value))
        return SPRI_FAIL(error, SPR_ERROR_RANGE,
                         "this format holds doubles, which would round the integer %" PRId64
                         "; write .mtx or .npz, or cast to f64 first",
                         value);
    return SPR_OK;
}
