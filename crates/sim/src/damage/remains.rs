//! Parts a body into the connected sets of its shards, after voxels have been cut from it or bonds have broken.

use ejecta_octree::{Changes, Model, Region};

use super::MIN_BODY_VOXELS;
use crate::body::{Moments, Motion, Solid};
use crate::geometry::Cut;
use crate::matter::Matter;
use crate::shard::{Condition, Cracks, Shards};
use crate::{Body, BodyId, parallel};

/// About what the history holds of a body's old self: for each of its shards, and for each 32³ cell that changed.
const SHARD_BYTES: usize = 100;
const CELL_BYTES: usize = 2000;

/// Takes a cut out of a body, which leaves what is beside it in `condition`. The caller accounts for its voxels.
pub(super) fn carve_body(matter: &mut Matter, id: BodyId, cut: &Cut, condition: Condition) {
    let Some(body) = matter.bodies().get(id).cloned() else { return };
    let mut remains = Remains::of(&body);
    remains.carve(cut);
    remains.moments.subtract(&Moments::of_cut(cut, body.model(), &matter.settings));
    remains.cracks.weaken_beside(cut, condition, &mut Vec::new());
    let pieces = body.solid.shards().after_cut(cut, &remains.model).split(|_| false);
    remains.divide(matter, &body, pieces, |_| body.motion, MIN_BODY_VOXELS);
}

/// What is left of a body while voxels are being taken from it.
pub(crate) struct Remains {
    model: Model,
    moments: Moments,
    pub cracks: Cracks,
    lost: Option<Region>,
    meshes: Changes,
}

impl Remains {
    pub(crate) fn of(body: &Body) -> Self {
        let (model, cracks) = (body.model().clone(), body.solid.cracks.clone());
        Self { model, moments: body.solid.moments, cracks, lost: None, meshes: Changes::default() }
    }

    fn carve(&mut self, cut: &Cut) {
        let mut edit = self.model.tree.edit();
        cut.carve(&mut edit);
        self.meshes.merge(edit.finish());
        self.lost = self.lost.into_iter().chain(cut.bounds()).reduce(Region::union);
    }

    /// The largest of `pieces` stays the body, and the others become bodies. Those of under `dust` voxels go.
    pub(crate) fn divide(
        mut self,
        matter: &mut Matter,
        body: &Body,
        mut pieces: Vec<Shards>,
        motion_of: impl Fn(&Shards) -> Motion + Sync,
        dust: u64,
    ) {
        let largest = (0..pieces.len()).max_by_key(|&index| pieces[index].voxel_count());
        let kept =
            largest.filter(|&index| pieces[index].voxel_count() >= dust).map(|index| pieces.remove(index));
        let (source, pattern) = (body.model(), body.solid.pattern);
        let (cracks, settings) = (std::mem::take(&mut self.cracks), &matter.settings);
        let extract = |piece: &Shards| {
            let cut = piece.voxels();
            let solid = || Solid::of_cut(&cut, source, pattern, &cracks, Some(piece.clone()), settings);
            (motion_of(piece), (cut.voxel_count() >= dust).then(solid).flatten(), cut)
        };
        let lost = || Cut::union(pieces.iter().flat_map(Shards::all).map(|shard| &shard.voxels)).merged();
        let (pieces, ()) = parallel::join(|| parallel::map(&pieces, 2, extract), || self.carve(&lost()));
        for (motion, solid, cut) in pieces {
            if let Some(solid) = solid {
                self.moments.subtract(&solid.moments);
                matter.add_body(solid, Some(body.id), &motion);
            } else {
                self.moments.subtract(&Moments::of_cut(&cut, source, &matter.settings));
                matter.count_cut(&cut, &source.palette, &body.motion);
            }
        }
        let Self { model, moments, lost, meshes, .. } = self;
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
