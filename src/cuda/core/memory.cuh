// Device memory that a destructor releases.
#pragma once

#include "core/buffer.h"
#include "cuda/core/device.cuh"
#include "formats/matrix.h"

#include <utility>
#include <vector>

namespace spri {

// An owned, uninitialised device array. Release is ordered on the stream.
template <class T>
class Array {
public:
    Array() = default;
    Array(const Device &device, int64_t count) : bytes_(static_cast<size_t>(count) * sizeof(T)) {
        Device::require(
            spri_buffer_create(device.context, count, sizeof(T), &buffer_, device.error));
    }
    Array(const Device &device, const std::vector<T> &host)
        : Array(device, static_cast<int64_t>(host.size())) {
        device.upload(data(), host.data(), bytes_);
    }
    Array(Array &&other) noexcept { *this = std::move(other); }
    Array &operator=(Array &&other) noexcept {
        std::swap(buffer_, other.buffer_);
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~Array() { spri_buffer_release(&buffer_); }

    T *data() const { return static_cast<T *>(buffer_.data); }
    size_t bytes() const { return bytes_; }
    int64_t size() const { return static_cast<int64_t>(bytes_ / sizeof(T)); }

    // Of an array of the same size.
    void copy(const Device &device, const Array &other) const {
        device.check(
            cudaMemcpyAsync(data(), other.data(), bytes_, cudaMemcpyDeviceToDevice, device.stream),
            "copying on the device");
    }

    std::vector<T> download(const Device &device) const {
        std::vector<T> host(size());
        device.download(host.data(), data(), bytes_);
        return host;
    }

private:
    spri_buffer buffer_{};
    size_t bytes_ = 0;
};

class IndexArray {
public:
    IndexArray(const Device &device, int64_t count, bool wide)
        : words_(device, wide ? 2 * count : count), wide_(wide) {}
    spri_indices view() const { return spri_indices_of(words_.data(), wide_); }

private:
    Array<int32_t> words_;
    bool wide_;
};

// One device value, for kernels to reduce into.
template <class T>
class Result {
public:
    Result(const Device &device, const T &initial) : device_(device), value_(device, 1) {
        device.upload(data(), &initial, sizeof initial);
    }
    T *data() const { return value_.data(); }
    T read() const { return device_.read(data()); }

private:
    const Device &device_;
    Array<T> value_;
};

// An owned matrix handle.
class Matrix {
public:
    Matrix() = default;
    Matrix(const Device &device, const spr_matrix &like) {
        Device::require(spri_matrix_create(&like, &matrix_, device.error));
    }
    explicit Matrix(spr_matrix *matrix) : matrix_(matrix) {}
    Matrix(Matrix &&other) noexcept { *this = std::move(other); }
    Matrix &operator=(Matrix &&other) noexcept {
        std::swap(matrix_, other.matrix_);
        return *this;
    }
    ~Matrix() { spr_matrix_free(matrix_); }

    spr_matrix *get() const { return matrix_; }
    spr_matrix *operator->() const { return matrix_; }

    // Hands the matrix to C once its kernels have succeeded.
    void deliver(const Device &device, spr_matrix **result) {
        device.wait();
        *result = std::exchange(matrix_, nullptr);
    }

private:
    spr_matrix *matrix_ = nullptr;
};

} // namespace spri
