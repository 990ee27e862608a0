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
constexpr u32 GROUP_BITS = 5, GROUP = 1 << GROUP_BITS;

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

// The build starts each kernel with this call. A kernel may be launched while the one before it is
// still ending, which hides a microsecond or two, and waits for it here.
DEVICE void join_stream() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Every pointer that a kernel is given passes through here before it is followed.
template <typename T>
DEVICE T* on_device(T* pointer) {
#ifdef __CUDACC_RTC__
    __builtin_assume(__isGlobal(pointer));
#endif
    return pointer;
}

// Keeps the compiler from unrolling a running value into many, each with registers of its own.
template <typename T>
DEVICE T opaque(T value) {
#ifdef __CUDACC_RTC__
    if constexpr (sizeof(T) == 4) asm volatile("" : "+r"(value));
    else asm volatile("" : "+l"(value));
#endif
    return value;
}

// Moves a whole Wide in one instruction, so the address must be aligned for it.
template <typename Wide>
DEVICE Wide load_aligned(const void* from) {
    return *static_cast<const Wide*>(from);
}

// The same for what is read only once, so that the cache drops it before what is read again.
template <typename Wide>
DEVICE Wide load_once(const void* from) {
#ifdef __CUDACC_RTC__
    if constexpr (sizeof(Wide) == 16) return bit_cast<Wide>(__ldcs((const uint4*)from));
    else if constexpr (sizeof(Wide) == 8) return bit_cast<Wide>(__ldcs((const u64*)from));
    else if constexpr (sizeof(Wide) == 4) return bit_cast<Wide>(__ldcs((const u32*)from));
    else
#endif
        return load_aligned<Wide>(from);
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

// A ticket for work that blocks with later tickets will wait for. It orders no memory.
DEVICE u32 take_turn(u32* counter, u32 last) { return atomicInc(counter, last); }

// What a thread has written or seen is visible to those that wait for the value.
DEVICE void publish(u32* counter, u32 value) {
#ifdef __CUDACC_RTC__
    asm volatile("st.release.gpu.u32 [%0], %1;" : : "l"(counter), "r"(value) : "memory");
#else
    __atomic_store_n(counter, value, __ATOMIC_RELEASE);
#endif
}

// Returns the counter's value once it is at least `least`. Only a block with an earlier turn is
// sure to be running, so only such a block may be waited for.
DEVICE u32 wait_until(const u32* counter, u32 least) {
    u32 value;
    do {
#ifdef __CUDACC_RTC__
        asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
#else
        value = __atomic_load_n(counter, __ATOMIC_ACQUIRE);
#endif
    } while (value < least);
    return value;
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

// The last parameter of a kernel that has a block for each piece of work, in as many launches as
// that takes. Without those loops it needs far fewer registers. `Cover` in src/grid.rs launches it.
struct Piece {
    i64 first[3];

    DEVICE i64 x() const { return first[0] + blockIdx.x; }
    DEVICE i64 y() const { return first[1] + blockIdx.y; }
    // Each layer of a block's threads has its own.
    DEVICE i64 z() const { return (first[2] + blockIdx.z) * blockDim.z + threadIdx.z; }
};
