//! What a failed bond does to the world: dust first, and then a seam of missing voxels.

use std::collections::BTreeMap;
use std::sync::Arc;

use ejecta_octree::{Mask, Material, Region, Shape};

use super::Crack;
use crate::bits::BRICK;
use crate::cut::Cut;
use crate::damage::Cause;
use crate::pose::Aabb;
use crate::{BodyId, Event, World};

/// The ticks from the dust to the crack.
pub(super) const WARNING_TICKS: u64 = 12;

impl World {
    pub(super) fn warn_of_crack(&mut self, seam: Region) {
        // What has been shot away since the study began raises no dust.
        let Some(entry) = seam.points().find_map(|place| self.voxel(place)) else { return };
        let bounds = Aabb::from(seam);
        let (centre, radius) = (bounds.centre().as_vec3().into(), bounds.half_size().max_element() as f32);
        self.emit(Event::Strain { centre, radius, entry });
        Arc::make_mut(&mut self.ledger.load)
            .cracks
            .push(Crack { seam, due: self.ledger.tick + WARNING_TICKS });
    }

    pub(super) fn open_cracks(&mut self) {
        let is_due = |crack: &Crack| crack.due <= self.ledger.tick;
        if !self.ledger.load.cracks.iter().any(is_due) {
            return;
        }
        let (due, later): (Vec<_>, _) = self.ledger.load.cracks.iter().copied().partition(is_due);
        Arc::make_mut(&mut self.ledger.load).cracks = later;

        // One cut for each neighbourhood, so that dust, woken sleepers and the next study stay near the cracks.
        let mut cuts = BTreeMap::<_, BTreeMap<_, Mask>>::new();
        let bedrock = self.model.palette.ids_of(Material::Bedrock);
        for seam in
            due.iter().map(|crack| crack.seam.intersection(Region::WORLD)).filter(|seam| !seam.is_empty())
        {
            let bricks = Region::between(
                seam.min.map(|c| c.div_euclid(BRICK)),
                seam.max.map(|c| (c - 1).div_euclid(BRICK)),
            );
            for brick in bricks.points().map(|brick| brick.map(|c| c * BRICK)) {
                let mask = cuts.entry(brick.map(|c| c >> 6)).or_default().entry(brick).or_insert(Mask::EMPTY);
                *mask |= seam.mask(brick) & !self.model.tree.brick(brick).select(&bedrock);
            }
        }
        let rubble = self.counters().body_voxels;
        for bricks in cuts.into_values() {
            let (cut, first) = (Cut::from_bricks(&self.model.tree, bricks), BodyId(self.ledger.next_body));
            self.cut_world(&cut, Cause::Edit);
            if let Some(bounds) = cut.bounds() {
                Arc::make_mut(&mut self.ledger.load).unchecked.urge(bounds);
                self.tip_towers(first, bounds);
            }
        }
        // A lintel that drops in a ruin is not a new collapse.
        if self.counters().body_voxels > rubble + rubble / 10 {
            self.note_upset();
        }
    }
}
