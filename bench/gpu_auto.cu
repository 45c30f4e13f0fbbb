// Times the tuned product in f64 under each of the given methods, which may include auto.
//
//   bench_gpu_auto FILE METHOD...
#include "gpu_dense.cuh"

int main(int count, char **words) {
    require(count >= 3, "usage: bench_gpu_auto FILE METHOD...");
    const Owned<spr_context> gpu = open_gpu();
    const auto host = make<spr_matrix>(spr_matrix_read, nullptr, spr_from_path(words[1]), nullptr);
    const Owned<spr_matrix> a = convert(host.get(), SPR_CSR, gpu.get());
    const auto x = dense_on(
        gpu.get(), spr_vector_view(SPR_F64, spr_matrix_get_view(a.get()).cols, nullptr), false);
    const auto expected = make<spr_array>(spr_multiply, a.get(), x.get(), nullptr);
    for (int i = 2; i < count; i++) {
        spr_ordering *found = nullptr;
        spr_choice choice = {sizeof choice, words[i], ""};
        check(std::string(words[i]) == "auto"
                  ? spr_choose_ordering(a.get(), SPR_PERMUTED_ORDER, nullptr, nullptr, &found,
                                        &choice, &error)
                  : spr_reorder(a.get(), words[i], nullptr, nullptr, &found, &error));
        const Owned<spr_ordering> ordering(found);
        const Record record(words[i]);
        record.add("chosen", choice.method);
        record.add("reason", choice.reason);
        record.add("tuned",
                   plan_seconds(
                       make<spr_plan>(spr_plan_create, a.get(), found, nullptr, nullptr).get(),
                       make<spr_array>(spr_array_permute, x.get(), found, SPR_COLUMNS).get(),
                       make<spr_array>(spr_array_permute, expected.get(), found, SPR_ROWS).get()));
    }
}
