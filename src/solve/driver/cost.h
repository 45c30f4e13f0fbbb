/* A rough model of the solvers' times on the CPU. It reads no clock and no thread count, so a
 * choice that rests on it repeats. */
#ifndef SPRI_SOLVE_DRIVER_COST_H
#define SPRI_SOLVE_DRIVER_COST_H

#include "solve/driver/problem.h"

/* Whether iterating should be clearly quicker than factorising, for all the right-hand sides. With
 * a `fill` of 0, the factor is taken to be a mesh's. */
bool spri_iterating_pays(const spri_problem *problem, double front_width, int64_t fill);

/* Whether hubs make even finding the fill dearer than trying to iterate. */
bool spri_ordering_outweighs_a_trial(const spri_problem *problem);

/* Whether nested dissection should repay its own time, given the fill under minimum degree. */
bool spri_dissection_repays(const spr_matrix_view *a, int64_t fill);

/* Whether KLU should beat UMFPACK on a matrix with a dense row of this `length`. */
bool spri_factor_is_thin(const spr_matrix_view *a, int64_t fill, int64_t length);

/* Whether its set-up is repaid, on a mesh that is so many `levels` of a breadth-first search long.
 */
bool spri_multigrid_pays(const spri_problem *problem, double levels);

#endif
