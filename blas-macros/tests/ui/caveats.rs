blas_macros::routine! {
    fn wrong<T>(n: Size, x: inout Vector<T, n>);
    precisions { swrong: f32 }
    checks    { success if n <= 0; }
    caveats   { optional nan; unspecified speed; conventional unread(y); }
    netlib    { absent dwrong; batched twice; missing; }
    flops     { n }
    reference { new.x = x; }
}

fn main() {}
