// The C library's objects as Python holds them, and what every part of the binding shares.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include <spreorder/spreorder.h>

#include <memory>

namespace nb = nanobind;

template <class T, void (*Free)(T *)>
struct Handle {
    T *raw = nullptr;

    Handle() = default;
    Handle(Handle &&other) noexcept : raw(std::exchange(other.raw, nullptr)) {}
    Handle &operator=(Handle &&other) noexcept {
        std::swap(raw, other.raw);
        return *this;
    }
    ~Handle() { Free(raw); }
};

using Context = Handle<spr_context, spr_context_free>;
using Matrix = Handle<spr_matrix, spr_matrix_free>;
using Ordering = Handle<spr_ordering, spr_ordering_free>;

struct Array : Handle<spr_array, spr_array_free> {
    nb::object owner; // of borrowed memory
};

// A view of memory that `owner` keeps alive; None if `array` is NULL.
std::optional<Array> view_of(const spr_array *array, nb::handle owner);
Array vector_at(spr_context *context, spr_type type, int64_t length, const void *data,
                nb::handle owner);

// Addresses and streams cross from Python as integers.
inline void *pointer(uintptr_t address) {
    return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
}

// `outer` is the offsets of a CSR or CSC, or the rows of a COO.
spr_matrix_view describe(spr_layout layout, int64_t rows, int64_t cols, const Array &outer,
                         const Array &inner);

spr_type type_named(const std::string &name);
spr_side side_named(const std::string &name);

void bind_adjacency(nb::module_ &module);
void bind_data(nb::module_ &module);
void bind_files(nb::module_ &module);
void bind_orderings(nb::module_ &module);
void bind_products(nb::module_ &module);
void bind_reports(nb::module_ &module);
void bind_solver(nb::module_ &module);
