//! Runs a call as a captured graph.

use super::paging::Driver;
use super::runtime::{Answer, Procedure, Runtime};
use crate::sys::Function;
use crate::sys::function::out;

const CAPTURE_THREAD_LOCAL: usize = 1;

/// The executable form of the last graph if it can be updated, and otherwise null.
#[derive(Default)]
pub struct Executable(pub(super) usize);

impl Executable {
    /// Captures what `enqueue` puts on the stream, and runs that to its end instead.
    ///
    /// # Safety
    /// The stream must be live, and each call must give the same runtime.
    pub(super) unsafe fn run_captured<R>(
        &mut self,
        runtime: &Runtime,
        stream: usize,
        enqueue: impl FnOnce() -> R,
    ) -> Answer<R> {
        let update = *runtime.update_graph.get_or_init(|| find_update(runtime));
        let (mut graph, mut why_not) = (0_usize, [0_usize; 3]);
        // SAFETY: the arguments follow the declarations, and the graph outlives its launch. The
        // bundled backend on CUDA gives out CUDA's handles.
        unsafe {
            runtime.call(Procedure::BeginCapture, &[stream, CAPTURE_THREAD_LOCAL])?;
            let result = enqueue();
            runtime.call(Procedure::EndCapture, &[stream, out(&mut graph)])?;
            // An update fails if the graph has another shape.
            if let Some(update) = update.filter(|_| self.0 != 0)
                && update.call_words::<i32>(&[self.0, graph, out(&mut why_not)]) != 0
            {
                self.destroy(runtime)?;
            }
            if self.0 == 0 {
                runtime.call(Procedure::Instantiate, &[out(&mut self.0), graph, 0, 0, 0])?;
            }
            runtime.call(Procedure::LaunchGraph, &[self.0, stream])?;
            runtime.call(Procedure::Wait, &[stream])?;
            if update.is_none() {
                self.destroy(runtime)?;
            }
            runtime.call(Procedure::DestroyGraph, &[graph])?;
            Ok(result)
        }
    }

    /// # Safety
    /// It must be a live one of the runtime.
    unsafe fn destroy(&mut self, runtime: &Runtime) -> Answer {
        // SAFETY: passed on to the caller.
        unsafe { runtime.call(Procedure::DestroyExecutable, &[std::mem::take(&mut self.0)]) }
    }
}

/// Updating an executable is far cheaper than making one, but is trusted only with the bundled
/// kernels: going from one of cuBLAS's to another, CUDA can report success and compute wrongly.
fn find_update(runtime: &Runtime) -> Option<Function> {
    let driver = runtime.symbols.is_bundled().then(|| Driver::under(runtime))??;
    driver.cuda_function("cuGraphExecUpdate_v2")
}
