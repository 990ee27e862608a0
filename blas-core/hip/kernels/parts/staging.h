// Copies to shared memory, which go on in the background where the device can do that.
#pragma once
#include "pack.h"

// For one block. On an H100 it leaves room for a second one beside it.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr int SHARED_BYTES = 110 << 10;
#else
constexpr int SHARED_BYTES = 47 << 10;
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define COPIES_IN_BACKGROUND
#endif

// Starts to copy an element to shared memory, or to write 0 there without reading. Both addresses
// must be aligned for the whole element.
template <typename To, typename From>
DEVICE void start_copy(To* to, const From* from, bool reads) {
#ifdef COPIES_IN_BACKGROUND
    if constexpr (IS_SAME<To, From>)
        asm volatile("{ .reg .pred skips; setp.eq.u32 skips, %3, 0;"
                     "  cp.async.ca.shared.global [%0], [%1], %2, skips; }"
                     :: "r"(u32(__cvta_generic_to_shared(to))), "l"(from), "n"(sizeof(To)),
                        "r"(u32(reads)));
    else
#endif
        *to = reads ? convert<To>(load_aligned<Elements<From, 1>>(from).at[0]) : To{};
}

// The same for an element that is aligned only as its parts are.
template <typename To, typename From>
DEVICE void start_copy_of_parts(To* to, const From* from, bool reads) {
    if constexpr (IS_COMPLEX<To>) {
        start_copy(&to->re, &from->re, reads);
        start_copy(&to->im, &from->im, reads);
    } else {
        start_copy(to, from, reads);
    }
}

// Reads `count` elements one by one, so they need no alignment. The rest of the pack is 0.
template <typename T>
DEVICE void copy_to_pack(void* to, const T* from, int count) {
    Pack<T> pack;
#pragma unroll
    for (int e = 0; e < PACK<T>; e++) pack.at[e] = e < count ? from[e] : T{};
    *static_cast<Pack<T>*>(to) = pack;
}

// The same in one access, from an address that is aligned for a pack.
template <typename T>
DEVICE void start_copy_to_pack(void* to, const T* from, int count) {
#ifdef COPIES_IN_BACKGROUND
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                 :: "r"(u32(__cvta_generic_to_shared(to))), "l"(from), "r"(u32(count * sizeof(T))));
#else
    if (count == PACK<T>) *static_cast<Pack<T>*>(to) = load_aligned<Pack<T>>(from);
    else copy_to_pack(to, from, count);
#endif
}

// The copies that this thread has started since the last call form a group.
DEVICE void end_group_of_copies() {
#ifdef COPIES_IN_BACKGROUND
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits for all of this thread's groups but the latest `SPARED`.
template <int SPARED>
DEVICE void wait_for_copies() {
#ifdef COPIES_IN_BACKGROUND
    asm volatile("cp.async.wait_group %0;" :: "n"(SPARED) : "memory");
#endif
}
