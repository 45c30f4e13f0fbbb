#include "call.h"

namespace {

// Taking the GIL from a busy thread costs 5 ms, so signals are looked for only this often.
constexpr std::chrono::milliseconds patience{100};

} // namespace

nb::tuple as_failure(const spr_error &error) {
    nb::list advice;
    for (const spr_advice *each = error.advice; each < error.advice + error.advice_count; each++)
        advice.append(nb::make_tuple(+each->option, +each->value, each->begin, each->end));
    return nb::make_tuple(static_cast<int>(error.status), nb::bytes(error.message),
                          error.system_error, advice);
}

void fail(const spr_error &error) {
    const nb::object exception =
        nb::module_::import_("spreorder._errors").attr("error_for")(as_failure(error));
    PyErr_SetObject(exception.type().ptr(), exception.ptr());
    throw nb::python_error();
}

void fail(spr_status status, const std::string &message) {
    spr_error error{};
    error.status = status;
    message.copy(error.message, sizeof error.message - 1);
    fail(error);
}

void Call::sleep_until_exit() {
    for (;;)
        std::this_thread::sleep_for(std::chrono::hours{1});
}

void Call::take_gil() const noexcept {
    try {
        PyEval_RestoreThread(thread_);
    } catch (...) {
        sleep_until_exit();
    }
}

// Python handles signals in its main thread alone, so OpenMP's workers need not ask.
bool Call::keep_going(const char * /*stage*/, double /*fraction*/, void *user) {
    Call &self = *static_cast<Call *>(user);
    if (std::this_thread::get_id() != self.caller_)
        return true;
    const Clock::time_point now = Clock::now();
    if (self.looked_ == Clock::time_point{})
        self.looked_ = now;
    if (now - self.looked_ < patience)
        return true;
    self.looked_ = now;
    return self.call_back([] {
        if (PyErr_CheckSignals() != 0)
            throw nb::python_error();
    });
}
