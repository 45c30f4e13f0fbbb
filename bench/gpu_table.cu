// Times what a caller gets with default options, against cuSPARSE on the matrix as given, and
// checks every result. table.py runs it.
//
//   bench_gpu_table products|storage|spmm|METHOD,METHOD... FILE...
#include "cusparse_peer.cuh"
#include "gpu_dense.cuh"

#include <sstream>

namespace {

struct Chosen {
    Owned<spr_plan> plan;
    spr_choice choice;
};

// One matrix in one type, with an x and the y that it should give.
class Problem {
public:
    Problem(int file, const spr_matrix *given, spr_type type, int64_t columns)
        : file_(file), gpu_(spr_matrix_context(given)) {
        const spr_matrix_view shape = spr_matrix_get_view(given);
        a_ = make<spr_matrix>(spr_matrix_cast, given,
                              shape.type == SPR_PATTERN ? SPR_PATTERN : type, SPR_WIDTHS_AUTO);
        x_ = dense_on(gpu_, {type, SPR_ROW_MAJOR, shape.cols, columns, 0, nullptr}, false);
        expected_ = dense_on(gpu_, {type, SPR_ROW_MAJOR, shape.rows, columns, 0, nullptr}, true);
        options.type = type;
        options.columns = columns;
    }

    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;

    void describe(const Record &record) const {
        record.add("file", file_);
        record.add("entries", static_cast<double>(spr_matrix_get_view(a_.get()).nnz));
        record.add("columns", static_cast<double>(options.columns));
    }

    // Also leaves its y, against which ours are checked.
    double peer_seconds(Cache cache) const {
        if (options.columns == 1)
            return cusparse_csr_seconds(a_.get(), x_.get(), expected_.get(), cache);
        const auto valued =
            make<spr_matrix>(spr_matrix_cast, a_.get(), options.type, SPR_WIDTHS_AUTO);
        return cusparse_spmm_seconds(valued.get(), x_.get(), expected_.get());
    }

    Chosen choose(spr_order order) const {
        spr_plan *plan = nullptr;
        spr_choice choice = SPR_CHOICE_INIT;
        check(spr_choose_plan(a_.get(), order, &options, nullptr, &plan, &choice, &error));
        return {Owned<spr_plan>(plan), choice};
    }

    Owned<spr_plan> plan_under(const char *method) const {
        const auto ordering = make<spr_ordering>(spr_reorder, a_.get(), method, nullptr, nullptr);
        return make<spr_plan>(spr_plan_create, a_.get(), ordering.get(), &options, nullptr);
    }

    double seconds(spr_plan *plan, spr_order order, Cache cache = Cache::warm) const {
        const spr_ordering *ordering = spr_plan_ordering(plan);
        const bool permuted = order == SPR_PERMUTED_ORDER;
        const auto moved = permuted
                               ? make<spr_array>(spr_array_permute, x_.get(), ordering, SPR_COLUMNS)
                               : nullptr;
        const spr_array *x = permuted ? moved.get() : x_.get();
        Owned<spr_array> y = dense_on(gpu_, spr_array_get_view(expected_.get()), true);
        const double seconds = product_seconds(
            gpu_, cache, [&] { check(spr_plan_multiply(plan, order, 1, x, 0, y.get(), &error)); });
        if (permuted)
            y = make<spr_array>(spr_array_unpermute, y.get(), ordering, SPR_ROWS);
        require_close(y.get(), expected_.get(),
                      is_single(options.type)      ? 1e-4
                      : options.storage == SPR_F32 ? 1e-6
                                                   : 1e-12);
        return seconds;
    }

private:
    int file_;
    spr_context *gpu_;
    Owned<spr_matrix> a_;
    Owned<spr_array> x_;
    Owned<spr_array> expected_;
};

void time_drop_in(const Problem &problem, const Record &record, const Chosen &chosen) {
    problem.describe(record);
    record.add("cusparse", problem.peer_seconds(Cache::warm));
    record.add("drop_in", problem.seconds(chosen.plan.get(), SPR_ORIGINAL_ORDER));
    record.add("method", chosen.choice.method);
    record.add("encoding", spr_plan_encoding(chosen.plan.get()));
    record.add("plan_bytes", static_cast<double>(spr_plan_bytes(chosen.plan.get())));
}

void time_drop_in(const Problem &problem) {
    const Record record(spr_type_name(problem.options.type));
    time_drop_in(problem, record, problem.choose(SPR_ORIGINAL_ORDER));
}

void time_products(const Problem &problem) {
    const Record record(spr_type_name(problem.options.type));
    Chosen chosen;
    record.add("set_up", wall_seconds([&] { chosen = problem.choose(SPR_ORIGINAL_ORDER); },
                                      [&] { chosen.plan.reset(); }));
    time_drop_in(problem, record, chosen);
    record.add("cusparse_cold", problem.peer_seconds(Cache::cold));
    record.add("cold", problem.seconds(chosen.plan.get(), SPR_ORIGINAL_ORDER, Cache::cold));
    record.add("set_up_permuted", wall_seconds([&] { chosen = problem.choose(SPR_PERMUTED_ORDER); },
                                               [&] { chosen.plan.reset(); }));
    record.add("permuted", problem.seconds(chosen.plan.get(), SPR_PERMUTED_ORDER));
    record.add("method_permuted", chosen.choice.method);
}

void time_methods(const Problem &problem, const std::string &methods) {
    problem.peer_seconds(Cache::warm);
    for (const spr_order order : {SPR_ORIGINAL_ORDER, SPR_PERMUTED_ORDER}) {
        const Record record(spr_type_name(problem.options.type));
        problem.describe(record);
        record.add("order", order == SPR_ORIGINAL_ORDER ? "original" : "permuted");
        const Chosen chosen = problem.choose(order);
        record.add("method", chosen.choice.method);
        record.add("auto", problem.seconds(chosen.plan.get(), order));
        std::istringstream list(methods);
        for (std::string method; std::getline(list, method, ',');)
            record.add(method.c_str(),
                       problem.seconds(problem.plan_under(method.c_str()).get(), order));
    }
}

void time_matrix(int file, const spr_matrix *a, spr_type type, const std::string &what) {
    if (what == "spmm") {
        for (const int64_t columns : {4, 32, 64})
            time_drop_in(Problem(file, a, type, columns));
        return;
    }
    Problem problem(file, a, type, 1);
    if (what == "products") {
        time_products(problem);
    } else if (what != "storage") {
        time_methods(problem, what);
    } else if (type == SPR_F64) {
        problem.options.storage = SPR_F32;
        time_drop_in(problem);
    }
}

} // namespace

int main(int count, char **words) {
    require(count >= 3, "usage: bench_gpu_table products|storage|spmm|METHOD,METHOD... FILE...");
    const Owned<spr_context> gpu = open_gpu();
    for (int file = 0; file < count - 2; file++) {
        const auto read =
            make<spr_matrix>(spr_matrix_read, gpu.get(), spr_from_path(words[file + 2]), nullptr);
        const Owned<spr_matrix> a = convert(read.get(), SPR_CSR, gpu.get());
        const bool is_complex = spr_matrix_get_view(a.get()).type >= SPR_COMPLEX_F32;
        time_matrix(file, a.get(), is_complex ? SPR_COMPLEX_F64 : SPR_F64, words[1]);
        time_matrix(file, a.get(), is_complex ? SPR_COMPLEX_F32 : SPR_F32, words[1]);
    }
}
