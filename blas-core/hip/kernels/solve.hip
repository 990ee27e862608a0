// x = op(A)^-1 * x by substitution, for a triangle in any storage. A block takes SIDE unknowns. It
// adds up their terms tile by tile as earlier blocks finish, and then solves its diagonal tile.
#include "chain.h"
#include "line.h"
#include "pack.h"

// Threads that share a row of op(A). As in src/parts/solve.rs.
constexpr int LANE_BITS = 2, LANES = 1 << LANE_BITS;

// op(A) by position in the order of solving, in which the triangle is always a lower one.
template <typename T>
struct System {
    const Storage& storage;
    T* a;
    bool is_turned;

    DEVICE i64 n() const { return storage.rows; }
    DEVICE bool is_backward() const { return is_turned == (storage.below > 0); }
    DEVICE i64 index(i64 position) const { return is_backward() ? n() - 1 - position : position; }

    DEVICE Run<T> by_position(Run<T> x) const {
        return {&x[index(0)], is_backward() ? -x.inc : x.inc};
    }

    // How many earlier unknowns one can depend on.
    DEVICE i64 reach() const { return storage.below > 0 ? storage.below : storage.above; }

    // Loads what is stored of `row` at positions 2^STEP_BITS apart, from `first` up to `end`.
    template <int STEP_BITS = LANE_BITS, int DEPTH>
    DEVICE Rounds load_terms(i64 row, i64 first, i64 end, T (&terms)[DEPTH]) const {
        constexpr int STEP = 1 << STEP_BITS;
        const Span stored = Span{row - reach(), end}.within({first, first + DEPTH * STEP});
        const Rounds rounds = Rounds::inside(row < n() ? stored : Span{}, first, STEP_BITS);
        const int stride = is_backward() ? -STEP : STEP;
        Line<T> line(storage, a, is_turned, index(row), index(first), stride);
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            const T* term = line.next();
            terms[k] = rounds.has(k) ? *term : T{};
        }
        return rounds;
    }
};

// A diagonal tile, packed by columns to fit shared memory. Its diagonal holds the reciprocals.
template <typename T, int SIDE>
struct alignas(16) Triangle {
    T packed[SIDE * (SIDE + 1) / 2];

    DEVICE T* column(u32 j) { return packed + j * (2 * SIDE - 1 - j) / 2; }
};

// What a lane of the solving group holds of a link's unknowns: every GROUP-th.
template <typename T, int SIDE>
struct Unknowns {
    static constexpr int HELD = SIDE / GROUP, STEP = 4;
    int count;  // in the link, or 0 in the other groups
    T rests[HELD] = {};

    // Calls act(k, row) for each one.
    template <typename Act>
    DEVICE void each(Act act) const {
#pragma unroll
        for (int k = 0; k < HELD; k++)
            if (int(k * GROUP + threadIdx.x) < count) act(k, k * GROUP + threadIdx.x);
    }

    // Turns the rests into the solution times the diagonal. The zeros outside a band are not
    // skipped: they meet an infinite unknown only in rows that it has spoilt already.
    DEVICE void substitute(Triangle<T, SIDE>& triangle) {
#pragma unroll
        for (int k = 0; k < HELD; k++) {
            const int left = count - k * int(GROUP), end = left < int(GROUP) ? left : GROUP;
            const T* column = triangle.column(k * GROUP) + k * GROUP;
#pragma unroll 1
            for (int first = 0; first < end; first += STEP) {
                // Every lane solves the next few itself, since a shuffle for each would be slower.
                T next[STEP];
#pragma unroll
                for (int j = 0; j < STEP; j++) next[j] = shuffle(rests[k], first + j, GROUP);
#pragma unroll
                for (int j = 0; j < STEP; j++) {
                    const T negated = Real<T>(-1) * (next[j] * column[first + j]);
#pragma unroll
                    for (int i = j + 1; i < STEP; i++)
                        next[i] = plus_product(next[i], column[first + i], negated);
#pragma unroll
                    for (int later = k; later < HELD; later++) {
                        const int row = (later - k) * GROUP + threadIdx.x;
                        const T rest = plus_product(rests[later], column[row], negated);
                        if (later > k || row > first + j) rests[later] = rest;
                    }
                    column += SIDE - 1 - k * GROUP - first - j;
                }
            }
        }
    }
};

// Instances: <f32, 32 | 64 | 128> <f64 | c32 | c64, 32 | 64>
template <typename T, int SIDE>
__global__ void __launch_bounds__(SIDE * LANES, SIDE == GROUP ? 32 / sizeof(Real<T>) : 1)
    solve(Operation operation, Storage storage, Array<T> as, Vector<T> xs, Workspace workspace,
          Piece piece) {
    constexpr int DEPTH = SIDE / LANES;
    SHARED(triangle, Triangle<T, SIDE>);
    SHARED(sums, T[LANES][SIDE]);
    SHARED(knowns, T[2][SIDE]);
    SHARED(words, u32[2]);
    const i64 n = storage.rows, batch = piece.z();
    const bool is_unit = storage.has_unit_diagonal;
    const System<T> system{storage, as.of(batch), operation != NO_TRANSPOSE};
    const Run<T> x = system.by_position(xs.of(batch, n));
    // Either way, neighbouring threads read down a column.
    const u32 row = system.is_turned ? threadIdx.x / LANES : threadIdx.x % SIDE;
    const u32 lane = system.is_turned ? threadIdx.x % LANES : threadIdx.x / SIDE;

    Chain chain(workspace, batch, (n - 1) / SIDE + 1, words);
    for (u32 link; (link = chain.next()) < chain.count;) {
        const i64 top = i64(link) * SIDE;
        Unknowns<T, SIDE> own{threadIdx.x >= GROUP ? 0 : n - top < SIDE ? int(n - top) : SIDE};
        T terms[DEPTH];
        own.each([&](int k, u32 i) { own.rests[k] = x[top + i]; });
        system.load_terms(top + row, top + lane, top + row + !is_unit, terms);
#pragma unroll
        for (u32 k = 0, j = lane; k < DEPTH; k++, j += LANES)
            if (j <= row) triangle.column(j)[row] = conjugate_for(operation, terms[k]);
        if (lane == row % LANES) {
            T& diagonal = triangle.column(row)[row];
            diagonal = is_unit || top + row >= n ? convert<T>(1) : inverse_of(diagonal);
        }

        if (top > 0) {
            T sum{};
            const i64 earliest = top > system.reach() ? top - system.reach() : 0;
            for (i64 left = earliest & -SIDE; left < top; left += SIDE) {
                const Rounds rounds = system.load_terms(top + row, left + lane, top, terms);
                chain.wait_for(left / SIDE + 1);
                T* known = knowns[left / SIDE % 2];  // used in turn, so that one barrier is enough
                if (threadIdx.x < SIDE) known[threadIdx.x] = x[left + threadIdx.x];
                __syncthreads();
#pragma unroll
                for (int k = 0; k < DEPTH; k++) {
                    const T factor = rounds.has(k) ? known[lane + k * LANES] : T{};
                    sum = plus_product(sum, conjugate_for(operation, terms[k]), factor);
                }
            }
            sums[lane][row] = sum;
        }
        __syncthreads();
        if (top > 0)
            own.each([&](int k, u32 i) {
                for (const auto& of_lane : sums) own.rests[k] = own.rests[k] - of_lane[i];
            });

        if (own.count > 0 && system.reach() > 0) own.substitute(triangle);
        own.each([&](int k, u32 i) {
            store(&x[top + i], is_unit ? T(own.rests[k]) : own.rests[k] * triangle.column(i)[i]);
        });
        chain.finish(link);
    }
}

// Systems of at most SIDE unknowns, which come in large batches. A lane holds one row.
// Instances: <f32 | f64 | c32 | c64, 4 | 8 | 16 | 32>
template <typename T, int SIDE>
__global__ void small_solve(Operation operation, Storage storage, Array<T> as, Vector<T> xs,
                            i64 batch_count, Piece piece) {
    // A spare layer keeps up with the shuffles, on a system of its neighbour's.
    const bool is_live = piece.z() < batch_count;
    const i64 batch = is_live ? piece.z() : batch_count - 1;
    const int n = storage.rows, row = threadIdx.x;
    const bool is_unit = storage.has_unit_diagonal, has_row = is_live && row < n;
    const System<T> system{storage, as.of(batch), operation != NO_TRANSPOSE};
    T* const unknown = &system.by_position(xs.of(batch, n))[row];
    T terms[SIDE], rest = has_row ? *unknown : T{}, inverse = convert<T>(1);
    const Rounds rounds = system.template load_terms<0>(row, 0, has_row ? row : 0, terms);
    if (has_row && !is_unit) {
        const i64 i = system.index(row);
        inverse = inverse_of(conjugate_for(operation, system.a[storage.offset(i) + i]));
    }
#pragma unroll
    for (int j = 0; j < SIDE - 1; j++) {
        if (j + 1 >= n) break;
        const T negated = Real<T>(-1) * shuffle(is_unit ? rest : rest * inverse, j, SIDE);
        if (rounds.has(j)) rest = plus_product(rest, conjugate_for(operation, terms[j]), negated);
    }
    if (has_row) store(unknown, is_unit ? rest : rest * inverse);
}
