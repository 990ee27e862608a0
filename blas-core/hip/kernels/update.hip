// A = A + alpha * x * op(y) over the stored elements. RANK 2 adds the mirror image of that term.
#include "line.h"
#include "patch.h"

// A thread has ROWS by COLUMNS elements, with its rows a group apart. As in src/parts/update.rs.
template <typename T, int RANK, int ROWS>
constexpr int COLUMNS = ROWS == 1 ? 4 : PACK<T> < RANK ? RANK : PACK<T>;

// `Spacing` in src/parts/update.rs.
struct Spacing {
    u32 column_bits;  // a thread's columns are 2 to this apart
    u32 alignment;    // in bytes, of a group's stores
};

// Instances: <f32, f32, 1 | 2, 1 | 4> <f64, f64, 1 | 2, 1 | 4>
// Instances: <c32, c32, 1 | 2, 1 | 4> <c32, f32, 1, 1 | 4>
// Instances: <c64, c64, 1 | 2, 1 | 4> <c64, f64, 1, 1 | 4>
template <typename T, typename Alpha, int RANK, int ROWS>
__global__ void __launch_bounds__(256, sizeof(T) == 16 ? 2 : 4)
    update(Operation operation, Storage storage, Spacing spacing, ScalarValue<Alpha> alpha_value,
           Vector<T> xs, Vector<T> ys, Array<T> as, i64 batch_count, Piece piece) {
    constexpr int WIDTH = COLUMNS<T, RANK, ROWS>;
    const i32 apart = 1 << spacing.column_bits;
    const i64 slot = piece.y() * blockDim.y + threadIdx.y, batch = piece.z();
    const i64 j = (slot & -apart) * WIDTH + (slot & (apart - 1));
    const Alpha alpha = alpha_value.get();
    if (batch >= batch_count || is_zero(alpha)) return;
    T* const a = as.of(batch);
    const u32 in_tile = threadIdx.x / GROUP * GROUP * ROWS + threadIdx.x % GROUP;
    const u64 address = ROWS > 1 ? reinterpret_cast<u64>(a + storage.offset(j)) : 0;
    const i64 overhang = (address & (spacing.alignment - 1)) / sizeof(T);
    const i64 i = piece.x() * blockDim.x * ROWS + in_tile - overhang;
    const Patch patch(storage, i, j);
    const bool is_outside =
        patch.highest > i32(GROUP) * (ROWS - 1) || patch.lowest < apart * (1 - WIDTH);
    if (is_outside) return;

    const Run<T> x = xs.of(batch, storage.rows), y = ys.of(batch, storage.columns);
    const auto add_to = [&](auto patch) {
        constexpr bool IS_WHOLE = decltype(patch)::IS_INSIDE;
        T elements[WIDTH][ROWS], *columns[WIDTH];
        Line<T> row(storage, a, false, i, j, apart);
#pragma unroll
        for (int c = 0; c < WIDTH; c++) {
            columns[c] = row.next();
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                const T* element = columns[c] + r * GROUP;
                elements[c][r] = patch.has(r * GROUP, c * apart) ? read<IS_WHOLE>(element) : T{};
            }
        }
        T by_row[RANK][ROWS], by_column[RANK][WIDTH];
#pragma unroll
        for (int k = 0; k < RANK; k++) {
            load_every<IS_WHOLE>(by_row[k], k == 0 ? x : y, i, GROUP, patch.top, patch.rows);
            load_every<IS_WHOLE>(by_column[k], k == 0 ? y : x, j, apart, 0, patch.columns);
        }

#pragma unroll
        for (int c = 0; c < WIDTH; c++) {
#pragma unroll
            for (int k = 0; k < RANK; k++) {
                const Alpha scale = k == 0 ? alpha : storage.reflected(alpha);
                by_column[k][c] = scale * conjugate_for(operation, by_column[k][c]);
            }
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                T sum = elements[c][r], *element = columns[c] + r * GROUP;
#pragma unroll
                for (int k = 0; k < RANK; k++)
                    sum = plus_product(sum, by_row[k][r], by_column[k][c]);
                if (patch.is_on_diagonal(r * GROUP, c * apart)) sum = storage.on_diagonal(sum);
                if (IS_WHOLE) store_aligned(element, Elements<T, 1>{{sum}});
                else if (patch.has(r * GROUP, c * apart)) store(element, sum);
            }
        }
    };
    // A group goes one way or the other as a whole.
    const i32 lane = threadIdx.x % GROUP, last = GROUP * ROWS - 1 - lane;
    const bool is_inside = ROWS > 1 && patch.is_inside(-lane, last, apart * (WIDTH - 1));
    if (is_inside && is_whole(a) && is_whole(x.first) && is_whole(y.first)) add_to(InnerPatch{});
    else add_to(patch);
}
