// Moving 16 bytes a thread at once, without ever touching a byte outside the operand.
#pragma once
#include "operands.h"

// Gives each of `count` items along an axis to one thread, however small the grid.
#define FOR_EACH_THREAD(index, axis, count) \
    for (i64 index = i64(blockIdx.axis) * blockDim.axis + threadIdx.axis; index < (count); \
         index += i64(gridDim.axis) * blockDim.axis)

template <typename T, int COUNT>
struct alignas(COUNT * sizeof(T)) Elements {
    T at[COUNT];
};

// Elements in a pack; src/grid.rs sizes grids by it.
template <typename T>
constexpr int PACK = 16 / sizeof(T);

template <typename T>
using Pack = Elements<T, PACK<T>>;

template <typename Wide>
DEVICE bool is_aligned_for(const void* pointer) {
    return reinterpret_cast<u64>(pointer) % alignof(Wide) == 0;
}

template <typename T>
DEVICE bool is_packed(Run<T> run) {
    return run.inc == 1 && is_aligned_for<Pack<T>>(run.first);
}

// Whether both parts of a complex element can move together.
template <typename T>
DEVICE bool is_whole(const T* element) {
    return !IS_COMPLEX<T> || is_aligned_for<Elements<T, 1>>(element);
}

// One element of an array that IS_WHOLE or may not be.
template <bool IS_WHOLE, typename T>
DEVICE T read(const T* element) {
    if constexpr (IS_WHOLE && IS_COMPLEX<T>) return load_aligned<Elements<T, 1>>(element).at[0];
    else return *element;
}

template <bool IS_WHOLE, typename T>
DEVICE T read_once(const T* element) {
    if constexpr (IS_WHOLE) return load_once<Elements<T, 1>>(element).at[0];
    else return *element;
}

// One element, with both parts of a complex one together where its address allows.
template <typename T>
DEVICE T load(const T* from) {
    return is_whole(from) ? read<true>(from) : *from;
}

template <typename T>
DEVICE void store(T* to, T value) {
    if (IS_COMPLEX<T> && is_whole(to)) store_aligned(to, Elements<T, 1>{{value}});
    else *to = value;
}

// The elements that one thread takes from a tile of `blockDim.x` packs.
template <typename T>
struct Share {
    i64 first, step, end;
    bool is_whole_pack;

    // Neighbouring threads take neighbouring packs if every run `is_packed`, and neighbouring
    // elements otherwise, so that their accesses coalesce either way.
    DEVICE Share(i64 tile_start, i64 n, bool packed)
        : first(tile_start + threadIdx.x * (packed ? PACK<T> : 1)),
          step(packed ? 1 : blockDim.x),
          end(n),
          is_whole_pack(packed && first + PACK<T> <= n) {}

    // The same elements, for a run that may not be packed.
    DEVICE Share narrowed_unless(bool packed) const {
        Share share = *this;
        share.is_whole_pack = is_whole_pack && packed;
        return share;
    }

    // Calls act(k, i) for each element that exists.
    template <typename Act>
    DEVICE void each(Act act) const {
#pragma unroll
        for (int k = 0; k < PACK<T>; k++)
            if (first + k * step < end) act(k, first + k * step);
    }

    DEVICE Pack<T> load(Run<T> run) const {
        if (is_whole_pack) return load_aligned<Pack<T>>(run.first + first);
        Pack<T> pack{};
        each([&](int k, i64 i) { pack.at[k] = ::load(&run[i]); });
        return pack;
    }

    DEVICE void store(Run<T> run, const Pack<T>& pack) const {
        if (is_whole_pack) return store_aligned(run.first + first, pack);
        each([&](int k, i64 i) { ::store(&run[i], pack.at[k]); });
    }
};
