// Reading C and writing D, for the elements of a tile that one thread holds.
#pragma once
#include "storage.h"
#include "tile.h"

template <typename Sums>
struct Output {
    using T = typename Sums::T;
    static constexpr int SIDE = Sums::SIDE;

    i64 top, left;
    // All three count from the thread's first element. The diagonal is `lead` rows below it.
    int rows, columns, lead;
    bool is_upper, is_lower, is_hermitian;

    DEVICE Output(const Storage& storage, i64 tile_top, i64 tile_left)
        : top(tile_top + Sums::top()),
          left(tile_left + Sums::left()),
          rows(at_most(storage.rows - top, SIDE)),
          columns(at_most(storage.columns - left, SIDE)),
          lead(left - top < -SIDE ? -SIDE : at_most(left - top, SIDE)),
          is_upper(storage.below == 0),
          is_lower(storage.above == 0),
          is_hermitian(storage.mirror == HERMITIAN) {}

    // Calls act(i, j, address, whether it is stored) for each element.
    template <typename Out, typename Act>
    DEVICE void each(Out* first, i64 ld, Act act) const {
#pragma unroll
        for (int j = 0; j < Sums::COLUMNS; j++) {
            const int column = Sums::across(j), diagonal = column + lead;
            const int start = is_lower && diagonal > 0 ? diagonal : 0;
            const int end = is_upper && diagonal < rows ? diagonal + 1 : rows;
            const u32 count = column < columns && start < end ? end - start : 0;
            Out* const in_column = on_device(first) + (left + column) * ld + top;
#pragma unroll
            for (int i = 0; i < Sums::ROWS; i++)
                act(i, j, in_column + Sums::down(i), u32(Sums::down(i) - start) < count);
        }
    }

    // A Hermitian diagonal is real, whatever memory holds.
    DEVICE T mended(T element, int i, int j) const {
        if constexpr (IS_COMPLEX<T>)
            if (is_hermitian && Sums::down(i) == Sums::across(j) + lead) element.im = 0;
        return element;
    }

    // Calls take(i, j, element), with 0 for what is not stored.
    template <typename Out, typename Take>
    DEVICE void read(const View<Out>& c, i64 batch, Take take) const {
        each(c.of(batch), c.matrix.ld, [&](int i, int j, const Out* from, bool is_stored) {
            take(i, j, mended(convert<T>(is_stored ? *from : Out{}), i, j));
        });
    }

    template <typename Out, typename Value>
    DEVICE void write(const View<Out>& d, i64 batch, Value value) const {
        Out* const first = d.of(batch);
        const auto write_with = [&](auto put) {
            each(first, d.matrix.ld, [&](int i, int j, Out* to, bool is_stored) {
                const Out element = convert<Out>(mended(value(i, j), i, j));
                if (is_stored) put(to, element);
            });
        };
        if (!IS_COMPLEX<Out> || !is_whole(first)) write_with([](Out* to, Out it) { *to = it; });
        else write_with([](Out* to, Out it) { store_aligned(to, Elements<Out, 1>{{it}}); });
    }
};
