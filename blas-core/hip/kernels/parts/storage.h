// One accessor for general, symmetric, Hermitian and triangular matrices in full, band and packed
// storage. src/parts/storage.rs describes each of them in these terms.
#pragma once
#include "operands.h"

// What lies opposite a stored triangle.
enum Mirror : i32 { NO_MIRROR, SYMMETRIC, HERMITIAN };

// The indices from `start` up to, but not including, `end`.
struct Span {
    i64 start, end;

    DEVICE bool has(i64 index) const { return start <= index && index < end; }
    DEVICE bool covers(Span other) const { return start <= other.start && other.end <= end; }

    DEVICE Span within(Span other) const {
        return {start > other.start ? start : other.start, end < other.end ? end : other.end};
    }
};

// Which elements are in memory, and where. Each column's are consecutive.
struct Storage {
    i64 rows, columns;
    // Stored diagonals on each side of the main one. One side is -1 if that is a unit diagonal.
    i64 below, above;
    i64 shift, step;
    i32 growth;  // of the step with each column: 1 or -1 if packed, else 0
    Mirror mirror;
    bool has_unit_diagonal;

    // Where row 0 of column j is, or would be.
    DEVICE i64 offset(i64 j) const { return shift + j * step + growth * (j * (j + 1) >> 1); }

    // From column j to the one `count` further on.
    DEVICE i64 distance(i64 j, i64 count) const {
        return count * step + growth * (count * (2 * j + count + 1) >> 1);
    }

    DEVICE Span rows_in(i64 j) const { return Span{j - above, j + below + 1}.within({0, rows}); }
    DEVICE Span columns_in(i64 i) const {
        return Span{i - below, i + above + 1}.within({0, columns});
    }
    DEVICE bool holds(i64 i, i64 j) const { return 0 <= j && j < columns && rows_in(j).has(i); }

    // Tells the compiler what a general matrix in full storage has no use for.
    DEVICE void assume_full() {
        shift = growth = 0;
        mirror = NO_MIRROR;
        has_unit_diagonal = false;
    }

    // A triangle without its diagonal.
    DEVICE Storage off_diagonal() const {
        Storage rest = *this;
        if (below > 0) rest.above = -1;
        else rest.below = -1;
        return rest;
    }

    // The value opposite a stored one.
    template <typename T>
    DEVICE T reflected(T stored) const {
        return mirror == HERMITIAN ? conjugate(stored) : stored;
    }

    // A Hermitian diagonal is real, whatever memory holds.
    template <typename T>
    DEVICE T on_diagonal(T stored) const {
        if constexpr (IS_COMPLEX<T>)
            if (mirror == HERMITIAN) stored.im = 0;
        return stored;
    }

    // The diagonal's part of element i of A * x.
    template <typename T>
    DEVICE Compute<T> diagonal_term(const T* a, Run<T> x, i64 i) const {
        return has_unit_diagonal ? widen(x[i]) : on_diagonal(widen(a[offset(i) + i])) * widen(x[i]);
    }
};
