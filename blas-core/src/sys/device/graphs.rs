//! Runs a call as a captured graph.

use super::paging::Driver;
use super::runtime::{Answer, Procedure, Runtime};
use crate::sys::function::out;

const CAPTURE_THREAD_LOCAL: usize = 1;
/// Updating an executable graph is far cheaper than making one. HIP's call is left alone: no AMD
/// GPU has shown that it can be trusted with a verdict.
const UPDATE: &str = "cuGraphExecUpdate_v2";

/// The executable form of the last graph, or null.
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
        let mut graph = 0_usize;
        // SAFETY: the arguments follow the declarations, and the graph outlives its launch.
        unsafe {
            runtime.call(Procedure::BeginCapture, &[stream, CAPTURE_THREAD_LOCAL])?;
            let result = enqueue();
            runtime.call(Procedure::EndCapture, &[stream, out(&mut graph)])?;
            self.load(runtime, graph)?;
            runtime.call(Procedure::LaunchGraph, &[self.0, stream])?;
            runtime.call(Procedure::Wait, &[stream])?;
            runtime.call(Procedure::DestroyGraph, &[graph])?;
            Ok(result)
        }
    }

    /// # Safety
    /// The graph must be a live one of the runtime.
    unsafe fn load(&mut self, runtime: &Runtime, graph: usize) -> Answer {
        let find = || Driver::under(runtime)?.cuda_function(UPDATE);
        let mut why_not = [0_usize; 3];
        // SAFETY: the arguments follow the declarations. A runtime over CUDA gives out CUDA's handles.
        unsafe {
            if self.0 != 0 {
                // It fails, harmlessly, if the graph has another shape.
                let arguments = [self.0, graph, out(&mut why_not)];
                let update = runtime.update_graph.get_or_init(find);
                if update.is_some_and(|update| update.call_words::<i32>(&arguments) == 0) {
                    return Ok(());
                }
                runtime.call(Procedure::DestroyExecutable, &[std::mem::take(&mut self.0)])?;
            }
            runtime.call(Procedure::Instantiate, &[out(&mut self.0), graph, 0, 0, 0])
        }
    }
}
