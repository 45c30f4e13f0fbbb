/* How RCM searches for each component's start. Host and device share it, so they agree.
 *
 * Vertices rank by (degree, id). A sweep is a Cuthill-McKee ordering from one start: each vertex
 * follows its earliest neighbour, and siblings go by rank. The first sweep starts at the
 * component's lowest rank, and each next one at the lowest rank in the last level, for as long as
 * the level structure deepens. High effort then samples further starts from the best order so
 * far. The sweep with the narrowest band wins, the earliest among equals. */
#ifndef SPRI_REORDER_RCM_SEARCH_H
#define SPRI_REORDER_RCM_SEARCH_H

#include "core/index.h"
#include "spreorder/reorder.h"

enum { SPRI_RCM_FAR_SWEEPS = 4, SPRI_RCM_SAMPLES = 24 };

typedef enum spri_rcm_step { SPRI_RCM_FAR_END, SPRI_RCM_SAMPLE, SPRI_RCM_DONE } spri_rcm_step;

/* Zeroed before the first sweep. */
typedef struct spri_rcm_search {
    int64_t best_band;
    int64_t depth;
    int16_t sweeps;
    int16_t samples;
    spri_rcm_step next;
} spri_rcm_search;

/* Takes in a sweep's result and chooses the next step. True if the sweep is the best so far. */
SPRI_PORTABLE bool spri_rcm_record(spri_rcm_search *search, int64_t band, int64_t depth,
                                   spr_effort effort) {
    const bool first = search->sweeps++ == 0;
    const bool best = first || band < search->best_band;
    const bool deepening = search->next == SPRI_RCM_FAR_END && (first || depth > search->depth) &&
                           search->sweeps < SPRI_RCM_FAR_SWEEPS;
    if (best)
        search->best_band = band;
    search->depth = depth;
    if (search->best_band > 1 && deepening) {
        search->next = SPRI_RCM_FAR_END;
    } else if (search->best_band > 1 && effort == SPR_EFFORT_HIGH &&
               search->samples < SPRI_RCM_SAMPLES) {
        search->next = SPRI_RCM_SAMPLE;
        search->samples++;
    } else {
        search->next = SPRI_RCM_DONE;
    }
    return best;
}

/* The position in the best order of the next sampled start. Good starts tend to lie near the
 * ends of a good order, so the samples go in turn anywhere, near the front and near the back. */
SPRI_PORTABLE int64_t spri_rcm_sample(const spri_rcm_search *search, int64_t size) {
    const uint64_t random = spri_mix((uint64_t)search->samples);
    const int64_t near_end = (int64_t)(random % (uint64_t)spri_min(size / 32 + 2, size));
    switch (search->samples % 3) {
    case 1: return (int64_t)(random % (uint64_t)size);
    case 2: return size - 1 - near_end;
    default: return near_end;
    }
}

#endif
