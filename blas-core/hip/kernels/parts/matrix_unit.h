// The matrix instructions of an H100, and the same on the CPU runtime. A warp makes each together.
// Lane 4 g + t holds rows g and g + 8, in columns 2 t and 2 t + 1, of a 16 x 8 matrix of sums.
#pragma once
#include "pack.h"

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr bool IS_SM90 = true;
#else
constexpr bool IS_SM90 = false;
#endif

// Whether tiles of this side use them. The CPU runtime tests the path of other devices as well.
template <int SIDE>
constexpr bool HAS_MATRIX_UNIT =
#ifdef BLAS_CPU
    SIDE == 64;
#else
    IS_SM90 && SIDE >= 16;
#endif

// Whether to leave out instructions that would multiply only padding. Emulating them is slow.
#ifdef BLAS_CPU
constexpr bool SKIPS_PADDING = true;
#else
constexpr bool SKIPS_PADDING = false;
#endif

// 16 rows of 32 bytes. Lane 4 g + t holds word t of rows g and g + 8, and then their word t + 4.
struct Quad {
    u32 at[4];
};

// Adds the product of a 16 x 4 and a 4 x 8 matrix. Lane 4 g + t holds rows g and g + 8 of column t
// of the first, and element (t, g) of the second.
template <typename R>
DEVICE void add_matrix_product(R& sum00, R& sum01, R& sum10, R& sum11, R a0, R a1, R b);

// Adds a * b^T, where b has 8 rows: lane 4 g + t holds words t and t + 4 of row g.
template <typename In, typename T = Compute<In>>
DEVICE void add_narrow_product(T& sum00, T& sum01, T& sum10, T& sum11, Quad a, u32 b0, u32 b1);

// Reads four matrices of 8 x 8 halves from shared memory. Lane 8 m + r names `line` r of matrix m.
template <bool TRANSPOSES>
DEVICE Quad load_quad(const void* line);

#if defined(__CUDA_ARCH_FEAT_SM90_ALL)

template <typename R>
DEVICE void add_matrix_product(R& sum00, R& sum01, R& sum10, R& sum11, R a0, R a1, R b) {
    asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
                 " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+d"(sum00), "+d"(sum01), "+d"(sum10), "+d"(sum11)
                 : "d"(a0), "d"(a1), "d"(b));
}

#define NARROW_PRODUCT(shape, types, kind) \
    asm volatile("mma.sync.aligned." shape ".row.col." types \
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
                 : kind(sum00), kind(sum01), kind(sum10), kind(sum11) \
                 : "r"(a.at[0]), "r"(a.at[1]), "r"(a.at[2]), "r"(a.at[3]), "r"(b0), "r"(b1))

template <typename In, typename T>
DEVICE void add_narrow_product(T& sum00, T& sum01, T& sum10, T& sum11, Quad a, u32 b0, u32 b1) {
    if constexpr (IS_SAME<In, f16>) NARROW_PRODUCT("m16n8k16", "f32.f16.f16.f32", "+f");
    else if constexpr (IS_SAME<In, bf16>) NARROW_PRODUCT("m16n8k16", "f32.bf16.bf16.f32", "+f");
    else NARROW_PRODUCT("m16n8k32", "s32.s8.s8.s32", "+r");
}

#define LOAD_QUAD(order) \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" order ".shared.b16 {%0, %1, %2, %3}, [%4];" \
                 : "=r"(quad.at[0]), "=r"(quad.at[1]), "=r"(quad.at[2]), "=r"(quad.at[3]) \
                 : "r"(u32(__cvta_generic_to_shared(line))))

template <bool TRANSPOSES>
DEVICE Quad load_quad(const void* line) {
    Quad quad;
    if constexpr (TRANSPOSES) LOAD_QUAD(".trans");
    else LOAD_QUAD("");
    return quad;
}

#elif defined(BLAS_CPU)

// Calls act(a lane that holds this one's rows of the first factor, the two that hold its columns).
template <typename Held, typename Act>
DEVICE void with_factors(const Held& own, Act act) {
    const cpu::Lanes<Held> lanes(own);
    const u32 g = threadIdx.x % GROUP / 4, t = threadIdx.x % 4;
    for (u32 k = 0; k < 4; k++) act(lanes[4 * g + k], lanes[8 * t + k], lanes[8 * t + 4 + k]);
}

template <typename R>
DEVICE void add_matrix_product(R& sum00, R& sum01, R& sum10, R& sum11, R a0, R a1, R b) {
    struct Held {
        R a0, a1, b;
    };
    with_factors(Held{a0, a1, b}, [&](const Held& rows, const Held& left, const Held& right) {
        sum00 += rows.a0 * left.b, sum01 += rows.a0 * right.b;
        sum10 += rows.a1 * left.b, sum11 += rows.a1 * right.b;
    });
}

template <typename In, typename T>
DEVICE void add_narrow_product(T& sum00, T& sum01, T& sum10, T& sum11, Quad a, u32 b0, u32 b1) {
    struct Held {
        Quad a;
        u32 b[2];
    };
    const auto add = [](T& sum, u32 x, u32 y) {
        using Word = Elements<In, 4 / sizeof(In)>;
        if ((x | y) == 0) return;  // most of a small product's tile is padding
        for (u32 e = 0; e < 4 / sizeof(In); e++)
            sum = plus_product(sum, widen(bit_cast<Word>(x).at[e]), widen(bit_cast<Word>(y).at[e]));
    };
    with_factors(Held{a, {b0, b1}}, [&](const Held& rows, const Held& left, const Held& right) {
        for (int half = 0; half < 2; half++) {
            const u32 upper = rows.a.at[2 * half], lower = rows.a.at[2 * half + 1];
            add(sum00, upper, left.b[half]), add(sum01, upper, right.b[half]);
            add(sum10, lower, left.b[half]), add(sum11, lower, right.b[half]);
        }
    });
}

template <bool TRANSPOSES>
DEVICE Quad load_quad(const void* line) {
    const cpu::Lanes<Pack<u16>> lines(load_aligned<Pack<u16>>(line));
    const u32 g = threadIdx.x % GROUP / 4, t = threadIdx.x % 4;
    const auto element = [&](u32 m, u32 column) -> u32 {
        return TRANSPOSES ? lines[8 * m + column].at[g] : lines[8 * m + g].at[column];
    };
    Quad quad;
    for (u32 m = 0; m < 4; m++) quad.at[m] = element(m, 2 * t) | element(m, 2 * t + 1) << 16;
    return quad;
}

#endif
