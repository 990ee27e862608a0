// Finds plane rotations. In host pointer mode the host runs the same functions, and since they fuse
// no operations it gets the same bits.
#include "pack.h"

DEVICE f32 root(f32 a) { return sqrtf(a); }
DEVICE f64 root(f64 a) { return sqrt(a); }

// Whether a sum of squares is far from overflow, and lost nothing that counts to underflow.
template <typename R>
DEVICE bool is_safe(R squares) {
    constexpr R LIMIT = IS_SAME<R, f32> ? 0x1p100 : 0x1p960;
    return squares > 1 / LIMIT && squares < LIMIT;
}

// sqrt(a^2 + b^2), which overflows or underflows only if its value does.
template <typename R>
DEVICE R length(R a, R b) {
    if (is_safe(a * a + b * b)) return root(a * a + b * b);
    const bool a_leads = abs1(a) > abs1(b);
    const R larger = abs1(a_leads ? a : b), smaller = abs1(a_leads ? b : a);
    if (smaller == 0) return larger;
    const R ratio = smaller / larger;
    return larger * root(1 + ratio * ratio);
}

template <typename R>
DEVICE R length(Complex<R> a, Complex<R> b) {
    const R squares = (a.re * a.re + a.im * a.im) + (b.re * b.re + b.im * b.im);
    return is_safe(squares) ? root(squares) : length(length(a.re, a.im), length(b.re, b.im));
}

// r, which replaces a, has the sign of the larger input. b becomes a code for c and s.
template <typename R>
DEVICE void find_rotation(R& a, R& b, R& c, R& s) {
    if (b == 0) {
        c = 1, s = 0, b = 0;
        return;
    }
    const bool a_leads = abs1(a) > abs1(b);
    const R r = (a_leads ? a : b) < 0 ? -length(a, b) : length(a, b);
    const R cosine = a / r, sine = b / r;
    a = r, c = cosine, s = sine;
    b = a_leads ? sine : cosine == 0 ? 1 : 1 / cosine;
}

// r has the direction of a. b stays.
template <typename R>
DEVICE void find_rotation(Complex<R>& a, const Complex<R>& b, R& c, Complex<R>& s) {
    if (is_zero(b)) {
        c = 1, s = {};
        return;
    }
    const R a_size = length(a.re, a.im), size = length(a, b);
    const Complex<R> direction =
        a_size == 0 ? Complex<R>{1, 0} : Complex<R>{a.re / a_size, a.im / a_size};
    const R re = b.re / size, im = b.im / size;
    s = {direction.re * re + direction.im * im, direction.im * re - direction.re * im};
    c = a_size / size;
    a = size * direction;
}

// Brings the weight d within 4096^-2 and 4096^2, and returns the factor that its row of H needs.
template <typename R>
DEVICE R rescale(R& d) {
    constexpr R STEP = 4096, SQUARE = STEP * STEP;
    R factor = 1;
    for (; d != 0 && abs1(d) <= 1 / SQUARE; factor /= STEP) d *= SQUARE;
    for (; d - d == 0 && abs1(d) >= SQUARE; factor *= STEP) d /= SQUARE;  // infinity stays
    return factor;
}

// `h` gets a flag, and then by columns those entries of H that the flag does not imply.
template <typename R>
DEVICE void find_modified_rotation(R& d1, R& d2, R& x1, R y1, R* h) {
    const R p1 = d1 * x1, p2 = d2 * y1, q1 = p1 * x1, q2 = p2 * y1;
    if (d1 >= 0 && p2 == 0) {
        h[0] = -2;
        return;
    }
    const bool swaps = !(abs1(q1) > abs1(q2));
    const R h11 = swaps ? p1 / p2 : 1, h12 = swaps ? 1 : p2 / p1;
    const R h21 = swaps ? -1 : -y1 / x1, h22 = swaps ? x1 / y1 : 1;
    const R determinant = h11 * h22 - h12 * h21;
    if (d1 < 0 || (swaps && q2 < 0) || determinant <= 0) {  // there is no such rotation
        d1 = d2 = x1 = h[1] = h[2] = h[3] = h[4] = 0;
        h[0] = -1;
        return;
    }
    R new_d1 = (swaps ? d2 : d1) / determinant, new_d2 = (swaps ? d1 : d2) / determinant;
    const R top = rescale(new_d1), bottom = rescale(new_d2);
    const R flag = top != 1 || bottom != 1 ? -1 : swaps ? 1 : 0;
    d1 = new_d1, d2 = new_d2, x1 = (swaps ? y1 : x1) * determinant * top;
    h[0] = flag;
    if (flag != 0) h[1] = h11 * top, h[4] = h22 * bottom;
    if (flag != 1) h[2] = h21 * bottom, h[3] = h12 * top;
}

// Instances: <f32 | f64 | c32 | c64>
template <typename T>
__global__ void rotg(i64 batch_count, Array<T> a, Array<T> b, Array<Real<T>> c, Array<T> s) {
    FOR_EACH_THREAD(k, x, batch_count) find_rotation(*a.of(k), *b.of(k), *c.of(k), *s.of(k));
}

// Instances: <f32 | f64>
template <typename T>
__global__ void rotmg(i64 batch_count, Array<T> d1, Array<T> d2, Array<T> x1, Array<T> y1,
                      Array<T> h) {
    FOR_EACH_THREAD(k, x, batch_count)
        find_modified_rotation(*d1.of(k), *d2.of(k), *x1.of(k), *y1.of(k), h.of(k));
}

#ifdef BLAS_CPU

// src/routines/rotg.rs calls these with the addresses of one batch's operands.
#define HOST_ROTG(T) \
    extern "C" void blas_hip_host_rotg_##T(T* const* at) { \
        find_rotation(*at[0], *at[1], *reinterpret_cast<Real<T>*>(at[2]), *at[3]); \
    }

#define HOST_ROTMG(T) \
    extern "C" void blas_hip_host_rotmg_##T(T* const* at) { \
        find_modified_rotation(*at[0], *at[1], *at[2], *at[3], at[4]); \
    }

HOST_ROTG(f32) HOST_ROTG(f64) HOST_ROTG(c32) HOST_ROTG(c64)
HOST_ROTMG(f32) HOST_ROTMG(f64)

#endif
