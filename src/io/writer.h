/* What the writer of a file format is given. Its matrix is a host CSR, its array a host array. */
#ifndef SPRI_IO_WRITER_H
#define SPRI_IO_WRITER_H

#include "core/progress.h"
#include "formats/array.h"
#include "io/stream/output.h"

typedef struct spri_writer {
    spr_context *context; /* a host */
    spr_write_options options;
    spr_error *error;
    spri_output output;
} spri_writer;

/* Writes, and reports that `fraction` of the job is done. */
spr_status spri_writer_put(spri_writer *writer, const void *data, size_t bytes, double fraction);

/* Puts the output in place if `status` is SPR_OK, else discards it. Returns the outcome. */
spr_status spri_writer_end(spri_writer *writer, spr_sink sink, spr_status status);

/* Fails unless `names` is NULL or has one for each of `count` rows or columns. */
spr_status spri_check_names(const spr_names *names, int64_t count, const char *unit,
                            spr_error *error);

/* For formats that hold only doubles: fails if the value is an integer that would be rounded. */
spr_status spri_check_exact_as_double(spr_type type, const void *values, int64_t at,
                                      spr_error *error);

spr_status spri_check_mat_7_3_support(spr_error *error);

spr_status spri_write_matrix_market(spri_writer *writer, const spr_matrix *csr);
spr_status spri_write_edge_list(spri_writer *writer, const spr_matrix *csr);
spr_status spri_write_metis(spri_writer *writer, const spr_matrix *csr);
spr_status spri_write_petsc(spri_writer *writer, const spr_matrix *csr);
spr_status spri_write_mat(spri_writer *writer, const spr_matrix *csc);
spr_status spri_write_npz(spri_writer *writer, const spr_matrix *a); /* CSR, CSC, COO or BSR */

spr_status spri_write_matrix_market_array(spri_writer *writer, const spr_array *array);
spr_status spri_write_npy(spri_writer *writer, const spr_array *array); /* packed */
spr_status spri_write_petsc_array(spri_writer *writer, const spr_array *array);
spr_status spri_write_mat_array(spri_writer *writer, const spr_array *array);
spr_status spri_write_text_array(spri_writer *writer, const spr_array *array);

#endif
