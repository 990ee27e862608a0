//! The runtime's strictness, shown with the kernels of `tests/probes.hip`.
#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, thread};

use libloading::Library;

use super::*;
use crate::kernel::{Argument, CpuEntry, Kernel};
use crate::operands::Array;

/// Whole pages of any size up to 64 KiB.
const INTS: usize = 16 << 10;

static CPU: LazyLock<Cpu> = LazyLock::new(|| Cpu::new(None).unwrap());

static PROBES: LazyLock<Library> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("probes.so");
    let options = "-std=c++17 -O1 -shared -fPIC -Ikernels/parts \
                   -include src/runtime/cpu/prelude.h -x c++ tests/probes.hip -o";
    let mut compiler = Command::new(env::var_os("CXX").unwrap_or("c++".into()));
    compiler.current_dir(env!("CARGO_MANIFEST_DIR")).args(options.split(' ')).arg(&library);
    assert!(compiler.status().unwrap().success());
    // SAFETY: the library has no initialisers.
    unsafe { Library::new(&library) }.unwrap()
});

fn probe(name: &'static str) -> &'static Kernel {
    // SAFETY: each such symbol is an `Entry`, in a library that is never unloaded.
    let cpu = unsafe { &**PROBES.get::<*const CpuEntry>(format!("probe_{name}")).unwrap() };
    Box::leak(Box::new(Kernel {
        index: 0,
        name,
        types: &[],
        numbers: &[],
        file: "",
        sources: &[],
        cpu,
    }))
}

/// A stream, and an array of `i32` that fills its pages.
struct Rig {
    stream: Stream,
    out: Address,
}

impl Rig {
    fn new() -> Self {
        let stream = CPU.create_stream(StreamFlags::NonBlocking).unwrap();
        Self { stream, out: CPU.allocate(4 * INTS).unwrap() }
    }

    fn launch(&self, name: &'static str, [blocks, threads]: [i64; 2], n: i64) {
        let grid = LIMITS.grid([threads, 1], [blocks, 1, 1]);
        let arguments: &[&dyn Argument] = &[&Array::<i32>::strided(self.out, 0), &n];
        CPU.launch(&Launch { kernel: probe(name), grid, arguments }, self.stream).unwrap();
    }

    fn download(&self, count: usize) -> Result<Vec<i32>> {
        let mut values = vec![0; count];
        let to = Address(values.as_mut_ptr() as usize);
        CPU.copy(to, self.out, 4 * count, CopyKind::DeviceToHost, self.stream)?;
        CPU.wait(self.stream).map(|()| values)
    }

    #[track_caller]
    fn expect_fault(&self, code: HipError, phrase: &str) -> Address {
        let error = CPU.wait(self.stream).unwrap_err();
        assert!(error.code == code && error.message.contains(phrase), "{error:?}");
        error.address
    }
}

#[test]
fn a_write_past_the_end_names_kernel_block_thread_and_address() {
    let rig = Rig::new();
    rig.launch("write_at", [3, 40], INTS as i64);
    let phrase =
        "kernel write_at, warp size 32, block (2, 0, 0), thread (39, 0, 0) wrote out of bounds";
    assert_eq!(rig.expect_fault(HipError::IllegalAddress, phrase).0, rig.out.0 + 4 * INTS);
}

#[test]
fn a_read_before_the_start_or_far_away_faults() {
    for index in [-1, -200_000, INTS as i64 + 200_000] {
        let rig = Rig::new();
        rig.launch("read_at", [1, 1], index);
        let address = rig.expect_fault(HipError::IllegalAddress, "read out of bounds");
        assert_eq!(address.0 as i64, rig.out.0 as i64 + 4 * index);
    }
}

#[test]
fn memory_of_any_size_ends_at_an_inaccessible_page() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50 {
        let ints = random.usize(1..5000);
        let rig = Rig { out: CPU.allocate(4 * ints).unwrap(), ..Rig::new() };
        assert_eq!(rig.out.0 % 16, 0);
        rig.launch("write_at", [1, 1], ints as i64 - 1);
        assert_eq!(rig.download(ints).unwrap().last(), Some(&7));
        assert_eq!(rig.download(ints + 1).unwrap_err().code, HipError::InvalidValue);
        rig.launch("read_at", [1, 1], ints.next_multiple_of(4) as i64);
        rig.expect_fault(HipError::IllegalAddress, "read out of bounds");
    }
}

#[test]
fn a_wide_read_must_be_aligned() {
    let rig = Rig::new();
    rig.launch("wide_read_at", [1, 1], 4);
    CPU.wait(rig.stream).unwrap();
    rig.launch("wide_read_at", [1, 1], 2);
    assert_eq!(rig.expect_fault(HipError::IllegalAddress, "misaligned").0, rig.out.0 + 8);
}

#[test]
fn a_host_pointer_is_refused() {
    let mut on_host = [0];
    let rig = Rig { out: Address(on_host.as_mut_ptr() as usize), ..Rig::new() };
    rig.launch("write_at", [1, 1], 0);
    assert_eq!(rig.expect_fault(HipError::IllegalAddress, "host pointer"), rig.out);
    assert_eq!(on_host, [0]);
}

#[test]
fn divergence_faults() {
    for (name, phrase) in [
        ("barrier_below", "divergent barrier"),
        ("two_barriers", "divergent barrier"),
        ("shuffle_below", "divergent shuffle"),
    ] {
        let rig = Rig::new();
        rig.launch(name, [2, 64], 64);
        CPU.wait(rig.stream).unwrap();
        rig.launch(name, [2, 64], 63);
        rig.expect_fault(HipError::LaunchFailure, phrase);
    }
}

#[test]
fn an_endless_loop_faults_while_other_streams_go_on() {
    thread::scope(|scope| {
        let spinners = [0, 1].map(|with_barrier| {
            scope.spawn(move || {
                let rig = Rig::new();
                rig.launch("spin", [1, 4], with_barrier);
                rig.expect_fault(HipError::LaunchTimeOut, "endless loop");
            })
        });
        let rig = Rig::new();
        while !spinners.iter().all(|spinner| spinner.is_finished()) {
            rig.launch("write_at", [1, 1], 0);
            assert_eq!(rig.download(1).unwrap(), [7]);
            thread::sleep(std::time::Duration::from_millis(20));
        }
    });
}

#[test]
fn a_fault_stops_its_own_stream_only() {
    let rig = Rig::new();
    rig.launch("read_at", [1, 1], -1);
    rig.launch("write_at", [1, 1], 0);
    for _ in 0..2 {
        rig.expect_fault(HipError::IllegalAddress, "kernel read_at");
    }
    let other = Rig { out: rig.out, ..Rig::new() };
    other.launch("write_at", [1, 1], 1);
    assert_eq!(other.download(2).unwrap(), [-1, 7]);
}

#[test]
fn work_waits_for_a_wait_on_its_own_stream() {
    let rig = Rig::new();
    let observer = Rig { out: rig.out, ..Rig::new() };
    rig.launch("write_at", [1, 1], 0);
    assert_eq!(observer.download(1).unwrap(), [-1]);
    CPU.wait(rig.stream).unwrap();
    assert_eq!(observer.download(1).unwrap(), [7]);
}

#[test]
fn freed_memory_serves_earlier_work_only() {
    let rig = Rig::new();
    rig.launch("write_at", [1, 1], 0);
    CPU.free(rig.out).unwrap();
    CPU.wait(rig.stream).unwrap();
    assert_eq!(rig.download(1).unwrap_err().code, HipError::InvalidValue);
    assert_eq!(CPU.free(rig.out).unwrap_err().code, HipError::InvalidValue);
}

#[test]
fn fresh_and_shared_memory_are_poisoned() {
    let rig = Rig::new();
    assert_eq!(rig.download(INTS).unwrap(), [-1; INTS]);
    CPU.zero(rig.out, 16, rig.stream).unwrap();
    rig.launch("read_fresh_shared", [3, 1], 0);
    assert_eq!(rig.download(4).unwrap(), [-1, -1, -1, 0]);
}

#[test]
fn orders_and_warp_sizes_vary_alike_on_every_stream() {
    let roll_calls = || {
        let mut rig = Rig::new();
        [(); 4].map(|()| {
            rig.out = CPU.allocate(4 * 26).unwrap();
            rig.launch("roll_call", [3, 8], 0);
            rig.download(26).unwrap()
        })
    };
    let logs = roll_calls();
    let distinct = |part: fn(&Vec<i32>) -> i32| logs.iter().map(part).collect::<BTreeSet<_>>();
    assert_eq!(distinct(|log| log[0]), [32, 64].into());
    assert!(distinct(|log| log[2] % 8).len() >= 3, "first threads: {logs:?}");
    assert!(distinct(|log| log[2] / 8).len() >= 2, "first blocks: {logs:?}");
    assert_eq!(logs, roll_calls());
}

#[test]
fn barriers_and_shuffles_deliver_in_any_order() {
    let (rig, mut random) = (Rig::new(), fastrand::Rng::with_seed(2));
    for _ in 0..60 {
        let threads = 1 << random.u32(0..=7);
        let flip = random.i32(0..threads.min(32));
        rig.launch("pass_around", [2, threads.into()], flip.into());
        let expected: Vec<_> = (0..threads).map(|t| ((t ^ flip) + 1) % threads).collect();
        assert_eq!(rig.download(threads as usize).unwrap(), expected);
    }
}

#[test]
fn a_pinned_warp_size_holds_for_every_launch() {
    for warp_size in [32, 64] {
        let rig = Rig::new();
        let queue = Queue::new(0, false, Some(warp_size));
        let rig = Rig { stream: Stream(CPU.streams.add(queue)), ..rig };
        for _ in 0..4 {
            rig.launch("roll_call", [1, 1], 0);
            assert_eq!(rig.download(1).unwrap(), [warp_size as i32]);
        }
    }
}

#[test]
fn later_turns_run_first_unless_they_wait() {
    let relay = |lag| {
        let rig = Rig::new();
        CPU.zero(rig.out, 4 * 5, rig.stream).unwrap();
        rig.launch("relay", [3, 4], lag);
        rig
    };
    assert_eq!(relay(0).download(5).unwrap()[2..], [1, 2, 3]);
    assert_eq!(relay(2).download(5).unwrap()[2..], [1, 1, 1]);
    relay(-1).expect_fault(HipError::LaunchTimeOut, "no running block");
}

#[test]
fn mistaken_calls_are_refused() {
    let rig = Rig::new();
    assert_eq!(CPU.allocate(usize::MAX).unwrap_err().code, HipError::OutOfMemory);
    assert!(CPU.copy(rig.out, rig.out, 4, CopyKind::HostToDevice, rig.stream).is_err());
    let grid = LIMITS.grid([1, 1], [1, 1, 1]);
    let too_few = Launch { kernel: probe("write_at"), grid, arguments: &[&1_i64] };
    assert!(CPU.launch(&too_few, rig.stream).unwrap_err().message.contains("do not match"));
    CPU.destroy_stream(rig.stream).unwrap();
    assert_eq!(CPU.wait(rig.stream).unwrap_err().code, HipError::InvalidHandle);
}
