// The pipeline of a product of f16, bf16 or i8 on the matrix unit, which takes them unwidened.
#pragma once
#include "storage.h"
#include "tile.h"

// The inner dimension of a panel, in elements.
template <typename In>
constexpr int NARROW_DEPTH = (SHARED_BYTES > 64 << 10 ? 8 : 4) * PACK<In>;

template <typename In, int SIDE>
struct alignas(128) NarrowPanel {
    In at[SIDE * NARROW_DEPTH<In>];
};

// Rows `top` onward of a general matrix whose columns are the inner dimension: A, or B transposed.
// A panel keeps the lines that memory has: rows if the view is turned, and columns otherwise.
template <typename Sums, typename In, bool IS_TURNED>
struct NarrowPanels {
    static constexpr int SIDE = Sums::SIDE, DEPTH = NARROW_DEPTH<In>;
    static constexpr u32 LENGTH = IS_TURNED ? DEPTH : SIDE, PACKS = LENGTH / PACK<In>;
    // The threads bring this many lines at once, a pack each.
    static constexpr int LINES = Tile<In, SIDE>::THREADS / PACKS;
    static constexpr int COUNT = (IS_TURNED ? SIDE : DEPTH) / LINES;
    static_assert(LINES % 8 == 0, "a thread's packs must all be in one order");
    using Panel = NarrowPanel<In, SIDE>;

    // This thread's first pack of the next panel.
    const In* from;
    i64 ld;
    // Of the tile's rows, those that exist.
    int rows;
    bool is_aligned;

    static DEVICE int own_line() { return threadIdx.x / PACKS; }
    static DEVICE int own_place() { return threadIdx.x % PACKS * PACK<In>; }

    // Each of eight lines has its packs in another order, which spreads them over all banks. Padding
    // would do that too, but then the copies read from the cache twice.
    static DEVICE u32 index(u32 line, u32 place) {
        const u32 order = PACKS < 8 ? line * PACKS / 8 % PACKS : line % 8;
        return line * LENGTH + (place ^ order * PACK<In>);
    }

    DEVICE NarrowPanels(const In* first, const Storage& storage, i64 top, i64 k)
        : from(first + ((IS_TURNED ? top : k) + own_line()) * storage.step + (IS_TURNED ? k : top) +
               own_place()),
          ld(storage.step),
          rows(at_most((IS_TURNED ? storage.columns : storage.rows) - top, SIDE)),
          is_aligned(is_aligned_for<Pack<In>>(first) && ld % PACK<In> == 0) {}

    // Panels must be fetched in order. Past `depth` this one holds 0.
    DEVICE void fetch(Panel& panel, int depth) {
        In* const to = panel.at + index(own_line(), own_place());
        const In* next = from;
        if (is_aligned && rows == SIDE && depth == DEPTH) {
#pragma unroll
            for (int e = 0; e < COUNT; e++, next = opaque(next + LINES * ld))
                start_copy_to_pack(to + e * LINES * LENGTH, next, PACK<In>);
        } else {
            const int lines = (IS_TURNED ? opaque(rows) : depth) - own_line();
            const int rest = (IS_TURNED ? depth : opaque(rows)) - own_place();
            const int length = rest < 0 ? 0 : rest < PACK<In> ? rest : PACK<In>;
#pragma unroll 1
            for (int e = 0; e < COUNT; e++, next += LINES * ld) {
                const int count = e * LINES < lines ? length : 0;
                if (is_aligned) start_copy_to_pack(to + e * LINES * LENGTH, next, count);
                else copy_to_pack(to + e * LINES * LENGTH, next, count);
            }
        }
        from += IS_TURNED ? DEPTH : DEPTH * ld;
    }

    // The warp's quad that starts at this row and at place `k` of the inner dimension. B's has its
    // middle words swapped, since an instruction takes two neighbouring registers of it.
    template <bool IS_B>
    static DEVICE Quad quad(const Panel& panel, int row, int k) {
        const auto down = [](u32 word) { return (IS_B ? word / 2 : word % 2) * 8; };
        const auto along = [](u32 word) { return (IS_B ? word % 2 : word / 2) * PACK<In>; };
        const u32 lane = threadIdx.x % GROUP, line = lane % 8, own = lane / 8;
        if constexpr (IS_TURNED) {
            const u32 first = index(down(own) + line, along(own));
            return load_quad<false>(panel.at + (first ^ k) + row * LENGTH);
        } else if constexpr (sizeof(In) == 2) {
            const u32 first = index(along(own) + line, down(own));
            return load_quad<true>(panel.at + (first ^ row) + k * LENGTH);
        } else {
            // No instruction transposes bytes.
            Quad gathered{};
#pragma unroll
            for (int e = 0; e < 4; e++) {
                const In* first = panel.at + (opaque(index(lane % 4 * 4 + e, lane / 4)) ^ row);
#pragma unroll
                for (int word = 0; word < 4; word++) {
                    const unsigned char byte = first[(k + along(word)) * LENGTH + down(word)];
                    gathered.at[word] |= u32(byte) << 8 * e;
                }
            }
            return gathered;
        }
    }
};

constexpr int NARROW_STAGES = 3;

// Adds `depth` terms to `sums`, while later panels are on their way.
template <typename In, typename Sums, typename A, typename B>
DEVICE void add_panels(Sums& sums, A a, B b, i64 depth, typename A::Panel (*stages)[2]) {
    constexpr int DEPTH = A::DEPTH, AHEAD = (NARROW_STAGES - 1) * DEPTH, STEP = 2 * PACK<In>;
    const auto add_step = [&](int stage, int k) {
        Quad across[Sums::COLUMNS / 4];
#pragma unroll
        for (int j = 0; j < Sums::COLUMNS / 4; j++)
            across[j] = B::template quad<true>(stages[stage][1], Sums::warp_left() + 16 * j, k);
#pragma unroll
        for (int i = 0; i < Sums::ROWS; i += 2) {
            const Quad down = A::template quad<false>(stages[stage][0], Sums::warp_top() + 8 * i, k);
#pragma unroll
            for (int j = 0; j < Sums::COLUMNS; j += 2) {
                const u32* words = across[j / 4].at + j % 4;
                auto *p = sums.at[j] + i, *q = sums.at[j + 1] + i;
                add_narrow_product<In>(p[0], q[0], p[1], q[1], down, words[0], words[1]);
            }
        }
    };
    int filling = 0;
#pragma unroll 1
    for (i64 unfetched = depth; unfetched > -AHEAD; unfetched -= DEPTH) {
        const int full = filling + 1 == NARROW_STAGES ? 0 : filling + 1;
        const bool is_ready = unfetched + AHEAD <= depth;
        if (is_ready) {
            wait_for_copies<NARROW_STAGES - 2>();
            __syncthreads();
        }
        if (unfetched > 0) {
            a.fetch(stages[filling][0], at_most(unfetched, DEPTH));
            b.fetch(stages[filling][1], at_most(unfetched, DEPTH));
        }
        end_group_of_copies();
        if (is_ready && sums.is_wanted) {
#pragma unroll
            for (int k = 0; k < DEPTH; k += STEP) add_step(full, k);
        }
        filling = full;
    }
}

// Rows `top` onward of A, or of B transposed.
template <typename In>
struct NarrowFactor {
    const In* first;
    const Storage& storage;
    i64 top;
    bool is_turned;

    // Each way of lying in memory has a loop of its own, which has nothing to decide.
    template <typename Sums, typename Act>
    DEVICE void with_panels(i64 k, Act act) const {
        if (is_turned) act(NarrowPanels<Sums, In, true>(first, storage, top, k));
        else act(NarrowPanels<Sums, In, false>(first, storage, top, k));
    }
};

template <typename Sums, typename In>
DEVICE void accumulate_narrow(Sums& sums, NarrowFactor<In> a, NarrowFactor<In> b, Span inner) {
    SHARED(stages, NarrowPanel<In, Sums::SIDE>[NARROW_STAGES][2]);
    a.template with_panels<Sums>(inner.start, [&](auto of_a) {
        b.template with_panels<Sums>(inner.start, [&](auto of_b) {
            add_panels<In>(sums, of_a, of_b, inner.end - inner.start, stages);
        });
    });
}
