//! Monitors (JVMS 2.11.10, JLS 17.2). Only a monitor that is held takes any memory.

use super::*;

#[derive(Clone)]
pub struct Lock {
    pub object: Ref,
    pub owner: ThreadId,
    pub entries: u32,
    /// Some thread may be blocked on it.
    contended: bool,
}

const ILLEGAL_STATE: &str = "java/lang/IllegalMonitorStateException";

fn not_owner<T>() -> Result<T> {
    raise(ILLEGAL_STATE, "current thread is not owner")
}

impl State {
    /// The lock's index. Locks nest, so the search from the end is short.
    fn find_lock(&self, object: Ref) -> Option<usize> {
        if self.heap.is_locked(object) { self.locks.iter().rposition(|lock| lock.object == object) } else { None }
    }

    fn own_lock(&self, object: Ref) -> Option<usize> {
        self.find_lock(object).filter(|&index| self.locks[index].owner == self.scheduler.current)
    }

    pub fn lock_owner(&self, object: Ref) -> Option<ThreadId> {
        self.find_lock(object).map(|index| self.locks[index].owner)
    }

    /// Enters the monitor unless another thread holds it.
    pub fn try_lock(&mut self, object: Ref) -> bool {
        let owner = self.scheduler.current;
        match self.find_lock(object).map(|index| &mut self.locks[index]) {
            Some(lock) if lock.owner == owner => lock.entries = lock.entries.saturating_add(1),
            Some(lock) => {
                lock.contended = true;
                return false;
            }
            None => {
                self.heap.set_locked(object, true);
                let contended = std::mem::take(&mut self.thread_mut().successor);
                self.locks.push(Lock { object, owner, entries: 1, contended });
            }
        }
        true
    }

    pub fn lock(&mut self, object: Ref) -> Result<()> {
        if self.try_lock(object) { Ok(()) } else { self.block(Status::Blocked(object), None) }
    }

    /// Exits the monitor if that is allowed and wakes nobody.
    pub fn try_unlock(&mut self, object: Ref) -> bool {
        self.own_lock(object).filter(|&index| !self.locks[index].contended).map(|index| self.exit(index)).is_some()
    }

    fn unlock(&mut self, object: Ref) -> Result<()> {
        self.own_lock(object).map_or_else(not_owner, |index| {
            self.exit(index);
            Ok(())
        })
    }

    /// The object on which a call of a synchronized method, with these arguments, synchronizes.
    #[inline]
    pub fn method_monitor(&mut self, id: MethodId, arguments: Fp) -> Ref {
        let method = self.area.method(id);
        if method.is(crate::classfile::flags::STATIC) { self.mirror(method.class) } else { arguments.get(0) }
    }

    /// Exits the monitor of the top frame, which is about to end, if its method is synchronized. A frame
    /// must have exited all others that it entered (JVMS 2.11.10); if not, that is done now, and throws.
    pub fn exit_frame_monitors(&mut self) -> Result<()> {
        let forgotten = std::mem::take(&mut self.stack.top_mut().entered);
        for _ in 0..forgotten {
            if let Some(index) = self.locks.iter().rposition(|lock| lock.owner == self.scheduler.current) {
                self.exit(index);
            }
        }
        if forgotten > 0 {
            return Trap::Raise(ILLEGAL_STATE, None).into();
        }
        std::mem::take(&mut self.stack.top_mut().lock).non_null().map_or(Ok(()), |object| self.unlock(object))
    }

    /// `monitorexit`. A frame can exit only what it has entered.
    pub fn exit_monitor(&mut self, object: Ref) -> Result<()> {
        let frame = self.stack.top();
        if self.own_lock(object).is_none() || frame.entered == 0 && frame.lock != object {
            return Trap::Raise(ILLEGAL_STATE, None).into();
        }
        self.stack.top_mut().entered = frame.entered.saturating_sub(1);
        self.unlock(object)
    }

    fn exit(&mut self, index: usize) {
        self.locks[index].entries -= 1;
        if self.locks[index].entries == 0 {
            self.release(index);
        }
    }

    /// The thread that has been blocked longest tries again, and wakes the next in its turn. When the host
    /// explores schedules, any of them may win.
    fn release(&mut self, index: usize) -> u32 {
        let lock = self.locks.remove(index);
        self.heap.set_locked(lock.object, false);
        let queue = lock.contended.then(|| Queue::Monitor(self.heap.id(lock.object)));
        if let Some(queue) = queue.filter(|_| self.scheduler.manual) {
            self.wake_all(queue);
        } else if let Some(id) = queue.and_then(|queue| self.first_in(queue)) {
            self.threads[id.0 as usize].successor = true;
            self.wake(id);
        }
        lock.entries
    }

    /// Releases whatever an ending thread still holds.
    pub fn release_all(&mut self) {
        while let Some(index) = self.locks.iter().position(|lock| lock.owner == self.scheduler.current) {
            self.release(index);
        }
    }

    /// The first half of `Object.wait`: releases the monitor and joins its wait set.
    pub fn wait<T>(&mut self, object: Ref, nanoseconds: Option<u64>) -> Result<T> {
        let Some(index) = self.own_lock(object) else { return not_owner() };
        self.thread_mut().saved_entries = self.release(index);
        self.thread_mut().resuming = true;
        self.block(Status::Waiting(object), nanoseconds)
    }

    /// The second half: enters the monitor as many times as before.
    pub fn end_wait(&mut self, object: Ref) -> Result<()> {
        self.lock(object)?;
        let entries = self.thread().saved_entries;
        self.locks.last_mut().expect("the lock just taken").entries = entries;
        self.thread_mut().resuming = false;
        Ok(())
    }

    /// Moves up to `count` waiting threads, longest waiting first, to the queue for the monitor.
    pub fn notify(&mut self, object: Ref, count: usize) -> Result<()> {
        let Some(index) = self.own_lock(object) else { return not_owner() };
        for _ in 0..count {
            let Some(id) = self.first_in(Queue::Notification(self.heap.id(object))) else { break };
            self.set_status(id, Status::Blocked(object), None);
            self.locks[index].contended = true;
            self.charge(50);
            self.threads[id.0 as usize].notified = true;
        }
        Ok(())
    }
}
