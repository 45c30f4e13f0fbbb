/* Stands in for matio.c in a build without matio. */
#include "io/mat/mat.h"

spr_status spri_check_mat_7_3_support(spr_error *error) {
    return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                     "this build has no .mat files of version 7.3; install libmatio-dev and build "
                     "again");
}

spr_status spri_mat_load_7_3(spri_mat_choice *choice) {
    return spri_check_mat_7_3_support(choice->reader->error);
}

spr_status spri_mat_save_7_3(spri_writer *writer, const spri_mat_variable *variable) {
    (void)variable;
    return spri_check_mat_7_3_support(writer->error);
}
