//! Work on several threads whose results are taken in order, so that output never depends on the threads.

use crate::optimisation::Switches;
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

/// Formulas are evaluated by recursion; this is far more than the deepest allowed one needs.
pub(crate) const STACK_BYTES: usize = 64 << 20;
/// How many results may wait, for each thread, behind a slow one.
const WAITING_PER_THREAD: usize = 4;

pub(crate) fn available_threads() -> usize {
    // Finding out takes reading several files.
    static THREADS: OnceLock<usize> = OnceLock::new();
    *THREADS.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// For recursion over formulas on behalf of a caller whose own stack may be small, as that of a test is.
/// `work` gets `input` on another thread, or on this one if the system has none to give.
pub(crate) fn on_large_stack<I: Send, T: Send>(input: I, work: impl Fn(I) -> T + Sync) -> T {
    let mut input = Some(input);
    let mut run = || input.take().map(&work);
    let done = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &mut run).ok()?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    done.or_else(run).expect("a thread that was not started has not taken the input")
}

struct Queue<'t, R, E> {
    next: usize,
    /// A place for each result from `next` on, and how many of them are filled.
    places: VecDeque<Option<R>>,
    waiting: usize,
    take: &'t mut (dyn FnMut(R) -> Result<(), E> + Send),
    failure: Option<E>,
    stopped: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `on_exit` even when a thread unwinds, so that the others do not wait for it.
struct Farewell<F: Fn()>(F);

impl<F: Fn()> Drop for Farewell<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

/// Passes `work(item)` to `take` for each item, in order, until `take` fails. Each thread has its own scratch state.
pub(crate) fn in_order<T: Send, S: Default, R: Send, E: Send>(
    threads: usize,
    mut items: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut S, T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    share_out(threads, &mut items, &work, &mut take)
}

/// It takes trait objects, so that it is not compiled again for each caller. An item is far more work than a call.
fn share_out<T: Send, S: Default, R: Send, E: Send>(
    threads: usize,
    items: &mut (dyn Iterator<Item = T> + Send),
    work: &(dyn Fn(&mut S, T) -> R + Sync),
    take: &mut (dyn FnMut(R) -> Result<(), E> + Send),
) -> Result<(), E> {
    // A thread is started only for an item that it could take.
    let head: Vec<T> = items.take(threads.max(1)).collect();
    let (threads, items) = (head.len(), head.into_iter().chain(items));
    if threads <= 1 {
        let mut scratch = S::default();
        return items.into_iter().try_for_each(|item| take(work(&mut scratch, item)));
    }
    let items = Mutex::new(items.enumerate());
    let queue = Mutex::new(Queue { next: 0, places: VecDeque::new(), waiting: 0, take, failure: None, stopped: false });
    let progress = Condvar::new();
    let worker = || {
        let _farewell = Farewell(|| {
            lock(&queue).stopped |= std::thread::panicking();
            progress.notify_all();
        });
        let mut scratch = S::default();
        loop {
            let Some((position, item)) = lock(&items).next() else { return };
            let result = work(&mut scratch, item);
            let mut queue = lock(&queue);
            queue.deliver(position, result);
            progress.notify_all();
            let full = |queue: &mut Queue<R, E>| !queue.stopped && queue.waiting > WAITING_PER_THREAD * threads;
            if progress.wait_while(queue, full).unwrap_or_else(PoisonError::into_inner).stopped {
                return;
            }
        }
    };
    on_threads(threads, &worker);
    lock(&queue).failure.take().map_or(Ok(()), Err)
}

/// The thread at hand is one of them.
fn on_threads(threads: usize, worker: &(dyn Fn() + Sync)) {
    let switches = Switches::of_thread();
    std::thread::scope(|scope| {
        let spawn = || std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || switches.run(worker));
        // If the system has no thread to give, the others do its share.
        let others: Vec<_> = (1..threads).filter_map(|_| spawn().ok()).collect();
        worker();
        for other in others {
            let ((), counters) = other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            counters.add_to_thread();
        }
    });
}

impl<R, E> Queue<'_, R, E> {
    fn deliver(&mut self, position: usize, result: R) {
        let place = position - self.next;
        self.places.resize_with(self.places.len().max(place + 1), || None);
        self.places[place] = Some(result);
        self.waiting += 1;
        while let Some(result) = self.places.front_mut().filter(|_| !self.stopped).and_then(Option::take) {
            self.places.pop_front();
            (self.next, self.waiting) = (self.next + 1, self.waiting - 1);
            self.failure = (self.take)(result).err();
            self.stopped = self.failure.is_some();
        }
    }
}
