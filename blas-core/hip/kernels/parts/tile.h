// A square tile of a product: its shape, and the sums that each of its threads holds.
#pragma once
#include "matrix_unit.h"
#include "staging.h"
#include "view.h"

// A team of threads computes a tile. A block of small teams takes several batches at once, one for
// each `threadIdx.z`. src/parts/level3/tiling.rs has the same numbers of threads.
template <typename Element, int TILE_SIDE>
struct Tile {
    using T = Element;
    static constexpr int SIDE = TILE_SIDE;
    static constexpr int THREADS = SIDE < 16 ? SIDE : 2 * SIDE;
    static constexpr int TEAMS = THREADS < 64 ? 64 / THREADS : 1;
    static constexpr bool HAS_WARPS = THREADS >= GROUP;

    // The padding keeps the lanes that read or write together on different banks.
    static constexpr int PITCH = SIDE + (HAS_WARPS ? 32 / sizeof(T) : 1);
    static constexpr int STEP_BYTES = 2 * TEAMS * PITCH * sizeof(T);
    static constexpr bool IS_BULKY = sizeof(T) == 16 || 2 * 16 * STEP_BYTES > SHARED_BYTES;
    static constexpr int DEPTH = !HAS_WARPS ? SIDE : IS_BULKY ? 8 : 16;
    static constexpr int STAGES = TEAMS == 1 && 3 * DEPTH * STEP_BYTES <= SHARED_BYTES ? 3 : 2;

    // `DEPTH` columns of the tile's rows of A, or rows of its columns of B.
    using Panel = T[DEPTH][PITCH];

    template <int COUNT>
    struct alignas(16) Store {
        Panel a[COUNT], b[COUNT];
        T padding[HAS_WARPS ? 1 : SIDE];
    };

    using Stages = Store<STAGES>;
};

template <typename T, int SIDE>
constexpr int THREADS_IN_BLOCK = Tile<T, SIDE>::THREADS * Tile<T, SIDE>::TEAMS;

template <bool CONDITION, typename Then, typename Otherwise>
struct Choose {
    using Type = Then;
};

template <typename Then, typename Otherwise>
struct Choose<false, Then, Otherwise> {
    using Type = Otherwise;
};

// A thread's `ROWS` by `COLUMNS` elements of a tile. `Rule` says how terms are made and added.
template <typename Tile, typename Rule, typename In = typename Tile::T>
struct Sums {
    using T = typename Tile::T;
    using Panel = typename Tile::Panel;
    static constexpr int SIDE = Tile::SIDE;

    static constexpr bool USES_UNIT = HAS_MATRIX_UNIT<SIDE> && Rule::IS_LINEAR;
    // Then narrow.h makes the sums.
    static constexpr bool IS_NARROW = USES_UNIT && !IS_SAME<In, T>;
    // The unit's f64 serves f32 too, at a higher rate than plain f32 reaches.
    using Wide = typename Choose<IS_COMPLEX<T>, c64, f64>::Type;
    using Sum = typename Choose<USES_UNIT && !IS_NARROW, Wide, T>::Type;

    static constexpr int LANES_DOWN = Tile::HAS_WARPS ? 8 : Tile::SIDE;
    static constexpr int LANES_ACROSS = Tile::HAS_WARPS ? 4 : 1;
    static constexpr int WARPS_DOWN = Tile::THREADS >= 128 ? 2 : 1;
    static constexpr int ROWS = Tile::SIDE / (LANES_DOWN * WARPS_DOWN);
    static constexpr int COLUMNS = Tile::SIDE * Tile::SIDE / Tile::THREADS / ROWS;
    // How many of a thread's rows, and of its columns, are neighbours.
    static constexpr int ROW_RUN = USES_UNIT ? 1 : ROWS < PACK<T> ? ROWS : PACK<T>;
    static constexpr int COLUMN_RUN = USES_UNIT ? 2 : PACK<T>;

    // Copies cannot conjugate, so that happens as a panel is read.
    struct Factor {
        const Panel& panel;
        bool is_conjugated;
    };

    // A lane's share of four steps of the inner dimension.
    struct Fragments {
        T a[ROWS], b[COLUMNS / 2];
    };

    Sum at[COLUMNS][ROWS];
    bool is_wanted;
    // Where the thread's first operands are in a panel.
    int a_offset = opaque(top() + (USES_UNIT ? lane_across() * Tile::PITCH : 0));
    int b_offset =
        opaque(USES_UNIT ? lane_across() * Tile::PITCH + warp_left() + lane_down() : left());

    static DEVICE int lane_down() { return threadIdx.x / LANES_ACROSS % LANES_DOWN; }
    static DEVICE int lane_across() { return threadIdx.x % LANES_ACROSS; }
    static DEVICE int warp_top() { return threadIdx.x / GROUP % WARPS_DOWN * LANES_DOWN * ROWS; }
    static DEVICE int warp_left() {
        return threadIdx.x / GROUP / WARPS_DOWN * LANES_ACROSS * COLUMNS;
    }

    // Element [j][i] is in row `top() + down(i)` and column `left() + across(j)` of the tile.
    static DEVICE int top() { return warp_top() + lane_down() * ROW_RUN; }
    static DEVICE int left() { return warp_left() + lane_across() * COLUMN_RUN; }
    static DEVICE int down(int i) { return i / ROW_RUN * ROW_RUN * LANES_DOWN + i % ROW_RUN; }
    static DEVICE int across(int j) {
        return j / COLUMN_RUN * COLUMN_RUN * LANES_ACROSS + j % COLUMN_RUN;
    }

    template <typename Visit>
    static DEVICE void each(Visit visit) {
#pragma unroll
        for (int j = 0; j < COLUMNS; j++)
#pragma unroll
            for (int i = 0; i < ROWS; i++) visit(i, j);
    }

    // The tile's first `rows` and `columns` are wanted.
    DEVICE Sums(const Rule& rule, i64 rows, i64 columns)
        : is_wanted(USES_UNIT ? !SKIPS_PADDING || (warp_top() < rows && warp_left() < columns)
                              : top() < rows && left() < columns) {
        each([&](int i, int j) { at[j][i] = convert<Sum>(rule.start()); });
    }

    // Both panels hold 0 past `depth`.
    DEVICE void add(const Rule& rule, Factor a, Factor b, int depth) {
        if (!is_wanted) return;
        if constexpr (USES_UNIT) {
#pragma unroll
            for (int k = 0; k < Tile::DEPTH; k += 4)
                if (!SKIPS_PADDING || k < depth) add_on_unit(fragments(a, b, k));
        } else {
            // Unrolled sums of integers take hiprtc very long to rearrange.
            [[maybe_unused]] constexpr int UNROLL = IS_SAME<T, i32> ? 1 : 4;
#pragma unroll UNROLL
            for (int k = 0; k < depth; k++) add_terms(rule, a, b, k);
        }
    }

    // Adds whole panels, and calls meanwhile(part, parts) for work that can hide behind that. The
    // last fragments are `held` for the next call, so that the unit has work right after a barrier.
    template <typename Meanwhile>
    DEVICE void add_steadily(const Rule& rule, Factor a, Factor b, Fragments& held,
                             Meanwhile meanwhile) {
        if constexpr (USES_UNIT) {
#pragma unroll
            for (int part = 0; part < Tile::DEPTH / 4; part++) {
                const Fragments loaded = fragments(a, b, 4 * part);
                meanwhile(part, Tile::DEPTH / 4);
                add_on_unit(held);
                held = loaded;
            }
        } else {
            meanwhile(0, 1);
            add(rule, a, b, Tile::DEPTH);
        }
    }

    DEVICE void add_held(const Fragments& held) {
        if constexpr (USES_UNIT) add_on_unit(held);
    }

    DEVICE void add_terms(const Rule& rule, Factor a, Factor b, int k) {
        const T *a_k = a.panel[k] + a_offset, *b_k = b.panel[k] + b_offset;
        T column[ROWS];
#pragma unroll
        for (int i = 0; i < ROWS; i++) column[i] = conjugate_if(a.is_conjugated, a_k[down(i)]);
#pragma unroll
        for (int j = 0; j < COLUMNS; j++) {
            const T factor = conjugate_if(b.is_conjugated, b_k[across(j)]);
#pragma unroll
            for (int i = 0; i < ROWS; i++) at[j][i] = rule.add(at[j][i], column[i], factor);
        }
    }

    DEVICE Fragments fragments(Factor a, Factor b, int k) const {
        const T *a_k = a.panel[k] + a_offset, *b_k = b.panel[k] + b_offset;
        Fragments loaded;
#pragma unroll
        for (int i = 0; i < ROWS; i++) loaded.a[i] = conjugate_if(a.is_conjugated, a_k[down(i)]);
#pragma unroll
        for (int j = 0; j < COLUMNS; j += 2)
            loaded.b[j / 2] = conjugate_if(b.is_conjugated, b_k[across(j)]);
        return loaded;
    }

    DEVICE void add_on_unit(const Fragments& given) {
        Sum column[ROWS];
#pragma unroll
        for (int i = 0; i < ROWS; i++) column[i] = convert<Sum>(given.a[i]);
#pragma unroll
        for (int j = 0; j < COLUMNS; j += 2) {
            const Sum factor = convert<Sum>(given.b[j / 2]);
            Sum *p = at[j], *q = at[j + 1];
#pragma unroll
            for (int i = 0; i < ROWS; i += 2) {
                const Sum x = column[i], y = column[i + 1];
                Sum &s00 = p[i], &s01 = q[i], &s10 = p[i + 1], &s11 = q[i + 1];
                if constexpr (IS_COMPLEX<T>) {
                    add_matrix_product(s00.re, s01.re, s10.re, s11.re, x.re, y.re, factor.re);
                    add_matrix_product(s00.im, s01.im, s10.im, s11.im, x.re, y.re, factor.im);
                    add_matrix_product(s00.re, s01.re, s10.re, s11.re, x.im, y.im, -factor.im);
                    add_matrix_product(s00.im, s01.im, s10.im, s11.im, x.im, y.im, factor.re);
                } else {
                    add_matrix_product(s00, s01, s10, s11, x, y, factor);
                }
            }
        }
    }
};
