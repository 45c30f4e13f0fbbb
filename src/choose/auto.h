#ifndef SPRI_CHOOSE_AUTO_H
#define SPRI_CHOOSE_AUTO_H

#include "formats/match.h"
#include "spreorder/choose.h"

/* As spr_choose_ordering, but blind to blocks. */
spr_status spri_choose_ordering(const spri_call *call, const spr_matrix *matrix,
                                const spr_plan_options *options, spr_ordering **ordering,
                                spr_choice *choice);

#endif
