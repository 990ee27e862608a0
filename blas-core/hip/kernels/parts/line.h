// Walking along a row or a column of a stored matrix.
#pragma once
#include "pack.h"
#include "storage.h"

// Visits every `stride`-th element of one row or column, from position `first` along it. It steps
// over elements that are not stored too, so its user decides which to read.
template <typename T>
struct Line {
    char* at;
    i64 step, growth;  // in bytes, which saves an instruction for each element

    DEVICE Line(const Storage& storage, T* a, bool is_column, i64 index, i64 first,
                i64 stride)
        : Line(on_device(a) + storage.offset(is_column ? index : first) +
                   (is_column ? first : index),
               is_column ? stride : storage.distance(first, stride),
               is_column ? 0 : storage.growth * stride * stride) {}

    DEVICE Line(Run<T> x, i64 first, i64 stride)
        : Line(on_device(x.first) + first * x.inc, stride * x.inc, 0) {}

    DEVICE Line(T* first, i64 step, i64 growth)
        : at(reinterpret_cast<char*>(first)), step(step * sizeof(T)), growth(growth * sizeof(T)) {}

    DEVICE T* next() {
        char* current = at;
        at += step;
        step = opaque(step + growth);
        return reinterpret_cast<T*>(current);
    }
};

// Loads every `stride`-th element from `first`. Those from `start` up to `end` after it exist.
template <bool IS_WHOLE = false, typename T, int COUNT>
DEVICE void load_every(T (&loaded)[COUNT], Run<T> x, i64 first, i32 stride, i32 start, i32 end) {
    Line<T> line(x, first, stride);
#pragma unroll
    for (int k = 0; k < COUNT; k++) {
        const T* element = line.next();
        loaded[k] = start <= k * stride && k * stride < end ? read<IS_WHOLE>(element) : T{};
    }
}

// Which of an unrolled loop's rounds have an element to read.
struct Rounds {
    i32 first, count;

    // Those in which `start + round * stride` lies in `span`. The stride is 2 to the `stride_bits`.
    static DEVICE Rounds inside(Span span, i64 start, int stride_bits) {
        const auto rounds_before = [&](i64 index) {
            return index > start ? i32((index - start - 1) >> stride_bits) + 1 : 0;
        };
        const i32 first = rounds_before(span.start), end = rounds_before(span.end);
        return {first, end > first ? end - first : 0};
    }

    DEVICE bool has(i32 round) const { return u32(round - first) < u32(count); }
    DEVICE i32 end() const { return first + count; }
};
