//! What a front end lends to a session: time, bytes and threads.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;

use anyhow::{Result, anyhow};
use crossbeam_channel::{Receiver, TryRecvError};

pub trait Host: Send + Sync {
    /// The time since some fixed moment. It serves statistics and budgets, and never the world.
    fn now(&self) -> Duration;

    /// Runs `work` on a new thread. With no thread to give, it drops the work and returns `false`.
    fn spawn(&self, name: &str, work: Box<dyn FnOnce() + Send>) -> bool;

    /// A whole file. An error names it.
    fn read(&self, path: &Path) -> Result<Vec<u8>>;

    /// Writes a file whole or not at all. An error names it.
    fn write(&self, path: &Path, contents: &mut dyn FnMut(&mut dyn Write) -> Result<()>) -> Result<()>;

    fn is_file(&self, path: &Path) -> bool;

    /// One spelling for every path to a file, which need not exist yet.
    fn canonical(&self, path: &Path) -> PathBuf;

    /// A host with no threads may have another copy of the program, such as a web worker, call
    /// [`serve`](crate::engine::serve) with `request`. It gives `done` back if it has none.
    fn load_elsewhere(
        &self,
        _request: &str,
        _progress: Arc<Progress>,
        done: Delivery,
    ) -> Result<(), Delivery> {
        Err(done)
    }
}

/// Takes what was loaded elsewhere.
pub type Delivery = Box<dyn FnOnce(Result<Vec<u8>>)>;

/// Has a new thread call `run` with `input`, or gives `input` back if the host has no thread.
pub(crate) fn hand_over<T: Send + 'static>(
    host: &dyn Host,
    name: &str,
    input: T,
    run: impl FnOnce(T) + Send + 'static,
) -> Result<(), T> {
    let (sender, receiver) = crossbeam_channel::bounded(1);
    match host.spawn(name, Box::new(move || _ = receiver.recv().map(run))) {
        true => sender.send(input).map_err(|refused| refused.0),
        false => Err(input),
    }
}

/// How another thread watches some work, and stops it.
#[derive(Default)]
pub struct Progress {
    /// The bits of an `f32`.
    share: AtomicU32,
    is_cancelled: AtomicBool,
    watcher: Option<fn(f32)>,
}

impl Progress {
    /// One that tells of each advance, for a watcher that shares no memory.
    pub fn watched(watcher: fn(f32)) -> Self {
        Self { watcher: Some(watcher), ..Self::default() }
    }

    /// From 0 to 1.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.share.load(Relaxed))
    }

    /// Notes how far the work is, and returns whether it should go on.
    pub fn advance(&self, share: f32) -> bool {
        self.watcher.inspect(|watcher| watcher(share));
        self.share.store(share.to_bits(), Relaxed);
        !self.is_cancelled.load(Relaxed)
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }
}

/// Work in the background, which a frame looks in on without waiting. Dropping it abandons the result.
pub struct Job<T>(Receiver<Result<T>>);

impl<T: Send + 'static> Job<T> {
    /// If the host has no thread, the work is done before this returns.
    pub fn start(host: &dyn Host, name: &str, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let (sender, receiver) = crossbeam_channel::bounded(1);
        hand_over(host, name, move || _ = sender.send(work()), |work| work()).unwrap_or_else(|work| work());
        Self(receiver)
    }

    /// One whose work is done by other means, and the function that ends it.
    pub(crate) fn pending() -> (Self, impl FnOnce(Result<T>)) {
        let (sender, receiver) = crossbeam_channel::bounded(1);
        (Self(receiver), move |result| _ = sender.send(result))
    }

    /// The result, if it is there. It is given once.
    pub fn poll(&self) -> Option<Result<T>> {
        match self.0.try_recv() {
            Err(TryRecvError::Empty) => None,
            received => Some(received.unwrap_or_else(|_| Err(stopped()))),
        }
    }

    pub fn wait(&self) -> Result<T> {
        self.0.recv().map_err(|_| stopped())?
    }
}

fn stopped() -> anyhow::Error {
    anyhow!("a background thread stopped without a result")
}
