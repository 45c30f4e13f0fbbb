#include "spreorder/defaults.h"

#include "core/error.h"

#include <string.h>

static spr_status give(void *to, size_t size, const void *defaults, size_t known, const char *name,
                       spr_error *error) {
    SPRI_REQUIRE(to, error);
    if (size <= sizeof size || size > known)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%s has %zu bytes in this release, not %zu",
                         name, known, size);
    memcpy(to, defaults, size);
    memcpy(to, &size, sizeof size);
    return SPR_OK;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and an initialiser
#define DEFINE_INIT(type, INIT)                                                                    \
    spr_status type##_init(type *to, size_t size, spr_error *error) {                              \
        static const type DEFAULTS = INIT;                                                         \
        return give(to, size, &DEFAULTS, sizeof DEFAULTS, #type, error);                           \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_INIT(spr_choice, SPR_CHOICE_INIT)
DEFINE_INIT(spr_compare_options, SPR_COMPARE_OPTIONS_INIT)
DEFINE_INIT(spr_conversion, SPR_CONVERSION_INIT)
DEFINE_INIT(spr_cpu_options, SPR_CPU_OPTIONS_INIT)
DEFINE_INIT(spr_cuda_options, SPR_CUDA_OPTIONS_INIT)
DEFINE_INIT(spr_device_info, SPR_DEVICE_INFO_INIT)
DEFINE_INIT(spr_features, SPR_FEATURES_INIT)
DEFINE_INIT(spr_generate_options, SPR_GENERATE_OPTIONS_INIT)
DEFINE_INIT(spr_import_options, SPR_IMPORT_OPTIONS_INIT)
DEFINE_INIT(spr_layout_descriptor, SPR_LAYOUT_DESCRIPTOR_INIT)
DEFINE_INIT(spr_layout_view, SPR_LAYOUT_VIEW_INIT)
DEFINE_INIT(spr_method, SPR_METHOD_INIT)
DEFINE_INIT(spr_method_facts, SPR_METHOD_FACTS_INIT)
DEFINE_INIT(spr_own_kernel, SPR_OWN_KERNEL_INIT)
DEFINE_INIT(spr_partition_options, SPR_PARTITION_OPTIONS_INIT)
DEFINE_INIT(spr_partition_quality, SPR_PARTITION_QUALITY_INIT)
DEFINE_INIT(spr_plan_options, SPR_PLAN_OPTIONS_INIT)
DEFINE_INIT(spr_policy, SPR_POLICY_INIT)
DEFINE_INIT(spr_product, SPR_PRODUCT_INIT)
DEFINE_INIT(spr_product_check, SPR_PRODUCT_CHECK_INIT)
DEFINE_INIT(spr_read_options, SPR_READ_OPTIONS_INIT)
DEFINE_INIT(spr_reorder_options, SPR_REORDER_OPTIONS_INIT)
DEFINE_INIT(spr_solve_options, SPR_SOLVE_OPTIONS_INIT)
DEFINE_INIT(spr_solve_report, SPR_SOLVE_REPORT_INIT)
DEFINE_INIT(spr_write_options, SPR_WRITE_OPTIONS_INIT)
