// The build fails if the public headers, or their initialisers, stop being valid C++.
#include <spreorder/spreorder.h>

static_assert(spr_cpu_options SPR_CPU_OPTIONS_INIT.size == sizeof(spr_cpu_options));
static_assert(spr_cuda_options SPR_CUDA_OPTIONS_INIT.size == sizeof(spr_cuda_options));
static_assert(spr_device_info SPR_DEVICE_INFO_INIT.size == sizeof(spr_device_info));
static_assert(spr_policy SPR_POLICY_INIT.size == sizeof(spr_policy));
static_assert(spr_read_options SPR_READ_OPTIONS_INIT.size == sizeof(spr_read_options));
static_assert(spr_write_options SPR_WRITE_OPTIONS_INIT.symmetry == SPR_GENERAL);
static_assert(spr_reorder_options SPR_REORDER_OPTIONS_INIT.gray_resolution == 32);
static_assert(spr_plan_options SPR_PLAN_OPTIONS_INIT.columns == 1);
static_assert(spr_generate_options SPR_GENERATE_OPTIONS_INIT.seed == 1);
static_assert(spr_features SPR_FEATURES_INIT.components == -1);
