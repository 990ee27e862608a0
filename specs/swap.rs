blas_core::routine! {
    /// Exchanges x and y
    fn swap<T>(n: Size, x: inout Vector<T, n>, y: inout Vector<T, n>);
    precisions { sswap: f32, dswap: f64, cswap: c32, zswap: c64 }
    checks {
        success         if n <= 0 || batch_count <= 0;
        invalid_pointer if null(x, y);
    }
    flops { 0 }
    reference {
        new.x = y;
        new.y = x;
    }
}
