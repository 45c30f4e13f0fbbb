/* The host's solve kernels. */
#ifndef SPRI_SOLVE_HOST_H
#define SPRI_SOLVE_HOST_H

#include "core/error.h"
#include "solve/kernels.h"

extern const spri_solve_kernels spri_host_solve_kernels;

#endif
