//! The fixed spread of shapes that `bench --suite` times each typed routine on.

use super::job::Job;
use crate::case::{Case, Data, Layout, Problem, Setting, mix, seed_of};
use crate::dialect::{Api, Form};
use crate::generate::{fits_in_memory, valid_options};
use crate::spec::{Choice, Kind, Letter, Packing, Structure, Subject};
use crate::workload::Function;
use fastrand::Rng;
use num_complex::Complex64;

/// The bytes of the largest operand in a large call, and of all copies that it rotates through.
/// Both are several times any cache.
const LARGE_BYTES: usize = 256 << 20;
const ROTATED_BYTES: u64 = 512 << 20;
const BAND_WIDTHS: [i64; 3] = [16, 5, 100];
const SMALL_BATCHES: i64 = 20_000;
/// Neither 0 nor 1, which libraries take short cuts for; as a cosine and a sine they keep a norm.
const SCALARS: [f64; 2] = [0.6, 0.8];

#[derive(Clone, Copy)]
struct Shape {
    /// For each size that is no band's width, in turn.
    sizes: [i64; 3],
    /// How many combinations of options it is timed with.
    options: usize,
    form: Form,
    batch_count: i64,
    has_gaps: bool,
}

fn plain(sizes: [i64; 3], options: usize) -> Shape {
    Shape { sizes, options, form: Form::Plain, batch_count: 1, has_gaps: false }
}

fn gapped(size: i64) -> Shape {
    Shape { has_gaps: true, ..plain([size; 3], 2) }
}

fn batches(form: Form, size: i64, options: usize) -> Shape {
    Shape { form, batch_count: SMALL_BATCHES, ..plain([size; 3], options) }
}

fn shapes(subject: Subject, size_count: usize) -> Vec<Shape> {
    let routine = subject.routine;
    let elements = (LARGE_BYTES / subject.precision.types[0].bytes()) as i64;
    let order = elements.isqrt() / 64 * 64;
    let square = |(size, options)| plain([size; 3], options);
    let small = |options| {
        let strided = [4, 8, 16, 32].map(|size| batches(Form::Strided, size, options));
        strided.into_iter().chain([batches(Form::Batched, 13, options)])
    };
    let is_inversion = size_count == 1 && routine.level() == 3;
    match routine.level() {
        _ if size_count == 0 => vec![plain([1; 3], 2), batches(Form::Strided, 1, 1)],
        1 => {
            let lengths = [(1000, 2), (1 << 16, 1), (100_003, 2), (1 << 20, 2), (elements, 1)];
            let others =
                [gapped(100_003), batches(Form::Strided, 32, 1), batches(Form::Batched, 333, 1)];
            lengths.map(square).into_iter().chain(others).collect()
        }
        2 => {
            let orders = [(64, 2), (256, 4), (1001, 4), (2048, 4), (order, 2)].map(square);
            let skinny = [[100_003, 16, 0], [16, 100_003, 0]].map(|sizes| plain(sizes, 2));
            let skinny = skinny.into_iter().filter(|_| size_count > 1);
            orders
                .into_iter()
                .chain([gapped(1500)])
                .chain(skinny)
                .chain(small(if size_count > 1 { 2 } else { 1 }))
                .collect()
        }
        // The oracle has to invert the whole matrix.
        _ if is_inversion => {
            [(64, 2), (255, 2), (512, 1)].map(square).into_iter().chain(small(1)).collect()
        }
        _ => {
            let is_elementwise =
                routine.params.iter().all(|param| param.structure() == Structure::General)
                    && size_count == 2;
            let largest = if is_elementwise { order } else { 4096 };
            let orders = [(64, 2), (255, 4), (1000, 2), (2048, 4), (largest, 1)].map(square);
            let skinny =
                [[2000, 32, 2000], [32, 2000, 32], [2000, 2000, 32]].map(|sizes| plain(sizes, 2));
            orders
                .into_iter()
                .chain(skinny.into_iter().take(size_count))
                .chain([gapped(500)])
                .chain(small(2))
                .collect()
        }
    }
}

/// Each combination of the options that change the work, in an order that varies them all early.
fn options(subject: Subject) -> Vec<Problem> {
    let Some(api) = Api::all_hip(subject).next() else { return Vec::new() };
    let all = valid_options(&api.hip_entry(subject), None);
    let mut all: Vec<_> = all.iter().map(|options| options.simplest(subject)).collect();
    // Of T and C one is enough, a unit diagonal saves next to nothing, and so on.
    let is_typical = |problem: &Problem| {
        subject.routine.params.iter().zip(&problem.settings).all(|(param, &setting)| {
            match (&param.kind, setting) {
                (Kind::Choice(Choice::Diag), Setting::Letter(letter)) => letter == Letter::N,
                (Kind::Choice(Choice::IndexBase), Setting::Letter(letter)) => {
                    letter == Letter::BASE_ZERO
                }
                (Kind::Givens, Setting::Int(flag)) => flag == -1,
                _ => true,
            }
        })
    };
    all.retain(is_typical);
    let has = |problem: &Problem, letter| problem.settings.contains(&Setting::Letter(letter));
    let spare =
        if all.iter().any(|problem| has(problem, Letter::T)) { Letter::C } else { Letter::T };
    all.retain(|problem| !has(problem, spare));
    let backwards: Vec<_> = all.iter().rev().cloned().collect();
    let count = all.len();
    all.into_iter().zip(backwards).flat_map(|(one, other)| [one, other]).take(count).collect()
}

/// A `seed` other than 0 moves every size by up to a quarter, to shapes that nobody has tuned for.
pub fn suite(subject: Subject, seed: u64, max_size: i64) -> Vec<Job> {
    let routine = subject.routine;
    let is_width = |size| {
        let mut matrices = routine.params.iter().filter_map(|param| param.matrix());
        matrices.any(|matrix| matches!(matrix.packing, Packing::Band { below, above } if below == size || above == size))
    };
    let sizes =
        || routine.params_where(|param| matches!(param.kind, Kind::Size)).map(|(size, _)| size);
    let (lengths, options) =
        (Vec::from_iter(sizes().filter(|&size| !is_width(size))), options(subject));
    let forms: Vec<_> = Api::all_hip(subject).map(|api| api.form).collect();
    let (mut rng, mut jobs) =
        (Rng::with_seed(mix(&[seed, seed_of(routine.name)])), Vec::<Job>::new());
    for (number, shape) in shapes(subject, lengths.len()).into_iter().enumerate() {
        let scale = if seed == 0 { 1.0 } else { 0.75 + rng.f64() / 4.0 };
        let form = if forms.contains(&shape.form) {
            shape.form
        } else if shape.form == Form::Plain {
            Form::Strided
        } else {
            continue;
        };
        // Without options to vary, the turns go to the pointer modes.
        for turn in 0..shape.options.min(options.len().max(2)) {
            let mut problem = options[(number * shape.options + turn) % options.len()].clone();
            for (&length, size) in lengths.iter().zip(shape.sizes) {
                problem.settings[length] =
                    Setting::Int(((size as f64 * scale) as i64).clamp(1, max_size));
            }
            let widest = lengths.iter().map(|&length| problem.int(length) - 1).min().unwrap_or(0);
            sizes().filter(|&size| is_width(size)).for_each(|width| {
                problem.settings[width] =
                    Setting::Int(BAND_WIDTHS[number % BAND_WIDTHS.len()].min(widest));
            });
            for ((scalar, _), value) in routine
                .params_where(|param| matches!(param.kind, Kind::Scalar))
                .zip(SCALARS.iter().cycle())
            {
                let element = subject.element(scalar);
                let value = if element.is_integer() { 2.0 } else { element.format().round(*value) };
                problem.settings[scalar] = Setting::Scalar(Complex64::from(value));
            }
            (problem.batch_count, problem.data) = (shape.batch_count.min(max_size), Data::Rounded);
            // A sum cannot be sampled, so the oracle must hold all of it.
            while !fits_in_memory(subject, &problem.clone().tiled_past(subject, 0)) {
                lengths.iter().for_each(|&length| {
                    problem.settings[length] = Setting::Int(problem.int(length) / 2)
                });
            }
            let mut layout = Layout { device_mode: (number + turn) % 2 == 0, ..Layout::default() };
            for (place, (param, operand)) in
                routine.operands().filter(|_| shape.has_gaps).enumerate()
            {
                match operand.kind {
                    Kind::Vector { .. } | Kind::Indices { .. } => {
                        layout.places[param].inc = 2 + place as i64 % 2
                    }
                    _ => layout.places[param].pad = 3 * i64::from(operand.step_name().is_some()),
                }
            }
            let function = Function { subject, form, wide: false, fortran: false };
            let mut job = Job::new(function, Case { problem, layout });
            if job.bytes() >= (LARGE_BYTES / 4) as f64 {
                job.rotation = (1, ROTATED_BYTES);
            }
            let has_modes = routine.has(|kind| {
                matches!(kind, Kind::Scalar | Kind::Result | Kind::Value | Kind::Givens)
            });
            job.case.layout.device_mode = has_modes
                && (job.case.layout.device_mode || form != Form::Plain && !routine.has_matrix());
            if jobs.iter().all(|known| (&known.case, known.function.form) != (&job.case, form)) {
                jobs.push(job);
            }
        }
    }
    jobs
}
