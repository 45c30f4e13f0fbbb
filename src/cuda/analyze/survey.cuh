#pragma once

#include "analyze/survey.h"
#include "cuda/formats/csr.cuh"

namespace spri {

// See analyze/kernels.h.
void survey_reads(const Device &device, const spr_matrix *csr, const spri_survey *survey,
                  spri_reuse *reuse);

} // namespace spri
