/* Written by tests/release/record.py; do not edit. Its `released_` structs are the release's. */
#include <spreorder/mmio/mmio.h>
#include <spreorder/spreorder.h>
#if HAVE_CUDA
#include <spreorder/cusparse.h>
#endif

#define HOLDS(condition) _Static_assert(condition, #condition)
#define SAME(type, ...) HOLDS(__builtin_types_compatible_p(type, __VA_ARGS__))
#define MEMBER(type, name) __typeof__(((type *)0)->name)
#define FIELD(tag, name)                                                                           \
    HOLDS(offsetof(tag, name) == offsetof(struct released_##tag, name));                           \
    SAME(MEMBER(tag, name), MEMBER(struct released_##tag, name))
#define FIXED(tag) HOLDS(sizeof(tag) == sizeof(struct released_##tag))
#define MAY_GROW(tag) HOLDS(sizeof(tag) >= sizeof(struct released_##tag))
#define FUNCTION(name, ...)                                                                        \
    SAME(__typeof__(name), __VA_ARGS__);                                                           \
    void (*const released_##name)(void) = (void (*)(void))name

HOLDS(SPR_OK == 0);
HOLDS(SPR_ERROR_ARGUMENT == 1);
HOLDS(SPR_ERROR_DATA == 2);
HOLDS(SPR_ERROR_MISMATCH == 3);
HOLDS(SPR_ERROR_RANGE == 4);
HOLDS(SPR_ERROR_PARSE == 5);
HOLDS(SPR_ERROR_IO == 6);
HOLDS(SPR_ERROR_MEMORY == 7);
HOLDS(SPR_ERROR_DEVICE_MEMORY == 8);
HOLDS(SPR_ERROR_NO_DEVICE == 9);
HOLDS(SPR_ERROR_DEVICE == 10);
HOLDS(SPR_ERROR_NO_ROUTE == 11);
HOLDS(SPR_ERROR_UNSUPPORTED == 12);
HOLDS(SPR_ERROR_EXTERNAL == 13);
HOLDS(SPR_ERROR_CANCELLED == 14);
HOLDS(SPR_ERROR_SINGULAR == 15);
HOLDS(SPR_ERROR_NOT_POSITIVE_DEFINITE == 16);
HOLDS(SPR_ERROR_BREAKDOWN == 17);
HOLDS(SPR_ERROR_NOT_CONVERGED == 18);
SAME(spr_status, enum spr_status);
struct released_spr_error {
    __typeof__(spr_status) status;
    __typeof__(char[1020]) message;
};
FIXED(spr_error);
FIELD(spr_error, status);
FIELD(spr_error, message);
SAME(spr_error, struct spr_error);
HOLDS(SPR_TYPE_AUTO == 0);
HOLDS(SPR_PATTERN == 1);
HOLDS(SPR_I32 == 2);
HOLDS(SPR_I64 == 3);
HOLDS(SPR_F32 == 4);
HOLDS(SPR_F64 == 5);
HOLDS(SPR_COMPLEX_F32 == 6);
HOLDS(SPR_COMPLEX_F64 == 7);
SAME(spr_type, enum spr_type);
struct released_spr_complex {
    __typeof__(double) real;
    __typeof__(double) imag;
};
FIXED(spr_complex);
FIELD(spr_complex, real);
FIELD(spr_complex, imag);
SAME(spr_complex, struct spr_complex);
HOLDS(SPR_CSR == 0);
HOLDS(SPR_CSC == 1);
HOLDS(SPR_COO == 2);
HOLDS(SPR_DENSE == 3);
SAME(spr_layout, enum spr_layout);
HOLDS(SPR_WIDTHS_AUTO == 0);
HOLDS(SPR_32_32 == 1);
HOLDS(SPR_64_32 == 2);
HOLDS(SPR_64_64 == 3);
SAME(spr_widths, enum spr_widths);
SAME(spr_progress_fn, bool (*)(const char *, double, void *));
FUNCTION(spr_version, const char *(void));
FUNCTION(spr_status_name, const char *(spr_status));
FUNCTION(spr_type_name, const char *(spr_type));
FUNCTION(spr_layout_name, const char *(spr_layout));
FUNCTION(spr_type_size, size_t(spr_type));
SAME(spr_context, struct spr_context);
HOLDS(SPR_CPU == 0);
HOLDS(SPR_CUDA == 1);
SAME(spr_device_kind, enum spr_device_kind);
struct released_spr_allocator {
    __typeof__(void *(*)(size_t, void *)) allocate;
    __typeof__(void (*)(void *, size_t, void *)) release;
    __typeof__(void *) user;
};
FIXED(spr_allocator);
FIELD(spr_allocator, allocate);
FIELD(spr_allocator, release);
FIELD(spr_allocator, user);
SAME(spr_allocator, struct spr_allocator);
struct released_spr_cpu_options {
    __typeof__(size_t) size;
    __typeof__(int) threads;
    __typeof__(size_t) memory_limit;
    __typeof__(spr_allocator) allocator;
};
MAY_GROW(spr_cpu_options);
FIELD(spr_cpu_options, size);
FIELD(spr_cpu_options, threads);
FIELD(spr_cpu_options, memory_limit);
FIELD(spr_cpu_options, allocator);
SAME(spr_cpu_options, struct spr_cpu_options);
struct released_spr_cuda_options {
    __typeof__(size_t) size;
    __typeof__(int) device;
    __typeof__(void *) stream;
    __typeof__(spr_context *) host;
    __typeof__(size_t) memory_limit;
    __typeof__(spr_allocator) allocator;
};
MAY_GROW(spr_cuda_options);
FIELD(spr_cuda_options, size);
FIELD(spr_cuda_options, device);
FIELD(spr_cuda_options, stream);
FIELD(spr_cuda_options, host);
FIELD(spr_cuda_options, memory_limit);
FIELD(spr_cuda_options, allocator);
SAME(spr_cuda_options, struct spr_cuda_options);
FUNCTION(spr_context_create_cpu, spr_status(const spr_cpu_options *, spr_context **, spr_error *));
FUNCTION(spr_context_create_cuda,
         spr_status(const spr_cuda_options *, spr_context **, spr_error *));
FUNCTION(spr_context_free, void(spr_context *));
FUNCTION(spr_context_kind, spr_device_kind(const spr_context *));
FUNCTION(spr_context_name, const char *(const spr_context *));
FUNCTION(spr_context_device, int(const spr_context *));
FUNCTION(spr_context_stream, void *(const spr_context *));
FUNCTION(spr_context_threads, int(const spr_context *));
FUNCTION(spr_context_bytes_in_use, size_t(const spr_context *));
FUNCTION(spr_context_peak_bytes, size_t(const spr_context *));
FUNCTION(spr_context_reset_peak, void(spr_context *));
FUNCTION(spr_context_synchronize, spr_status(spr_context *, spr_error *));
SAME(spr_work_fn, spr_status (*)(void *, spr_error *));
FUNCTION(spr_context_time, spr_status(spr_context *, spr_work_fn, void *, double *, spr_error *));
struct released_spr_device_info {
    __typeof__(size_t) size;
    __typeof__(char[256]) name;
    __typeof__(size_t) memory_bytes;
    __typeof__(size_t) cache_bytes;
    __typeof__(int) multiprocessors;
    __typeof__(int) capability_major;
    __typeof__(int) capability_minor;
};
MAY_GROW(spr_device_info);
FIELD(spr_device_info, size);
FIELD(spr_device_info, name);
FIELD(spr_device_info, memory_bytes);
FIELD(spr_device_info, cache_bytes);
FIELD(spr_device_info, multiprocessors);
FIELD(spr_device_info, capability_major);
FIELD(spr_device_info, capability_minor);
SAME(spr_device_info, struct spr_device_info);
FUNCTION(spr_cuda_device_count, spr_status(int *, spr_error *));
FUNCTION(spr_cuda_device_info, spr_status(int, spr_device_info *, spr_error *));
SAME(spr_release_fn, void (*)(void *, void *));
SAME(spr_array, struct spr_array);
HOLDS(SPR_COLUMN_MAJOR == 0);
HOLDS(SPR_ROW_MAJOR == 1);
SAME(spr_storage, enum spr_storage);
struct released_spr_array_view {
    __typeof__(spr_type) type;
    __typeof__(spr_storage) storage;
    __typeof__(int64_t) rows;
    __typeof__(int64_t) cols;
    __typeof__(int64_t) leading_dimension;
    __typeof__(const void *) data;
};
FIXED(spr_array_view);
FIELD(spr_array_view, type);
FIELD(spr_array_view, storage);
FIELD(spr_array_view, rows);
FIELD(spr_array_view, cols);
FIELD(spr_array_view, leading_dimension);
FIELD(spr_array_view, data);
SAME(spr_array_view, struct spr_array_view);
FUNCTION(spr_vector_view, spr_array_view(spr_type, int64_t, const void *));
FUNCTION(spr_array_create, spr_status(spr_context *, spr_array_view, spr_array **, spr_error *));
FUNCTION(spr_array_import, spr_status(spr_context *, spr_array_view, spr_array **, spr_error *));
FUNCTION(spr_array_borrow, spr_status(spr_context *, spr_array_view, spr_array **, spr_error *));
FUNCTION(spr_array_borrow_writable,
         spr_status(spr_context *, spr_array_view, spr_array **, spr_error *));
FUNCTION(spr_array_adopt, spr_status(spr_context *, spr_array_view, spr_release_fn, void *,
                                     spr_array **, spr_error *));
FUNCTION(spr_array_free, void(spr_array *));
FUNCTION(spr_array_get_view, spr_array_view(const spr_array *));
FUNCTION(spr_array_data, void *(spr_array *));
FUNCTION(spr_array_context, spr_context *(const spr_array *));
FUNCTION(spr_array_copy, spr_status(const spr_array *, spr_context *, spr_array **, spr_error *));
FUNCTION(spr_array_export, spr_status(const spr_array *, void *, size_t, spr_error *));
FUNCTION(spr_array_cast, spr_status(const spr_array *, spr_type, spr_array **, spr_error *));
SAME(spr_matrix, struct spr_matrix);
struct released_spr_matrix_view {
    __typeof__(spr_layout) layout;
    __typeof__(spr_widths) widths;
    __typeof__(spr_type) type;
    __typeof__(int64_t) rows;
    __typeof__(int64_t) cols;
    __typeof__(int64_t) nnz;
    __typeof__(const void *) offsets;
    __typeof__(const void *) row_indices;
    __typeof__(const void *) col_indices;
    __typeof__(const void *) values;
};
FIXED(spr_matrix_view);
FIELD(spr_matrix_view, layout);
FIELD(spr_matrix_view, widths);
FIELD(spr_matrix_view, type);
FIELD(spr_matrix_view, rows);
FIELD(spr_matrix_view, cols);
FIELD(spr_matrix_view, nnz);
FIELD(spr_matrix_view, offsets);
FIELD(spr_matrix_view, row_indices);
FIELD(spr_matrix_view, col_indices);
FIELD(spr_matrix_view, values);
SAME(spr_matrix_view, struct spr_matrix_view);
FUNCTION(spr_matrix_import, spr_status(spr_context *, spr_matrix_view, spr_matrix **, spr_error *));
FUNCTION(spr_matrix_borrow, spr_status(spr_context *, spr_matrix_view, spr_matrix **, spr_error *));
FUNCTION(spr_matrix_adopt, spr_status(spr_context *, spr_matrix_view, spr_release_fn, void *,
                                      spr_matrix **, spr_error *));
FUNCTION(spr_matrix_free, void(spr_matrix *));
FUNCTION(spr_matrix_get_view, spr_matrix_view(const spr_matrix *));
FUNCTION(spr_matrix_context, spr_context *(const spr_matrix *));
FUNCTION(spr_matrix_bytes, size_t(const spr_matrix *));
FUNCTION(spr_matrix_cast,
         spr_status(const spr_matrix *, spr_type, spr_widths, spr_matrix **, spr_error *));
FUNCTION(spr_matrix_transpose, spr_status(const spr_matrix *, spr_matrix **, spr_error *));
SAME(spr_route, struct spr_route);
struct released_spr_policy {
    __typeof__(size_t) size;
    __typeof__(spr_context *const *) contexts;
    __typeof__(int) context_count;
    __typeof__(bool) forbid_conversion;
    __typeof__(spr_route *) route;
    __typeof__(spr_progress_fn) progress;
    __typeof__(void *) progress_user;
};
MAY_GROW(spr_policy);
FIELD(spr_policy, size);
FIELD(spr_policy, contexts);
FIELD(spr_policy, context_count);
FIELD(spr_policy, forbid_conversion);
FIELD(spr_policy, route);
FIELD(spr_policy, progress);
FIELD(spr_policy, progress_user);
SAME(spr_policy, struct spr_policy);
struct released_spr_route_step {
    __typeof__(spr_layout) from_layout;
    __typeof__(spr_layout) to_layout;
    __typeof__(const spr_context *) from_context;
    __typeof__(const spr_context *) to_context;
    __typeof__(const spr_matrix *) result;
};
FIXED(spr_route_step);
FIELD(spr_route_step, from_layout);
FIELD(spr_route_step, to_layout);
FIELD(spr_route_step, from_context);
FIELD(spr_route_step, to_context);
FIELD(spr_route_step, result);
SAME(spr_route_step, struct spr_route_step);
FUNCTION(spr_route_create, spr_status(bool, spr_route **, spr_error *));
FUNCTION(spr_route_free, void(spr_route *));
FUNCTION(spr_route_length, int(const spr_route *));
FUNCTION(spr_route_get_step, spr_route_step(const spr_route *, int));
SAME(spr_ordering, struct spr_ordering);
HOLDS(SPR_OLD_OF_NEW == 1);
HOLDS(SPR_NEW_OF_OLD == 2);
SAME(spr_direction, enum spr_direction);
HOLDS(SPR_BOTH_SIDES == 0);
HOLDS(SPR_ROWS == 1);
HOLDS(SPR_COLUMNS == 2);
SAME(spr_side, enum spr_side);
struct released_spr_ordering_view {
    __typeof__(spr_direction) direction;
    __typeof__(spr_type) type;
    __typeof__(int64_t) rows;
    __typeof__(int64_t) cols;
    __typeof__(const void *) row_map;
    __typeof__(const void *) col_map;
};
FIXED(spr_ordering_view);
FIELD(spr_ordering_view, direction);
FIELD(spr_ordering_view, type);
FIELD(spr_ordering_view, rows);
FIELD(spr_ordering_view, cols);
FIELD(spr_ordering_view, row_map);
FIELD(spr_ordering_view, col_map);
SAME(spr_ordering_view, struct spr_ordering_view);
FUNCTION(spr_ordering_import,
         spr_status(spr_context *, spr_ordering_view, spr_ordering **, spr_error *));
FUNCTION(spr_ordering_free, void(spr_ordering *));
FUNCTION(spr_ordering_get_view, spr_ordering_view(const spr_ordering *, spr_direction));
FUNCTION(spr_ordering_context, spr_context *(const spr_ordering *));
FUNCTION(spr_ordering_export, spr_status(const spr_ordering *, spr_side, spr_direction, int64_t *,
                                         int64_t, spr_error *));
FUNCTION(spr_ordering_copy,
         spr_status(const spr_ordering *, spr_context *, spr_ordering **, spr_error *));
FUNCTION(spr_ordering_invert, spr_status(const spr_ordering *, spr_ordering **, spr_error *));
FUNCTION(spr_ordering_compose,
         spr_status(const spr_ordering *, const spr_ordering *, spr_ordering **, spr_error *));
FUNCTION(spr_matrix_permute, spr_status(const spr_matrix *, const spr_ordering *, spr_side,
                                        const spr_policy *, spr_matrix **, spr_error *));
FUNCTION(spr_array_permute,
         spr_status(const spr_array *, const spr_ordering *, spr_side, spr_array **, spr_error *));
FUNCTION(spr_array_unpermute,
         spr_status(const spr_array *, const spr_ordering *, spr_side, spr_array **, spr_error *));
struct released_spr_degrees {
    __typeof__(int64_t) empty;
    __typeof__(int64_t) min;
    __typeof__(int64_t) max;
    __typeof__(double) mean;
    __typeof__(double) median;
    __typeof__(double) geometric_mean;
    __typeof__(double) deviation;
    __typeof__(int64_t[64]) distribution;
};
FIXED(spr_degrees);
FIELD(spr_degrees, empty);
FIELD(spr_degrees, min);
FIELD(spr_degrees, max);
FIELD(spr_degrees, mean);
FIELD(spr_degrees, median);
FIELD(spr_degrees, geometric_mean);
FIELD(spr_degrees, deviation);
FIELD(spr_degrees, distribution);
SAME(spr_degrees, struct spr_degrees);
struct released_spr_features {
    __typeof__(size_t) size;
    __typeof__(int64_t) bandwidth;
    __typeof__(int64_t) profile;
    __typeof__(int64_t) components;
    __typeof__(double) pattern_symmetry;
    __typeof__(double) value_symmetry;
    __typeof__(double) hermitian_symmetry;
    __typeof__(int64_t) missing_diagonal;
    __typeof__(int64_t) lower_bandwidth;
    __typeof__(int64_t) upper_bandwidth;
    __typeof__(int64_t) structure;
    __typeof__(int64_t) block_size;
    __typeof__(spr_degrees) row_degrees;
    __typeof__(spr_degrees) column_degrees;
    __typeof__(int64_t) fill;
    __typeof__(int64_t) triangles;
};
MAY_GROW(spr_features);
FIELD(spr_features, size);
FIELD(spr_features, bandwidth);
FIELD(spr_features, profile);
FIELD(spr_features, components);
FIELD(spr_features, pattern_symmetry);
FIELD(spr_features, value_symmetry);
FIELD(spr_features, hermitian_symmetry);
FIELD(spr_features, missing_diagonal);
FIELD(spr_features, lower_bandwidth);
FIELD(spr_features, upper_bandwidth);
FIELD(spr_features, structure);
FIELD(spr_features, block_size);
FIELD(spr_features, row_degrees);
FIELD(spr_features, column_degrees);
FIELD(spr_features, fill);
FIELD(spr_features, triangles);
SAME(spr_features, struct spr_features);
FUNCTION(spr_matrix_analyze,
         spr_status(const spr_matrix *, uint64_t, const spr_policy *, spr_features *, spr_error *));
FUNCTION(spr_matrix_degrees,
         spr_status(const spr_matrix *, spr_side, const spr_policy *, spr_array **, spr_error *));
FUNCTION(spr_matrix_count_off_blocks,
         spr_status(const spr_matrix *, int64_t, const spr_policy *, int64_t *, spr_error *));
FUNCTION(spr_matrix_heatmap, spr_status(const spr_matrix *, const spr_ordering *, int64_t, int64_t,
                                        const spr_policy *, spr_array **, spr_error *));
FUNCTION(spr_matrix_jaccard,
         spr_status(const spr_matrix *, const spr_policy *, spr_matrix **, spr_error *));
SAME(spr_plan, struct spr_plan);
HOLDS(SPR_KERNEL_TUNED == 0);
HOLDS(SPR_KERNEL_CUSPARSE == 1);
HOLDS(SPR_KERNEL_WARP == 2);
SAME(spr_kernel, enum spr_kernel);
HOLDS(SPR_NO_TRANSPOSE == 0);
HOLDS(SPR_TRANSPOSE == 1);
HOLDS(SPR_CONJUGATE_TRANSPOSE == 2);
SAME(spr_operation, enum spr_operation);
HOLDS(SPR_ORIGINAL_ORDER == 0);
HOLDS(SPR_PERMUTED_ORDER == 1);
SAME(spr_order, enum spr_order);
struct released_spr_plan_options {
    __typeof__(size_t) size;
    __typeof__(spr_kernel) kernel;
    __typeof__(spr_operation) operation;
    __typeof__(spr_type) type;
    __typeof__(int64_t) columns;
    __typeof__(bool) already_permuted;
    __typeof__(int64_t) calls;
};
MAY_GROW(spr_plan_options);
FIELD(spr_plan_options, size);
FIELD(spr_plan_options, kernel);
FIELD(spr_plan_options, operation);
FIELD(spr_plan_options, type);
FIELD(spr_plan_options, columns);
FIELD(spr_plan_options, already_permuted);
FIELD(spr_plan_options, calls);
SAME(spr_plan_options, struct spr_plan_options);
FUNCTION(spr_plan_create,
         spr_status(const spr_matrix *, const spr_ordering *, const spr_plan_options *,
                    const spr_policy *, spr_plan **, spr_error *));
FUNCTION(spr_plan_free, void(spr_plan *));
FUNCTION(spr_plan_update,
         spr_status(spr_plan *, const spr_matrix *, const spr_policy *, spr_error *));
FUNCTION(spr_plan_multiply, spr_status(spr_plan *, spr_order, double, const spr_array *, double,
                                       spr_array *, spr_error *));
FUNCTION(spr_plan_multiply_complex,
         spr_status(spr_plan *, spr_order, spr_complex, const spr_array *, spr_complex, spr_array *,
                    spr_error *));
FUNCTION(spr_plan_context, spr_context *(const spr_plan *));
FUNCTION(spr_plan_ordering, const spr_ordering *(const spr_plan *));
FUNCTION(spr_plan_encoding, const char *(const spr_plan *));
FUNCTION(spr_plan_type, spr_type(const spr_plan *));
FUNCTION(spr_plan_kernel, spr_kernel(const spr_plan *));
FUNCTION(spr_kernel_name, const char *(spr_kernel));
FUNCTION(spr_plan_bytes, size_t(const spr_plan *));
FUNCTION(spr_plan_workspace_bytes, size_t(const spr_plan *));
FUNCTION(spr_multiply, spr_status(const spr_matrix *, const spr_array *, const spr_policy *,
                                  spr_array **, spr_error *));
struct released_spr_choice {
    __typeof__(size_t) size;
    __typeof__(const char *) method;
    __typeof__(char[256]) reason;
};
MAY_GROW(spr_choice);
FIELD(spr_choice, size);
FIELD(spr_choice, method);
FIELD(spr_choice, reason);
SAME(spr_choice, struct spr_choice);
FUNCTION(spr_choose_ordering,
         spr_status(const spr_matrix *, spr_order, const spr_plan_options *, const spr_policy *,
                    spr_ordering **, spr_choice *, spr_error *));
HOLDS(SPR_EFFORT_NORMAL == 0);
HOLDS(SPR_EFFORT_HIGH == 1);
SAME(spr_effort, enum spr_effort);
HOLDS(SPR_METIS_CUT == 0);
HOLDS(SPR_METIS_VOLUME == 1);
SAME(spr_metis_objective, enum spr_metis_objective);
struct released_spr_reorder_options {
    __typeof__(size_t) size;
    __typeof__(spr_side) side;
    __typeof__(uint64_t) seed;
    __typeof__(spr_effort) rcm_effort;
    __typeof__(int) gray_resolution;
    __typeof__(int64_t) gray_threshold;
    __typeof__(int64_t) gray_group_size;
    __typeof__(bool) degree_rising;
    __typeof__(int64_t) metis_parts;
    __typeof__(bool) metis_recursive;
    __typeof__(spr_metis_objective) metis_objective;
    __typeof__(bool) metis_random_matching;
    __typeof__(int) metis_imbalance;
    __typeof__(int) metis_iterations;
    __typeof__(int) metis_tries;
    __typeof__(int64_t) auto_calls;
    __typeof__(double) amd_dense;
    __typeof__(bool) amd_no_absorption;
    __typeof__(int64_t) slashburn_hubs;
};
MAY_GROW(spr_reorder_options);
FIELD(spr_reorder_options, size);
FIELD(spr_reorder_options, side);
FIELD(spr_reorder_options, seed);
FIELD(spr_reorder_options, rcm_effort);
FIELD(spr_reorder_options, gray_resolution);
FIELD(spr_reorder_options, gray_threshold);
FIELD(spr_reorder_options, gray_group_size);
FIELD(spr_reorder_options, degree_rising);
FIELD(spr_reorder_options, metis_parts);
FIELD(spr_reorder_options, metis_recursive);
FIELD(spr_reorder_options, metis_objective);
FIELD(spr_reorder_options, metis_random_matching);
FIELD(spr_reorder_options, metis_imbalance);
FIELD(spr_reorder_options, metis_iterations);
FIELD(spr_reorder_options, metis_tries);
FIELD(spr_reorder_options, auto_calls);
FIELD(spr_reorder_options, amd_dense);
FIELD(spr_reorder_options, amd_no_absorption);
FIELD(spr_reorder_options, slashburn_hubs);
SAME(spr_reorder_options, struct spr_reorder_options);
FUNCTION(spr_reorder, spr_status(const spr_matrix *, const char *, const spr_reorder_options *,
                                 const spr_policy *, spr_ordering **, spr_error *));
FUNCTION(spr_method_name, const char *(int));
SAME(spr_method_fn, spr_status (*)(const spr_matrix *, const spr_reorder_options *, void *,
                                   spr_ordering **, spr_error *));
struct released_spr_method {
    __typeof__(size_t) size;
    __typeof__(const char *) name;
    __typeof__(spr_method_fn) order;
    __typeof__(void *) user;
    __typeof__(unsigned int) cpu_layouts;
    __typeof__(unsigned int) cuda_layouts;
    __typeof__(bool) needs_values;
};
MAY_GROW(spr_method);
FIELD(spr_method, size);
FIELD(spr_method, name);
FIELD(spr_method, order);
FIELD(spr_method, user);
FIELD(spr_method, cpu_layouts);
FIELD(spr_method, cuda_layouts);
FIELD(spr_method, needs_values);
SAME(spr_method, struct spr_method);
FUNCTION(spr_method_register, spr_status(const spr_method *, spr_error *));
SAME(spr_comparison, struct spr_comparison);
struct released_spr_compare_options {
    __typeof__(size_t) size;
    __typeof__(const char *const *) methods;
    __typeof__(int) method_count;
    __typeof__(int) repeat;
    __typeof__(spr_order) order;
    __typeof__(const spr_reorder_options *) reorder;
    __typeof__(const spr_plan_options *) plan;
    __typeof__(int64_t) heatmap_side;
};
MAY_GROW(spr_compare_options);
FIELD(spr_compare_options, size);
FIELD(spr_compare_options, methods);
FIELD(spr_compare_options, method_count);
FIELD(spr_compare_options, repeat);
FIELD(spr_compare_options, order);
FIELD(spr_compare_options, reorder);
FIELD(spr_compare_options, plan);
FIELD(spr_compare_options, heatmap_side);
SAME(spr_compare_options, struct spr_compare_options);
struct released_spr_trial {
    __typeof__(const char *) method;
    __typeof__(const char *) failure;
    __typeof__(int64_t) bandwidth;
    __typeof__(int64_t) profile;
    __typeof__(int64_t) fill;
    __typeof__(double) reorder_seconds;
    __typeof__(double) permute_seconds;
    __typeof__(double) plan_seconds;
    __typeof__(double) product_seconds;
    __typeof__(double) cusparse_seconds;
    __typeof__(double) relative_error;
    __typeof__(double) payback_calls;
    __typeof__(const spr_array *) heatmap;
};
MAY_GROW(spr_trial);
FIELD(spr_trial, method);
FIELD(spr_trial, failure);
FIELD(spr_trial, bandwidth);
FIELD(spr_trial, profile);
FIELD(spr_trial, fill);
FIELD(spr_trial, reorder_seconds);
FIELD(spr_trial, permute_seconds);
FIELD(spr_trial, plan_seconds);
FIELD(spr_trial, product_seconds);
FIELD(spr_trial, cusparse_seconds);
FIELD(spr_trial, relative_error);
FIELD(spr_trial, payback_calls);
FIELD(spr_trial, heatmap);
SAME(spr_trial, struct spr_trial);
FUNCTION(spr_compare, spr_status(const spr_matrix *, const spr_compare_options *,
                                 const spr_policy *, spr_comparison **, spr_error *));
FUNCTION(spr_comparison_free, void(spr_comparison *));
FUNCTION(spr_comparison_trial, const spr_trial *(const spr_comparison *, int));
FUNCTION(spr_comparison_baseline, const spr_trial *(const spr_comparison *));
FUNCTION(spr_comparison_recommended, const spr_trial *(const spr_comparison *));
FUNCTION(spr_matrix_convert, spr_status(const spr_matrix *, spr_layout, spr_context *,
                                        const spr_policy *, spr_matrix **, spr_error *));
FUNCTION(spr_matrix_explain, spr_status(const spr_matrix *, spr_layout, spr_context *,
                                        const spr_policy *, spr_route *, spr_error *));
FUNCTION(spr_matrix_from_array, spr_status(const spr_array *, spr_layout, spr_context *,
                                           const spr_policy *, spr_matrix **, spr_error *));
FUNCTION(spr_matrix_to_array, spr_status(const spr_matrix *, spr_storage, spr_context *,
                                         const spr_policy *, spr_array **, spr_error *));
HOLDS(SPR_VALUES_RANDOM == 0);
HOLDS(SPR_VALUES_LAPLACIAN == 1);
SAME(spr_generated_values, enum spr_generated_values);
struct released_spr_generate_options {
    __typeof__(size_t) size;
    __typeof__(uint64_t) seed;
    __typeof__(bool) scramble;
    __typeof__(double) degree;
    __typeof__(spr_generated_values) values;
    __typeof__(spr_type) type;
};
MAY_GROW(spr_generate_options);
FIELD(spr_generate_options, size);
FIELD(spr_generate_options, seed);
FIELD(spr_generate_options, scramble);
FIELD(spr_generate_options, degree);
FIELD(spr_generate_options, values);
FIELD(spr_generate_options, type);
SAME(spr_generate_options, struct spr_generate_options);
FUNCTION(spr_generate, spr_status(spr_context *, const char *, int64_t,
                                  const spr_generate_options *, spr_matrix **, spr_error *));
HOLDS(SPR_FORMAT_AUTO == 0);
HOLDS(SPR_FORMAT_MATRIX_MARKET == 1);
HOLDS(SPR_FORMAT_EDGE_LIST == 2);
HOLDS(SPR_FORMAT_CSV == 3);
HOLDS(SPR_FORMAT_TSV == 4);
HOLDS(SPR_FORMAT_METIS == 5);
HOLDS(SPR_FORMAT_HARWELL_BOEING == 6);
HOLDS(SPR_FORMAT_NPZ == 7);
HOLDS(SPR_FORMAT_NPY == 8);
HOLDS(SPR_FORMAT_TEXT == 9);
SAME(spr_format, enum spr_format);
HOLDS(SPR_SYMMETRY_AUTO == 0);
HOLDS(SPR_GENERAL == 1);
HOLDS(SPR_SYMMETRIC == 2);
HOLDS(SPR_SKEW_SYMMETRIC == 3);
HOLDS(SPR_HERMITIAN == 4);
SAME(spr_symmetry, enum spr_symmetry);
HOLDS(SPR_HEADER_AUTO == 0);
HOLDS(SPR_HEADER_PRESENT == 1);
HOLDS(SPR_HEADER_ABSENT == 2);
SAME(spr_header, enum spr_header);
FUNCTION(spr_format_name, const char *(spr_format));
FUNCTION(spr_symmetry_name, const char *(spr_symmetry));
struct released_spr_source {
    __typeof__(const char *) name;
    __typeof__(FILE *) stream;
    __typeof__(const void *) data;
    __typeof__(size_t) bytes;
};
FIXED(spr_source);
FIELD(spr_source, name);
FIELD(spr_source, stream);
FIELD(spr_source, data);
FIELD(spr_source, bytes);
SAME(spr_source, struct spr_source);
FUNCTION(spr_from_path, spr_source(const char *));
FUNCTION(spr_from_stream, spr_source(FILE *, const char *));
FUNCTION(spr_from_memory, spr_source(const void *, size_t, const char *));
struct released_spr_sink {
    __typeof__(const char *) name;
    __typeof__(FILE *) stream;
};
FIXED(spr_sink);
FIELD(spr_sink, name);
FIELD(spr_sink, stream);
SAME(spr_sink, struct spr_sink);
FUNCTION(spr_to_path, spr_sink(const char *));
FUNCTION(spr_to_stream, spr_sink(FILE *, const char *));
SAME(spr_metadata, struct spr_metadata);
FUNCTION(spr_metadata_create, spr_status(spr_metadata **, spr_error *));
FUNCTION(spr_metadata_free, void(spr_metadata *));
FUNCTION(spr_metadata_format, spr_format(const spr_metadata *));
FUNCTION(spr_metadata_symmetry, spr_symmetry(const spr_metadata *));
FUNCTION(spr_metadata_is_dense, bool(const spr_metadata *));
FUNCTION(spr_metadata_comments, const char *(const spr_metadata *));
FUNCTION(spr_metadata_vertex_weights, const spr_array *(const spr_metadata *));
FUNCTION(spr_metadata_ids, const spr_array *(const spr_metadata *));
struct released_spr_read_options {
    __typeof__(size_t) size;
    __typeof__(spr_format) format;
    __typeof__(spr_layout) layout;
    __typeof__(bool) keep_dense;
    __typeof__(spr_type) type;
    __typeof__(spr_widths) widths;
    __typeof__(spr_symmetry) symmetry;
    __typeof__(const char *) member;
    __typeof__(int) index_base;
    __typeof__(bool) compact;
    __typeof__(bool) symmetrize;
    __typeof__(spr_header) header;
    __typeof__(char) decimal_mark;
    __typeof__(int) source_field;
    __typeof__(int) target_field;
    __typeof__(int) weight_field;
    __typeof__(int64_t) max_dimension;
    __typeof__(spr_metadata *) metadata;
    __typeof__(spr_progress_fn) progress;
    __typeof__(void *) progress_user;
};
MAY_GROW(spr_read_options);
FIELD(spr_read_options, size);
FIELD(spr_read_options, format);
FIELD(spr_read_options, layout);
FIELD(spr_read_options, keep_dense);
FIELD(spr_read_options, type);
FIELD(spr_read_options, widths);
FIELD(spr_read_options, symmetry);
FIELD(spr_read_options, member);
FIELD(spr_read_options, index_base);
FIELD(spr_read_options, compact);
FIELD(spr_read_options, symmetrize);
FIELD(spr_read_options, header);
FIELD(spr_read_options, decimal_mark);
FIELD(spr_read_options, source_field);
FIELD(spr_read_options, target_field);
FIELD(spr_read_options, weight_field);
FIELD(spr_read_options, max_dimension);
FIELD(spr_read_options, metadata);
FIELD(spr_read_options, progress);
FIELD(spr_read_options, progress_user);
SAME(spr_read_options, struct spr_read_options);
struct released_spr_write_options {
    __typeof__(size_t) size;
    __typeof__(spr_format) format;
    __typeof__(spr_symmetry) symmetry;
    __typeof__(int) index_base;
    __typeof__(const char *) comments;
    __typeof__(const spr_array *) vertex_weights;
    __typeof__(bool) as_graph;
    __typeof__(spr_progress_fn) progress;
    __typeof__(void *) progress_user;
};
MAY_GROW(spr_write_options);
FIELD(spr_write_options, size);
FIELD(spr_write_options, format);
FIELD(spr_write_options, symmetry);
FIELD(spr_write_options, index_base);
FIELD(spr_write_options, comments);
FIELD(spr_write_options, vertex_weights);
FIELD(spr_write_options, as_graph);
FIELD(spr_write_options, progress);
FIELD(spr_write_options, progress_user);
SAME(spr_write_options, struct spr_write_options);
FUNCTION(spr_matrix_read, spr_status(spr_context *, spr_source, const spr_read_options *,
                                     spr_matrix **, spr_error *));
FUNCTION(spr_array_read, spr_status(spr_context *, spr_source, const spr_read_options *,
                                    spr_array **, spr_error *));
FUNCTION(spr_matrix_write,
         spr_status(const spr_matrix *, spr_sink, const spr_write_options *, spr_error *));
FUNCTION(spr_array_write,
         spr_status(const spr_array *, spr_sink, const spr_write_options *, spr_error *));
FUNCTION(spr_bytes_write, spr_status(const void *, size_t, spr_sink, spr_error *));
struct released_spr_partition_options {
    __typeof__(size_t) size;
    __typeof__(const spr_array *) vertex_weights;
    __typeof__(bool) edge_weights;
    __typeof__(const spr_reorder_options *) metis;
};
MAY_GROW(spr_partition_options);
FIELD(spr_partition_options, size);
FIELD(spr_partition_options, vertex_weights);
FIELD(spr_partition_options, edge_weights);
FIELD(spr_partition_options, metis);
SAME(spr_partition_options, struct spr_partition_options);
struct released_spr_partition_quality {
    __typeof__(size_t) size;
    __typeof__(double) edge_cut;
    __typeof__(double) imbalance;
    __typeof__(int64_t) empty_parts;
};
MAY_GROW(spr_partition_quality);
FIELD(spr_partition_quality, size);
FIELD(spr_partition_quality, edge_cut);
FIELD(spr_partition_quality, imbalance);
FIELD(spr_partition_quality, empty_parts);
SAME(spr_partition_quality, struct spr_partition_quality);
FUNCTION(spr_partition,
         spr_status(const spr_matrix *, int64_t, const spr_partition_options *, const spr_policy *,
                    spr_array **, spr_ordering **, spr_partition_quality *, spr_error *));
SAME(spr_solver, struct spr_solver);
HOLDS(SPR_SOLVER_AUTO == 0);
HOLDS(SPR_SOLVER_CG == 1);
HOLDS(SPR_SOLVER_BICGSTAB == 2);
HOLDS(SPR_SOLVER_TRIDIAGONAL == 3);
HOLDS(SPR_SOLVER_CHOLESKY == 4);
HOLDS(SPR_SOLVER_LU == 5);
HOLDS(SPR_SOLVER_QR == 6);
SAME(spr_solver_kind, enum spr_solver_kind);
FUNCTION(spr_solver_name, const char *(spr_solver_kind));
struct released_spr_solve_options {
    __typeof__(size_t) size;
    __typeof__(spr_solver_kind) kind;
    __typeof__(const spr_ordering *) ordering;
    __typeof__(const char *) method;
    __typeof__(const spr_reorder_options *) reorder;
    __typeof__(double) tolerance;
    __typeof__(int64_t) max_iterations;
    __typeof__(double) rank_tolerance;
};
MAY_GROW(spr_solve_options);
FIELD(spr_solve_options, size);
FIELD(spr_solve_options, kind);
FIELD(spr_solve_options, ordering);
FIELD(spr_solve_options, method);
FIELD(spr_solve_options, reorder);
FIELD(spr_solve_options, tolerance);
FIELD(spr_solve_options, max_iterations);
FIELD(spr_solve_options, rank_tolerance);
SAME(spr_solve_options, struct spr_solve_options);
struct released_spr_solve_report {
    __typeof__(size_t) size;
    __typeof__(spr_solver_kind) solver;
    __typeof__(spr_device_kind) device;
    __typeof__(const char *) method;
    __typeof__(double) relative_residual;
    __typeof__(double) backward_error;
    __typeof__(int64_t) iterations;
    __typeof__(int64_t) rank;
    __typeof__(char[1024]) account;
};
MAY_GROW(spr_solve_report);
FIELD(spr_solve_report, size);
FIELD(spr_solve_report, solver);
FIELD(spr_solve_report, device);
FIELD(spr_solve_report, method);
FIELD(spr_solve_report, relative_residual);
FIELD(spr_solve_report, backward_error);
FIELD(spr_solve_report, iterations);
FIELD(spr_solve_report, rank);
FIELD(spr_solve_report, account);
SAME(spr_solve_report, struct spr_solve_report);
FUNCTION(spr_solver_create, spr_status(const spr_matrix *, const spr_solve_options *,
                                       const spr_policy *, spr_solver **, spr_error *));
FUNCTION(spr_solver_free, void(spr_solver *));
FUNCTION(spr_solver_solve, spr_status(spr_solver *, const spr_array *, const spr_policy *,
                                      spr_array **, spr_solve_report *, spr_error *));
FUNCTION(spr_solve, spr_status(const spr_matrix *, const spr_array *, const spr_solve_options *,
                               const spr_policy *, spr_array **, spr_solve_report *, spr_error *));
#if HAVE_CUDA
FUNCTION(spr_cusparse_fail_, spr_status(spr_error *, spr_status, const char *));
#endif
#if HAVE_CUDA
FUNCTION(spr_cusparse_check_, spr_status(cusparseStatus_t, spr_error *));
#endif
#if HAVE_CUDA
FUNCTION(spr_cusparse_type, spr_status(spr_type, cudaDataType *, spr_error *));
#endif
#if HAVE_CUDA
FUNCTION(spr_cusparse_matrix,
         spr_status(const spr_matrix *, cusparseConstSpMatDescr_t *, spr_error *));
#endif
#if HAVE_CUDA
FUNCTION(spr_cusparse_vector, spr_status(spr_array *, cusparseDnVecDescr_t *, spr_error *));
#endif
#if HAVE_CUDA
FUNCTION(spr_cusparse_dense, spr_status(spr_array *, cusparseDnMatDescr_t *, spr_error *));
#endif
SAME(MM_typecode, char[4]);
FUNCTION(mm_is_valid, int(char *));
FUNCTION(mm_typecode_to_str, char *(char *));
FUNCTION(mm_read_banner, int(FILE *, MM_typecode *));
FUNCTION(mm_read_mtx_crd_size, int(FILE *, int *, int *, int *));
FUNCTION(mm_read_mtx_array_size, int(FILE *, int *, int *));
FUNCTION(mm_read_mtx_crd_entry, int(FILE *, int *, int *, double *, double *, char *));
FUNCTION(mm_read_mtx_crd_data, int(FILE *, int, int, int, int *, int *, double *, char *));
FUNCTION(mm_read_mtx_crd,
         int(const char *, int *, int *, int *, int **, int **, double **, MM_typecode *));
FUNCTION(mm_read_unsymmetric_sparse,
         int(const char *, int *, int *, int *, double **, int **, int **));
FUNCTION(mm_write_banner, int(FILE *, char *));
FUNCTION(mm_write_mtx_crd_size, int(FILE *, int, int, int));
FUNCTION(mm_write_mtx_array_size, int(FILE *, int, int));
FUNCTION(mm_write_mtx_crd, int(const char *, int, int, int, int *, int *, double *, char *));

#ifndef MM_ARRAY_STR
#error MM_ARRAY_STR is gone
#endif
#ifndef MM_COMPLEX_STR
#error MM_COMPLEX_STR is gone
#endif
#ifndef MM_COORDINATE_STR
#error MM_COORDINATE_STR is gone
#endif
HOLDS(MM_COULD_NOT_READ_FILE == 11);
HOLDS(MM_COULD_NOT_WRITE_FILE == 17);
#ifndef MM_DENSE_STR
#error MM_DENSE_STR is gone
#endif
#ifndef MM_GENERAL_STR
#error MM_GENERAL_STR is gone
#endif
#ifndef MM_HERM_STR
#error MM_HERM_STR is gone
#endif
#ifndef MM_INT_STR
#error MM_INT_STR is gone
#endif
HOLDS(MM_LINE_TOO_LONG == 16);
HOLDS(MM_MAX_LINE_LENGTH == 1025);
HOLDS(MM_MAX_TOKEN_LENGTH == 64);
#ifndef MM_MTX_STR
#error MM_MTX_STR is gone
#endif
HOLDS(MM_NOT_MTX == 13);
HOLDS(MM_NO_HEADER == 14);
#ifndef MM_PATTERN_STR
#error MM_PATTERN_STR is gone
#endif
HOLDS(MM_PREMATURE_EOF == 12);
#ifndef MM_REAL_STR
#error MM_REAL_STR is gone
#endif
#ifndef MM_SKEW_STR
#error MM_SKEW_STR is gone
#endif
#ifndef MM_SPARSE_STR
#error MM_SPARSE_STR is gone
#endif
#ifndef MM_SYMM_STR
#error MM_SYMM_STR is gone
#endif
HOLDS(MM_UNSUPPORTED_TYPE == 15);
#ifndef MatrixMarketBanner
#error MatrixMarketBanner is gone
#endif
#ifndef SPR_CHOICE_INIT
#error SPR_CHOICE_INIT is gone
#endif
#ifndef SPR_COMPARE_OPTIONS_INIT
#error SPR_COMPARE_OPTIONS_INIT is gone
#endif
#ifndef SPR_CPU_OPTIONS_INIT
#error SPR_CPU_OPTIONS_INIT is gone
#endif
#ifndef SPR_CUDA_OPTIONS_INIT
#error SPR_CUDA_OPTIONS_INIT is gone
#endif
#ifndef SPR_DEGREES_INIT
#error SPR_DEGREES_INIT is gone
#endif
HOLDS(SPR_DEGREE_CLASSES == 64);
#ifndef SPR_DEVICE_INFO_INIT
#error SPR_DEVICE_INFO_INIT is gone
#endif
#ifndef SPR_FEATURES_INIT
#error SPR_FEATURES_INIT is gone
#endif
#ifndef SPR_GENERATE_OPTIONS_INIT
#error SPR_GENERATE_OPTIONS_INIT is gone
#endif
HOLDS(SPR_MAX_OWN_METHODS == 64);
HOLDS(SPR_MAX_POLICY_CONTEXTS == 16);
#ifndef SPR_METHOD_INIT
#error SPR_METHOD_INIT is gone
#endif
#ifndef SPR_PARTITION_OPTIONS_INIT
#error SPR_PARTITION_OPTIONS_INIT is gone
#endif
#ifndef SPR_PARTITION_QUALITY_INIT
#error SPR_PARTITION_QUALITY_INIT is gone
#endif
#ifndef SPR_PLAN_OPTIONS_INIT
#error SPR_PLAN_OPTIONS_INIT is gone
#endif
#ifndef SPR_POLICY_INIT
#error SPR_POLICY_INIT is gone
#endif
#ifndef SPR_READ_OPTIONS_INIT
#error SPR_READ_OPTIONS_INIT is gone
#endif
#ifndef SPR_REORDER_OPTIONS_INIT
#error SPR_REORDER_OPTIONS_INIT is gone
#endif
#ifndef SPR_SOLVE_OPTIONS_INIT
#error SPR_SOLVE_OPTIONS_INIT is gone
#endif
#ifndef SPR_SOLVE_REPORT_INIT
#error SPR_SOLVE_REPORT_INIT is gone
#endif
#ifndef SPR_TAKES
#error SPR_TAKES is gone
#endif
#ifndef SPR_WRITE_OPTIONS_INIT
#error SPR_WRITE_OPTIONS_INIT is gone
#endif
#ifndef mm_clear_typecode
#error mm_clear_typecode is gone
#endif
#ifndef mm_initialize_typecode
#error mm_initialize_typecode is gone
#endif
#ifndef mm_is_array
#error mm_is_array is gone
#endif
#ifndef mm_is_complex
#error mm_is_complex is gone
#endif
#ifndef mm_is_coordinate
#error mm_is_coordinate is gone
#endif
#ifndef mm_is_dense
#error mm_is_dense is gone
#endif
#ifndef mm_is_general
#error mm_is_general is gone
#endif
#ifndef mm_is_hermitian
#error mm_is_hermitian is gone
#endif
#ifndef mm_is_integer
#error mm_is_integer is gone
#endif
#ifndef mm_is_matrix
#error mm_is_matrix is gone
#endif
#ifndef mm_is_pattern
#error mm_is_pattern is gone
#endif
#ifndef mm_is_real
#error mm_is_real is gone
#endif
#ifndef mm_is_skew
#error mm_is_skew is gone
#endif
#ifndef mm_is_sparse
#error mm_is_sparse is gone
#endif
#ifndef mm_is_symmetric
#error mm_is_symmetric is gone
#endif
#ifndef mm_set_array
#error mm_set_array is gone
#endif
#ifndef mm_set_complex
#error mm_set_complex is gone
#endif
#ifndef mm_set_coordinate
#error mm_set_coordinate is gone
#endif
#ifndef mm_set_dense
#error mm_set_dense is gone
#endif
#ifndef mm_set_general
#error mm_set_general is gone
#endif
#ifndef mm_set_hermitian
#error mm_set_hermitian is gone
#endif
#ifndef mm_set_integer
#error mm_set_integer is gone
#endif
#ifndef mm_set_matrix
#error mm_set_matrix is gone
#endif
#ifndef mm_set_pattern
#error mm_set_pattern is gone
#endif
#ifndef mm_set_real
#error mm_set_real is gone
#endif
#ifndef mm_set_skew
#error mm_set_skew is gone
#endif
#ifndef mm_set_sparse
#error mm_set_sparse is gone
#endif
#ifndef mm_set_symmetric
#error mm_set_symmetric is gone
#endif

int main(void) {
    return 0;
}
