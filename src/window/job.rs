//! Work on a thread of its own, which a frame looks in on without waiting.

use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use crossbeam_channel::{Receiver, RecvTimeoutError};

/// Dropping a job abandons its result. The thread still runs to its end.
pub(super) struct Job<T>(Receiver<Result<T>>);

impl<T: Send + 'static> Job<T> {
    pub(super) fn start(work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let (sender, receiver) = crossbeam_channel::bounded(1);
        thread::spawn(move || sender.send(work()).is_ok());
        Self(receiver)
    }

    /// The result, if it comes within `patience`. It is given once.
    pub(super) fn poll(&self, patience: Duration) -> Option<Result<T>> {
        match self.0.recv_timeout(patience) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(anyhow!("a background thread stopped without a result")))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polling_does_not_wait_for_the_work() {
        let (go, gate) = crossbeam_channel::bounded(0);
        let job = Job::start(move || Ok(gate.recv()?));
        assert!(job.poll(Duration::ZERO).is_none());
        go.send(7).unwrap();
        assert_eq!(job.poll(Duration::MAX).unwrap().unwrap(), 7);
    }

    #[test]
    fn a_panic_becomes_an_error() {
        let job = Job::<()>::start(|| panic!("on purpose"));
        assert!(job.poll(Duration::MAX).unwrap().is_err());
    }
}
