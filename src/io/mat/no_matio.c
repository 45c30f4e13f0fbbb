/* Stands in for the .mat reader and writer in a build without matio. */
#include "io/reader.h"
#include "io/writer.h"

static spr_status refuse(spr_error *error) {
    return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                     "this build has no .mat files; install libmatio-dev and build again");
}

spr_status spri_read_mat(spri_reader *reader) {
    return refuse(reader->error);
}

spr_status spri_check_mat_support(spr_error *error) {
    return refuse(error);
}

spr_status spri_write_mat(spri_writer *writer, const spr_matrix *csc) {
    (void)csc;
    return refuse(writer->error);
}

spr_status spri_write_mat_array(spri_writer *writer, const spr_array *array) {
    (void)array;
    return refuse(writer->error);
}
