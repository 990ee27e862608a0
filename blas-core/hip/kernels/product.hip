// D = alpha * A * B + beta * C in tiles, for general, symmetric, Hermitian and triangular matrices.
// src/parts/level3/product.rs launches it.
#include "accumulate.h"
#include "narrow.h"
#include "output.h"
#include "rules.h"
#include "workspace.h"

// `Plan` in src/parts/level3/product.rs.
struct Plan {
    i64 depth, batch_count;
    // Tiles along the grid's x and y axes.
    i64 fast_count, slow_count;
    // The inner dimension is cut in 2 to this power of slices, each for a block of its own.
    i32 slices_log2;
    // Tiles of unequal depth are started deepest first: the grid's y axis can take the rows, and
    // can run backwards.
    bool rows_are_slow, slow_descends;
    bool is_in_place;
};

DEVICE Span slice_of(Span inner, int slice, int slices_log2, int grain) {
    const i64 grains = u64(inner.end - inner.start + grain - 1) / grain;
    const i64 length = (((grains - 1) >> slices_log2) + 1) * grain;
    return inner.within({inner.start + slice * length, inner.start + (slice + 1) * length});
}

// Each of a tile's blocks leaves its sums in the workspace. The last to do so adds them all, in the
// order of the slices, and is told so.
template <typename Sums, typename T>
DEVICE bool merge_slices(T (&values)[Sums::COLUMNS][Sums::ROWS], const Workspace& workspace,
                         i64 tile, int slice, int slices, int threads) {
    SHARED(ticket, u32);
    const int area = Sums::ROWS * Sums::COLUMNS * threads;
    auto* partials = workspace.as<Elements<T, 1>>() + tile * slices * area + threadIdx.x;
    const auto partial = [&](int of_slice, int i, int j) -> auto& {
        return partials[of_slice * area + (j * Sums::ROWS + i) * threads];
    };
    Sums::each([&](int i, int j) { partial(slice, i, j) = {{values[j][i]}}; });
    __syncthreads();
    if (threadIdx.x == 0) ticket = take_ticket(workspace.counter(tile), slices - 1);
    __syncthreads();
    if (ticket != u32(slices - 1)) return false;
    Sums::each([&](int i, int j) { values[j][i] = {}; });
#pragma unroll Sums::ROWS * Sums::COLUMNS <= 16 ? 2 : 1
    for (int s = 0; s < slices; s++)
        Sums::each([&](int i, int j) {
            const Elements<T, 1> whole = partial(s, i, j);
            values[j][i] = values[j][i] + whole.at[0];
        });
    return true;
}

// In tiles.
struct Corner {
    i64 down, across;
};

// The grid covers a triangle with no idle half, as each short column follows a long one. The middle
// column has no partner, which leaves some blocks with a negative corner.
DEVICE Corner corner_of(i64 fast, i64 slow, const Plan& plan, const Storage& d) {
    if (d.below > 0 && d.above > 0) {
        const i64 turn = plan.slow_descends ? plan.slow_count - 1 - slow : slow;
        return plan.rows_are_slow ? Corner{turn, fast} : Corner{fast, turn};
    }
    const i64 length = plan.fast_count - 1 - slow, partner = length - 1;
    if (fast >= length && partner == slow) return {-1, -1};
    const Corner lower = fast < length ? Corner{slow + fast, slow} : Corner{fast - 1, partner};
    return d.above == 0 ? lower : Corner{lower.across, lower.down};
}

// On one multiprocessor, which limits the registers that the compiler takes.
template <typename In, int SIDE>
constexpr int BLOCKS_AT_ONCE = !IS_SM90      ? 1
                               : SIDE == 128 ? (sizeof(In) < 4 ? 2 : 1)
                               : SIDE == 64  ? (IS_COMPLEX<In> ? 2 : 3)
                                             : (IS_COMPLEX<In> ? 6 : 8);

// `b` is B transposed.
// Instances: <Linear, f32, f32, 8 | 16 | 32 | 64 | 128> <Linear, c32, c32, 8 | 16 | 32 | 64>
// Instances: <Linear, f64, f64, 8 | 16 | 32 | 64 | 128> <Linear, c64, c64, 8 | 16 | 32 | 64>
// Instances: <Linear, f16, f16 | f32, 8 | 32 | 64 | 128> <Linear, i8, i32, 8 | 32 | 64 | 128>
// Instances: <Linear, bf16, bf16 | f32, 8 | 32 | 64 | 128>
// Instances: <MinPlus | PlusMin, f16, f16, 32> <MinPlus | PlusMin, f32, f32, 32>
// Instances: <MinPlus | PlusMin, f64, f64, 32>
template <typename Algebra, typename In, typename Out, int SIDE>
__global__ void __launch_bounds__((THREADS_IN_BLOCK<Compute<In>, SIDE>),
                                  (BLOCKS_AT_ONCE<In, SIDE>))
product(Plan plan, Scale<Compute<In>> alpha, View<In> a, Storage a_storage, View<In> b,
        Storage b_storage, Scale<Compute<In>> beta_scale, View<Out> c, View<Out> d,
        Storage d_storage, Workspace workspace, Piece piece) {
    using T = Compute<In>;
    using Tile = ::Tile<T, SIDE>;
    using Rule = typename Algebra::template Rule<T>;
    using Sums = ::Sums<Tile, Rule, In>;
    const Rule rule{alpha.get()};
    const T beta = beta_scale.get();
    const bool has_terms = !is_zero(rule.alpha);
    if (Rule::IS_LINEAR && !has_terms && plan.is_in_place && is_zero(beta - convert<T>(1))) return;

    const int slices_log2 = Rule::IS_LINEAR && Tile::TEAMS == 1 ? plan.slices_log2 : 0;
    const i64 fast = piece.x(), slow = piece.y();
    const Corner corner = corner_of(fast, slow, plan, d_storage);
    if (corner.down < 0) return;
    const i64 top = corner.down * SIDE, left = corner.across * SIDE;
    const int team = Tile::TEAMS == 1 ? 0 : threadIdx.z;
    const i64 batch = piece.z() >> slices_log2;
    const int slice = piece.z() & ((1 << slices_log2) - 1);
    const bool is_live = Tile::TEAMS == 1 || batch < plan.batch_count;

    Sums sums(rule, d_storage.rows - top, d_storage.columns - left);
    if constexpr (Sums::IS_NARROW) {
        const Span inner = slice_of({0, plan.depth}, slice, slices_log2, NARROW_DEPTH<In>);
        if (has_terms && inner.start < inner.end)
            accumulate_narrow<Sums, In>(sums, {a.of(batch), a_storage, top, a.is_turned},
                                        {b.of(batch), b_storage, left, b.is_turned}, inner);
    } else if (has_terms) {
        SHARED(stages, typename Tile::Stages[Tile::TEAMS]);
        Panels<Tile, In> of_a{a, a_storage, top, is_live ? a.of(batch) : nullptr};
        Panels<Tile, In> of_b{b, b_storage, left, is_live ? b.of(batch) : nullptr};
        Span inner = of_a.reach(of_b.reach({0, plan.depth}));
        if (slices_log2 > 0) inner = slice_of(inner, slice, slices_log2, Tile::DEPTH);
        accumulate(sums, rule, of_a, of_b, inner, stages[team], is_live);
    }

    T values[Sums::COLUMNS][Sums::ROWS];
    Sums::each([&](int i, int j) { values[j][i] = convert<T>(sums.at[j][i]); });
    if (slices_log2 > 0) {
        const i64 tile = (batch * plan.slow_count + slow) * plan.fast_count + fast;
        if (!merge_slices<Sums>(values, workspace, tile, slice, 1 << slices_log2, Tile::THREADS))
            return;
    }
    if (!is_live) return;

    // All of C is read before any of D is written, so that the reads overlap.
    const Output<Sums> output(d_storage, top, left);
    const auto finish = [&](int i, int j, T term) {
        values[j][i] = rule.finish(values[j][i], term);
    };
    if (is_zero(beta)) Sums::each([&](int i, int j) { finish(i, j, T{}); });
    else output.read(c, batch, [&](int i, int j, T old) { finish(i, j, scaled(beta, old)); });
    output.write(d, batch, [&](int i, int j) { return values[j][i]; });
}
