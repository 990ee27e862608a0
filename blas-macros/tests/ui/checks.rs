blas_macros::routine! {
    fn wrong<T>(
        trans: Trans, uplo: Uplo, n: Size,
        alpha: Scalar<T>, a: Matrix<T, (n, n)>, x: inout Vector<T, n>,
    );
    precisions { swrong: f32 }
    checks {
        invalid_valu    if unknown(trans, n) || trans == X || trans == 1;
        invalid_size    if n || negativ(n) || short(x) || a.inc == 0 || x.stride < 0;
        invalid_pointer if null(alpha, y) || same(a) || sqrt(n) > 1 || n % 2 == 0;
        zeroed          if x == 0 && new.x == 0;
        zeroed          if n == 0;
        success, zeroed if n == 0;
    }
    unread    { n if alpha == 0; a when alpha == 0; }
    in_place  { x = a; }
    flops     { if trans == N { n } }
    reference { new.x = alpha * x; }
}

fn main() {}
