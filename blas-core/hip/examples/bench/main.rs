//! Times the C interface beside cuBLAS and a device copy, after checking that the answers agree.
//!
//! `bench` times the standard sizes. `bench N SIDE` times vectors of N elements and square
//! matrices of that side; add `--check` to compare the answers without timing.

mod device;

use std::env;
use std::time::{Duration, Instant};

use device::{Call, Libraries, allocate, fail};

const VECTORS: [usize; 8] =
    [1024, 16_384, 65_536, 100_003, 1 << 18, 1 << 20, (1 << 27) - 3, 1 << 27];
const SIDES: [usize; 3] = [1000, 8191, 8192];

/// Inputs repeat after this many reals: a prime, so that no tile size divides it.
const PERIOD: usize = 1_000_003;

#[derive(Clone, Copy)]
struct Precision {
    letter: char,
    real_bytes: usize,
    parts: usize,
    nrm2: &'static str,
}

#[rustfmt::skip]
const PRECISIONS: [Precision; 4] = [
    Precision { letter: 'S', real_bytes: 4, parts: 1, nrm2: "Snrm2" },
    Precision { letter: 'D', real_bytes: 8, parts: 1, nrm2: "Dnrm2" },
    Precision { letter: 'C', real_bytes: 4, parts: 2, nrm2: "Scnrm2" },
    Precision { letter: 'Z', real_bytes: 8, parts: 2, nrm2: "Dznrm2" },
];

impl Precision {
    fn bytes(self, elements: usize) -> usize {
        elements * self.parts * self.real_bytes
    }

    fn encode(self, reals: impl IntoIterator<Item = f64>) -> Vec<u8> {
        let reals = reals.into_iter();
        match self.real_bytes {
            4 => reals.flat_map(|real| (real as f32).to_ne_bytes()).collect(),
            _ => reals.flat_map(f64::to_ne_bytes).collect(),
        }
    }

    /// Whether two arrays agree to half of their digits. The test suites judge the rest.
    fn agree(self, [ours, theirs]: &[Vec<u8>; 2]) -> bool {
        let decode = |bytes: &[u8]| match bytes.try_into() {
            Ok(single) => (f32::from_ne_bytes(single).into(), f32::EPSILON.into()),
            Err(_) => (f64::from_ne_bytes(bytes.try_into().unwrap()), f64::EPSILON),
        };
        let mut pairs = ours.chunks(self.real_bytes).zip(theirs.chunks(self.real_bytes));
        pairs.all(|(ours, theirs)| {
            let ((ours, epsilon), (theirs, _)) = (decode(ours), decode(theirs));
            (ours - theirs).abs() <= epsilon.sqrt() * theirs.abs().max(1.0)
        })
    }
}

struct Bench {
    libraries: Libraries,
    /// Two operands for each library.
    arrays: [[usize; 2]; 2],
    /// Room on the device for a scalar or a result of each library.
    cells: [usize; 2],
    /// Of a device copy, in bytes read and written a microsecond. None when only checking.
    copy_rate: Option<f64>,
}

fn main() {
    let (flags, sizes): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|word| word == "--check");
    let sizes: Option<Vec<usize>> = sizes.iter().map(|word| word.parse().ok()).collect();
    let (vectors, sides) = match sizes.as_deref() {
        Some([]) => (VECTORS.to_vec(), SIDES.to_vec()),
        Some(&[n @ 1..=0x7fff_ffff, side @ 1..=0xffff]) => (vec![n], vec![side]),
        _ => fail("usage: bench [N SIDE] [--check]"),
    };
    let squares = sides.iter().map(|side| side * side);
    let bytes = 16 * squares.chain(vectors.iter().copied()).fold(1, usize::max);
    let mut bench = Bench {
        libraries: Libraries::open(),
        arrays: [(); 2].map(|()| [allocate(bytes), allocate(bytes)]),
        cells: [allocate(16), allocate(16)],
        copy_rate: None,
    };
    if flags.is_empty() {
        let [from, to] = bench.arrays[0];
        bench.fill(from, PRECISIONS[0], bytes, 0);
        let rate = 2.0 * bytes as f64 / bench.time(&bench.libraries.copy(to, from, bytes));
        println!("a device copy of {bytes} bytes moves {:.0} GB/s", rate / 1e3);
        println!("call            size  mode      ours us  cuBLAS us  ratio  of copy");
        bench.copy_rate = Some(rate);
    }
    for precision in PRECISIONS {
        for on_device in [true, false] {
            let modes = bench.libraries.calls("SetPointerMode", "_v2", |_| vec![on_device.into()]);
            modes.iter().for_each(Call::run);
            let case = Case { bench: &bench, precision, on_device };
            vectors.iter().for_each(|&n| case.level_1(n));
            sides.iter().for_each(|&side| case.geam(side));
        }
    }
    println!("all answers agree with cuBLAS");
}

impl Bench {
    fn fill(&self, array: usize, precision: Precision, bytes: usize, seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let reals = PERIOD.min(bytes / precision.real_bytes);
        let period = precision.encode((0..reals).map(|_| random.f64() - 0.5));
        self.libraries.upload(array, &period);
        let mut filled = period.len();
        while filled < bytes {
            self.libraries.copy(array + filled, array, filled.min(bytes - filled)).run();
            filled *= 2;
        }
    }

    /// Microseconds a call, back to back: the median of five rounds of about 5 ms.
    fn time(&self, call: &Call) -> f64 {
        let round = |calls: u32| {
            let start = Instant::now();
            (0..calls).for_each(|_| call.run());
            self.libraries.wait();
            start.elapsed() / calls
        };
        round(1);
        let calls = (Duration::from_millis(5).div_duration_f64(round(4)) as u32).max(4);
        let mut rounds = [(); 5].map(|()| round(calls));
        rounds.sort();
        rounds[2].as_secs_f64() * 1e6
    }
}

struct Case<'a> {
    bench: &'a Bench,
    precision: Precision,
    on_device: bool,
}

impl Case<'_> {
    fn level_1(&self, n: usize) {
        let (Bench { libraries, arrays, .. }, precision) = (self.bench, self.precision);
        let bytes = precision.bytes(n);
        self.fill_arrays(bytes);
        // The largest element is the last, so that iamax has to reach it.
        for [x, _] in arrays {
            libraries.upload(x + bytes - precision.real_bytes, &precision.encode([2.0]));
        }
        let iamax = format!("I{}amax", precision.letter.to_ascii_lowercase());
        self.reduction(precision.nrm2, n, precision.real_bytes, |both| precision.agree(both));
        self.reduction(&iamax, n, size_of::<i32>(), |[ours, theirs]| ours == theirs);

        let values = [[0.6, 0.0], [0.8, 0.0]].map(|parts| precision.encode(parts));
        let [c, s] = self.scalars(&values);
        let stem = format!("{}rot", precision.letter);
        let calls = libraries
            .calls(&stem, "_v2", |side| vec![n, arrays[side][0], 1, arrays[side][1], 1, c, s]);
        calls.iter().for_each(Call::run);
        let agree = self.arrays_agree(0, bytes) && self.arrays_agree(1, bytes);
        self.report(&stem, n, agree, &calls, 4 * bytes);
    }

    fn reduction(
        &self,
        stem: &str,
        n: usize,
        result_bytes: usize,
        agree: impl Fn(&[Vec<u8>; 2]) -> bool,
    ) {
        let Bench { libraries, arrays, cells, .. } = self.bench;
        let mut on_host = [0_u64; 2];
        let on_host = on_host.each_mut().map(|result| &raw mut *result as usize);
        let results = if self.on_device { *cells } else { on_host };
        let calls = libraries.calls(stem, "_v2", |side| vec![n, arrays[side][0], 1, results[side]]);
        calls.iter().for_each(Call::run);
        let agree = agree(&results.map(|result| libraries.download(result, result_bytes)));
        self.report(stem, n, agree, &calls, self.precision.bytes(n));
    }

    fn geam(&self, n: usize) {
        let (Bench { libraries, arrays, .. }, precision) = (self.bench, self.precision);
        let bytes = precision.bytes(n * n);
        self.fill_arrays(bytes);
        let values = [[0.7, 0.2], [-1.3, 0.4]].map(|parts| precision.encode(parts));
        let [alpha, beta] = self.scalars(&values);
        let (stem, a, b) = (format!("{}geam", precision.letter), arrays[0][0], arrays[1][0]);
        self.bench.fill(b, precision, bytes, 2);
        for (name, trans_a, trans_b) in [("NN", 0, 0), ("TN", 1, 0), ("TT", 1, 1)] {
            let calls = libraries.calls(&stem, "", |side| {
                let (none, c) = ([111, 0][side], arrays[side][1]);
                vec![none + trans_a, none + trans_b, n, n, alpha, a, n, beta, b, n, c, n]
            });
            calls.iter().for_each(Call::run);
            self.report(
                &format!("{stem} {name}"),
                n,
                self.arrays_agree(1, bytes),
                &calls,
                3 * bytes,
            );
        }
    }

    fn fill_arrays(&self, bytes: usize) {
        let [ours, theirs] = self.bench.arrays;
        for operand in 0..2 {
            self.bench.fill(ours[operand], self.precision, bytes, operand as u64);
            self.bench.libraries.copy(theirs[operand], ours[operand], bytes).run();
        }
    }

    /// Their addresses, on the side that the pointer mode names.
    fn scalars(&self, values: &[Vec<u8>; 2]) -> [usize; 2] {
        if !self.on_device {
            return values.each_ref().map(|value| value.as_ptr() as usize);
        }
        for (&cell, value) in self.bench.cells.iter().zip(values) {
            self.bench.libraries.upload(cell, value);
        }
        self.bench.cells
    }

    /// Compares windows from the start to the very end of an operand.
    fn arrays_agree(&self, operand: usize, bytes: usize) -> bool {
        let Bench { libraries, arrays, .. } = self.bench;
        let window = bytes.min(1 << 17);
        (0..=7).all(|step| {
            let offset = ((bytes - window) * step / 7).next_multiple_of(self.precision.real_bytes);
            self.precision
                .agree(&arrays.map(|side| libraries.download(side[operand] + offset, window)))
        })
    }

    fn report(&self, name: &str, size: usize, agree: bool, calls: &[Call; 2], bytes_moved: usize) {
        let mode = if self.on_device { "device" } else { "host" };
        if !agree {
            fail(&format!("{name} of size {size} in {mode} mode disagrees with cuBLAS"));
        }
        if let Some(copy_rate) = self.bench.copy_rate {
            let [ours, theirs] = calls.each_ref().map(|call| self.bench.time(call));
            let (ratio, share) = (ours / theirs, 100.0 * bytes_moved as f64 / ours / copy_rate);
            println!(
                "{name:<9} {size:>10}  {mode:<6} {ours:>10.2} {theirs:>10.2} {ratio:>6.2} {share:>7.0}%"
            );
        }
    }
}
