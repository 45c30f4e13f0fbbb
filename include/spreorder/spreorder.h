/** @file
 * spreorder prepares sparse matrices for the GPU. base.h states the API's conventions. */
#ifndef SPREORDER_SPREORDER_H
#define SPREORDER_SPREORDER_H

#include "spreorder/adjacency.h"
#include "spreorder/algebra.h"
#include "spreorder/analyze.h"
#include "spreorder/array.h"
#include "spreorder/assembly.h"
#include "spreorder/base.h"
#include "spreorder/choose.h"
#include "spreorder/compare.h"
#include "spreorder/context.h"
#include "spreorder/convert.h"
#include "spreorder/defaults.h"
#include "spreorder/generate.h"
#include "spreorder/io.h"
#include "spreorder/layout.h"
#include "spreorder/matmul.h"
#include "spreorder/matrix.h"
#include "spreorder/names.h"
#include "spreorder/ordering.h"
#include "spreorder/partition.h"
#include "spreorder/plan.h"
#include "spreorder/policy.h"
#include "spreorder/reorder.h"
#include "spreorder/solve.h"

#endif
