//! Parts a body into the connected sets of its shards, after some have broken or voxels have been cut from it.

use std::sync::Arc;

use ejecta_octree::{Changes, Model, Region};

use super::{Break, Condition, Cracks, Pattern, Shard, Shards};
use crate::body::{Moments, Motion, Solid};
use crate::damage::{self, Ejecta, MIN_BODY_VOXELS};
use crate::geometry::{Aabb, Cut};
use crate::matter::Matter;
use crate::{Body, BodyId, Event, parallel};

/// A piece that breaks off is dust if it has fewer voxels than this share of a region's face.
const DUST_SHARE: f32 = 0.1;
/// About what the history holds of a body's old self: for each of its shards, and for each 32³ cell that changed.
const SHARD_BYTES: usize = 100;
const CELL_BYTES: usize = 2000;

/// Carries out the breaks of one step.
pub(crate) fn break_off(matter: &mut Matter, mut breaks: Vec<Break>) {
    breaks.sort_by_key(|broken| broken.body);
    for breaks in breaks.chunk_by(|a, b| a.body == b.body) {
        match breaks[0].body {
            Some(id) => break_body(matter, id, breaks),
            None => breaks.iter().for_each(|broken| break_standing(matter, broken)),
        }
    }
}

fn dust_voxels(pattern: Pattern) -> u64 {
    ((pattern.spacing() as f32 * pattern.spacing() as f32 * DUST_SHARE) as u64).max(MIN_BODY_VOXELS)
}

/// What a break does to the voxels beside it. A sliver flakes off and leaves them as they were.
fn aftermath(broken: &Break) -> Condition {
    if broken.shard.voxels.voxel_count() < dust_voxels(broken.pattern) {
        Condition::Sound
    } else {
        broken.aftermath
    }
}

fn announce(matter: &mut Matter, Break { body, shard, point, .. }: &Break) {
    let commonest = shard.voxels.census().iter().max_by_key(|(_, voxels)| *voxels);
    let entry = commonest.zip(matter.volume(*body)).and_then(|((id, _), (model, _))| model.palette.get(*id));
    if let Some(entry) = entry {
        let radius = Aabb::from(shard.bounds).half_size().max_element() as f32;
        matter.outbox.emit(Event::Fracture { point: point.as_vec3().into(), radius, entry });
    }
}

fn break_standing(matter: &mut Matter, broken: &Break) {
    let Shard { voxels, .. } = &*broken.shard;
    // An earlier break may have taken some of it, or brought it down.
    if !voxels.is_within(&matter.standing().tree) {
        return;
    }
    announce(matter, broken);
    let pieces =
        if voxels.voxel_count() < dust_voxels(broken.pattern) { &[] } else { std::slice::from_ref(voxels) };
    damage::excavate(matter, None, voxels, Ejecta { pieces, pattern: broken.pattern }, aftermath(broken));
    damage::shatter_panes(matter, None, voxels);
}

fn break_body(matter: &mut Matter, id: BodyId, breaks: &[Break]) {
    let Some(body) = matter.bodies().get(id).cloned() else { return };
    let shards = body.solid.shards();
    if shards.all().len() == 1 {
        return matter.destroy_body(id);
    }
    let mut remains = Remains::of(&body);
    for broken in breaks {
        announce(matter, broken);
        remains.cracks.weaken_beside(&broken.shard.voxels, aftermath(broken), &mut Vec::new());
    }
    let pieces = shards.split(|shard| breaks.iter().any(|broken| Arc::ptr_eq(&broken.shard, shard)));
    remains.divide(matter, &body, pieces, breaks, dust_voxels(body.solid.pattern));
}

/// Takes a cut out of a body, which leaves what is beside it in `condition`. The caller accounts for its voxels.
pub(crate) fn carve_body(matter: &mut Matter, id: BodyId, cut: &Cut, condition: Condition) {
    let Some(body) = matter.bodies().get(id).cloned() else { return };
    let mut remains = Remains::of(&body);
    remains.lose(cut, &Moments::of_cut(cut, body.model(), &matter.settings));
    remains.cracks.weaken_beside(cut, condition, &mut Vec::new());
    let pieces = body.solid.shards().after_cut(cut, &remains.model).split(|_| false);
    remains.divide(matter, &body, pieces, &[], MIN_BODY_VOXELS);
}

/// What is left of a body while voxels are being taken from it.
struct Remains {
    model: Model,
    moments: Moments,
    cracks: Cracks,
    lost: Option<Region>,
    meshes: Changes,
}

impl Remains {
    fn of(body: &Body) -> Self {
        let (model, cracks) = (body.model().clone(), body.solid.cracks.clone());
        Self { model, moments: body.solid.moments, cracks, lost: None, meshes: Changes::default() }
    }

    fn lose(&mut self, cut: &Cut, moments: &Moments) {
        let mut edit = self.model.tree.edit();
        cut.carve(&mut edit);
        self.meshes.merge(edit.finish());
        self.moments.subtract(moments);
        self.lost = self.lost.into_iter().chain(cut.bounds()).reduce(Region::union);
    }

    /// The largest of `pieces` stays the body, and the others become bodies. Those of under `dust` voxels go.
    fn divide(
        mut self,
        matter: &mut Matter,
        body: &Body,
        mut pieces: Vec<Shards>,
        breaks: &[Break],
        dust: u64,
    ) {
        let largest = (0..pieces.len()).max_by_key(|&index| pieces[index].voxel_count());
        let kept =
            largest.filter(|&index| pieces[index].voxel_count() >= dust).map(|index| pieces.remove(index));
        let (source, pattern) = (body.model(), body.solid.pattern);
        let (cracks, settings) = (&self.cracks, &matter.settings);
        let pieces = parallel::map(&pieces, 4, |piece| {
            // The blow has stopped the shard that it broke. Only the rest of the body goes on.
            let broken = breaks.iter().find(|broken| Arc::ptr_eq(&broken.shard, &piece.all()[0]));
            let motion = broken.map_or(body.motion, |&Break { stopped: [velocity, spin], .. }| Motion {
                velocity,
                spin,
                ..body.motion
            });
            let cut = piece.voxels();
            let solid = || Solid::of_cut(&cut, source, pattern, cracks, Some(piece.clone()), settings);
            (motion, (cut.voxel_count() >= dust).then(solid).flatten(), cut)
        });
        for (motion, solid, cut) in pieces {
            if let Some(solid) = solid {
                self.lose(&cut, &solid.moments);
                matter.add_body(solid, Some(body.id), &motion);
            } else {
                self.lose(&cut, &Moments::of_cut(&cut, source, &matter.settings));
                matter.count_cut(&cut, &source.palette, &body.motion);
            }
        }
        let Self { model, moments, cracks, lost, meshes } = self;
        match kept.and_then(|kept| Solid::new(model, moments, pattern, &cracks, Some(kept), &matter.settings))
        {
            Some(rest) => {
                matter.retain_bytes(
                    rest.shards().all().len() * SHARD_BYTES + meshes.meshes().len() * CELL_BYTES,
                );
                matter.reshape_body(body.id, rest, lost.unwrap_or(body.solid.bounds), meshes);
            }
            None => drop(matter.remove_body(body.id)),
        }
    }
}
