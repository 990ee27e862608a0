// The few primitives that differ between devices. The CPU runtime's prelude has its own.
#pragma once

using i32 = int;
using i64 = long long;
using u32 = unsigned;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;

#define DEVICE __device__ __forceinline__

// Lanes that exchange values. Every warp holds a whole number of such groups, so results do not
// depend on the warp size.
constexpr u32 GROUP = 32;

template <typename To, typename From>
DEVICE To bit_cast(const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

#ifndef BLAS_CPU

// Declares a variable that the threads of a block share.
#define SHARED(name, ...) \
    using name##_type = __VA_ARGS__; \
    __shared__ name##_type name

// Every pointer that a kernel is given passes through here before it is followed.
template <typename T>
DEVICE T* on_device(T* pointer) {
#ifdef __CUDACC_RTC__
    __builtin_assume(__isGlobal(pointer));
#endif
    return pointer;
}

// Moves a whole Wide in one instruction, so the address must be aligned for it.
template <typename Wide>
DEVICE Wide load_aligned(const void* from) {
    return *static_cast<const Wide*>(from);
}

template <typename Wide>
DEVICE void store_aligned(void* to, const Wide& value) {
#ifdef __CUDACC_RTC__
    // NVRTC splits a plain store that it can merge with narrow ones on another path.
    if constexpr (sizeof(Wide) == 16) __stwb(static_cast<uint4*>(to), bit_cast<uint4>(value));
    else if constexpr (sizeof(Wide) == 8) __stwb(static_cast<uint2*>(to), bit_cast<uint2>(value));
    else
#endif
        *static_cast<Wide*>(to) = value;
}

// The value that `lane` of this thread's run of `width` lanes holds.
template <typename T>
DEVICE T shuffle(const T& value, u32 lane, u32 width) {
    struct Words {
        int at[sizeof(T) / sizeof(int)];
    };
    Words words = bit_cast<Words>(value);
#pragma unroll
    for (int& word : words.at) {
#ifdef __CUDACC_RTC__
        word = __shfl_sync(~0u, word, lane, width);
#else
        word = __shfl(word, lane, width);
#endif
    }
    return bit_cast<T>(words);
}

// Counts from 0 to `last` and wraps to 0. What a thread wrote before it took its ticket is visible
// to those that take later ones.
DEVICE u32 take_ticket(u32* counter, u32 last) {
    u32 ticket;
#ifdef __CUDACC_RTC__
    // Cheaper than __threadfence(), which also orders the fences themselves.
    asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
                 : "=r"(ticket) : "l"(counter), "r"(last) : "memory");
#else
    __threadfence();
    ticket = atomicInc(counter, last);
    __threadfence();
#endif
    return ticket;
}

// a * b + c, fused where that is fast. The compilers fuse nothing else, so that all paths through
// a kernel round alike.
DEVICE f32 mul_add(f32 a, f32 b, f32 c) { return fmaf(a, b, c); }
DEVICE f64 mul_add(f64 a, f64 b, f64 c) { return fma(a, b, c); }

#endif

// Gives each of `count` pieces of work along an axis to one block, however small the grid.
#define FOR_EACH_BLOCK(index, axis, count) \
    for (i64 index = blockIdx.axis; index < (count); index += gridDim.axis)

// The same for pieces of `size` consecutive items; `start` is a piece's first item.
#define FOR_EACH_TILE(start, axis, size, count) \
    for (i64 start = i64(blockIdx.axis) * (size); start < (count); \
         start += i64(gridDim.axis) * (size))
