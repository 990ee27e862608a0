// The product of general matrices that fit one tile. Such products come in large batches, and are
// as fast as memory only with few instructions and with all of their reads under way at once.
#include "panels.h"
#include "output.h"
#include "rules.h"

// `Sizes` in src/parts/level3/product.rs.
struct Sizes {
    i32 rows, columns, depth;
    bool is_in_place;
};

// Built here, so that the compiler knows that it is no triangle.
template <typename T>
DEVICE Storage storage_of(const View<T>& view, u32 rows, u32 columns) {
    const u32 height = view.is_turned ? columns : rows, width = view.is_turned ? rows : columns;
    return {height & 0xff, width & 0xff, 0xff, 0xff, 0, view.matrix.ld, 0, NO_MIRROR, false};
}

// `b` is B transposed.
// Instances: <f32, f32, 4 | 8 | 16 | 32> <c32, c32, 4 | 8 | 16 | 32>
// Instances: <f64, f64, 4 | 8 | 16 | 32> <c64, c64, 4 | 8 | 16 | 32>
// Instances: <f16, f16 | f32, 8 | 16> <bf16, bf16 | f32, 8 | 16>
template <typename In, typename Out, int SIDE>
__global__ void __launch_bounds__((THREADS_IN_BLOCK<Compute<In>, SIDE>))
small_product(Sizes sizes, Scale<Compute<In>> alpha, View<In> a, View<In> b,
              Scale<Compute<In>> beta_scale, View<Out> c, View<Out> d, i64 batch_count,
              Piece piece) {
    using T = Compute<In>;
    using Tile = ::Tile<T, SIDE>;
    using Sums = ::Sums<Tile, Linear::Rule<T>>;
    constexpr int DEPTH = Tile::DEPTH, PANELS = SIDE / DEPTH;
    SHARED(shared, typename Tile::template Store<PANELS>[Tile::TEAMS]);
    const Linear::Rule<T> rule{alpha.get()};
    const T beta = beta_scale.get();
    const int depth = is_zero(rule.alpha) ? 0 : sizes.depth;
    if (depth == 0 && sizes.is_in_place && is_zero(beta - convert<T>(1))) return;

    const int team = Tile::TEAMS == 1 ? 0 : threadIdx.z;
    auto& panels = shared[team];
    const Storage a_storage = storage_of(a, sizes.rows, depth);
    const Storage b_storage = storage_of(b, sizes.columns, depth);
    const i64 batch = piece.z();
    const bool is_live = batch < batch_count;
    if (is_live && depth > 0) {
        Panels<Tile, In> of_a{a, a_storage, 0, a.of(batch)}, of_b{b, b_storage, 0, b.of(batch)};
#pragma unroll 1
        for (int p = 0; p < PANELS && p * DEPTH < depth; p++) {
            of_a.fetch(panels.a[p], p * DEPTH);
            of_b.fetch(panels.b[p], p * DEPTH);
        }
    }
    end_group_of_copies();
    const Output<Sums> output(storage_of(d, sizes.rows, sizes.columns), 0, 0);
    T old[Sums::COLUMNS][Sums::ROWS] = {};
    if (is_live && !is_zero(beta)) output.read(c, batch, [&](int i, int j, T x) { old[j][i] = x; });
    wait_for_copies<0>();
    __syncthreads();
    if (!is_live) return;

    Sums sums(rule, sizes.rows, sizes.columns);
#pragma unroll 1
    for (int p = 0; p < PANELS && p * DEPTH < depth; p++)
        sums.add(rule, {panels.a[p], a.is_conjugated}, {panels.b[p], b.is_conjugated},
                 at_most(depth - p * DEPTH, DEPTH));
    output.write(d, batch, [&](int i, int j) {
        return rule.finish(convert<T>(sums.at[j][i]), scaled(beta, old[j][i]));
    });
}
