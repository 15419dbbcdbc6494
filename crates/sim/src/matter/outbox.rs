//! What the passes have to tell: notices for the caches, and events and the outcome for the caller.

use ejecta_octree::Changes;

use crate::geometry::Aabb;
use crate::{Body, BodyId, Event, Outcome, Pose};

/// A caller that never polls must not leak. No single edit or tick comes near this.
const MAX_UNPOLLED: usize = 1 << 16;

/// "These voxels changed."
pub(crate) struct Notice {
    /// Whose they are. `None` is the standing world.
    pub body: Option<BodyId>,
    /// The box around the voxels, in the world.
    pub bounds: Aabb,
    pub change: Change,
    pub meshes: Changes,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Change {
    /// They were added, or they are a new body.
    Built { palette_changed: bool },
    /// They were taken out of something that bore on them.
    Damaged,
    /// They were taken out of the standing world, in which they hung from nothing.
    Loosened,
    /// They were all of a body, which lay at this pose.
    Gone { pose: Pose },
}

impl Notice {
    pub(super) fn added(body: &Body) -> Self {
        Self { change: Change::Built { palette_changed: false }, ..Self::gone(body) }
    }

    pub(super) fn gone(body: &Body) -> Self {
        Self {
            body: Some(body.id),
            bounds: body.aabb,
            change: Change::Gone { pose: body.pose() },
            meshes: Changes::default(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Outbox {
    /// What the command under way has done so far.
    pub outcome: Outcome,
    notices: Vec<Notice>,
    events: Vec<Event>,
}

impl Outbox {
    pub(super) fn notify(&mut self, notice: Notice) {
        self.notices.push(notice);
    }

    pub(crate) fn emit(&mut self, event: Event) {
        if self.events.len() == MAX_UNPOLLED {
            self.events.drain(..MAX_UNPOLLED / 2);
        }
        self.events.push(event);
    }

    pub(crate) fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }
}
