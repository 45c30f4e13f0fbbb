// Orderings and partitions.
#include "options.h"

namespace {

using Self = nb::pointer_and_handle<Ordering>;

const std::initializer_list<const char *> EFFORTS = {"normal", "high", "quick"};

Ordering reorder(const Matrix &matrix, const std::string &method, const nb::dict &given) {
    spr_plan_options products = SPR_PLAN_OPTIONS_INIT;
    const spr_reorder_options options = reorder_options(given, &products);
    Call call;
    Ordering ordering;
    call(spr_reorder, matrix.raw, method.c_str(), &options, &call.policy, &ordering.raw);
    return ordering;
}

// Both are packed vectors of i64 on one context.
Ordering import_ordering(const Array &rows, const Array &cols) {
    const spr_array_view of_rows = spr_array_get_view(rows.raw);
    const spr_array_view of_cols = spr_array_get_view(cols.raw);
    Ordering ordering;
    Call()(spr_ordering_import, spr_array_context(rows.raw),
           spr_ordering_view{SPR_OLD_OF_NEW, SPR_I64, of_rows.rows, of_cols.rows, of_rows.data,
                             of_cols.data},
           &ordering.raw);
    return ordering;
}

Array map_of(Self self, bool of_columns, bool new_of_old) {
    const spr_ordering_view maps =
        spr_ordering_get_view(self.p->raw, new_of_old ? SPR_NEW_OF_OLD : SPR_OLD_OF_NEW);
    return vector_at(spr_ordering_context(self.p->raw), maps.type,
                     of_columns ? maps.cols : maps.rows, of_columns ? maps.col_map : maps.row_map,
                     self.h);
}

std::optional<Array> labels_of(const Ordering &self, const std::string &side) {
    if (!spr_ordering_groups(self.raw, side_named(side)))
        return std::nullopt;
    Array labels;
    Call()(spr_ordering_labels, self.raw, side_named(side), &labels.raw);
    return labels;
}

Matrix permute(const Ordering &self, const Matrix &matrix, const std::string &side, bool undo) {
    Call call;
    Ordering inverse;
    Matrix result;
    if (undo)
        call(spr_ordering_invert, self.raw, &inverse.raw);
    call(spr_matrix_permute, matrix.raw, undo ? inverse.raw : self.raw, side_named(side),
         &call.policy, &result.raw);
    return result;
}

auto partition(const Matrix &matrix, int64_t parts, const Array *vertex_weights,
               const nb::dict &given, const nb::dict &of_metis) {
    const spr_reorder_options metis = reorder_options(of_metis);
    spr_partition_options options = SPR_PARTITION_OPTIONS_INIT;
    options.vertex_weights = vertex_weights ? vertex_weights->raw : nullptr;
    options.metis = of_metis.size() > 0 ? &metis : nullptr;
    options.stays_on_device = true;
    Keywords keywords(given);
    keywords.take("edge_weights", options.edge_weights);
    keywords.take_choice("partitioner", options.partitioner, {"auto", "kway", "metis"});
    keywords.take_choice("effort", options.effort, EFFORTS);
    keywords.take("imbalance", options.imbalance);
    keywords.take("seed", options.seed);
    keywords.take("most_rows", options.most_rows);
    keywords.take("most_entries", options.most_entries);
    keywords.take("most_columns", options.most_columns);
    keywords.refuse_others();
    spr_partition_quality quality = SPR_PARTITION_QUALITY_INIT;
    Call call;
    Array part_of;
    Ordering ordering;
    call(spr_partition, matrix.raw, parts, &options, &call.policy, &part_of.raw, &ordering.raw,
         &quality);
    return std::tuple(std::move(part_of), std::move(ordering), quality.edge_cut, quality.imbalance,
                      quality.volume, quality.empty_parts);
}

} // namespace

spr_reorder_options reorder_options(const nb::dict &given, spr_plan_options *products) {
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    Keywords keywords(given);
    keywords.take_choice("side", options.side, {"both", "rows", "columns"});
    keywords.take("seed", options.seed);
    keywords.take("block_size", options.block_size);
    keywords.take_choice("rcm_effort", options.rcm_effort, EFFORTS);
    keywords.take("kway_parts", options.kway_parts);
    keywords.take_choice("kway_effort", options.kway_effort, EFFORTS);
    keywords.take("gray_resolution", options.gray_resolution);
    keywords.take("gray_threshold", options.gray_threshold);
    keywords.take("gray_group_size", options.gray_group_size);
    keywords.take("degree_rising", options.degree_rising);
    keywords.take("metis_parts", options.metis_parts);
    keywords.take("metis_recursive", options.metis_recursive);
    keywords.take_choice("metis_objective", options.metis_objective, {"cut", "volume"});
    keywords.take("metis_random_matching", options.metis_random_matching);
    keywords.take("metis_imbalance", options.metis_imbalance);
    keywords.take("metis_iterations", options.metis_iterations);
    keywords.take("metis_tries", options.metis_tries);
    if (products && keywords.take("calls", products->calls))
        options.products = products;
    keywords.take("amd_dense", options.amd_dense);
    keywords.take("amd_no_absorption", options.amd_no_absorption);
    keywords.take("slashburn_hubs", options.slashburn_hubs);
    keywords.refuse_others();
    return options;
}

void bind_orderings(nb::module_ &module) {
    nb::class_<Ordering>(module, "Ordering")
        .def(nb::new_(&reorder))
        .def("map", &map_of)
        .def("groups",
             [](Self self, const std::string &side) {
                 return view_of(spr_ordering_groups(self.p->raw, side_named(side)), self.h);
             })
        .def("scaling",
             [](Self self, const std::string &side) {
                 return view_of(spr_ordering_scaling(self.p->raw, side_named(side)), self.h);
             })
        .def("tree", [](Self self) { return view_of(spr_ordering_tree(self.p->raw), self.h); })
        .def("labels", &labels_of)
        .def("permute", &permute);
    module.def("import_ordering", &import_ordering);
    module.def("partition", &partition, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
               nb::arg());
    module.def("methods", [] {
        std::vector<std::string> names;
        spr_method_facts facts = SPR_METHOD_FACTS_INIT;
        for (int i = 0; spr_method_describe(spr_method_name(i), &facts, nullptr) == SPR_OK; i++)
            if (facts.is_built)
                names.emplace_back(facts.name);
        return names;
    });
}
