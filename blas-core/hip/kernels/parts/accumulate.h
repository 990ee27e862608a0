// The pipeline of a tiled product.
#pragma once
#include "panels.h"

// Adds the terms that `inner` spans to `sums`, while later panels are on their way. A team that is
// not `live` only keeps the barriers.
template <typename Sums, typename Rule, typename Tile, typename In>
DEVICE void accumulate(Sums& sums, const Rule& rule, Panels<Tile, In>& a, Panels<Tile, In>& b,
                       Span inner, typename Tile::Stages& stages, bool is_live) {
    constexpr int STAGES = Tile::STAGES, DEPTH = Tile::DEPTH, AHEAD = (STAGES - 1) * DEPTH;
    const auto after = [](int stage) { return stage + 1 == STAGES ? 0 : stage + 1; };
    int filling = 0;
    for (i64 k = inner.start - AHEAD; k < inner.end; k += DEPTH, filling = after(filling)) {
        if (Tile::TEAMS == 1 && k >= inner.start) {
            // Most of a long sum goes through this loop, which has nothing to decide.
            const Span steady = inner.within({0, a.steady_end(k)}).within({0, b.steady_end(k)});
            const i64 length = steady.end - AHEAD - k;
            const int steps = length > 0 ? (at_most(length, 1 << 30) + DEPTH - 1) / DEPTH : 0;
            const bool conjugates_a = a.conjugates(k), conjugates_b = b.conjugates(k);
            const auto fetch_part = [&](int part, int parts) {
                a.follow_course(stages.a[filling], part, parts);
                b.follow_course(stages.b[filling], part, parts);
            };
            typename Sums::Fragments held{};
#pragma unroll 1
            for (int step = 0; step < steps; step++, filling = after(filling)) {
                wait_for_copies<STAGES - 2>();
                __syncthreads();
                const int full = after(filling);
                sums.add_steadily(rule, {stages.a[full], conjugates_a},
                                  {stages.b[full], conjugates_b}, held, fetch_part);
                end_group_of_copies();
            }
            if (steps > 0) sums.add_held(held);
            k += i64(steps) * DEPTH;
        }

        const int full = after(filling);
        if (k >= inner.start) {
            wait_for_copies<STAGES - 2>();
            if (is_live) a.mend(stages.a[full], k), b.mend(stages.b[full], k);
            __syncthreads();
        }
        if (is_live && k + AHEAD < inner.end) {
            a.fetch(stages.a[filling], k + AHEAD);
            b.fetch(stages.b[filling], k + AHEAD);
        }
        end_group_of_copies();
        if (is_live && k >= inner.start)
            sums.add(rule, {stages.a[full], a.conjugates(k)}, {stages.b[full], b.conjugates(k)},
                     at_most(inner.end - k, DEPTH));
    }
}
