//! Bodies that are made on purpose.

use ejecta_octree::{Id, Material, Model, Orientation, Region};
use glam::DVec3;

use super::build::stamp_offset;
use super::{free_unsupported, make_bodies, pattern_of};
use crate::body::Solid;
use crate::geometry::Cut;
use crate::matter::Matter;
use crate::shard::{Condition, Cracks};
use crate::support::{self, MAX_FALLING_BLOCKS};
use crate::{Error, Warning};

/// Makes a body of each connected piece of the standing voxels in a box, and frees what they held.
pub(crate) fn loosen(matter: &mut Matter, region: Region) {
    let model = matter.standing();
    let cut = Cut::of_shape(&model.tree, &region, &model.palette.ids_of(Material::Bedrock));
    if cut.blocks().is_empty() || cut.blocks().len() > MAX_FALLING_BLOCKS {
        let is_empty = cut.blocks().is_empty();
        matter.outbox.outcome.warning =
            Some(if is_empty { Warning::NothingToLoosen } else { Warning::TooLargeToFall });
        return;
    }
    let pieces = support::connected_pieces(&cut.extract(model).tree);
    matter.update_as_built();
    matter.outbox.outcome.bodies = make_bodies(matter, &pieces);
    matter.damage_standing(&cut, Condition::Sound);
    free_unsupported(matter, &cut);
}

/// What a stamp would place, as the voxels of a body.
pub(crate) fn spawned_voxels(
    model: &Model,
    at: [i32; 3],
    orientation: Orientation,
) -> Result<(Model, Cut), Error> {
    let too_large = |cut: &Cut| cut.blocks().len() > MAX_FALLING_BLOCKS;
    if too_large(&Cut::of_all(&model.tree)) {
        return Err(Error::TooLargeToSpawn);
    }
    let mut placed = Model { palette: model.palette.clone(), ..Model::default() };
    if let Some(bounds) = model.tree.bounding_box() {
        let (mut edit, same_ids) = (placed.tree.edit(), std::array::from_fn(|id| Id::new(id as u8)));
        edit.paste(&model.tree, stamp_offset(bounds, at, orientation), orientation, &same_ids);
        edit.finish();
    }
    let cut = Cut::of_all(&placed.tree);
    if too_large(&cut) { Err(Error::TooLargeToSpawn) } else { Ok((placed, cut)) }
}

pub(crate) fn spawn(matter: &mut Matter, (model, cut): &(Model, Cut), velocity: DVec3) {
    let pattern = pattern_of(cut.blocks());
    let Some(solid) = Solid::of_cut(cut, model, pattern, &Cracks::default(), None, &matter.settings) else {
        matter.outbox.outcome.warning = Some(Warning::NothingToSpawn);
        return;
    };
    let id = matter.add_new_body(solid);
    matter.update_body(id, |body, settings| body.launch(velocity, DVec3::ZERO, settings));
    matter.outbox.outcome.bodies = vec![id];
}
