// y = alpha * op(A) * x + beta * y for any storage. Each output is the sum along a row or a column,
// or along both if the matrix is mirrored. src/parts/matvec plans the launch.
#include "line.h"
#include "pack.h"
#include "team.h"

// `Plan` in src/parts/matvec/plan.rs.
struct Plan {
    i32 output_bits;  // outputs in a block's tile
    i32 lane_bits;    // threads of a block along one line
    i32 split_bits;   // blocks along one line
    i32 grain;        // neighbouring rows that start at the same column, so that they coalesce
    bool is_in_place;
};

// A thread's share of a line: every `2^stride_bits`-th term, from the `lane`-th.
struct Lane {
    bool is_column, conjugates;
    i64 index, lane;
    int stride_bits, grain;
};

// DEPTH terms are loaded before the first is used.
template <int DEPTH, bool IS_FULL, bool IS_WHOLE, typename T>
DEVICE Compute<T> sum_along(const Storage& storage, T* a, Run<T> x, i64 inputs, Lane own) {
    const Span terms = IS_FULL         ? Span{0, inputs}
                       : own.is_column ? storage.rows_in(own.index)
                                       : storage.columns_in(own.index);
    const bool starts_early = !IS_FULL && !own.is_column;
    const i64 origin =
        starts_early ? storage.columns_in(own.index & -own.grain).start : terms.start;
    const i64 first = origin + own.lane, stride = i64(1) << own.stride_bits;
    Rounds rounds = Rounds::inside(terms, first, own.stride_bits);
    if (IS_FULL) rounds.first = 0;
    Line<T> line(storage, a, own.is_column, own.index, first, stride);
    Line<T> along_x(x, first, stride);
    Compute<T> sum{};
#pragma unroll 1
    for (i32 round = 0; round < rounds.end(); round += DEPTH) {
        T elements[DEPTH], factors[DEPTH];
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            const T *element = line.next(), *factor = along_x.next();
            elements[k] = factors[k] = T{};
            if (rounds.has(round + k))
                elements[k] = read<IS_WHOLE>(element), factors[k] = read<IS_WHOLE>(factor);
        }
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            const Compute<T> element = widen(elements[k]), factor = widen(factors[k]);
            sum = plus_product(sum, own.conjugates ? conjugate(element) : element, factor);
        }
    }
    return sum;
}

// A block is a team for each of `blockDim.z` batches. A mirrored matrix has two rows of threads in
// a team: one for its rows and one for its columns.
// IS_FULL promises a general matrix in full storage, and saves much of each thread's set-up.
// Instances: <f32, f32, 4 | 16, 0 | 1> <f64, f64, 4 | 8, 0 | 1>
// Instances: <c32, c32, 4 | 8, 0 | 1> <c64, c64, 4, 0 | 1>
// Instances: <f16, f16 | f32, 4 | 16, 1> <bf16, bf16 | f32, 4 | 16, 1>
template <typename T, typename Y, int DEPTH, bool IS_FULL>
__global__ void __launch_bounds__(MOST_TEAM_THREADS, sizeof(T) == 16 && !IS_FULL ? 3 : 4)
    matvec(Operation operation, Storage storage, Plan plan, ScalarValue<Compute<T>> alpha_value,
           Array<T> as, Vector<T> xs, ScalarValue<Compute<T>> beta_value, Vector<Y> ys,
           i64 batch_count, Workspace workspace, Piece piece) {
    using Sum = Compute<T>;
    if (IS_FULL) storage.assume_full(), plan.is_in_place = false;
    SHARED(sums, Sum[MOST_TEAM_THREADS]);
    SHARED(ticket, u32);
    Team<Sum> team(sums, &ticket, 1 << plan.output_bits);
    const Sum alpha = alpha_value.get(), beta = beta_value.get();
    const bool is_turned = operation != NO_TRANSPOSE;
    const bool is_column = is_turned || (!IS_FULL && threadIdx.y == 1);
    const bool conjugates =
        is_column && (operation == CONJUGATE_TRANSPOSE || storage.mirror == HERMITIAN);
    const i64 outputs = is_turned ? storage.columns : storage.rows;
    const i64 inputs = is_turned ? storage.rows : storage.columns;
    const i64 tiles = ((outputs - 1) >> plan.output_bits) + 1;
    const u32 splits = 1 << plan.split_bits, lanes = 1 << plan.lane_bits;
    // Either way, neighbouring threads read down a column.
    const u32 line = is_column ? threadIdx.x >> plan.lane_bits : threadIdx.x & (team.outputs - 1);
    const u32 lane = is_column ? threadIdx.x & (lanes - 1) : threadIdx.x >> plan.output_bits;
    const u32 slot = threadIdx.y * blockDim.x + lane * team.outputs + line;
    const Storage walked = storage.mirror == NO_MIRROR ? storage : storage.off_diagonal();

    const i64 tile = piece.x(), split = piece.y(), batch = piece.z();
    const i64 top = tile << plan.output_bits, i = top + team.member;
    const bool finishes = batch < batch_count && team.member < team.outputs && i < outputs;
    Y* const y = finishes ? &ys.of(batch, outputs)[i] : nullptr;
    const Sum old = finishes && !is_zero(beta) ? widen(*y) : Sum{};
    Sum diagonal{}, sum{};
    if (batch < batch_count && !is_zero(alpha)) {
        T* a = as.of(batch);
        const Run<T> x = xs.of(batch, inputs);
        const Lane own{is_column, conjugates, top + line, split * lanes + lane,
                       plan.lane_bits + plan.split_bits, plan.grain};
        const bool lines_lack_diagonal = storage.has_unit_diagonal || storage.mirror != NO_MIRROR;
        if (finishes && lines_lack_diagonal) diagonal = storage.diagonal_term(a, x, i);
        if (own.index >= outputs) sum = {};
        else if (is_whole(a) && is_whole(x.first))
            sum = sum_along<DEPTH, IS_FULL, true>(walked, a, x, inputs, own);
        else sum = sum_along<DEPTH, IS_FULL, false>(walked, a, x, inputs, own);
    }
    sum = team.merge(sum, slot);

    // The workspace has a counter for each batch and then for each tile. Its memory has a
    // vector of results for each batch, if they are in place, and then the sums of each split.
    const i64 staged_count = plan.is_in_place ? batch_count * outputs : 0;
    if (splits > 1) {
        const i64 own_tile = batch * tiles + tile;
        Sum* sets = workspace.as<Sum>() + staged_count + own_tile * splits * team.outputs;
        if (team.member < team.outputs) sets[split * team.outputs + team.member] = sum;
        if (!team.is_last_of(splits, workspace.counter(batch_count + own_tile))) return;
        sum = team.merge_sets(sets, splits);
    }
    sum = sum + diagonal;
    if constexpr (IS_SAME<Y, Sum>) {
        if (plan.is_in_place && tiles > 1) {
            // Other blocks still read x, so the last of them writes it.
            Sum* staged = workspace.as<Sum>() + batch * outputs;
            if (finishes) staged[i] = sum;
            if (team.is_last_of(tiles, workspace.counter(batch)))
                team.copy(staged, ys.of(batch, outputs), outputs);
            return;
        }
    }
    if (plan.is_in_place) __syncthreads();  // x has been read
    if (finishes) store(y, convert<Y>(is_zero(alpha) ? beta * old : alpha * sum + beta * old));
}
