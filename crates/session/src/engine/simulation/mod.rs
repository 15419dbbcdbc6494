//! The world, on the caller's thread or on one of its own.
//!
//! Orders go in, and what was done comes out, in the same order. The sim's thread also sends a [`Snapshot`] after each
//! tick, and whenever it has run out of orders. Everything else reads the latest of those, and never waits for it.

mod presses;
mod runner;

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use crossbeam_channel::{Receiver, Sender, TryRecvError, unbounded};
use ejecta_hull::Hull;
use ejecta_sim::{Snapshot, World, WorldChanges};

pub(super) use self::runner::{Done, Order};
use self::runner::{Kind, Runner};
use crate::host::{self, Host};

pub(super) enum Simulation {
    /// Each order is carried out as it is given, and the live world is read.
    Inline {
        runner: Box<Runner>,
        done: Vec<Done>,
    },
    Threaded(Link),
}

/// The frame's end of the two channels to the sim's thread. Dropping it ends that thread.
pub(super) struct Link {
    orders: Sender<Order>,
    replies: Receiver<Reply>,
    /// The orders that have had no reply, oldest first.
    unanswered: VecDeque<Kind>,
    latest: Snapshot,
    /// What the hull has yet to hear of, each with the world as it left it.
    changes: Vec<(WorldChanges, Snapshot)>,
}

struct Reply {
    /// How many orders it answers.
    orders: usize,
    done: Vec<Done>,
    changes: WorldChanges,
    snapshot: Snapshot,
}

/// The orders that have had no reply.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Backlog {
    pub steps: usize,
    pub others: usize,
}

impl Simulation {
    /// It is inline unless `wants_thread` is set and the host has one.
    pub(super) fn new(mut world: World, host: &Arc<dyn Host>, wants_thread: bool) -> Self {
        world.take_changes();
        let latest = wants_thread.then(|| world.snapshot());
        let mut runner = Box::new(Runner::new(world, host.clone()));
        if let Some(latest) = latest {
            let ((orders, inbox), (outbox, replies)) = (unbounded(), unbounded());
            match host::hand_over(&**host, "sim", runner, move |runner| serve(*runner, &inbox, &outbox)) {
                Ok(()) => {
                    let (unanswered, changes) = Default::default();
                    return Self::Threaded(Link { orders, replies, unanswered, latest, changes });
                }
                Err(returned) => runner = returned,
            }
        }
        Self::Inline { runner, done: Vec::new() }
    }

    /// The world after the last order that has been answered.
    pub(super) fn world(&self) -> &World {
        match self {
            Self::Inline { runner, .. } => &runner.world,
            Self::Threaded(link) => &link.latest,
        }
    }

    pub(super) fn give(&mut self, order: Order) -> Result<()> {
        match self {
            Self::Inline { runner, done } => runner.carry_out(order, done),
            Self::Threaded(link) => {
                link.unanswered.push_back(order.kind());
                link.orders.send(order).map_err(|_| stopped())?;
            }
        }
        Ok(())
    }

    pub(super) fn backlog(&self) -> Backlog {
        let Self::Threaded(Link { unanswered, .. }) = self else { return Backlog::default() };
        let count = |kind| unanswered.iter().filter(|&&other| other == kind).count();
        Backlog { steps: count(Kind::Step), others: count(Kind::Other) }
    }

    /// Whether every order has had its reply.
    pub(super) fn is_idle(&self) -> bool {
        !matches!(self, Self::Threaded(link) if !link.unanswered.is_empty())
    }

    /// What has been done since the last call. With `waits`, that is all that was ordered.
    pub(super) fn take_done(&mut self, waits: bool) -> Result<Vec<Done>> {
        match self {
            Self::Inline { done, .. } => Ok(std::mem::take(done)),
            Self::Threaded(link) => link.receive(waits),
        }
    }

    /// Tells a hull, if one is given, of all that has changed up to [`world`](Self::world).
    pub(super) fn take_changes(&mut self, mut hull: Option<&mut Hull>) {
        let mut submit = |changes: &WorldChanges, world: &World| {
            hull.iter_mut().for_each(|hull| hull.submit_all(changes.volumes(world)));
        };
        match self {
            Self::Inline { runner, .. } => submit(&runner.world.take_changes(), &runner.world),
            Self::Threaded(link) => {
                link.changes.drain(..).for_each(|(changes, world)| submit(&changes, &world))
            }
        }
    }
}

impl Link {
    fn receive(&mut self, waits: bool) -> Result<Vec<Done>> {
        let mut done = Vec::new();
        while !self.unanswered.is_empty() {
            let reply =
                match if waits { self.replies.recv().map_err(Into::into) } else { self.replies.try_recv() } {
                    Ok(reply) => reply,
                    Err(TryRecvError::Disconnected) if done.is_empty() => return Err(stopped()),
                    Err(_) => break,
                };
            self.unanswered.drain(..reply.orders);
            done.extend(reply.done);
            self.changes.extend((!reply.changes.is_empty()).then(|| (reply.changes, reply.snapshot.clone())));
            self.latest = reply.snapshot;
        }
        Ok(done)
    }
}

fn stopped() -> anyhow::Error {
    anyhow!("the simulation has stopped, for the reason above")
}

/// The sim's thread.
fn serve(mut runner: Runner, inbox: &Receiver<Order>, outbox: &Sender<Reply>) {
    let (mut orders, mut done) = (0, Vec::new());
    for order in inbox {
        let is_step = order.kind() == Kind::Step;
        runner.carry_out(order, &mut done);
        orders += 1;
        if is_step || inbox.is_empty() {
            let (changes, snapshot) = (runner.world.take_changes(), runner.world.snapshot());
            let (orders, done) = (std::mem::take(&mut orders), std::mem::take(&mut done));
            if outbox.send(Reply { orders, done, changes, snapshot }).is_err() {
                return;
            }
        }
    }
}
