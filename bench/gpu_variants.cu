// Times the less common products, ours and cuSPARSE's on the same ordering, and updating a plan.
//
//   bench_gpu_variants FILE METHOD
#include "cusparse_peer.cuh"
#include "gpu_dense.cuh"

namespace {

// `peers` is op(A) as the CSR that suits cuSPARSE best.
void compare(const char *name, const spr_matrix *ours, const spr_matrix *peers,
             spr_plan_options options) {
    spr_context *gpu = spr_matrix_context(ours);
    const spr_matrix_view shape = spr_matrix_get_view(peers);
    const auto plan = make<spr_plan>(spr_plan_create, ours, nullptr, &options, nullptr);
    const spr_type type = spr_plan_type(plan.get());
    const auto x = dense_on(gpu, spr_vector_view(type, shape.cols, nullptr), false);
    const auto y = dense_on(gpu, spr_vector_view(type, shape.rows, nullptr), true);
    const Record record(name);
    record.add("cusparse", cusparse_csr_seconds(peers, x.get(), y.get()));
    record.add("tuned", plan_seconds(plan.get(), x.get(), y.get()));
}

Owned<spr_matrix> top_half(const spr_matrix *a) {
    spr_matrix_view view = spr_matrix_get_view(a);
    view.rows /= 2;
    view.nnz = download<int>(static_cast<const int *>(view.offsets) + view.rows, 1)[0];
    return make<spr_matrix>(spr_matrix_borrow, spr_matrix_context(a), view);
}

void time_planning(const spr_matrix *a) {
    Owned<spr_plan> plan;
    const Record record("planning");
    record.add("create", wall_seconds([&] {
                   plan = make<spr_plan>(spr_plan_create, a, nullptr, nullptr, nullptr);
               }));
    record.add("update",
               wall_seconds([&] { check(spr_plan_update(plan.get(), a, nullptr, &error)); }));
}

} // namespace

int main(int count, char **words) {
    require(count == 3, "usage: bench_gpu_variants FILE METHOD");
    const Owned<spr_context> gpu = open_gpu();
    const Owned<spr_matrix> owned = read_reordered(gpu.get(), words[1], words[2]);
    const spr_matrix *b = owned.get();
    const spr_plan_options usual = SPR_PLAN_OPTIONS_INIT;
    spr_plan_options options = usual;
    options.operation = SPR_TRANSPOSE;
    compare("Transposed", b,
            convert(make<spr_matrix>(spr_matrix_transpose, b).get(), SPR_CSR, gpu.get()).get(),
            options);
    for (const spr_type type : {SPR_COMPLEX_F64, SPR_COMPLEX_F32}) {
        options = usual;
        options.type = type;
        compare(spr_type_name(type), b, b, options);
    }
    compare("Top half", top_half(b).get(), top_half(b).get(), usual);
    compare("64-bit offsets", make<spr_matrix>(spr_matrix_cast, b, SPR_TYPE_AUTO, SPR_64_32).get(),
            b, usual);
    options = usual;
    options.calls = 1;
    compare("Planned for one call", b, b, options);
    time_planning(b);
}
