//! Jobs, and the worker threads that do them.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, select_biased, unbounded};
use ejecta_octree::Neighbourhood;

use crate::coarse::CoarseSource;
use crate::mesher::{MeshSettings, Mesher, Slabs};
use crate::{Mesh, MeshKey};

/// A job panicked, so the hull lacks a mesh and cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("building the mesh at {:?} failed: {cause}", key.origin())]
pub struct HullError {
    key: MeshKey,
    cause: String,
}

/// One mesh to build. It holds all that it reads, so a worker takes no lock.
pub(crate) struct Job {
    pub(crate) key: MeshKey,
    /// The volume's generation when the job was made. A background result of an older one is dropped.
    pub(crate) generation: u64,
    pub(crate) settings: MeshSettings,
    pub(crate) work: Work,
}

pub(crate) enum Work {
    Whole(Neighbourhood),
    Slabs(Neighbourhood, Arc<Mesh>, Slabs),
    /// The mesh's root was merged away or buried.
    Detached,
    Coarse(Box<CoarseSource>),
    #[cfg(test)]
    Panic,
}

pub(crate) struct JobResult {
    pub(crate) key: MeshKey,
    pub(crate) generation: u64,
    /// The mesh is `None` if rebuilding left it unchanged.
    pub(crate) mesh: Result<Option<Arc<Mesh>>, HullError>,
}

impl Job {
    pub(crate) fn run(self, mesher: &mut Mesher) -> JobResult {
        let Self { key, generation, settings, work } = self;
        let build = AssertUnwindSafe(|| match work {
            Work::Whole(around) => Some(mesher.build(&around, &settings)),
            Work::Slabs(around, old, slabs) => mesher.rebuild(&around, &settings, &old, slabs),
            Work::Detached => Some(Mesh::default()),
            Work::Coarse(source) => Some(mesher.build(&source.resample(&settings.glass), &settings)),
            #[cfg(test)]
            Work::Panic => panic!("on purpose"),
        });
        let mesh = panic::catch_unwind(|| { build }.0().map(Arc::new)).map_err(|cause| {
            let text =
                cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref::<&str>().copied());
            HullError { key, cause: text.unwrap_or("it panicked").to_owned() }
        });
        JobResult { key, generation, mesh }
    }
}

/// A job queue of one priority, with the channel on which its results come back.
#[derive(Clone)]
pub(crate) struct Queue {
    job_sender: Sender<Job>,
    pub(crate) jobs: Receiver<Job>,
    pub(crate) result_sender: Sender<JobResult>,
    pub(crate) results: Receiver<JobResult>,
}

impl Queue {
    fn new() -> Self {
        let ((job_sender, jobs), (result_sender, results)) = (unbounded(), unbounded());
        Self { job_sender, jobs, result_sender, results }
    }

    pub(crate) fn push(&self, job: Job) {
        assert!(self.job_sender.send(job).is_ok(), "a queue holds its own receiver");
    }

    fn run(&self, job: Job, mesher: &mut Mesher) {
        assert!(self.result_sender.send(job.run(mesher)).is_ok(), "a queue holds its own receiver");
    }
}

/// A hull's worker, for a thread of your own. [`Hull::add_worker`](crate::Hull::add_worker) makes one.
///
/// The hull counts on it from then on. If it is dropped without being run, the hull stops counting on it.
#[must_use = "a worker builds nothing until it is run"]
pub struct Worker {
    edits: Queue,
    background: Queue,
    /// Disconnects when the hull is dropped.
    stopped: Receiver<()>,
    _token: Arc<()>,
}

impl Worker {
    /// Builds meshes on the calling thread, edits ahead of background work, and sleeps while there are none to
    /// build. It returns when the hull is dropped.
    pub fn run(self) {
        let mut mesher = Mesher::new();
        loop {
            let (queue, job) = select_biased! {
                recv(self.stopped) -> _ => return,
                recv(self.edits.jobs) -> job => (&self.edits, job),
                recv(self.background.jobs) -> job => (&self.background, job),
            };
            let Ok(job) = job else { return };
            queue.run(job, &mut mesher);
        }
    }
}

impl fmt::Debug for Worker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Worker").finish_non_exhaustive()
    }
}

/// The two job queues, and the threads that the hull started itself.
pub(crate) struct Pool {
    pub(crate) edits: Queue,
    pub(crate) background: Queue,
    /// Dropping this sender disconnects `stopped`, which tells the workers to return.
    running: Option<Sender<()>>,
    stopped: Receiver<()>,
    /// Every [`Worker`] holds a clone, so the reference count says whether any exists.
    worker_token: Arc<()>,
    threads: Vec<JoinHandle<()>>,
}

impl Pool {
    /// Starts as many of the threads as the system allows.
    pub(crate) fn new(threads: usize) -> Self {
        let (running, stopped) = unbounded();
        let mut pool = Self {
            edits: Queue::new(),
            background: Queue::new(),
            running: Some(running),
            stopped,
            worker_token: Arc::new(()),
            threads: Vec::new(),
        };
        let start = |number: usize| {
            let worker = pool.add_worker();
            thread::Builder::new().name(format!("hull {number}")).spawn(|| worker.run()).ok()
        };
        pool.threads = (0..threads).map_while(start).collect();
        pool
    }

    pub(crate) fn add_worker(&self) -> Worker {
        Worker {
            edits: self.edits.clone(),
            background: self.background.clone(),
            stopped: self.stopped.clone(),
            _token: Arc::clone(&self.worker_token),
        }
    }

    pub(crate) fn has_workers(&self) -> bool {
        Arc::strong_count(&self.worker_token) > 1
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.running = None;
        for thread in self.threads.drain(..) {
            // A job's panic is caught and reported with its result, so there is nothing left to learn here.
            let _ = thread.join();
        }
    }
}
