// Contexts, arrays and matrices.
#include "options.h"

namespace {

constexpr uintptr_t legacy_stream = 1; // cudaStreamLegacy

// CuPy and PyTorch start on the legacy default stream, so most products stay on the context's.
Context create_context(int device, int threads) {
    spr_cpu_options on_cpu = SPR_CPU_OPTIONS_INIT;
    on_cpu.threads = threads;
    Context cpu, gpu;
    quickly(spr_context_create_cpu, &on_cpu, &cpu.raw);
    if (device < 0)
        return cpu;
    spr_cuda_options on_gpu = SPR_CUDA_OPTIONS_INIT;
    on_gpu.device = device;
    on_gpu.stream = pointer(legacy_stream);
    on_gpu.host = cpu.raw;
    Call()(spr_context_create_cuda, &on_gpu, &gpu.raw);
    return gpu;
}

// Sets the view's storage from strides in bytes. False if neither order describes them.
bool find_storage(spr_array_view &view, int64_t down, int64_t across) {
    const auto size = static_cast<int64_t>(spr_type_size(view.type));
    const auto fits = [&](int64_t length, int64_t step, int64_t lines, int64_t leading) {
        view.leading_dimension = lines > 1 ? leading / size : 0;
        return (length <= 1 || step == size) &&
               (lines <= 1 || (leading >= length * size && leading % size == 0));
    };
    view.storage = SPR_ROW_MAJOR;
    if (fits(view.cols, across, view.rows, down))
        return true;
    view.storage = SPR_COLUMN_MAJOR;
    return fits(view.rows, down, view.cols, across);
}

// `unit` is the bytes in which the strides count. None if the array must be copied first.
std::optional<Array> borrow(const Context &context, nb::handle owner, uintptr_t address,
                            const std::string &type, const nb::tuple &shape,
                            const nb::tuple &strides, int64_t unit) {
    const auto at = [](const nb::tuple &numbers, size_t i) {
        return i < numbers.size() ? nb::cast<int64_t>(numbers[i]) : 1;
    };
    const spr_type tag = choose("type", type, spr_type_name, SPR_I32, SPR_BF16);
    spr_array_view view = spr_vector_view(tag, at(shape, 0), pointer(address));
    view.cols = at(shape, 1);
    if (view.rows * view.cols > 0 &&
        (address % spr_type_size(view.type) != 0 ||
         !find_storage(view, at(strides, 0) * unit, at(strides, 1) * unit)))
        return std::nullopt;
    Array array;
    array.owner = nb::borrow(owner);
    quickly(spr_array_borrow_writable, context.raw, view, &array.raw);
    return array;
}

Array create_array(const Context &context, const std::string &type, int64_t rows, int64_t cols) {
    Array array;
    Call()(spr_array_create, context.raw,
           spr_array_view{type_named(type), SPR_ROW_MAJOR, rows, cols, 0, nullptr}, &array.raw);
    return array;
}

spr_layout layout_named(const std::string &name) {
    return choose<spr_layout>("layout", name, {"csr", "csc", "coo"});
}

Matrix convert(const Matrix &matrix, const std::string &layout, const Context &context,
               const std::string &type) {
    Call call;
    Matrix narrow, converted;
    call(spr_matrix_cast, matrix.raw, type_named(type), SPR_WIDTHS_AUTO, &narrow.raw);
    call(spr_matrix_convert, narrow.raw, layout_named(layout), context.raw, &call.policy,
         &converted.raw);
    return converted;
}

// The arrays are packed, and the two of indices have one type.
Matrix import_matrix(const Context &context, const std::string &layout, int64_t rows, int64_t cols,
                     const Array &outer, const Array &inner, const Array &values) {
    spr_matrix_view view = describe(layout_named(layout), rows, cols, outer, inner);
    const spr_array_view given = spr_array_get_view(values.raw);
    if (given.rows != view.nnz)
        fail(SPR_ERROR_DATA, "the matrix has " + std::to_string(view.nnz) + " indices, but " +
                                 std::to_string(given.rows) + " values");
    view.type = given.type;
    view.values = given.data;
    Matrix matrix;
    Call()(spr_matrix_import, context.raw, view, &matrix.raw);
    return matrix;
}

std::tuple<Array, Array, Array> parts_of(nb::pointer_and_handle<Matrix> self) {
    const spr_matrix_view a = spr_matrix_get_view(self.p->raw);
    const auto part = [&](spr_type type, int64_t length, const void *data) {
        return vector_at(spr_matrix_context(self.p->raw), type, length, data, self.h);
    };
    const spr_type index = a.widths == SPR_64_64 ? SPR_I64 : SPR_I32;
    return {a.layout == SPR_COO ? part(index, a.nnz, a.row_indices)
                                : part(a.widths == SPR_32_32 ? SPR_I32 : SPR_I64,
                                       (a.layout == SPR_CSR ? a.rows : a.cols) + 1, a.offsets),
            part(index, a.nnz, a.layout == SPR_CSC ? a.row_indices : a.col_indices),
            part(a.type, a.nnz, a.values)};
}

template <class View>
nb::tuple shape_of(const View &view) {
    return nb::make_tuple(view.rows, view.cols);
}

} // namespace

spr_matrix_view describe(spr_layout layout, int64_t rows, int64_t cols, const Array &outer,
                         const Array &inner) {
    const spr_array_view first = spr_array_get_view(outer.raw);
    const spr_array_view second = spr_array_get_view(inner.raw);
    const int64_t needed = layout == SPR_COO ? second.rows : (layout == SPR_CSR ? rows : cols) + 1;
    if (first.rows != needed)
        fail(SPR_ERROR_DATA, "the matrix has " + std::to_string(first.rows) +
                                 (layout == SPR_COO ? " row indices" : " offsets") + ", not " +
                                 std::to_string(needed));
    return {layout,
            first.type == SPR_I32 ? SPR_32_32 : SPR_64_64,
            SPR_PATTERN,
            rows,
            cols,
            second.rows,
            layout == SPR_COO ? nullptr : first.data,
            layout == SPR_COO   ? first.data
            : layout == SPR_CSC ? second.data
                                : nullptr,
            layout == SPR_CSC ? nullptr : second.data,
            nullptr};
}

spr_type type_named(const std::string &name) {
    return name == "auto" ? SPR_TYPE_AUTO
                          : choose("type", name, spr_type_name, SPR_PATTERN, SPR_COMPLEX_F64);
}

spr_side side_named(const std::string &name) {
    return choose<spr_side>("side", name, {"both", "rows", "columns"});
}

Array vector_at(spr_context *context, spr_type type, int64_t length, const void *data,
                nb::handle owner) {
    Array array;
    array.owner = nb::borrow(owner);
    quickly(spr_array_borrow, context, spr_vector_view(type, length, data), &array.raw);
    return array;
}

std::optional<Array> view_of(const spr_array *array, nb::handle owner) {
    if (!array)
        return std::nullopt;
    Array view;
    view.owner = nb::borrow(owner);
    quickly(spr_array_borrow, spr_array_context(array), spr_array_get_view(array), &view.raw);
    return view;
}

void bind_data(nb::module_ &module) {
    nb::class_<Context>(module, "Context")
        .def(nb::new_(&create_context))
        .def_prop_ro("device", [](const Context &self) { return spr_context_device(self.raw); })
        .def("trim", [](const Context &self) { Call()(spr_context_trim, self.raw); });
    nb::class_<Array>(module, "Array")
        .def(nb::new_(&create_array))
        .def_prop_ro("shape",
                     [](const Array &self) { return shape_of(spr_array_get_view(self.raw)); })
        .def_prop_ro(
            "type",
            [](const Array &self) { return spr_type_name(spr_array_get_view(self.raw).type); })
        .def_prop_ro("address",
                     [](const Array &self) {
                         return reinterpret_cast<uintptr_t>(spr_array_get_view(self.raw).data);
                     })
        .def("copy_to", [](const Array &self, const Array &to) {
            Call()(spr_array_assign, self.raw, to.raw);
        });
    nb::class_<Matrix>(module, "Matrix")
        .def(nb::new_(&import_matrix))
        .def_prop_ro("shape",
                     [](const Matrix &self) { return shape_of(spr_matrix_get_view(self.raw)); })
        .def_prop_ro(
            "type",
            [](const Matrix &self) { return spr_type_name(spr_matrix_get_view(self.raw).type); })
        .def_prop_ro("nnz", [](const Matrix &self) { return spr_matrix_get_view(self.raw).nnz; })
        .def("convert", &convert)
        .def("parts", &parts_of);
    module.def("borrow", &borrow);
}
