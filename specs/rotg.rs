blas_core::routine! {
    /// Finds the plane rotation that turns (a, b) into (r, 0); a becomes r
    fn rotg<T>(a: inout Value<T>, b: inout Value<T>, c: out Value<Real<T>>, s: out Value<T>);
    precisions { srotg: f32, drotg: f64, crotg: c32, zrotg: c64 }
    checks {
        success         if batch_count <= 0;
        invalid_pointer if null(a, b, c, s);
    }
    flops      { 8 }
    domain {
        !out_of_range(a, b);
        zero(a, b) || !out_of_range(a / b, b / a);
    }
    boundaries { b = a; b = -a; }
    property {
        new.c * a + new.s * b == new.a;
        new.c * b == conj(new.s) * a;
        new.c * new.c + new.s * conj(new.s) == 1;
        if complex || abs(a) > abs(b) { new.c >= 0; }
        // Real r has the sign of the larger input, and b becomes a code for c and s.
        if !complex {
            if abs(a) > abs(b) { new.b == new.s; }
            if abs(a) <= abs(b) { new.s >= 0; }
            if abs(a) <= abs(b) && a != 0 { new.b * new.c == 1; }
            if a == 0 { new.b == if b == 0 { 0 } else { 1 }; }
        }
    }
}
