// X = alpha * A^-1 * X for a small lower triangle, by substitution. src/parts/level3/solve.rs
// turns every other case into this one, and larger triangles into small ones and products.
#include "staging.h"
#include "view.h"

// `Strided` in src/parts/level3/solve.rs. One of the steps is 1 or -1.
template <typename T>
struct Strided {
    View<T> view;
    i64 down, across;

    DEVICE bool runs_down() const { return !view.is_turned; }
};

// A team solves for a strip of columns. Each of its threads holds `HEIGHT` rows of one column. A
// block of small teams takes several batches or strips at once, one for each `threadIdx.z`.
template <typename T, int ORDER>
struct Strip {
    static constexpr int HEIGHT = ORDER < 8 ? ORDER : 8, LEVELS = ORDER / HEIGHT;
    static constexpr int WIDTH = ORDER <= 32 ? ORDER : sizeof(T) == 16 ? 8 : 16;
    static constexpr int THREADS = LEVELS * WIDTH, TEAMS = THREADS < 64 ? 64 / THREADS : 1;

    // A square of the triangle, by columns. The diagonal holds its reciprocals.
    using Square = T[HEIGHT][HEIGHT];

    alignas(16) Square squares[LEVELS * (LEVELS + 1) / 2];
    T x[ORDER][WIDTH + 1];  // padded against bank conflicts

    DEVICE Square& square(int down, int across) { return squares[down * (down + 1) / 2 + across]; }

    // Rows past `order` become those of the identity.
    DEVICE void fetch_triangle(const Strided<T>& a, i64 batch, int order, bool has_unit_diagonal) {
        const T* first = a.view.of(batch);
        const int i = threadIdx.x;
        const bool is_one = has_unit_diagonal || i >= order;
        const T diagonal = is_one ? convert<T>(1) : first[i * (a.down + a.across)];
        // A thread takes the same places in each square, or in each of its share of them.
        constexpr int AREA = HEIGHT * HEIGHT, SHARES = THREADS > AREA ? THREADS / AREA : 1;
        const int share = threadIdx.x / AREA;
#pragma unroll 2
        for (u32 place = threadIdx.x % AREA; place < AREA; place += THREADS) {
            const int row = a.runs_down() ? place % HEIGHT : place / HEIGHT;
            const int column = a.runs_down() ? place / HEIGHT : place % HEIGHT;
            const T* in_row = first + row * a.down + (share * HEIGHT + column) * a.across;
#pragma unroll
            for (int level = 0; level < LEVELS; level++, in_row += HEIGHT * a.down) {
                const T* from = in_row;
#pragma unroll
                for (int s = 0; s <= level; s += SHARES, from += SHARES * HEIGHT * a.across)
                    if ((s + share) * HEIGHT + column < level * HEIGHT + row)
                        start_copy_of_parts(&square(level, s + share)[column][row], from,
                                            level * HEIGHT + row < order);
            }
        }
        if (i < ORDER)
            square(i / HEIGHT, i / HEIGHT)[i % HEIGHT][i % HEIGHT] = inverse_of(diagonal);
    }

    // Calls move(element of x, its address, whether it exists), with neighbours in memory in
    // neighbouring lanes.
    template <typename Move>
    DEVICE void each(const Strided<T>& b, T* first, int order, int width, Move move) {
        const u32 t = threadIdx.x;
        int i = b.runs_down() ? t % ORDER : t / WIDTH, j = b.runs_down() ? t / ORDER : t % WIDTH;
        const int step_down = b.runs_down() ? 0 : THREADS / WIDTH;
        const int step_across = b.runs_down() ? THREADS / ORDER : 0;
        T* address = first + i * b.down + j * b.across;
        const i64 step = step_down * b.down + step_across * b.across;
#pragma unroll
        for (int e = 0; e < HEIGHT; e++, i += step_down, j += step_across, address += step)
            move(x[i][j], address, i < order && j < width);
    }

    DEVICE void solve_square(T (&own)[HEIGHT], int level, int column) {
        const Square& a = square(level, level);
#pragma unroll
        for (int k = 0; k < HEIGHT; k++) {
            const T solved = x[level * HEIGHT + k][column] = a[k][k] * own[k];
#pragma unroll
            for (int i = k + 1; i < HEIGHT; i++)
                own[i] = plus_product(own[i], a[k][i], T{} - solved);
        }
    }

    DEVICE void subtract(T (&own)[HEIGHT], int level, int solved_level, int column) {
        if (LEVELS == 1) return;  // never called then, which the compiler cannot see
        const Square& a = square(level, solved_level);
#pragma unroll
        for (int k = 0; k < HEIGHT; k++) {
            const T factor = T{} - x[solved_level * HEIGHT + k][column];
#pragma unroll
            for (int i = 0; i < HEIGHT; i++) own[i] = plus_product(own[i], a[k][i], factor);
        }
    }
};

template <typename T, int ORDER>
constexpr int BLOCK = Strip<T, ORDER>::THREADS * Strip<T, ORDER>::TEAMS;

// `Task` in src/parts/level3/solve.rs.
struct Task {
    i64 columns, batch_count;
    i32 order;
    bool has_unit_diagonal;
    // An earlier product has applied alpha, which then matters only if it is 0.
    bool is_scaled;
    bool teams_share_a_batch;
};

// Instances: <f32 | f64 | c32 | c64, 4 | 8 | 16 | 32 | 64>
template <typename T, int ORDER>
__global__ void __launch_bounds__((BLOCK<T, ORDER>))
substitute(Task task, Scale<T> alpha_scale, Strided<T> a, Strided<T> b, Piece piece) {
    using Strip = ::Strip<T, ORDER>;
    constexpr int HEIGHT = Strip::HEIGHT, WIDTH = Strip::WIDTH;
    SHARED(strips, Strip[Strip::TEAMS]);
    const int team = Strip::TEAMS == 1 ? 0 : threadIdx.z;
    Strip& strip = strips[team];
    const int order = task.order, level = threadIdx.x / WIDTH, column = threadIdx.x % WIDTH;
    const T alpha = alpha_scale.get();
    // With conjugates on both sides, A can stay as it is stored.
    const auto mirrored = [&](T element) { return conjugate_if(a.view.is_conjugated, element); };
    const i64 batch = task.teams_share_a_batch ? piece.x() : piece.z();
    const i64 left = (task.teams_share_a_batch ? piece.z() : piece.x()) * WIDTH;
    const bool is_live = batch < task.batch_count && left < task.columns;
    const int width = is_live ? at_most(task.columns - left, WIDTH) : 0;
    T* first = is_live ? b.view.of(batch) + left * b.across : nullptr;
    if (!is_zero(alpha)) {
        if (is_live) {
            strip.each(b, first, order, width, [](T& to, const T* from, bool exists) {
                start_copy_of_parts(&to, from, exists);
            });
            strip.fetch_triangle(a, batch, order, task.has_unit_diagonal);
        }
        end_group_of_copies();
        wait_for_copies<0>();
        __syncthreads();

        const bool works = column < width && level * HEIGHT < order;
        T own[HEIGHT];
#pragma unroll
        for (int i = 0; i < HEIGHT; i++) {
            const T given = strip.x[level * HEIGHT + i][column];
            own[i] = mirrored(task.is_scaled ? given : scaled(alpha, given));
        }
#pragma unroll 1
        for (int solving = 0; solving * HEIGHT < order; solving++) {
            if (works && level == solving) strip.solve_square(own, level, column);
            __syncthreads();
            if (works && level > solving) strip.subtract(own, level, solving, column);
        }
    }
    strip.each(b, first, order, width, [&](const T& solved, T* to, bool exists) {
        if (exists) store(to, is_zero(alpha) ? T{} : mirrored(solved));
    });
}
