//! Taking voxels out of the world and out of bodies, and freeing what that leaves loose.

use std::sync::Arc;

use ejecta_octree::{Id, Palette, Region};

use crate::body::{Motion, Solid};
use crate::cut::Cut;
use crate::mass::Moments;
use crate::pose::Aabb;
use crate::support::{loose_pieces, split_off};
use crate::{Body, BodyId, Event, World};

/// Smaller pieces crumble, and count as removed.
pub(crate) const MIN_BODY_VOXELS: u64 = 8;

/// Why voxels are being removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// A command, a bomb, or a crack under load.
    Edit,
    /// A body struck something. What comes loose has this generation.
    Impact(u8),
}

impl Cause {
    pub(crate) fn generation(self) -> u8 {
        match self {
            Self::Impact(generation) => generation,
            _ => 0,
        }
    }
}

impl World {
    /// Destroys standing voxels, and frees what they held.
    pub(crate) fn cut_world(&mut self, cut: &Cut, cause: Cause) {
        self.count_cut(cut, &self.model.palette.clone(), &Motion::STILL);
        self.take_from_world(cut, cause);
    }

    /// The one way that standing voxels go. The caller accounts for those of `cut` itself.
    pub(crate) fn take_from_world(&mut self, cut: &Cut, cause: Cause) {
        let Some(bounds) = cut.bounds() else { return };
        self.note_damage(bounds);
        self.carve_world(std::slice::from_ref(cut));
        if !self.settings.physics {
            return;
        }
        let palette = self.model.palette.clone();
        let pieces = loose_pieces(&self.model, cut);
        for piece in &pieces {
            if piece.voxel_count() < MIN_BODY_VOXELS {
                self.count_cut(piece, &palette, &Motion::STILL);
            } else if let Some(solid) = Solid::of_cut(piece, &self.model, &self.settings) {
                let body = self.add_body(solid, &Motion::STILL, cause.generation());
                self.emit(Event::BodyMade { body });
            }
        }
        if !pieces.is_empty() {
            self.carve_world(&pieces);
        }
    }

    fn carve_world(&mut self, cuts: &[Cut]) {
        self.edit_tree(|edit, _| cuts.iter().for_each(|cut| cut.carve(edit)));
        for cut in cuts {
            if let Some(physics) = &mut self.physics {
                physics.world_cut(cut);
            }
            if let Some(bounds) = cut.bounds() {
                self.disturb(bounds.into());
            }
        }
    }

    /// Destroys voxels of a body, and returns the bodies that broke off it.
    pub(crate) fn cut_body(&mut self, id: BodyId, cut: &Cut, cause: Cause) -> Vec<BodyId> {
        let (Some(bounds), Some(Body { solid, motion, .. })) = (cut.bounds(), self.bodies.get(id).cloned())
        else {
            return Vec::new();
        };
        let (mut model, mut moments) = (solid.model.clone(), solid.moments);
        self.count_cut(cut, &model.palette, &motion);
        self.disturb(motion.pose.enclose(bounds));
        moments.subtract(&Moments::of_cut(cut, &model, &self.settings));

        // The patch is made only to measure what the old voxels will cost the history.
        let mut edit = model.tree.recorded_edit();
        cut.carve(&mut edit);
        let pieces = split_off(&edit, cut);
        pieces.iter().for_each(|piece| piece.carve(&mut edit));
        let (changes, replaced) = edit.finish_with_patch();
        self.history.retain_bytes(replaced.heap_bytes() + size_of::<Solid>());

        let mut made = Vec::new();
        for piece in &pieces {
            if piece.voxel_count() < MIN_BODY_VOXELS {
                moments.subtract(&Moments::of_cut(piece, &solid.model, &self.settings));
                self.count_cut(piece, &model.palette, &motion);
            } else if let Some(part) = Solid::of_cut(piece, &solid.model, &self.settings) {
                moments.subtract(&part.moments);
                let piece = self.add_body(part, &motion, cause.generation());
                self.emit(Event::BodySplit { body: id, piece });
                made.push(piece);
            }
        }

        let Some(rest) = Solid::new(model, moments, &self.settings) else {
            self.remove_body(id);
            return made;
        };
        self.bodies.update(id, |body| {
            body.reshape(rest);
            body.disturb();
            body.generation = cause.generation();
        });
        self.pending.body_carved(id, changes);
        if let Some(physics) = &mut self.physics {
            pieces.iter().chain([cut]).for_each(|cut| physics.body_cut(id, cut));
        }
        if moments.voxel_count() < MIN_BODY_VOXELS {
            self.retire(id);
        }
        made
    }

    pub(crate) fn add_body(&mut self, solid: Arc<Solid>, parent: &Motion, generation: u8) -> BodyId {
        let id = BodyId(self.ledger.next_body);
        self.ledger.next_body += 1;
        self.bodies.set(id, Some(Body::new(id, solid, parent, generation)));
        self.pending.body_added(id);
        id
    }

    /// Destroys a whole body.
    pub(crate) fn retire(&mut self, id: BodyId) {
        let Some(Body { solid, motion, .. }) = self.remove_body(id) else { return };
        let counts = solid.model.tree.census();
        let census: Vec<_> = solid.model.palette.iter().map(|(id, _)| (id, counts[id.index()])).collect();
        self.count_destroyed(&census, solid.bounds, &solid.model.palette, &motion);
        self.history.retain_bytes(solid.model.tree.heap_bytes());
    }

    fn remove_body(&mut self, id: BodyId) -> Option<Body> {
        let body = self.bodies.set(id, None)?;
        if let Some(physics) = &mut self.physics {
            physics.remove_body(id);
        }
        self.pending.body_removed(id);
        self.emit(Event::BodyRetired { body: id });
        self.disturb(body.aabb);
        Some(body)
    }

    /// Retires the smallest bodies, sleeping ones first, until the rest are within the budget.
    pub(crate) fn keep_body_budget(&mut self) {
        let excess = self.bodies.iter().len().saturating_sub(self.settings.body_budget as usize);
        if excess > 0 {
            let mut ranked: Vec<_> =
                self.bodies.iter().map(|b| (b.is_awake(), b.voxel_count(), b.id)).collect();
            ranked.sort_unstable();
            ranked[..excess].iter().for_each(|&(.., id)| self.retire(id));
        }
    }

    fn count_cut(&mut self, cut: &Cut, palette: &Palette, owner: &Motion) {
        if let Some(bounds) = cut.bounds() {
            self.count_destroyed(cut.census(), bounds, palette, owner);
        }
    }

    /// The one place where voxels are counted as removed. `bounds` are in the owner's model.
    pub(crate) fn count_destroyed(
        &mut self,
        census: &[(Id, u64)],
        bounds: Region,
        palette: &Palette,
        owner: &Motion,
    ) {
        let bounds = Aabb::from(bounds);
        let centre = owner.pose.to_world(bounds.centre());
        let (radius, velocity) = (bounds.half_size().max_element() as f32, owner.velocity_at(centre).into());
        for &(id, voxels) in census.iter().filter(|(_, voxels)| *voxels > 0) {
            self.ledger.removed_voxels += voxels;
            if let Some(entry) = palette.get(id) {
                self.outcome.removed.add(entry.material, voxels);
                self.emit(Event::Chips { centre: centre.as_vec3().into(), radius, velocity, entry, voxels });
            }
        }
    }
}
