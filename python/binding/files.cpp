// Reading and writing. Paths, names and notes cross as bytes, which the package decodes.
#include "options.h"

namespace {

nb::list names_in(const spr_metadata *metadata) {
    Handle<spr_names, spr_names_free> names;
    Call()(spr_names_from_metadata, metadata, &names.raw);
    nb::list found;
    for (int64_t row = 0; row < spr_names_count(names.raw); row++)
        found.append(nb::bytes(spr_names_get(names.raw, row)));
    return found;
}

void take_edge_options(Keywords &keywords, spr_read_options &options) {
    keywords.take("index_base", options.index_base);
    keywords.take("compact", options.compact);
    keywords.take("symmetrize", options.symmetrize);
    keywords.take("count_repeats", options.count_repeats);
    if (bool header = false; keywords.take("header", header))
        options.header = header ? SPR_HEADER_PRESENT : SPR_HEADER_ABSENT;
    keywords.take("decimal_mark", options.decimal_mark);
    keywords.take("source_field", options.source_field);
    keywords.take("target_field", options.target_field);
    keywords.take("weight_field", options.weight_field);
    if (std::tuple<int64_t, int64_t> shape; keywords.take("shape", shape))
        std::tie(options.shape[0], options.shape[1]) = shape;
}

// A Matrix, or an Array for a dense file; the notes; and the names after a compacting read. With
// `content`, the path is only its name.
nb::tuple read_file(const Context &context, const nb::bytes &path,
                    const std::optional<nb::bytes> &content, const std::string &type,
                    const nb::dict &given) {
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    std::string member;
    Keywords keywords(given);
    keywords.take_choice("format", options.format, spr_format_name, SPR_FORMAT_AUTO,
                         SPR_FORMAT_DIMACS);
    keywords.take_choice("symmetry", options.symmetry, spr_symmetry_name, SPR_SYMMETRY_AUTO,
                         SPR_HERMITIAN);
    if (keywords.take("member", member))
        options.member = member.c_str();
    keywords.take("max_dimension", options.max_dimension);
    take_edge_options(keywords, options);
    keywords.refuse_others();
    Call call;
    Handle<spr_metadata, spr_metadata_free> metadata;
    quickly(spr_metadata_create, &metadata.raw);
    options.type = type_named(type);
    options.keep_dense = true;
    options.metadata = metadata.raw;
    options.progress = call.policy.progress;
    options.progress_user = call.policy.progress_user;
    Matrix matrix;
    const spr_source source = content
                                  ? spr_from_memory(content->c_str(), content->size(), path.c_str())
                                  : spr_from_path(path.c_str());
    call(spr_matrix_read, context.raw, source, &options, &matrix.raw);
    const spr_matrix_view a = spr_matrix_get_view(matrix.raw);
    nb::object found = nb::cast(std::move(matrix));
    if (a.layout == SPR_DENSE) {
        Array dense;
        dense.owner = found;
        quickly(spr_array_borrow, context.raw,
                spr_array_view{a.type, SPR_ROW_MAJOR, a.rows, a.cols, 0, a.values}, &dense.raw);
        found = nb::cast(std::move(dense));
    }
    nb::list notes;
    for (int i = 0; spr_metadata_note(metadata.raw, i); i++)
        notes.append(as_failure(*spr_metadata_note(metadata.raw, i)));
    return nb::make_tuple(found, notes,
                          options.compact ? nb::object(names_in(metadata.raw)) : nb::none());
}

template <class Data, auto Write>
void write_file(const Data &data, const nb::bytes &path, const nb::dict &given) {
    spr_write_options options = SPR_WRITE_OPTIONS_INIT;
    std::string comments;
    Keywords keywords(given);
    keywords.take_choice("format", options.format, spr_format_name, SPR_FORMAT_AUTO,
                         SPR_FORMAT_DIMACS);
    keywords.take_choice("symmetry", options.symmetry, spr_symmetry_name, SPR_SYMMETRY_AUTO,
                         SPR_HERMITIAN);
    keywords.take("index_base", options.index_base);
    if (keywords.take("comments", comments))
        options.comments = comments.c_str();
    keywords.take("as_graph", options.as_graph);
    keywords.take("wide_indices", options.wide_indices);
    keywords.take("bare_rows", options.bare_rows);
    keywords.take("mat_7_3", options.mat_7_3);
    keywords.refuse_others();
    Call call;
    options.progress = call.policy.progress;
    options.progress_user = call.policy.progress_user;
    call(Write, data.raw, spr_to_path(path.c_str()), &options);
}

} // namespace

void bind_files(nb::module_ &module) {
    module.def("read", &read_file, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
    module.def("write", &write_file<Matrix, spr_matrix_write>);
    module.def("write", &write_file<Array, spr_array_write>);
}
