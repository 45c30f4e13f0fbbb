/* The solvers and preconditioners that there are. */
#ifndef SPRI_SOLVE_DRIVER_CATALOGUE_H
#define SPRI_SOLVE_DRIVER_CATALOGUE_H

#include "solve/driver/engine.h"

typedef enum spri_demand {
    SPRI_ANY_SHAPE,
    SPRI_SQUARE,
    SPRI_HERMITIAN,
    SPRI_DEFINITE /* each implies those before it */
} spri_demand;

typedef struct spri_solver_facts {
    const char *name;
    const spri_factors_class *factors; /* NULL for an iteration */
    spri_demand demand;
    bool runs_on_gpu;
    bool permutes_sides_apart; /* it takes an ordering whose rows and columns differ */
} spri_solver_facts;

/* Both take a value of the enum, other than AUTO. */
const spri_solver_facts *spri_facts_of(spr_solver_kind kind);
const spri_operator_class *spri_class_of(spr_preconditioner preconditioner);

#endif
