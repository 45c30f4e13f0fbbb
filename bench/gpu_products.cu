// Times one matrix's product in our kernels and in cuSPARSE, and checks every result.
//
//   bench_gpu_products FILE METHOD [sell]
#include "cusparse_peer.cuh"

#include <numeric>

namespace {

std::vector<double> parts_of(const spr_array *array) {
    const auto wide = make<spr_array>(spr_array_cast, array, SPR_COMPLEX_F64);
    return download<double>(spr_array_get_view(wide.get()).data,
                            2 * spr_array_get_view(array).rows);
}

// One matrix and type, with the product that the CPU gives in double precision.
struct Problem {
    spr_context *gpu;
    spr_type type;
    int64_t rows;
    std::vector<double> expected;

    // Times `product` into a poisoned y, in the order of `ordering` if there is one.
    template <class Product>
    double measure(const spr_ordering *ordering, Product product) const {
        Owned<spr_array> y = vector_on(gpu, type, rows, true);
        const double seconds = product(y.get());
        if (ordering)
            y = make<spr_array>(spr_array_unpermute, y.get(), ordering, SPR_ROWS);
        const std::vector<double> found = parts_of(y.get());
        double difference = 0;
        double norm = 0;
        for (size_t i = 0; i < found.size(); i++) {
            difference += (found[i] - expected[i]) * (found[i] - expected[i]);
            norm += expected[i] * expected[i];
        }
        const bool single = type == SPR_F32 || type == SPR_COMPLEX_F32;
        require(std::sqrt(difference / norm) < (single ? 1e-4 : 1e-12), "a product is wrong");
        return seconds;
    }
};

// Sliced ELL pads each slice to its longest row, so it gets rows sorted by length in windows.
Owned<spr_ordering> sort_in_windows(const spr_matrix *b) {
    constexpr int window = 512;
    const spr_matrix_view csr = spr_matrix_get_view(b);
    const std::vector<int> offsets = download<int>(csr.offsets, csr.rows + 1);
    std::vector<int> order(csr.rows);
    std::iota(order.begin(), order.end(), 0);
    for (int64_t first = 0; first < csr.rows; first += window)
        std::stable_sort(order.begin() + first, order.begin() + std::min(first + window, csr.rows),
                         [&](int i, int j) {
                             return offsets[i + 1] - offsets[i] > offsets[j + 1] - offsets[j];
                         });
    return make<spr_ordering>(
        spr_ordering_import, spr_matrix_context(b),
        spr_ordering_view{SPR_OLD_OF_NEW, SPR_I32, csr.rows, csr.cols, order.data(), nullptr});
}

template <class Value>
double cusparse_sell_seconds(const spr_matrix *sorted, spr_array *x, spr_array *y) {
    constexpr int slice = 32;
    const spr_matrix_view csr = spr_matrix_get_view(sorted);
    const std::vector<int> offsets = download<int>(csr.offsets, csr.rows + 1);
    const std::vector<int> cols = download<int>(csr.col_indices, csr.nnz);
    const std::vector<Value> values = download<Value>(csr.values, csr.nnz);
    std::vector<int> starts{0};
    for (int64_t first = 0; first < csr.rows; first += slice)
        starts.push_back(starts.back() + slice * (offsets[first + 1] - offsets[first]));
    std::vector<int> padded_cols(starts.back(), -1);
    std::vector<Value> padded_values(starts.back());
    for (int64_t row = 0; row < csr.rows; row++) {
        for (int k = offsets[row]; k < offsets[row + 1]; k++) {
            const int64_t at =
                starts[row / slice] + int64_t{k - offsets[row]} * slice + row % slice;
            padded_cols[at] = cols[k];
            padded_values[at] = values[k];
        }
    }
    const Owned<void> arrays[] = {upload(starts), upload(padded_cols), upload(padded_values)};
    cusparseConstSpMatDescr_t descriptor = nullptr;
    check(cusparseCreateConstSlicedEll(
        &descriptor, csr.rows, csr.cols, csr.nnz, starts.back(), slice, arrays[0].get(),
        arrays[1].get(), arrays[2].get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
        CUSPARSE_INDEX_BASE_ZERO, sizeof(Value) == 4 ? CUDA_R_32F : CUDA_R_64F));
    return cusparse_seconds(descriptor, CUSPARSE_SPMV_SELL_ALG1, x, y);
}

double measure_sell(const Problem &problem, const spr_matrix *b, const spr_ordering *ordering,
                    spr_array *x) {
    const Owned<spr_ordering> windows = sort_in_windows(b);
    const auto sorted = make<spr_matrix>(spr_matrix_permute, b, windows.get(), SPR_ROWS, nullptr);
    const auto both = make<spr_ordering>(spr_ordering_compose, ordering, windows.get());
    return problem.measure(both.get(), [&](spr_array *y) {
        return (problem.type == SPR_F32 ? cusparse_sell_seconds<float>
                                        : cusparse_sell_seconds<double>)(sorted.get(), x, y);
    });
}

void run(const Problem &problem, const spr_matrix *given, const spr_ordering *ordering,
         bool with_sell) {
    const spr_matrix_view shape = spr_matrix_get_view(given);
    const auto a =
        make<spr_matrix>(spr_matrix_cast, given,
                         shape.type == SPR_PATTERN ? SPR_PATTERN : problem.type, SPR_WIDTHS_AUTO);
    const auto b = make<spr_matrix>(spr_matrix_permute, a.get(), ordering, SPR_BOTH_SIDES, nullptr);
    const auto x = vector_on(problem.gpu, problem.type, shape.cols, false);
    const auto permuted_x = make<spr_array>(spr_array_permute, x.get(), ordering, SPR_COLUMNS);
    const Record record(spr_type_name(problem.type));
    record.add("cusparse_given", problem.measure(nullptr, [&](spr_array *y) {
        return cusparse_csr_seconds(a.get(), x.get(), y);
    }));
    record.add("cusparse_reordered", problem.measure(ordering, [&](spr_array *y) {
        return cusparse_csr_seconds(b.get(), permuted_x.get(), y);
    }));
    if (with_sell)
        record.add("sell", measure_sell(problem, b.get(), ordering, permuted_x.get()));

    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.type = problem.type;
    const auto measure_plan = [&](spr_plan *plan, spr_order order) {
        const bool permuted = order == SPR_PERMUTED_ORDER;
        return problem.measure(permuted ? ordering : nullptr, [&](spr_array *y) {
            return queued_seconds(problem.gpu, [&] {
                check(spr_plan_multiply(plan, order, 1, (permuted ? permuted_x : x).get(), 0, y,
                                        &error));
            });
        });
    };
    const auto plan = make<spr_plan>(spr_plan_create, a.get(), ordering, &options, nullptr);
    record.add("tuned", measure_plan(plan.get(), SPR_PERMUTED_ORDER));
    record.add("tuned_original", measure_plan(plan.get(), SPR_ORIGINAL_ORDER));
    options.kernel = SPR_KERNEL_WARP;
    record.add(
        "warp",
        measure_plan(make<spr_plan>(spr_plan_create, a.get(), ordering, &options, nullptr).get(),
                     SPR_PERMUTED_ORDER));
    record.add("plan_bytes", static_cast<double>(spr_plan_bytes(plan.get())));
    record.add("csr_bytes", static_cast<double>(spr_matrix_bytes(a.get())));
    record.add("vector_bytes",
               static_cast<double>((shape.rows + shape.cols) * spr_type_size(problem.type)));
    record.add("read_bandwidth", read_bandwidth(problem.gpu));
    record.add("encoding", spr_plan_encoding(plan.get()));
}

} // namespace

int main(int count, char **words) {
    require(count >= 3, "usage: bench_gpu_products FILE METHOD [sell]");
    const Owned<spr_context> gpu = open_gpu();
    const auto host = make<spr_matrix>(spr_matrix_read, nullptr, spr_from_path(words[1]), nullptr);
    const spr_matrix_view shape = spr_matrix_get_view(host.get());
    const auto product = make<spr_array>(
        spr_multiply, host.get(), vector_on(nullptr, SPR_F64, shape.cols, false).get(), nullptr);
    const std::vector<double> expected = parts_of(product.get());
    const Owned<spr_matrix> a = convert(host.get(), SPR_CSR, gpu.get());
    const auto ordering = make<spr_ordering>(spr_reorder, a.get(), words[2], nullptr, nullptr);
    const bool is_complex = shape.type >= SPR_COMPLEX_F32;
    for (const spr_type type :
         {is_complex ? SPR_COMPLEX_F64 : SPR_F64, is_complex ? SPR_COMPLEX_F32 : SPR_F32})
        run({gpu.get(), type, shape.rows, expected}, a.get(), ordering.get(), count > 3);
}
