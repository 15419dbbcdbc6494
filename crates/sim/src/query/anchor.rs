//! Finding the voxel to fasten something to.

use glam::DVec3;

use crate::geometry::{Aabb, solid_voxel_near, voxel_centre};
use crate::matter::Matter;
use crate::{Anchor, BodyId};

/// An anchor at a point that is within a voxel or in the ground. Bodies come first, and `taken` last.
pub(crate) fn anchor_at(matter: &Matter, point: DVec3, taken: Option<BodyId>) -> Option<Anchor> {
    let anchors = holders(matter, point, true).map(|holder| {
        let point = matter.pose_of(holder).to_model(point);
        Anchor { body: holder, ..Anchor::fixed(point) }
    });
    anchors.filter(|anchor| matter.holds(anchor)).min_by_key(|anchor| taken.is_some() && anchor.body == taken)
}

/// An anchor at a point, on the nearest voxel that is within about one of it.
pub(crate) fn anchor_near(matter: &Matter, point: DVec3, may_stand: bool) -> Option<Anchor> {
    let anchors = holders(matter, point, may_stand).filter_map(|holder| {
        let (model, motion) = matter.volume(holder)?;
        let point = motion.pose.to_model(point);
        Some(Anchor::new(holder, solid_voxel_near(&model.tree, point)?, point.into()))
    });
    let distance = |anchor: &Anchor| voxel_centre(anchor.voxel).distance(anchor.point.into());
    anchors.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn holders(matter: &Matter, point: DVec3, may_stand: bool) -> impl Iterator<Item = Option<BodyId>> {
    let bodies = matter.bodies().near(Aabb::around(point, 2.0)).map(|body| Some(body.id));
    bodies.chain(may_stand.then_some(None))
}
