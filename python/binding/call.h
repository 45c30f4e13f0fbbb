// One call into the C library: it runs without the GIL, stops on a signal, and fails by raising.
#pragma once

#include "handles.h"

#include <chrono>
#include <cxxabi.h>
#include <exception>
#include <thread>

nb::tuple as_failure(const spr_error &error); // see _errors.py
[[noreturn]] void fail(const spr_error &error);
[[noreturn]] void fail(spr_status status, const std::string &message);

class Call {
public:
    Call() {
        policy.progress = keep_going;
        policy.progress_user = this;
    }
    Call(const Call &) = delete;
    Call &operator=(const Call &) = delete;

    spr_policy policy = SPR_POLICY_INIT;

    // The function's last argument, its error, is added here.
    template <class Function, class... Arguments>
    void operator()(Function function, Arguments... arguments) {
        check(attempt(function, arguments...));
    }

    template <class Function, class... Arguments>
    spr_status attempt(Function function, Arguments... arguments) {
        thread_ = PyEval_SaveThread();
        const spr_status status = function(arguments..., &error_);
        take_gil();
        return status;
    }

    void check(spr_status status) {
        if (raised_)
            std::rethrow_exception(std::exchange(raised_, nullptr));
        if (status != SPR_OK)
            fail(error_);
    }

    const spr_error &error() const { return error_; }

    // Runs Python code from a callback. False if it raised, which check then does again.
    template <class Body>
    bool call_back(Body body) noexcept {
        take_gil();
        try {
            if (!raised_)
                body();
        } catch (const abi::__forced_unwind &) {
            sleep_until_exit();
        } catch (...) {
            raised_ = std::current_exception();
        }
        const bool succeeded = !raised_;
        thread_ = PyEval_SaveThread();
        return succeeded;
    }

private:
    using Clock = std::chrono::steady_clock;

    static bool keep_going(const char *stage, double fraction, void *user);

    // An interpreter that is exiting ends a daemon thread when it asks for the GIL. It does so by
    // unwinding, which would release Python's objects without the GIL, or abort.
    [[noreturn]] static void sleep_until_exit();
    void take_gil() const noexcept;

    PyThreadState *thread_ = nullptr;
    spr_error error_;
    std::exception_ptr raised_;
    std::thread::id caller_ = std::this_thread::get_id();
    Clock::time_point looked_;
};

// For a function that is too quick to be worth releasing the GIL.
template <class Function, class... Arguments>
void quickly(Function function, Arguments... arguments) {
    spr_error error;
    if (function(arguments..., &error) != SPR_OK)
        fail(error);
}
