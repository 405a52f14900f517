//! A whole run. Recording it takes checkpoints and a few samples; any question about it is answered by a replay.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::machine::{Machine, SLICE, STOP_COST};
use super::result::check_sound;
use super::{
    Datum, Error, Event, EventKind, Filter, Frame, Launch, Pulse, Result, Step, Summary, Timeline, event, names,
};
use crate::vm::{Stop, Until};

const MOST_SAMPLES: usize = 8192;
/// The instructions between two samples, at first.
const FIRST_STRIDE: u64 = 1024;
/// A run of at most so many steps and instructions is replayed for an exact overview.
const SHORT_RUN: (u64, u64) = (200_000, 20_000_000);

/// The most steps in one list or table, in millions. An endless loop leaves a trace with more than memory can list.
const MOST_STEPS: usize = 20;
/// The same for events and the like, which are larger.
const MOST_RECORDS: usize = 4;

fn check_count(count: usize, millions: usize, things: &str) -> Result<()> {
    if count <= millions * 1_000_000 {
        return Ok(());
    }
    let hint = "trace less of the run, with limits=jvmlab.Limits(steps=...), or use a hook";
    Err(Error::Other(format!("that would list more than {millions} million {things}: {hint}")))
}

/// Fails if so many steps are too many to list.
pub fn check_listable(steps: usize) -> Result<()> {
    check_count(steps, MOST_STEPS, "steps")
}

pub struct Trace {
    pub timeline: Arc<Timeline>,
    pub summary: Summary,
    samples: Vec<Sample>,
}

/// The run, at or just before one step.
#[derive(Clone, Copy)]
struct Sample {
    step: u64,
    depth: usize,
    thread: u32,
    /// Running totals, which tell whether there was any between two samples.
    unwound: u64,
    collections: u64,
}

impl Sample {
    fn of(machine: &mut Machine) -> Sample {
        let (step, thread) = (machine.steps(), machine.scheduler.current.0);
        Sample { step, thread, depth: machine.depth(), unwound: machine.unwound, collections: machine.heap.collections }
    }
}

/// A run cut into equal stretches of steps.
#[derive(Default)]
pub struct Overview {
    /// For each stretch, the greatest depth that was seen.
    pub depth: Vec<usize>,
    /// For each stretch, the thread at its start.
    pub thread: Vec<u32>,
    /// At most one step of each stretch.
    pub throws: Vec<u64>,
    pub collections: Vec<u64>,
}

impl Trace {
    pub fn of(launch: &Launch, pulse: &mut Pulse) -> Result<Trace> {
        Trace::record(launch.machine()?, pulse)
    }

    pub(super) fn record(mut head: Machine, pulse: &mut Pulse) -> Result<Trace> {
        let mut checkpoints = Timeline::begin(&mut head, pulse)?;
        let (mut samples, mut stride, mut due) = (vec![Sample::of(&mut head)], FIRST_STRIDE, 0);
        while !head.is_over() {
            let before = head.work();
            head.run(&Until { work: stride.min(SLICE), ..Until::END });
            if head.work() >= due || head.is_over() {
                if samples.len() == MOST_SAMPLES {
                    let merge = |pair: &[Sample]| Sample { depth: pair[0].depth.max(pair[1].depth), ..pair[0] };
                    (samples, stride) = (samples.chunks(2).map(merge).collect(), stride * 2);
                }
                samples.push(Sample::of(&mut head));
                due = head.work() + stride;
            }
            checkpoints.offer(&mut head);
            pulse.beat(head.work() - before + STOP_COST, head.steps())?;
        }
        check_sound(head.vm.ending.as_ref())?;
        let steps = head.steps();
        let timeline = Timeline::new(head, checkpoints);
        Ok(Trace { summary: Summary { end: timeline.step(steps) }, timeline, samples })
    }

    pub fn steps(&self) -> u64 {
        self.summary.end.index
    }

    /// Replays the run, and shows `visit` each step that the filter lets through.
    fn scan(
        &self,
        filter: &Filter,
        pulse: &mut Pulse,
        mut visit: impl FnMut(&mut Machine) -> Result<()>,
    ) -> Result<()> {
        let (mut machine, mut from) = (self.timeline.rewind(), 0);
        while from < self.steps() && filter.advance(&mut machine, from, self.steps() - 1, pulse)? {
            visit(&mut machine)?;
            from = machine.steps() + 1;
        }
        Ok(())
    }

    /// The indices of the steps that the filter lets through.
    pub fn find(&self, filter: &Filter, pulse: &mut Pulse) -> Result<Vec<u64>> {
        let mut found = Vec::new();
        self.scan(filter, pulse, |machine| {
            found.push(machine.steps());
            check_listable(found.len())
        })?;
        Ok(found)
    }

    /// The events of these kinds, in order.
    pub fn events(&self, kinds: &[EventKind], pulse: &mut Pulse) -> Result<Vec<Event>> {
        let (mut machine, mut events, mut count) = (self.timeline.rewind(), Vec::new(), 0);
        machine.vm.state.listen(true);
        while machine.drive(&Until::END, pulse)? == Stop::Events {
            let new = event::take(&mut machine, &self.timeline, |it| kinds.contains(&EventKind::of(&it.what)));
            count += new.iter().map(Event::weight).sum::<usize>();
            check_count(count, MOST_RECORDS, "events and objects")?;
            events.extend(new);
        }
        Ok(events)
    }

    /// Each value that a variable takes in each call of a method, with the first step that shows it.
    /// The variable is a name, or the number of a slot.
    pub fn history(&self, method: &str, variable: &str, pulse: &mut Pulse) -> Result<Vec<(Step, Datum)>> {
        let filter = self.summary.end.filter().method(method, None)?;
        let (file, index) = filter.chosen_method().expect("the method just chosen");
        let (code, number) = (file.code(&file.methods[*index]), variable.parse::<usize>().ok());
        let rows = code.iter().flat_map(|code| code.local_variables());
        let known: indexmap::IndexSet<_> = rows.map(|row| file.pool.utf8(row.name).to_owned()).collect();
        if !known.contains(variable) && number.is_none_or(|slot| code.is_none_or(|code| slot >= code.max_locals.into()))
        {
            return Err(names::unknown(&format!("{method} has no variable {variable}"), variable, known));
        }
        let (mut history, mut latest) = (Vec::new(), FxHashMap::default());
        self.scan(&filter, pulse, |machine| {
            let key = (machine.scheduler.current, machine.stack.frames.len() - 1);
            if machine.is_entering() {
                latest.remove(&key);
            }
            let frame = Frame::of(machine, key.0, key.1);
            let mut slots = frame.locals().iter().filter(|slot| slot.kind != crate::verify::Kind::Top);
            let value = slots
                .find(|slot| slot.name() == Some(variable) || Some(slot.index) == number)
                .map(|it| it.value.clone());
            if latest.insert(key, value.clone()).flatten() != value {
                history.extend(value.map(|value| (self.timeline.step(machine.steps()), value)));
            }
            check_count(history.len(), MOST_RECORDS, "values")
        })?;
        Ok(history)
    }

    /// The run in at most `stretches` stretches. For a long run it comes from the samples, and may miss a brief peak.
    pub fn overview(&self, stretches: u64, pulse: &mut Pulse) -> Result<Overview> {
        let (steps, mut exact) = (self.steps(), Vec::new());
        let is_short = steps <= SHORT_RUN.0 && self.summary.instructions() <= SHORT_RUN.1;
        if is_short {
            self.scan(&self.summary.end.filter(), pulse, |machine| {
                exact.push(Sample::of(machine));
                Ok(())
            })?;
            exact.extend(self.samples.last());
        }
        let (samples, count) = (if is_short { &exact } else { &self.samples }, stretches.min(steps));
        let stretch_of = |step: u64| (u128::from(step) * u128::from(count) / u128::from(steps)) as usize;
        let mut overview = Overview::default();
        for pair in samples.windows(2).filter(|_| count > 0) {
            let (sample, next) = (pair[0], pair[1]);
            let step = sample.step.min(steps - 1);
            let (first, last) = (stretch_of(step), stretch_of(next.step.saturating_sub(1).max(step)));
            if overview.depth.len() <= last {
                overview.depth.resize(last + 1, 0);
                overview.thread.resize(last + 1, sample.thread);
            }
            overview.depth[first..=last].iter_mut().for_each(|depth| *depth = sample.depth.max(*depth));
            let throws = (&mut overview.throws, next.unwound > sample.unwound);
            for (marks, happened) in [throws, (&mut overview.collections, next.collections > sample.collections)] {
                if happened && marks.last().is_none_or(|&mark| stretch_of(mark) < first) {
                    marks.push(step);
                }
            }
        }
        Ok(overview)
    }
}
