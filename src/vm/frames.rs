//! Pushing and popping the frames that the handlers cannot: natives, synchronized methods, first
//! calls, and the calls that the VM makes itself.

use super::{Vm, report};
use crate::classfile::flags;
use crate::runtime::*;
use crate::{interpreter, library};

/// On average, a frame may have this many slots.
const SLOTS_PER_FRAME: usize = 256;

impl Vm {
    /// Serves the call op at `ip`, in the top frame.
    pub(super) fn call(&mut self, id: MethodId, ip: Ip) -> Result<()> {
        let state = &mut self.state;
        let base = (state.stack.top().base + ip.a) as usize;
        let method = state.area.method(id);
        let plain = method.has_code() && method.native.is_none();
        let phase = if method.is(flags::SYNCHRONIZED) { Phase::Entering } else { Phase::Before };
        self.check_depth(id, base)?;
        if self.state.reports_on(self.state.stack.top().method) {
            report::call(&mut self.state, id, base);
        }
        let state = &mut self.state;
        if matches!(state.area.entries[id.0 as usize], Entry::RunLoop) {
            interpreter::prepare_entry(state, id);
        }
        // The library's return is reported when its frame comes back here.
        let reports_return = state.reports_on(state.stack.top().method) && !state.area.is_watched(id);
        if plain && !reports_return {
            self.push_frame(Frame { phase, ..Frame::new(id, base, ip.offset(1), ip.a) });
        } else {
            self.push_continued(id, base, Then::Complete, Ref::NULL);
        }
        Ok(())
    }

    /// Calls a method on the VM's own behalf, above whatever the thread was doing.
    pub(super) fn upcall(&mut self, call: Upcall) -> Result<()> {
        let base = self.state.stack.end(&self.state.area);
        if !call.quiet {
            self.check_depth(call.method, base)?;
        }
        self.push_continued(call.method, base, call.then, call.kept);
        self.state.stack.slots[base..base + call.arguments.len()].copy_from_slice(&call.arguments);
        if call.quiet {
            self.state.set_quiet(Quiet::Everything);
        }
        Ok(())
    }

    fn check_depth(&self, id: MethodId, base: usize) -> Result<()> {
        let (state, limit) = (&self.state, self.state.depth_limit());
        let too_deep =
            state.stack.frames.len() >= limit || base > limit.saturating_mul(SLOTS_PER_FRAME).clamp(1 << 20, 1 << 30);
        if too_deep && state.area.method(id).native.is_none() {
            Trap::Raise("java/lang/StackOverflowError", None).into()
        } else {
            Ok(())
        }
    }

    fn push_frame(&mut self, frame: Frame) {
        let stack = &mut self.state.stack;
        stack.frames.push(frame);
        let end = stack.end(&self.state.area);
        if end > stack.slots.len() {
            stack.slots.resize(end + 256, 0);
        }
    }

    fn push_continued(&mut self, method: MethodId, base: usize, then: Then, kept: Ref) {
        let Thread { quiet, last_step: step, .. } = *self.state.thread();
        self.push_frame(Frame { phase: Phase::Entering, ..Frame::new(method, base, Ip::run_loop(), 0) });
        self.state.stack.continuations.push(Continuation { then, method, base: base as u32, kept, quiet, step });
    }

    /// Starts the top frame: takes its monitor, and runs it if it is native.
    pub(super) fn enter(&mut self) -> Result<()> {
        let (id, arguments) = (self.state.stack.top().method, Args(self.state.stack.fp()));
        let method = self.state.area.method(id);
        let (access, native, has_code) = (method.flags, method.native, method.has_code());
        if access & flags::SYNCHRONIZED != 0 && self.state.stack.top_mut().lock.is_null() {
            let object = self.state.method_monitor(id, arguments.0);
            self.state.lock(object)?;
            self.state.stack.top_mut().lock = object;
        }
        let Some(native) = native else {
            if !has_code {
                return library::missing_native(&self.state, id).and_then(|value| self.finish_native(value));
            }
            self.state.stack.top_mut().phase = Phase::Before;
            return Ok(());
        };
        let work = native.work.map_or(0, |work| work(&self.state, arguments));
        let steps_aside = native.intrinsic && self.state.area.is_watched(id);
        match if steps_aside { Trap::Bytecode.into() } else { (native.run)(&mut self.state, arguments) } {
            Ok(value) => {
                self.state.charge(work);
                self.finish_native(value)
            }
            // The bytecode is charged as the intrinsic would have been, so watching it changes nothing.
            Err(trap) if matches!(*trap, Trap::Bytecode) => {
                self.state.charge(work);
                self.state.set_quiet(self.state.thread().quiet.max(Quiet::Instructions));
                self.state.stack.top_mut().phase = Phase::Before;
                Ok(())
            }
            Err(trap) => Err(trap),
        }
    }

    fn finish_native(&mut self, value: Value) -> Result<()> {
        self.state.exit_frame_monitors()?;
        self.state.stack.frames.pop();
        self.resume(Ok(value))
    }

    /// A frame that the run loop pushed has returned.
    pub(super) fn returned(&mut self) -> Result<()> {
        let base = self.state.stack.continuations.last().expect("a frame that the run loop pushed").base as usize;
        self.resume(Ok(self.state.stack.slots[base]))
    }

    /// Does what was to follow the frame that has just been popped.
    pub(super) fn resume(&mut self, outcome: Outcome) -> Result<()> {
        let state = &mut self.state;
        let Continuation { then, method, kept, quiet, step, .. } =
            state.stack.continuations.pop().expect("a continuation");
        state.set_quiet(quiet);
        // Events from here on are those of the instruction that waited for the frame.
        if step.is_some() && !matches!(then, Then::Task) && outcome.is_ok() {
            state.thread_mut().last_step = step;
        }
        match (then, outcome) {
            (Then::Complete, Err(exception)) => Trap::Throw(exception).into(),
            (Then::Complete, Ok(value)) => {
                let ty = state.area.method(method).return_type();
                if state.reports_on(state.stack.top().method)
                    && !(state.area.is_watched(method) && state.area.method(method).has_code())
                {
                    state.report(What::Return { method, value: state.typed(ty, value) });
                }
                interpreter::complete(state, value, ty.width());
                Ok(())
            }
            (Then::Native(second_half), _) => {
                let arguments = Args(state.stack.fp());
                second_half(state, arguments, outcome, kept).and_then(|value| self.finish_native(value))
            }
            (Then::Initialized(classes), _) => self.initializer_ended(classes, outcome.err()),
            (Then::Loaded(request), _) => library::loader_answered(state, &request, outcome),
            (Then::Resolved(site), _) => library::library_resolved(state, site, outcome, kept),
            (Then::Task, _) => self.task_ended(outcome),
        }
    }
}
