// Which elements near one of a matrix are stored, told in 32-bit arithmetic.
#pragma once
#include "storage.h"

// Its elements are named by how far down and across they lie from its corner.
struct Patch {
    static constexpr bool IS_INSIDE = false;
    i32 top, rows, columns, lowest, highest, diagonal;

    DEVICE Patch(const Storage& storage, i64 i, i64 j)
        : top(near(-i)),
          rows(near(storage.rows - i)),
          columns(near(storage.columns - j)),
          lowest(near(j - i + storage.below)),
          highest(near(j - i - storage.above)),
          diagonal(near(j - i)) {}

    DEVICE bool has(i32 down, i32 across) const {
        const i32 depth = down - across;
        return top <= down && down < rows && across < columns &&
               highest <= depth && depth <= lowest;
    }

    DEVICE bool is_on_diagonal(i32 down, i32 across) const { return down - across == diagonal; }

    // Whether rows `first` to `last` are stored, and off the diagonal, as far as column `across`.
    DEVICE bool is_inside(i32 first, i32 last, i32 across) const {
        return has(first, across) && has(last, 0) && (diagonal < first - across || diagonal > last);
    }

    static DEVICE i32 near(i64 distance) {
        constexpr i32 FAR = 1 << 30;
        return distance > FAR ? FAR : distance < -FAR ? -FAR : i32(distance);
    }
};

// A patch that is known to be inside, so that the compiler can drop every test.
struct InnerPatch {
    static constexpr bool IS_INSIDE = true;
    static constexpr i32 top = 0, rows = 1 << 30, columns = rows;

    static DEVICE bool has(i32, i32) { return true; }
    static DEVICE bool is_on_diagonal(i32, i32) { return false; }
};
