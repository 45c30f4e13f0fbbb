/* What a caller should know of an x that has passed its tests. */
#ifndef SPRI_SOLVE_DRIVER_NOTES_H
#define SPRI_SOLVE_DRIVER_NOTES_H

#include "solve/driver/refine.h"

/* Writes the report's note. It may first estimate the set-up's condition. */
spr_status spri_write_note(spri_setup *setup, const spri_accuracy *accuracy,
                           spr_solve_report *report, spr_error *error);

#endif
