//! Weapons that strike along a ray.

use ejecta_octree::{Ball, Material, Model};
use glam::DVec3;

use super::{Brush, Ejecta, blast, cut_ropes, cuts_of_bodies, excavate, path_of_shot};
use crate::geometry::{Cut, voxel_centre};
use crate::matter::Matter;
use crate::query::cast_ray;
use crate::shard::Condition;
use crate::{Hit, Tool};

pub(crate) fn shoot(matter: &mut Matter, tool: Tool, [origin, direction]: [[f64; 3]; 2], radius: u32) {
    matter.outbox.outcome.hit = cast_ray(matter, origin, direction, f64::INFINITY, &mut |_| true);
    cut_ropes(matter, &path_of_shot([origin, direction], matter.outbox.outcome.hit));
    let Some(centre) = matter.outbox.outcome.hit.map(|hit| centre_of(matter, &hit)) else { return };
    match tool {
        Tool::Drill => drill(matter, centre, radius),
        Tool::Rifle | Tool::Rocket => blast(matter, centre, radius),
    }
}

/// The middle of the voxel that was hit, in the world.
pub(super) fn centre_of(matter: &Matter, hit: &Hit) -> DVec3 {
    match hit.body.and_then(|id| matter.bodies().get(id)) {
        Some(body) => body.pose().to_world(voxel_centre(hit.voxel)),
        None => voxel_centre(hit.voxel),
    }
}

fn drill(matter: &mut Matter, centre: DVec3, radius: u32) {
    cut_ropes(matter, &Brush::ball(centre.into(), radius.into()));
    for (id, cut) in cuts_of_bodies(matter, centre, radius, |model, centre| bore(model, centre, radius)) {
        excavate(matter, Some(id), &cut, Ejecta::NONE, Condition::Cracked);
    }
    excavate(matter, None, &bore(matter.standing(), centre, radius), Ejecta::NONE, Condition::Cracked);
}

/// A clean ball around the voxel at `centre`, but for bedrock.
fn bore(model: &Model, centre: DVec3, radius: u32) -> Cut {
    let ball = Ball::new(centre.floor().as_ivec3().into(), radius);
    Cut::of_shapes(&model.tree, &ball, |id| {
        (model.palette.get(id)?.material != Material::Bedrock).then_some(&ball)
    })
}
