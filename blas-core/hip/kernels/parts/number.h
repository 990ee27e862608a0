// Arithmetic that reads the same for real and complex elements.
#pragma once
#include "device.h"

// Aligned only as its parts are, since callers promise no more.
template <typename R>
struct Complex {
    R re, im;
};

using c32 = Complex<f32>;
using c64 = Complex<f64>;

template <typename T>
struct RealOf {
    using Type = T;
};

template <typename R>
struct RealOf<Complex<R>> {
    using Type = R;
};

template <typename T>
using Real = typename RealOf<T>::Type;

template <typename T>
constexpr bool IS_COMPLEX = sizeof(T) != sizeof(Real<T>);

template <typename R>
DEVICE Complex<R> operator+(Complex<R> a, Complex<R> b) {
    return {a.re + b.re, a.im + b.im};
}

template <typename R>
DEVICE Complex<R> operator-(Complex<R> a, Complex<R> b) {
    return {a.re - b.re, a.im - b.im};
}

template <typename R>
DEVICE Complex<R> operator*(R a, Complex<R> b) {
    return {a * b.re, a * b.im};
}

template <typename R>
DEVICE Complex<R> operator*(Complex<R> a, Complex<R> b) {
    return {mul_add(a.re, b.re, -(a.im * b.im)), mul_add(a.re, b.im, a.im * b.re)};
}

template <typename T>
DEVICE T conjugate(T a) {
    if constexpr (IS_COMPLEX<T>) a.im = -a.im;
    return a;
}

template <typename T>
DEVICE bool is_zero(T a) {
    if constexpr (IS_COMPLEX<T>) return a.re == 0 && a.im == 0;
    else return a == 0;
}

DEVICE f32 abs1(f32 a) { return fabsf(a); }
DEVICE f64 abs1(f64 a) { return fabs(a); }

// The magnitude that BLAS compares complex numbers by.
template <typename R>
DEVICE R abs1(Complex<R> a) {
    return abs1(abs1(a.re) + abs1(a.im));  // the outer one clears the sign of a NaN
}
