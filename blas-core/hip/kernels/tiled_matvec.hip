// The first half of a large product with a triangle, which it reads once. Each square tile gives
// partial sums for its rows and, transposed, for its columns: a mirrored matrix needs both. They
// make up a thin matrix, whose rows `matvec` then adds by multiplying it with ones.
#include "line.h"
#include "patch.h"
#include "workspace.h"

// As in src/parts/matvec/tiled.rs.
constexpr int TILE_SIDE = 128;
constexpr int MOST_GROUPS = 8;

// A thread holds elements from ROWS rows, a group apart, and COLUMNS neighbouring columns.
constexpr int ROWS = TILE_SIDE / GROUP;

template <typename T>
constexpr int COLUMNS = sizeof(T) == 16 ? 2 : 4;

// Each run of `GROUP / COUNT` lanes gets the group's total of one of the sums. Partners `distance`
// apart swap halves of theirs, which takes far fewer shuffles than adding up each on its own.
template <typename T, int COUNT>
DEVICE T merge_across_group(T (&sums)[COUNT], u32 distance = GROUP / 2) {
    if constexpr (COUNT > 1) {
        const bool keeps_upper = threadIdx.x & distance;
        T kept[COUNT / 2];
#pragma unroll
        for (int k = 0; k < COUNT / 2; k++) {
            const T lower = sums[k], upper = sums[k + COUNT / 2];
            const T own = keeps_upper ? T(upper) : T(lower);
            const T sent = keeps_upper ? T(lower) : T(upper);
            kept[k] = own + shuffle(sent, threadIdx.x ^ distance, GROUP);
        }
        return merge_across_group(kept, distance / 2);
    } else {
        T sum = sums[0];
#pragma unroll
        for (; distance > 0; distance /= 2) sum = sum + shuffle(sum, threadIdx.x ^ distance, GROUP);
        return sum;
    }
}

// Adds up a tile's stored elements times x. Each group of threads gives its own part of the rows'
// sums, and the whole of some columns'. A tile that IS_INSIDE has only stored, aligned elements.
template <bool IS_INSIDE, typename T>
DEVICE void sum_tile(const Storage& storage, T* a, Run<T> x, i64 top, i64 left, T* of_rows,
                     T* of_columns) {
    const i64 i = top + threadIdx.x;
    const Patch patch(storage, i, left);
    T x_by_row[ROWS], row_sums[ROWS] = {};
    load_every(x_by_row, x, i, GROUP, 0, patch.rows);
    const int step = blockDim.y * COLUMNS<T>;
#pragma unroll 1
    for (int first = threadIdx.y * COLUMNS<T>; first < TILE_SIDE; first += step) {
        const auto is_stored = [&](int r, int c) {
            return IS_INSIDE || patch.has(r * GROUP, first + c);
        };
        T elements[COLUMNS<T>][ROWS], x_by_column[COLUMNS<T>], column_sums[COLUMNS<T>] = {};
        Line<T> row(storage, a, false, i, left + first, 1);
#pragma unroll
        for (int c = 0; c < COLUMNS<T>; c++) {
            const T* column = row.next();
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                elements[c][r] = is_stored(r, c) ? read_once<IS_INSIDE>(column + r * GROUP) : T{};
        }
        load_every(x_by_column, x, left + first, 1, 0, patch.columns - first);
#pragma unroll
        for (int c = 0; c < COLUMNS<T>; c++)
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                if (!is_stored(r, c)) continue;
                const T element = elements[c][r], opposite = storage.reflected(element);
                row_sums[r] = plus_product(row_sums[r], element, x_by_column[c]);
                column_sums[c] = plus_product(column_sums[c], opposite, x_by_row[r]);
            }
        const T total = merge_across_group(column_sums);
        constexpr u32 RUN = GROUP / COLUMNS<T>;
        if (threadIdx.x % RUN == 0) of_columns[first + threadIdx.x / RUN] = total;
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) of_rows[threadIdx.x + r * GROUP] = row_sums[r];
}

// The indices are cut into an odd number of segments, laid round a circle. Pairing each with the
// next few, and with itself, meets every tile once and gives each segment two
// columns of `partials` for each distance. The workspace starts with the 1.
// Instances: <f32 | f64 | c32 | c64>
template <typename T>
__global__ void __launch_bounds__(MOST_GROUPS * GROUP, sizeof(T) == 4 ? 4 : sizeof(T) == 8 ? 3 : 2)
    tiled_matvec(Storage storage, i64 segments, ScalarValue<T> alpha, Array<T> as, Vector<T> xs,
                 Matrix<T> partials, Workspace workspace, Piece piece) {
    SHARED(of_rows, T[MOST_GROUPS][TILE_SIDE]);
    SHARED(of_columns, T[TILE_SIDE]);
    if (is_zero(alpha.get())) return;
    const Storage walked = storage.off_diagonal();
    const u32 member = threadIdx.y * GROUP + threadIdx.x;
    const bool is_lower = storage.below > 0;
    const i64 own = piece.x(), distance = piece.y(), batch = piece.z();
    if (batch + distance + own + member == 0) *workspace.as<T>() = convert<T>(1);
    const i64 other = own + distance - (own + distance < segments ? 0 : segments);
    const bool has_own_rows = is_lower == (own > other);
    const i64 top = TILE_SIDE * (has_own_rows ? own : other);
    const i64 left = TILE_SIDE * (has_own_rows ? other : own), right = left + TILE_SIDE - 1;
    T* a = as.of(batch);
    const Run<T> x = xs.of(batch, storage.rows);

    const Span common = walked.rows_in(left).within(walked.rows_in(right));
    if (right < storage.columns && common.covers({top, top + TILE_SIDE}) && is_whole(a))
        sum_tile<true>(walked, a, x, top, left, of_rows[threadIdx.y], of_columns);
    else sum_tile<false>(walked, a, x, top, left, of_rows[threadIdx.y], of_columns);
    __syncthreads();

    if (member >= TILE_SIDE) return;
    const i64 i = top + member;
    T sum = distance == 0 && i < storage.rows ? storage.diagonal_term(a, x, i) : T{};
    for (u32 group = 0; group < blockDim.y; group++) sum = sum + of_rows[group][member];
    partials.column(batch, 2 * distance + has_own_rows)[i] = sum;
    partials.column(batch, 2 * distance + !has_own_rows)[left + member] =
        storage.mirror == NO_MIRROR ? T{} : of_columns[member];
}
