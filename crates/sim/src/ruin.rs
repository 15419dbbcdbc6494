//! Brings a ruin to rest.
//!
//! A heap of rigid boxes slumps and slides for a quarter of a minute, where real rubble crumbles at its edges and
//! locks. So once the world has been left alone for some seconds, whatever is lying on something gets ever more
//! sluggish. What is falling, tipping over or moving fast goes on as before.

use std::collections::{BTreeMap, BTreeSet};

use crate::physics::Contact;
use crate::pose::Aabb;
use crate::sleep::TOPPLING_REACH;
use crate::tick::TICK;
use crate::{Body, BodyId, World};

/// The seconds since the last upset at which rubble begins to lock, and at which it has locked.
const LOCKING_TIME: [f32; 2] = [2.5, 6.0];
/// A body whose centre is faster than this, in voxels a second, is not held back.
const LOOSE_SPEED: f32 = 40.0;
/// A body whose centre is this many voxels to one side of all that it touches is tipping over. Rubble, which has
/// cracked, is rough enough to hold at a greater overhang.
const OVERHANG: f64 = 2.0;
const RUBBLE_OVERHANG: f64 = 10.0;

/// The awake bodies that are locking, and how far that has gone.
pub(crate) struct Lock {
    bodies: BTreeSet<BodyId>,
    share: f32,
}

impl Lock {
    /// From 0 for a body that is free to 1 for one that has locked.
    pub(crate) fn on(&self, body: &Body) -> f32 {
        // A tower can take many seconds to begin its fall.
        let may_topple = body.generation == 0 && body.reach() > TOPPLING_REACH;
        let is_held = self.bodies.contains(&body.id) && body.motion.velocity.length() < LOOSE_SPEED;
        if is_held && !may_topple { self.share } else { 0.0 }
    }
}

impl World {
    /// Call for whatever may start a new fall: an edit, a blast, or a collapse under load.
    pub(crate) fn note_upset(&mut self) {
        self.ledger.last_upset = self.ledger.tick;
    }

    pub(crate) fn lock(&self, contacts: &[Contact]) -> Lock {
        let [start, end] = LOCKING_TIME;
        let seconds = (self.ledger.tick - self.ledger.last_upset) as f32 * TICK;
        let share = ((seconds - start) / (end - start)).clamp(0.0, 1.0).powi(2);
        let bodies = if share > 0.0 {
            &self.borne_bodies(contacts) & &self.balanced_bodies(contacts)
        } else {
            BTreeSet::new()
        };
        Lock { bodies, share }
    }

    /// The bodies whose centres lie among their contacts, as seen from above.
    fn balanced_bodies(&self, contacts: &[Contact]) -> BTreeSet<BodyId> {
        let mut spans = BTreeMap::<_, Aabb>::new();
        for (contact, patch) in contacts.iter().filter_map(|contact| Some((contact, contact.patch?))) {
            for id in [Some(contact.body), contact.other].into_iter().flatten() {
                spans.entry(id).and_modify(|span| *span = span.union(&patch)).or_insert(patch);
            }
        }
        let is_balanced = |id: BodyId, span: &Aabb| {
            let offset = |body: &Body| span.nearest(body.motion.centre) - body.motion.centre;
            let limit = |body: &Body| if body.generation > 0 { RUBBLE_OVERHANG } else { OVERHANG };
            self.bodies.get(id).is_some_and(|body| offset(body).with_y(0.0).length() < limit(body))
        };
        spans.into_iter().filter(|(id, span)| is_balanced(*id, span)).map(|(id, _)| id).collect()
    }

    /// The awake bodies that lie on something fixed, or on others that do. Two that only touch may both be falling.
    fn borne_bodies(&self, contacts: &[Contact]) -> BTreeSet<BodyId> {
        // By what they lie on, where `None` is all that is fixed.
        let mut loads = BTreeMap::<_, Vec<_>>::new();
        for contact in contacts {
            let other = contact.other.filter(|&id| self.bodies.get(id).is_some_and(Body::is_awake));
            if contact.lies_on_other {
                loads.entry(other).or_default().push(contact.body);
            }
            if contact.bears_other {
                loads.entry(Some(contact.body)).or_default().extend(other);
            }
        }
        let (mut borne, mut found) = (BTreeSet::new(), loads.remove(&None).unwrap_or_default());
        while let Some(id) = found.pop() {
            borne.insert(id);
            found.extend(loads.remove(&Some(id)).unwrap_or_default());
        }
        borne
    }
}
