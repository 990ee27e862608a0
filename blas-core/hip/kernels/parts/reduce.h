// Reductions in one launch. The order of operations depends on the sizes alone, never on timing,
// alignment or the warp size, so the bits repeat. src/parts/reduce.rs launches them.
#pragma once
#include "pack.h"

// Packs that a thread loads before it uses the first.
constexpr int PACKS_IN_FLIGHT = 4;
constexpr int MOST_REDUCING_THREADS = 256;
constexpr int PARTIAL_BYTES = 32;

// Where a reduction's answers go, one for each batch, and its scratch memory.
struct Reduction {
    i64 batch_count;
    void* results;
    i64 result_bytes;
    void* partials;
    u32* tickets;  // zero between launches

    template <typename T>
    DEVICE void set(i64 batch, T value) const {
        on_device(static_cast<T*>(results))[batch] = value;
    }

    DEVICE void set_index(i64 batch, i64 index) const {
        if (result_bytes == sizeof(i64)) set(batch, index);
        else set(batch, i32(index));
    }
};

// Calls visit(x[i], i) for this thread's part of `n` elements, in ascending order.
template <typename T, typename Visit>
DEVICE void scan(Run<T> x, i64 n, Visit visit) {
    const int row = blockDim.x * PACK<T>, tile = row * PACKS_IN_FLIGHT;
    const bool packed = is_packed(x);
    FOR_EACH_TILE(start, x, tile, n) {
        const i64 first = start + threadIdx.x * PACK<T>;
        Pack<T> packs[PACKS_IN_FLIGHT];
        const auto each_element = [&](auto act) {
#pragma unroll
            for (int p = 0; p < PACKS_IN_FLIGHT; p++)
#pragma unroll
                for (int k = 0; k < PACK<T>; k++) act(packs[p].at[k], first + p * row + k);
        };
        if (packed && start + tile <= n) {
#pragma unroll
            for (int p = 0; p < PACKS_IN_FLIGHT; p++)
                packs[p] = load_aligned<Pack<T>>(x.first + first + p * row);
            each_element(visit);
        } else {
            each_element([&](T& element, i64 i) { element = i < n ? x[i] : T{}; });
            each_element([&](T element, i64 i) {
                if (i < n) visit(element, i);
            });
        }
    }
}

// Merges this thread's part of `count` sums, which `threads` threads share.
template <typename Sum>
DEVICE Sum merge_part(const Sum* sums, u32 count, u32 threads) {
    Sum sum = Sum::empty();
#pragma unroll 1
    for (u32 i = threadIdx.x; i < count; i += 2 * threads) {
        // Both loads are under way before either is needed.
        const Sum first = sums[i], second = i + threads < count ? sums[i + threads] : Sum::empty();
        sum.merge(first);
        sum.merge(second);
    }
    return sum;
}

// Thread 0 gets the total of a block whose size is a power of two. `sums` is shared memory, which
// may be written again only after another barrier.
template <typename Sum>
DEVICE Sum merge_block(Sum sum, Sum* sums) {
    if (blockDim.x > GROUP) {
        sums[threadIdx.x] = sum;
        __syncthreads();
        if (threadIdx.x >= GROUP) return sum;
        sum = merge_part(sums, blockDim.x, GROUP);
    }
#pragma unroll
    for (u32 distance = GROUP / 2; distance > 0; distance /= 2)
        if (distance < blockDim.x) sum.merge(shuffle(sum, threadIdx.x ^ distance, GROUP));
    return sum;
}

// For each batch, merges fold(batch) of all threads and calls finish(batch, total) in one of them.
// A Sum has `empty()` and `merge(other)`.
template <typename Sum, typename Fold, typename Finish>
DEVICE void reduce(const Reduction& reduction, Fold fold, Finish finish) {
    static_assert(sizeof(Sum) <= PARTIAL_BYTES);
    SHARED(sums, Sum[MOST_REDUCING_THREADS]);
    SHARED(ticket, u32);
    FOR_EACH_BLOCK(batch, z, reduction.batch_count) {
        Sum total = fold(batch);
        if (batch != blockIdx.z) __syncthreads();  // the previous batch's sums have been read
        total = merge_block(total, sums);
        if (gridDim.x > 1) {
            // The last block to take a ticket merges the sums of all.
            Sum* partials = on_device(static_cast<Sum*>(reduction.partials)) + batch * gridDim.x;
            if (threadIdx.x == 0) {
                partials[blockIdx.x] = total;
                ticket = take_ticket(on_device(reduction.tickets) + batch, gridDim.x - 1);
            }
            __syncthreads();
            if (ticket != gridDim.x - 1) continue;
            total = merge_block(merge_part(partials, gridDim.x, blockDim.x), sums);
        }
        if (threadIdx.x == 0) finish(batch, total);
    }
}

// The reduction of one vector, by a Sum that also has `add(element, index)`.
template <typename Sum, typename T, typename Finish>
DEVICE void reduce_vector(i64 n, const Vector<T>& x, const Reduction& reduction, Finish finish) {
    const auto fold = [&](i64 batch) {
        Sum sum = Sum::empty();
        scan(x.of(batch, n), n, [&](T element, i64 i) { sum.add(element, i); });
        return sum;
    };
    reduce<Sum>(reduction, fold, finish);
}

template <typename T>
struct PlainSum {
    T value;

    static DEVICE PlainSum empty() { return {}; }
    DEVICE void merge(PlainSum other) { value = value + other.value; }
};
