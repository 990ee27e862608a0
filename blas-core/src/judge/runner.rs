//! Makes the calls of a case: once, repeatedly, or from several threads.

use super::{Attempt, Failure, Prepared, Symptom, assess};
use crate::Result;
use crate::call::{Call, Image};
use crate::case::{Layout, Problem};
use crate::dialect::{Dialect, Entry};
use crate::spec::Kind;
use crate::sys::{DeviceSession, Function, HostSession, Library, Reply, Watch};
use std::sync::Barrier;

/// An entry point that a library has.
#[derive(Clone)]
pub struct Callee {
    pub entry: Entry,
    pub function: Function,
}

impl Callee {
    pub fn find(library: &Library, entry: Entry) -> Result<Self> {
        Ok(Self { function: library.require(&entry.symbol)?, entry })
    }
}

/// The way in which a call reaches a device library. A CPU library has only one.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    Usual,
    Graph,
    /// Another handle and stream, on this device.
    Other(usize),
}

pub struct Runner<'a> {
    library: &'a Library,
    host: HostSession,
    /// The device of the usual route.
    device: usize,
    sessions: Vec<((Dialect, Route), DeviceSession<'a>)>,
    /// The last call made.
    pub call: Call,
    pub reply: Reply,
    /// How many calls have been made.
    pub calls: u64,
    /// The bytes of each call that the device was too small for.
    pub too_large: Vec<usize>,
}

impl<'a> Runner<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self::on_device(library, 0)
    }

    pub fn on_device(library: &'a Library, device: usize) -> Self {
        Self {
            library,
            host: HostSession::default(),
            device,
            sessions: Vec::new(),
            too_large: Vec::new(),
            call: Call::default(),
            reply: Reply::default(),
            calls: 0,
        }
    }

    pub fn judge(&mut self, callee: &Callee, attempt: Attempt) -> Result<Option<Failure>> {
        match self.judge_once(callee, attempt)? {
            None if self.reply.lacks_memory => Ok(None),
            None if attempt.layout.rivals > 0 => self.judge_among_rivals(callee, attempt),
            None if attempt.layout.repeats > 0 => self.judge_repeats(callee, attempt),
            outcome => Ok(outcome),
        }
    }

    fn judge_once(&mut self, callee: &Callee, attempt: Attempt) -> Result<Option<Failure>> {
        self.stage(callee, attempt);
        self.make(callee, Route::Usual)?;
        Ok(assess(&callee.entry, attempt, &mut self.call, &self.reply))
    }

    fn stage(&mut self, callee: &Callee, attempt: Attempt) {
        self.call.stage(&callee.entry, attempt.problem, attempt.prepared, attempt.layout);
    }

    fn make(&mut self, callee: &Callee, route: Route) -> Result<()> {
        let (dialect, function) = (callee.entry.dialect, callee.function);
        self.calls += 1;
        if dialect.is_netlib() {
            self.reply = self.host.run(function, &mut self.call)?;
            return Ok(());
        }
        let (key, device) = match route {
            Route::Other(device) => ((dialect, route), device),
            _ => ((dialect, Route::Usual), self.device),
        };
        let found = self.sessions.iter().position(|(known, _)| *known == key);
        if found.is_none() {
            self.sessions.push((key, DeviceSession::open(self.library, dialect, device, true)?));
        }
        let place = found.unwrap_or(self.sessions.len() - 1);
        self.reply = self.sessions[place].1.run(
            function,
            &callee.entry.symbol,
            &mut self.call,
            route == Route::Graph,
        )?;
        if self.reply.device_fault.is_some() || self.reply.capture_error.is_some() {
            self.sessions.clear();
        } else if self.reply.lacks_memory {
            self.calls -= 1;
            self.too_large.push(self.call.bytes());
        }
        Ok(())
    }

    fn judge_repeats(&mut self, callee: &Callee, attempt: Attempt) -> Result<Option<Failure>> {
        let entry = &callee.entry;
        let first: Vec<Image> =
            self.call.buffers.iter().map(|buffer| buffer.after.clone()).collect();
        let mut routes = vec![Route::Usual; attempt.layout.repeats as usize];
        if !entry.dialect.is_netlib() {
            let returns_to_host = self
                .call
                .buffers
                .iter()
                .any(|buffer| buffer.in_use && buffer.on_host && buffer.writable);
            // A vendor's library may fetch a scalar from the device.
            let may_fetch = attempt.layout.device_mode
                && !self.library.is_bundled()
                && entry.subject.routine.has(|kind| matches!(kind, Kind::Scalar));
            // A call that waits for its stream cannot be captured.
            let waits = returns_to_host || may_fetch || entry.dialect.is_sparse();
            routes.extend((!waits).then_some(Route::Graph));
            routes.extend((0..self.library.runtime()?.device_count()).map(Route::Other));
        }
        let first_reply = self.reply.clone();
        self.stage(callee, attempt);
        for route in routes {
            self.make(callee, route)?;
            let changed =
                self.call.buffers.iter().zip(&first).position(|(buffer, first)| {
                    buffer.in_use && buffer.after.bytes() != first.bytes()
                });
            // What equals the first call in every bit has passed with it.
            if self.reply.lacks_memory || changed.is_none() && self.reply == first_reply {
                continue;
            }
            let failure = assess(entry, attempt, &mut self.call, &self.reply).or_else(|| {
                changed.map(|param| self.changed_bits(entry, param, &first[param], route))
            });
            if let Some(failure) = failure {
                return Ok(Some(Failure { in_graph: route == Route::Graph, ..failure }));
            }
            self.stage(callee, attempt);
        }
        Ok(None)
    }

    fn changed_bits(&self, entry: &Entry, param: usize, first: &Image, route: Route) -> Failure {
        let buffer = &self.call.buffers[param];
        let how = match route {
            Route::Usual => "when the call is repeated".to_owned(),
            Route::Graph => "in a captured graph".to_owned(),
            Route::Other(device) => format!("on another handle and stream of device {device}"),
        };
        let byte = first
            .bytes()
            .iter()
            .zip(buffer.after.bytes())
            .position(|(first, now)| first != now)
            .unwrap_or(0);
        let real = buffer.element.real();
        let [first, then] =
            [first, &buffer.after].map(|image| real.show(image.get(real, byte / real.bytes())));
        let headline =
            format!("the bits of {} change {how}", entry.subject.routine.params[param].name);
        Failure::new(Symptom::Unrepeatable, headline).with("first", first).with("then", then)
    }

    /// Each thread has data of its own, or a buffer that the library wrongly shares would not show.
    fn judge_among_rivals(&mut self, callee: &Callee, attempt: Attempt) -> Result<Option<Failure>> {
        let (library, layout) = (self.library, Layout { rivals: 0, ..*attempt.layout });
        let problems = Problem::rivals(attempt.problem, attempt.layout.rivals);
        let prepared: Vec<_> = problems
            .filter_map(|problem| {
                Some((Prepared::new(callee.entry.contract(), &problem, &layout)?, problem))
            })
            .collect();
        let start = Barrier::new(prepared.len());
        let race = |(prepared, problem): &(Prepared, Problem)| {
            let mut runner = Runner::new(library);
            start.wait();
            (0..=layout.repeats).find_map(|_| {
                runner
                    .judge_once(callee, Attempt { problem, prepared, layout: &layout })
                    .transpose()
            })
        };
        let outcome = Watch::current().inside(|| {
            std::thread::scope(|scope| {
                let threads: Vec<_> =
                    prepared.iter().map(|rival| scope.spawn(|| race(rival))).collect();
                threads.into_iter().find_map(|thread| {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
            })
        });
        self.calls += prepared.len() as u64 * u64::from(layout.repeats + 1);
        let among_rivals = |failure: Failure| Failure {
            symptom: Symptom::Race,
            headline: format!("while other threads call it, {}", failure.headline),
            ..failure
        };
        Ok(outcome.transpose()?.map(among_rivals))
    }
}
