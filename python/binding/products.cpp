// Plans. The package gives each to one thread at a time.
#include "options.h"

#include <nanobind/ndarray.h>

namespace {

struct Plan : Handle<spr_plan, spr_plan_free> {
    spr_choice choice = SPR_CHOICE_INIT;
};

Plan create_plan(const Matrix &matrix, const nb::dict &given) {
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    std::string type = "auto", storage = "auto", method = "auto";
    Keywords keywords(given);
    options.order = SPR_ORIGINAL_ORDER;
    keywords.take("type", type);
    keywords.take("storage", storage);
    keywords.take("method", method);
    keywords.take("columns", options.columns);
    keywords.take("calls", options.calls);
    keywords.refuse_others();
    options.type = type_named(type);
    options.storage = type_named(storage);
    Call call;
    Plan plan;
    if (method == "auto") {
        call(spr_choose_plan, matrix.raw, SPR_ORIGINAL_ORDER, &options, &call.policy, &plan.raw,
             &plan.choice);
        return plan;
    }
    Ordering ordering;
    spr_reorder_options named = SPR_REORDER_OPTIONS_INIT;
    named.choice = &plan.choice;
    call(spr_reorder, matrix.raw, method.c_str(), &named, &call.policy, &ordering.raw);
    call(spr_plan_create, matrix.raw, ordering.raw, &options, &call.policy, &plan.raw);
    return plan;
}

// The temporaries of a new encoding would be lost to the caller's own allocator, so they go back.
void multiply(const Plan &plan, int operation, const Array &x, const Array &y, uintptr_t stream) {
    spr_product product = SPR_PRODUCT_INIT;
    product.operation = static_cast<spr_operation>(operation);
    product.stream = pointer(stream);
    const size_t before = spr_plan_get_memory(plan.raw).encodings;
    Call()(spr_plan_apply, plan.raw, &product, x.raw, y.raw);
    if (spr_plan_get_memory(plan.raw).encodings != before)
        Call()(spr_context_trim, spr_plan_context(plan.raw));
}

using Packed = nb::ndarray<nb::ro>;

// One call for arrays on the host, stored by row, spares a small product most of Python's time.
Array borrow_packed(spr_context *context, spr_type type, const Packed &given) {
    const int64_t *shape = given.shape_ptr();
    const spr_array_view view{type, SPR_ROW_MAJOR, shape[0], given.ndim() == 2 ? shape[1] : 1,
                              0,    given.data()};
    Array array;
    quickly(spr_array_borrow_writable, context, view, &array.raw);
    return array;
}

void multiply_packed(const Plan &plan, int operation, const std::string &type, const Packed &x,
                     const Packed &y) {
    spr_context *context = spr_plan_context(plan.raw);
    const spr_type tag = type_named(type);
    multiply(plan, operation, borrow_packed(context, tag, x), borrow_packed(context, tag, y), 0);
}

void multiply_view(const Context &context, bool by_column, const std::string &type,
                   const Packed &offsets, const Packed &indices, const Packed &values,
                   const Packed &x, const Packed &y) {
    const spr_type index = indices.itemsize() == sizeof(int32_t) ? SPR_I32 : SPR_I64;
    spr_matrix_view a = describe(by_column ? SPR_CSC : SPR_CSR, y.shape_ptr()[0], x.shape_ptr()[0],
                                 borrow_packed(context.raw, index, offsets),
                                 borrow_packed(context.raw, index, indices));
    a.type = type_named(type);
    a.values = values.data();
    Call()(spr_multiply_view, a, borrow_packed(context.raw, a.type, x).raw,
           borrow_packed(context.raw, a.type, y).raw);
}

Matrix matmul(const Matrix &a, const Matrix &b, const Matrix *like) {
    Call call;
    Matrix product;
    if (like)
        call(spr_matmul_refill, a.raw, b.raw, like->raw, &call.policy, &product.raw);
    else
        call(spr_matmul, a.raw, b.raw, &call.policy, &product.raw);
    return product;
}

Matrix matrix_of(const Plan &plan) {
    Matrix matrix;
    Call()(spr_plan_matrix, plan.raw, &matrix.raw);
    return matrix;
}

size_t bytes_of(const Plan &plan) {
    const spr_plan_memory memory = spr_plan_get_memory(plan.raw);
    return memory.encodings + memory.workspace;
}

} // namespace

void bind_products(nb::module_ &module) {
    module.def("matmul", &matmul, nb::arg(), nb::arg(), nb::arg().none());
    module.def("multiply_view", &multiply_view);
    nb::class_<Plan>(module, "Plan")
        .def(nb::new_(&create_plan))
        .def_prop_ro("method", [](const Plan &self) { return self.choice.method; })
        .def_prop_ro("encoding", [](const Plan &self) { return spr_plan_encoding(self.raw); })
        .def("multiply", &multiply)
        .def("multiply_packed", &multiply_packed)
        .def("matrix", &matrix_of)
        .def_prop_ro("nbytes", &bytes_of)
        .def("update", [](const Plan &self, const Matrix &matrix) {
            Call()(spr_plan_update, self.raw, matrix.raw, nullptr);
        });
}
