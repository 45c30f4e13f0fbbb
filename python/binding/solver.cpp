// Solvers. The package gives each to one thread at a time.
#include "options.h"

namespace {

// The callables come with each solve and are not kept, so no cycle of references hides in C++.
struct Solving {
    Call call;
    nb::handle precondition;
    nb::handle monitor;
};

class Solver {
public:
    Solver(const Matrix &matrix, const Matrix *inverse, const Array *coordinates,
           const Array *near_null, bool calls_back, bool is_monitored, const nb::dict &given) {
        spr_solve_options options = SPR_SOLVE_OPTIONS_INIT;
        Keywords keywords(given);
        keywords.take_choice("solver", options.kind, spr_solver_name);
        keywords.take_choice("preconditioner", options.preconditioner, spr_preconditioner_name);
        if (keywords.take("method", method_))
            options.method = method_.c_str();
        keywords.take("tolerance", options.tolerance);
        keywords.take("max_iterations", options.max_iterations);
        keywords.take("restart", options.restart);
        keywords.refuse_others();
        options.approximate_inverse = inverse ? inverse->raw : nullptr;
        options.coordinates = coordinates ? coordinates->raw : nullptr;
        options.near_null = near_null ? near_null->raw : nullptr;
        options.precondition = calls_back ? precondition : nullptr;
        options.monitor = is_monitored ? monitor : nullptr;
        options.precondition_user = options.monitor_user = this;
        options.keeps_last = true;
        Call call;
        call(spr_solver_create, matrix.raw, &options, &call.policy, &solver_.raw);
    }

    void update(const Matrix &matrix) const {
        Call call;
        call(spr_solver_update, solver_.raw, matrix.raw, &call.policy);
    }

    void apply(const Array &r, const Array &z) const {
        Call()(spr_solver_precondition, solver_.raw, r.raw, z.raw);
    }

    // The report, and why the iteration gave up, if it did.
    nb::tuple solve(const Array &b, const Array *guess, const Array &x, nb::handle preconditioner,
                    nb::handle watcher) {
        Solving solving{{}, preconditioner, watcher};
        spr_solve_report report = SPR_SOLVE_REPORT_INIT;
        solving_ = &solving;
        const spr_status status = solving.call.attempt(spr_solver_solve_into, solver_.raw, b.raw,
                                                       guess ? guess->raw : nullptr,
                                                       &solving.call.policy, x.raw, &report);
        solving_ = nullptr;
        const bool kept_last = status == SPR_ERROR_NOT_CONVERGED && report.method;
        solving.call.check(kept_last ? SPR_OK : status);
        nb::dict found;
        found["solver"] = spr_solver_name(report.solver);
        found["preconditioner"] = spr_preconditioner_name(report.preconditioner);
        found["method"] = report.method;
        found["iterations"] = report.iterations;
        found["relative_residual"] = report.relative_residual;
        found["backward_error"] = report.backward_error;
        found["converged"] = report.converged;
        found["account"] = report.account;
        found["note"] = report.note;
        return nb::make_tuple(found, kept_last ? nb::object(as_failure(solving.call.error()))
                                               : nb::none());
    }

private:
    // The callable is the package's, which copies r and z and keeps neither.
    static spr_status precondition(const spr_array *r, spr_array *z, void *user, spr_error *error) {
        Solving &solving = *static_cast<Solver *>(user)->solving_;
        const bool succeeded = solving.call.call_back([&] {
            Array result;
            quickly(spr_array_borrow_writable, spr_array_context(z), spr_array_get_view(z),
                    &result.raw);
            const nb::object from = nb::cast(view_of(r, nb::none())),
                             to = nb::cast(std::move(result));
            // A traceback can keep the handles for longer than their memory lasts.
            const std::unique_ptr<Array, void (*)(Array *)> ends[] = {
                {nb::cast<Array *>(from), revoke}, {nb::cast<Array *>(to), revoke}};
            solving.precondition(from, to);
        });
        std::snprintf(error->message, sizeof error->message, "the preconditioner raised");
        return succeeded ? SPR_OK : SPR_ERROR_CANCELLED;
    }

    static void revoke(Array *array) { spr_array_free(std::exchange(array->raw, nullptr)); }

    static bool monitor(int64_t column, int64_t iteration, double residual, void *user) {
        Solving &solving = *static_cast<Solver *>(user)->solving_;
        return solving.call.call_back([&] { solving.monitor(column, iteration, residual); });
    }

    std::string method_;
    Handle<spr_solver, spr_solver_free> solver_;
    Solving *solving_ = nullptr;
};

} // namespace

void bind_solver(nb::module_ &module) {
    nb::class_<Solver>(module, "Solver")
        .def(nb::init<const Matrix &, const Matrix *, const Array *, const Array *, bool, bool,
                      const nb::dict &>(),
             nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg())
        .def("update", &Solver::update)
        .def("precondition", &Solver::apply)
        .def("solve", &Solver::solve, nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none(),
             nb::arg().none());
}
