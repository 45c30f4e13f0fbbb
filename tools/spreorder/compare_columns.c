/* The columns that the terminal's table and the page share. */
#include "compare.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *column_name(column which) {
    static const char *const NAMES[COLUMN_COUNT] = {
        "to order", "bandwidth", "profile",      "fill",     "column fill",
        "product",  "speed-up",  "in own order", "cuSPARSE", "repaid after"};
    return NAMES[which];
}

bool is_a_time(column which) {
    return which == TO_ORDER || which == PRODUCT || which == IN_OWN_ORDER || which == CUSPARSE;
}

double value_of(const compared *one, const spr_trial *trial, column which) {
    const spr_trial *baseline = spr_comparison_baseline(one->comparison);
    if (trial->failure)
        return -1;
    switch (which) {
    case TO_ORDER: return trial == baseline ? -1 : trial->reorder_seconds;
    case BANDWIDTH: return (double)trial->bandwidth;
    case PROFILE: return (double)trial->profile;
    case FILL: return (double)trial->fill;
    case COLUMN_FILL: return (double)trial->column_fill;
    case PRODUCT: return trial->product_seconds;
    case SPEED_UP: return baseline->product_seconds / trial->product_seconds;
    case IN_OWN_ORDER: return trial->original_order_seconds;
    case CUSPARSE: return trial->cusparse_seconds;
    default: return trial == baseline ? -1 : trial->payback_calls;
    }
}

cell grouped(int64_t count) {
    char digits[24];
    cell made = {""};
    char *to = made.text;
    const int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *to++ = ',';
        *to++ = digits[i];
    }
    return made;
}

cell cell_of(column which, double value) {
    cell made;
    if (value < 0 || isinf(value))
        snprintf(made.text, sizeof made.text, "%s", value < 0 ? "-" : "never");
    else if (which == SPEED_UP)
        snprintf(made.text, sizeof made.text, "%.2fx", value);
    else if (!is_a_time(which))
        made = grouped((int64_t)value);
    else if (value < 0.9995e-3)
        snprintf(made.text, sizeof made.text, "%.3g us", 1e6 * value);
    else if (value < 0.9995)
        snprintf(made.text, sizeof made.text, "%.3g ms", 1e3 * value);
    else
        snprintf(made.text, sizeof made.text, "%.1f s", value);
    return made;
}

bool is_shown(const compared *one, column which) {
    const spr_trial *trial;
    for (int i = 0; (trial = spr_comparison_trial(one->comparison, i)); i++) {
        const double value = value_of(one, trial, which);
        if (value >= 0 && (which != IN_OWN_ORDER || value != trial->product_seconds))
            return true;
    }
    return false;
}

const spr_trial *best_in(const compared *one, column which) {
    const double sign = which == SPEED_UP ? -1 : 1;
    const spr_trial *best = NULL;
    const spr_trial *trial;
    for (int i = 0; (trial = spr_comparison_trial(one->comparison, i)); i++) {
        const double value = value_of(one, trial, which);
        if (value >= 0 && isfinite(value) &&
            (!best || sign * value < sign * value_of(one, best, which)))
            best = trial;
    }
    return best;
}

column fill_column(const compared *one) {
    return is_shown(one, COLUMN_FILL) ? COLUMN_FILL : FILL;
}

column ranked_column(const compared *one) {
    switch (one->ranked_by) {
    case SPR_AIM_BANDWIDTH: return BANDWIDTH;
    case SPR_AIM_PROFILE: return PROFILE;
    case SPR_AIM_FILL: return fill_column(one);
    default: return PRODUCT;
    }
}
