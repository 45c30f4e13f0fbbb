/* Fixed-width fields, read as a Fortran READ statement reads them. */
#ifndef SPRI_IO_TEXT_FORTRAN_H
#define SPRI_IO_TEXT_FORTRAN_H

#include "io/text/fields.h"

typedef struct spri_fortran_format {
    int per_line;
    int indent;  /* columns before the first field of a line */
    int group;   /* fields in each bracketed repeat */
    int skipped; /* columns before each such repeat */
    int width;
    int decimals; /* implied, where a field has no point */
    int scale;    /* a power of ten that divides a field with no exponent */
} spri_fortran_format;

/* Takes one format, such as (1P,5D16.9), (10(1X,I7)) or 16I5, from a line of them. */
spr_status spri_take_fortran_format(spri_text *line, spri_fortran_format *format, spr_error *error);

/* A line whose fields are taken in turn. */
typedef struct spri_fortran_line {
    spri_text text;
    int width; /* of its fields; 0 if blanks set them apart */
} spri_fortran_line;

/* Not every writer keeps to its format: SciPy's fields are one column narrower than it declares.
 * So a line that should hold `count` fields and has that many numbers between blanks is read so. */
spri_fortran_line spri_begin_fortran_line(spri_text text, const spri_fortran_format *format,
                                          int count, spr_type type);

/* Field `index` of a line, as an i64 or an f64. */
spr_status spri_take_fortran_field(spri_fortran_line *line, const spri_fortran_format *format,
                                   int index, spr_type type, bool single, spri_value *value,
                                   spr_error *error);

#endif
