blas_core::routine! {
    /// Finds the modified Givens rotation that zeroes y1 in (sqrt(d1) * x1, sqrt(d2) * y1)
    fn rotmg<T>(
        d1: inout Value<T>, d2: inout Value<T>, x1: inout Value<T>, y1: Value<T>,
        h: out Givens<T>,
    );
    precisions { srotmg: f32, drotmg: f64 }
    checks {
        success         if batch_count <= 0;
        invalid_pointer if null(d1, d2, x1, y1, h);
    }
    flops { 14 }
    domain {
        !out_of_range(d1, d2, x1, y1, d1 * x1, d2 * y1, d1 * x1 * x1, d2 * y1 * y1);
        zero(d1, d2) || !out_of_range(d1 / d2, d2 / d1);
        zero(x1, y1) || !out_of_range(x1 / y1, y1 / x1);
        zero(d1, d2, x1, y1) || !out_of_range(d1 * x1 / (d2 * y1), d2 * y1 / (d1 * x1));
    }
    boundaries {
        d2 = d1 * x1 * x1 / (y1 * y1);
        d2 = -d1 * x1 * x1 / (y1 * y1);
    }
    property {
        if d1 >= 0 && d1 * x1 * x1 + d2 * y1 * y1 > 0 {
            new.h.at(0, 0) * x1 + new.h.at(0, 1) * y1 == new.x1;
            new.d2 * (new.h.at(1, 0) * x1 + new.h.at(1, 1) * y1) == 0;
            // Scaled by the roots of the old and the new d, H is orthogonal.
            new.d1 * new.h.at(0, 0) * new.h.at(0, 0) + new.d2 * new.h.at(1, 0) * new.h.at(1, 0) == d1;
            new.d1 * new.h.at(0, 1) * new.h.at(0, 1) + new.d2 * new.h.at(1, 1) * new.h.at(1, 1) == d2;
            new.d1 * new.h.at(0, 0) * new.h.at(0, 1) + new.d2 * new.h.at(1, 0) * new.h.at(1, 1) == 0;
        }
    }
}
