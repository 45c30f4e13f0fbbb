/* Measuring one ordering of a matrix. */
#ifndef SPRI_CHOOSE_TRIAL_H
#define SPRI_CHOOSE_TRIAL_H

#include "choose/reference.h"
#include "spreorder/compare.h"

/* What all trials of a comparison share. */
typedef struct spri_testbed {
    const spr_matrix *a; /* a CSR, where the products run */
    spr_policy policy;
    spr_compare_options options;
    spr_plan_options plan; /* resolved */
    spri_reference reference;
    struct spri_steps *baseline; /* what the first trial made */
    double baseline_seconds;
} spri_testbed;

/* Fills in the measurements of `trial`, whose method is set. The caller frees its heatmap. */
spr_status spri_run_trial(spri_testbed *testbed, spr_trial *trial, spr_error *error);

void spri_close_testbed(spri_testbed *testbed);

#endif
