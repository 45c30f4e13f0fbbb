/** @file
 * The SPR_..._INIT macros as functions, for languages that cannot read C's macros.
 *
 * Pass the size of the struct as you have declared it, so that a later release, in which it has
 * grown, writes no more. */
#ifndef SPREORDER_DEFAULTS_H
#define SPREORDER_DEFAULTS_H

#include "spreorder/analyze.h"
#include "spreorder/choose.h"
#include "spreorder/compare.h"
#include "spreorder/generate.h"
#include "spreorder/io.h"
#include "spreorder/partition.h"
#include "spreorder/solve.h"

SPR_BEGIN_C

/** @{ */
/** Fills the first `size` bytes of `to` with its defaults, and sets its size field.
 * @retval SPR_ERROR_ARGUMENT The size is from a newer release. */
SPR_API spr_status spr_choice_init(spr_choice *to, size_t size, spr_error *error);
SPR_API spr_status spr_compare_options_init(spr_compare_options *to, size_t size, spr_error *error);
SPR_API spr_status spr_conversion_init(spr_conversion *to, size_t size, spr_error *error);
SPR_API spr_status spr_cpu_options_init(spr_cpu_options *to, size_t size, spr_error *error);
SPR_API spr_status spr_cuda_options_init(spr_cuda_options *to, size_t size, spr_error *error);
SPR_API spr_status spr_device_info_init(spr_device_info *to, size_t size, spr_error *error);
SPR_API spr_status spr_features_init(spr_features *to, size_t size, spr_error *error);
SPR_API spr_status spr_generate_options_init(spr_generate_options *to, size_t size,
                                             spr_error *error);
SPR_API spr_status spr_import_options_init(spr_import_options *to, size_t size, spr_error *error);
SPR_API spr_status spr_layout_descriptor_init(spr_layout_descriptor *to, size_t size,
                                              spr_error *error);
SPR_API spr_status spr_layout_view_init(spr_layout_view *to, size_t size, spr_error *error);
SPR_API spr_status spr_method_init(spr_method *to, size_t size, spr_error *error);
SPR_API spr_status spr_method_facts_init(spr_method_facts *to, size_t size, spr_error *error);
SPR_API spr_status spr_own_kernel_init(spr_own_kernel *to, size_t size, spr_error *error);
SPR_API spr_status spr_partition_options_init(spr_partition_options *to, size_t size,
                                              spr_error *error);
SPR_API spr_status spr_partition_quality_init(spr_partition_quality *to, size_t size,
                                              spr_error *error);
SPR_API spr_status spr_plan_options_init(spr_plan_options *to, size_t size, spr_error *error);
SPR_API spr_status spr_policy_init(spr_policy *to, size_t size, spr_error *error);
SPR_API spr_status spr_product_init(spr_product *to, size_t size, spr_error *error);
SPR_API spr_status spr_product_check_init(spr_product_check *to, size_t size, spr_error *error);
SPR_API spr_status spr_read_options_init(spr_read_options *to, size_t size, spr_error *error);
SPR_API spr_status spr_reorder_options_init(spr_reorder_options *to, size_t size, spr_error *error);
SPR_API spr_status spr_solve_options_init(spr_solve_options *to, size_t size, spr_error *error);
SPR_API spr_status spr_solve_report_init(spr_solve_report *to, size_t size, spr_error *error);
SPR_API spr_status spr_write_options_init(spr_write_options *to, size_t size, spr_error *error);
/** @} */

SPR_END_C
#endif
