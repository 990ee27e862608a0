// Kernel parameters. Each has the layout of its namesake in src/operands.rs.
#pragma once
#include "number.h"

enum Operation : i32 { NO_TRANSPOSE = 111, TRANSPOSE = 112, CONJUGATE_TRANSPOSE = 113 };
enum Side : i32 { LEFT = 141, RIGHT = 142 };

template <typename T>
DEVICE T conjugate_for(Operation operation, T element) {
    return operation == CONJUGATE_TRANSPOSE ? conjugate(element) : element;
}

// Elements `inc` apart.
template <typename T>
struct Run {
    T* first;
    i64 inc;

    DEVICE T& operator[](i64 i) const { return first[i * inc]; }
};

// One stretch of memory for each batch.
template <typename T>
struct Array {
    void* address;
    i64 stride;
    bool is_pointer_array;

    DEVICE T* of(i64 batch) const {
        if (is_pointer_array) return on_device(on_device(static_cast<T**>(address))[batch]);
        return on_device(static_cast<T*>(address)) + batch * stride;
    }
};

template <typename T>
struct Vector {
    Array<T> array;
    i64 inc;

    // A negative inc walks the `n` elements from the far end.
    DEVICE Run<T> of(i64 batch, i64 n) const {
        return {array.of(batch) + (inc < 0 ? (1 - n) * inc : 0), inc};
    }
};

template <typename T>
struct Matrix {
    Array<T> array;
    i64 ld;

    DEVICE Run<T> column(i64 batch, i64 j) const { return {array.of(batch) + j * ld, 1}; }
};

// Element i is `values[i]`, at `position(i)` of a dense vector.
template <typename T>
struct Sparse {
    i64 nnz;
    Array<T> values;
    Array<i32> indices;
    i32 base;

    DEVICE i64 position(i64 i) const { return indices.of(0)[i] - base; }
};

template <typename T>
struct ScalarValue {
    const T* on_the_device;
    T from_the_host;

    DEVICE T get() const { return on_the_device ? *on_device(on_the_device) : from_the_host; }
};
