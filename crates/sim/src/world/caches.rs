//! All that is derived from the state, and how it hears that voxels have changed.

use std::collections::BTreeSet;

use super::changes::StaleMeshes;
use crate::dynamics::{Dynamics, sleep};
use crate::fracture::StandingShards;
use crate::history::Present;
use crate::load::{self, Analysis};
use crate::matter::{Change, Matter, Notice};
use crate::{Attachment, BodyId, damage, joints};

#[derive(Default)]
pub(super) struct Caches {
    /// Held while anything is awake.
    pub dynamics: Option<Box<Dynamics>>,
    /// The bodies that have been shoved since the last step.
    pub shoved: BTreeSet<BodyId>,
    /// The contact points of the last step. Only the debugging view reads them.
    pub contact_points: Vec<[f64; 3]>,
    pub standing_shards: StandingShards,
    pub firm_bricks: damage::FirmBricks,
    /// Held while the load solver is at work.
    pub analysis: Option<Analysis>,
    pub stale_meshes: StaleMeshes,
}

impl Caches {
    /// Takes each notice to all that it concerns.
    pub(super) fn dispatch_notices(&mut self, Present { matter, globals }: &mut Present) {
        for notice in matter.outbox.take_notices() {
            if notice.body.is_none() {
                let changed = notice.bounds.voxels();
                self.dynamics.iter_mut().for_each(|dynamics| dynamics.forget(changed));
                self.standing_shards.forget(changed);
                load::on_change(matter, &mut globals.load_queue, &mut self.analysis, notice.change, changed);
            }
            if notice.body.is_none() || !matches!(notice.change, Change::Built { .. }) {
                sleep::wake_near(matter, notice.bounds);
            }
            let_go(matter, &notice);
            self.stale_meshes.add(notice);
        }
    }

    /// The whole state has been replaced. Only the meshes need to hear how it differs.
    pub(super) fn start_over(&mut self, matter: &mut Matter) {
        *self = Self { stale_meshes: std::mem::take(&mut self.stale_meshes), ..Self::default() };
        matter.outbox.take_notices().into_iter().for_each(|notice| self.stale_meshes.add(notice));
    }
}

/// Deals with the attachments whose voxels a change has destroyed.
fn let_go(matter: &mut Matter, notice: &Notice) {
    for (key, attachment, point) in matter.orphans(notice) {
        match attachment {
            Attachment::Joint(joint) => joints::sever(matter, joint.id, point),
            Attachment::Charge(charge) if charge.is_stuck => damage::unstick(matter, key, charge, point),
            Attachment::Charge(_) => {}
            Attachment::Hand(_) => _ = matter.set_attachment(key, None),
        }
    }
}
