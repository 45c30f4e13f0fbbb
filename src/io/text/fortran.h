/* Fixed-width fields, read as a Fortran READ statement reads them. */
#ifndef SPRI_IO_TEXT_FORTRAN_H
#define SPRI_IO_TEXT_FORTRAN_H

#include "io/text/fields.h"

typedef struct spri_fortran_format {
    int per_line;
    int skipped; /* columns before each field */
    int width;
    int decimals; /* implied, where a field has no point */
    int scale;    /* a power of ten that divides a field with no exponent */
} spri_fortran_format;

/* Takes one format, such as (1P,5D16.9), (10(1X,I7)) or 16I5, from a line of them. */
spr_status spri_take_fortran_format(spri_text *line, spri_fortran_format *format, spr_error *error);

/* Field `index` of a line, as an i64 or an f64. */
spr_status spri_fortran_field(spri_text line, const spri_fortran_format *format, int index,
                              spr_type type, bool single, spri_value *value, spr_error *error);

#endif
