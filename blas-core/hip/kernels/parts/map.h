// Element-by-element work on two vectors. src/parts/map.rs launches it.
#pragma once
#include "pack.h"

// What is done with an operand. One that is not read counts as zero, and an unused one may be null.
enum Use { UNUSED = 0, READ = 1, WRITTEN = 2, UPDATED = READ | WRITTEN };

struct Extent {
    i64 n, batch_count;
};

// Calls act(x, y) on both elements in their compute type.
template <typename T, typename Act>
DEVICE void compute(T& x, T& y, Act act) {
    Compute<T> wide_x = widen(x), wide_y = widen(y);
    act(wide_x, wide_y);
    x = convert<T>(wide_x);
    y = convert<T>(wide_y);
}

template <typename T, typename Act>
DEVICE void map_element(T* x, Use x_use, T* y, Use y_use, Act act) {
    T x_element = x_use & READ ? load(x) : T{}, y_element = y_use & READ ? load(y) : T{};
    compute(x_element, y_element, act);
    if (x_use & WRITTEN) store(x, x_element);
    if (y_use & WRITTEN) store(y, y_element);
}

// One batch, by a row of threads in each block.
template <typename T, typename Act>
DEVICE void map_batch(i64 n, Run<T> x, Use x_use, Run<T> y, Use y_use, Act act) {
    if ((x_use & WRITTEN && x.inc == 0) || (y_use & WRITTEN && y.inc == 0)) {
        // Each step needs the one before, as in Netlib's loops.
        if (blockIdx.x != 0 || threadIdx.x != 0) return;
#pragma unroll 1
        for (i64 i = 0; i < n; i++) map_element(&x[i], x_use, &y[i], y_use, act);
        return;
    }
    FOR_EACH_TILE(start, x, blockDim.x * PACK<T>, n) {
        const Share<T> share(start, n, is_packed(x) && is_packed(y));
        Pack<T> x_pack = x_use & READ ? share.load(x) : Pack<T>{};
        Pack<T> y_pack = y_use & READ ? share.load(y) : Pack<T>{};
#pragma unroll
        for (int k = 0; k < PACK<T>; k++) compute(x_pack.at[k], y_pack.at[k], act);
        if (x_use & WRITTEN) share.store(x, x_pack);
        if (y_use & WRITTEN) share.store(y, y_pack);
    }
}

template <typename T, typename Act>
DEVICE void map(Extent extent, Vector<T> xs, Use x_use, Vector<T> ys, Use y_use, Act act) {
    FOR_EACH_THREAD(batch, y, extent.batch_count) {
        const Run<T> y = ys.of(batch, extent.n), x = x_use ? xs.of(batch, extent.n) : y;
        map_batch(extent.n, x, x_use, y, y_use, act);
    }
}

// The same for a sparse vector and the elements of a dense one at its positions.
template <typename T, typename Act>
DEVICE void map(const Sparse<T>& x, Use x_use, const Array<T>& y, Use y_use, Act act) {
    FOR_EACH_TILE(start, x, blockDim.x * PACK<T>, x.nnz) {
        const Share<T> share(start, x.nnz, false);
        const Run<T> values{x.values.of(0), 1};
        Pack<T> x_pack = x_use & READ ? share.load(values) : Pack<T>{}, y_pack{};
        T* places[PACK<T>] = {};
        share.each([&](int k, i64 i) { places[k] = y.of(0) + x.position(i); });
        if (y_use & READ) share.each([&](int k, i64) { y_pack.at[k] = load(places[k]); });
#pragma unroll
        for (int k = 0; k < PACK<T>; k++) compute(x_pack.at[k], y_pack.at[k], act);
        if (x_use & WRITTEN) share.store(values, x_pack);
        if (y_use & WRITTEN) share.each([&](int k, i64) { store(places[k], y_pack.at[k]); });
    }
}
