// Adjacencies. The package gives each to one thread at a time.
#include "options.h"

namespace {

using Adjacency = Handle<spr_adjacency, spr_adjacency_free>;

// One ordering serves every width, or a product's bits would depend on which came first.
constexpr int64_t usual_columns = 64;

Ordering find_ordering(const Context &context, const spr_matrix_view &edges,
                       const std::string &method) {
    spr_plan_options products = SPR_PLAN_OPTIONS_INIT;
    products.type = SPR_F32;
    products.columns = usual_columns;
    products.order = SPR_ORIGINAL_ORDER;
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.products = &products;
    Call call;
    Matrix pattern;
    Ordering ordering;
    call(spr_matrix_import, context.raw, edges, &pattern.raw);
    call(spr_reorder, pattern.raw, method.c_str(), &options, &call.policy, &ordering.raw);
    return ordering;
}

Adjacency create(const Context &context, int64_t height, int64_t width, const Array &rows,
                 const Array &cols, const std::string &method) {
    const spr_matrix_view edges = describe(SPR_COO, height, width, rows, cols);
    const Ordering ordering = method == "none" ? Ordering() : find_ordering(context, edges, method);
    Adjacency adjacency;
    Call()(spr_adjacency_create, context.raw, edges, ordering.raw, &adjacency.raw);
    return adjacency;
}

const spr_array *raw_of(const Array *array) {
    return array ? array->raw : nullptr;
}

spr_aggregation aggregation(bool transposed, uintptr_t stream, const Array *winners = nullptr) {
    return {sizeof(spr_aggregation), transposed, SPR_REDUCE_SUM, raw_of(winners), pointer(stream)};
}

void multiply(const Adjacency &self, bool transposed, uintptr_t stream, const Array *values,
              const Array &x, const Array *winners, const Array &y, const std::string &reduce) {
    spr_aggregation how = aggregation(transposed, stream, winners);
    how.reduction = choose<spr_reduction>("reduce", reduce, {"sum", "mean", "max", "min"});
    Call()(spr_adjacency_multiply, self.raw, &how, raw_of(values), x.raw, y.raw);
}

void sample(const Adjacency &self, bool transposed, uintptr_t stream, const Array &left,
            const Array &right, const Array *winners, const Array &values) {
    const spr_aggregation how = aggregation(transposed, stream, winners);
    Call()(spr_adjacency_sample, self.raw, &how, left.raw, right.raw, values.raw);
}

void softmax(const Adjacency &self, bool transposed, uintptr_t stream, const Array &scores,
             const Array &weights) {
    const spr_aggregation how = aggregation(transposed, stream);
    Call()(spr_adjacency_softmax, self.raw, &how, scores.raw, weights.raw);
}

void find_winners(const Adjacency &self, bool transposed, uintptr_t stream, const Array *values,
                  const Array &x, const Array &y, const Array &winners) {
    const spr_aggregation how = aggregation(transposed, stream);
    Call()(spr_adjacency_find_winners, self.raw, &how, raw_of(values), x.raw, y.raw, winners.raw);
}

} // namespace

void bind_adjacency(nb::module_ &module) {
    const auto given = nb::arg();
    const auto optional = nb::arg().none();
    nb::class_<Adjacency>(module, "Adjacency")
        .def(nb::new_(&create))
        .def("multiply", &multiply, given, given, optional, given, optional, given, given)
        .def("sample", &sample, given, given, given, given, optional, given)
        .def("softmax", &softmax)
        .def("find_winners", &find_winners, given, given, optional, given, given, given);
}
