// Times products with a dense matrix, ours and cuSPARSE's, on the same ordering.
//
//   bench_gpu_spmm FILE METHOD   a CSR, with 4, 32 and 150 columns
//   bench_gpu_spmm               a random 19871 x 1000 CSC, with 150
#include "cusparse_peer.cuh"
#include "gpu_dense.cuh"

#include <random>

namespace {

void run(const spr_matrix *given, spr_type type, int64_t columns) {
    spr_context *gpu = spr_matrix_context(given);
    const auto a = make<spr_matrix>(spr_matrix_cast, given, type, SPR_WIDTHS_AUTO);
    const spr_matrix_view shape = spr_matrix_get_view(a.get());
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.columns = columns;
    const auto plan = make<spr_plan>(spr_plan_create, a.get(), nullptr, &options, nullptr);
    for (const spr_storage storage : {SPR_ROW_MAJOR, SPR_COLUMN_MAJOR}) {
        const auto x = dense_on(gpu, {type, storage, shape.cols, columns, 0, nullptr}, false);
        const auto y = dense_on(gpu, {type, storage, shape.rows, columns, 0, nullptr}, false);
        const Record record(spr_type_name(type));
        record.add("columns", static_cast<double>(columns));
        record.add("storage", storage == SPR_ROW_MAJOR ? "row" : "column");
        record.add("cusparse", cusparse_spmm_seconds(a.get(), x.get(), y.get()));
        record.add("tuned", plan_seconds(plan.get(), x.get(), y.get()));
    }
}

Owned<spr_matrix> random_csc(spr_context *gpu, int rows, int cols, int in_a_column) {
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same matrix each run
    std::vector<int> offsets{0};
    std::vector<int> indices;
    std::vector<double> values;
    for (int col = 0; col < cols; col++) {
        for (int i = 0; i < in_a_column; i++) {
            indices.push_back(static_cast<int>(random() % rows));
            values.push_back(std::uniform_real_distribution<double>(-1, 1)(random));
        }
        offsets.push_back(static_cast<int>(indices.size()));
    }
    return make<spr_matrix>(spr_matrix_import, gpu,
                            spr_matrix_view{SPR_CSC, SPR_32_32, SPR_F64, rows, cols, offsets.back(),
                                            offsets.data(), indices.data(), nullptr,
                                            values.data()});
}

} // namespace

int main(int count, char **words) {
    require(count == 1 || count == 3, "usage: bench_gpu_spmm [FILE METHOD]");
    const Owned<spr_context> gpu = open_gpu();
    if (count == 1) {
        run(random_csc(gpu.get(), 19871, 1000, 101).get(), SPR_F32, 150);
        return 0;
    }
    const Owned<spr_matrix> b = read_reordered(gpu.get(), words[1], words[2]);
    for (const spr_type type : {SPR_F64, SPR_F32})
        for (const int64_t columns : {4, 32, 150})
            run(b.get(), type, columns);
}
