//! `blas-tests bench`: judges each call, then times it on one library or on two in turn.

mod contender;
mod job;
mod measure;
mod record;
mod suite;
mod verdict;

pub use job::Job;
pub use record::{Against, Benchmark, FORMAT, Row, geometric_mean};
pub use suite::suite;

use crate::call::Call;
use crate::check::Target;
use crate::generate::MEMORY_CAP;
use crate::judge::{Callee, Prepared};
use crate::spec::Routine;
use crate::sys::{self, DeviceSession, Rig};
use crate::{Error, Result};
use contender::Contender;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use verdict::Verdict;

const COPIED_BYTES: usize = 256 << 20;
const MOST_COPIES: u64 = 1 << 16;
/// Past so many operations for each byte, a call shows what the arithmetic can do.
const AT_THE_PEAK: f64 = 64.0;
/// The jobs whose data is made at once, before any of them is timed.
const STAGED_AT_ONCE: usize = 32;

pub struct Setup {
    /// The library, and the one that it is set against.
    pub targets: Vec<Target>,
    pub device: usize,
    pub forbids_atomics: bool,
    /// The threads that judge.
    pub jobs: usize,
}

/// The calling process must have no other threads. `on_progress` gets the steps done and their total.
/// A run that is interrupted or breaks down after its first figure gives an incomplete benchmark.
pub fn bench(
    routines: &[&'static Routine],
    setup: &Setup,
    jobs: &[Job],
    on_progress: impl Fn(usize, usize) + Sync,
) -> Result<Benchmark> {
    let contenders: Vec<_> = setup
        .targets
        .iter()
        .map(|target| Contender::load(routines, target))
        .collect::<Result<_>>()?;
    sys::keep_freed_memory();
    let done = AtomicUsize::new(0);
    let step = || on_progress(1 + done.fetch_add(1, Relaxed), 2 * jobs.len());
    // A fork must come before any thread or device is in use.
    let is_on_host = contenders.iter().any(Contender::works_on_host);
    let isolated = |job| verdict::in_a_child(job, &contenders, setup.device).inspect(|_| step());
    let verdicts =
        is_on_host.then(|| jobs.iter().map(isolated).collect::<Result<Vec<_>>>()).transpose()?;
    let open = |contender| Contender::sessions(contender, setup.device, setup.forbids_atomics);
    let mut sessions: Vec<_> = contenders.iter().map(open).collect::<Result<_>>()?;
    let threads = setup.jobs.min(sys::room_for(MEMORY_CAP));
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|error| Error(format!("cannot start threads: {error}")))?;
    let judge =
        |runners: &mut Vec<_>, job| verdict::judge(job, &contenders, runners).inspect(|_| step());
    let verdicts = verdicts.map_or_else(
        || in_threads(&pool, jobs, || verdict::runners(&contenders, setup.device), judge),
        Ok,
    )?;

    let mut benchmark = Benchmark {
        bench_format: FORMAT,
        libraries: contenders.iter().map(|contender| contender.name.clone()).collect(),
        copy_bytes_per_second: sys::copy_rate(sessions[0].first_mut(), COPIED_BYTES)?,
        rows: Vec::new(),
        left_out: verdicts.iter().flat_map(|verdict| verdict.left_out.clone()).collect(),
        faults: verdicts.iter().flat_map(|verdict| verdict.faults.clone()).collect(),
        incomplete: None,
    };
    // Nothing else runs while a call is timed.
    let judged = Vec::from_iter(jobs.iter().zip(&verdicts));
    let timed = judged.chunks(STAGED_AT_ONCE).try_for_each(|some| {
        let stage = |(): &mut (), &(job, verdict): &_| Ok(stage(job, verdict, &contenders));
        for ((job, verdict), calls) in some.iter().zip(&in_threads(&pool, some, || (), stage)?) {
            sys::not_interrupted()?;
            if !calls.is_empty() {
                let row = time(job, verdict, calls, &mut sessions);
                let named = |error| Error(format!("{}: {error}", job.name()));
                benchmark.rows.push(row.map_err(named)?);
            }
            step();
        }
        Ok(())
    });
    match timed {
        Err(Error(why)) if !benchmark.rows.is_empty() => benchmark.incomplete = Some(why),
        timed => timed?,
    }
    set_shares(&mut benchmark, routines);
    Ok(benchmark)
}

/// Maps the items in order, each thread taking the next one and keeping a state of its own.
fn in_threads<'a, T: Sync, S, R: Send>(
    pool: &rayon::ThreadPool,
    items: &'a [T],
    state: impl Fn() -> S + Sync,
    map: impl Fn(&mut S, &'a T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let mapped = pool.broadcast(|_| {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let mut state = state();
        let mut map = |item| sys::not_interrupted().and_then(|()| map(&mut state, item));
        numbers.map_while(|number| Some((number, map(items.get(number)?)))).collect::<Vec<_>>()
    });
    let mut results: Vec<_> = mapped.into_iter().flatten().collect();
    results.sort_by_key(|&(number, _)| number);
    results.into_iter().map(|(_, result)| result).collect()
}

/// The call for each contender that is right, if the first is.
fn stage(job: &Job, verdict: &Verdict, contenders: &[Contender]) -> Vec<(Callee, Call)> {
    let right = contenders.iter().zip(&verdict.is_right).take_while(|(_, is_right)| **is_right);
    let stage = |(contender, _): (&Contender, _)| {
        let (callee, case) = contender.find(job)?;
        let prepared = Prepared::steady(callee.entry.contract(), &case.problem, &case.layout)?;
        let mut call = Call::default();
        call.stage(&callee.entry, &case.problem, &prepared, &case.layout);
        Some((callee, call))
    };
    right.map_while(stage).collect()
}

fn time(
    job: &Job,
    verdict: &Verdict,
    calls: &[(Callee, Call)],
    sessions: &mut [Vec<DeviceSession>],
) -> Result<Row> {
    let rigs = calls.iter().zip(sessions).map(|((Callee { entry, function }, call), sessions)| {
        let copies = job.rotation.0.max(job.rotation.1.div_ceil(call.bytes().max(1) as u64)).max(1);
        if copies > MOST_COPIES {
            return Err(Error(format!(
                "it would rotate through {copies} copies, and the limit is {MOST_COPIES}"
            )));
        }
        let session = sessions.iter_mut().find(|session| session.dialect == entry.dialect);
        Rig::new(session, *function, &entry.symbol, call, copies as usize)
    });
    let Verdict { is_sampled, oracle_seconds, ref errors, .. } = *verdict;
    let mut row = Row { is_sampled, oracle_seconds, errors: errors.clone(), ..job.row() };
    measure::measure(job, rigs.collect::<Result<_>>()?, &mut row)?;
    Ok(row)
}

/// The ceiling of arithmetic is the best rate of any compute-bound call in the same format.
fn set_shares(benchmark: &mut Benchmark, routines: &[&'static Routine]) {
    let format = |row: &Row| {
        let mut subjects = routines.iter().flat_map(|routine| routine.subjects());
        subjects.find(|subject| subject.name() == row.typed).map(|subject| subject.narrowest())
    };
    let mut peaks = std::collections::BTreeMap::new();
    for row in benchmark.rows.iter().filter(|row| row.flops > AT_THE_PEAK * row.bytes) {
        let best = row.against.map_or(row.seconds, |against| against.seconds.min(row.seconds));
        let peak: &mut f64 = peaks.entry(format(row)).or_default();
        *peak = peak.max(row.flops / best);
    }
    for row in &mut benchmark.rows {
        let computing = peaks.get(&format(row)).map_or(0.0, |peak| row.flops / peak);
        row.share = (row.bytes / benchmark.copy_bytes_per_second).max(computing) / row.seconds;
    }
}
