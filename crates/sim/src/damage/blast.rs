//! Explosions: the crater, the chunks thrown out of it, the push on bodies, and the scorch mark.

use ejecta_octree::Model;
use glam::DVec3;
use rand::Rng;

use super::crater::crater;
use super::{Brush, Ejecta, chunks, cut_ropes, cuts_of_bodies, excavate, shatter_panes};
use crate::geometry::{Aabb, Cut};
use crate::matter::{Matter, Scorches};
use crate::shard::{Condition, Pattern};
use crate::{Event, water};

/// Bodies are pushed out to this many radii.
const PUSH_REACH: f64 = 1.75;
/// The impulse on each m² that faces a blast of radius 1 m from close by, in kg · m/s.
const IMPULSE_PER_AREA: f64 = 9000.0;
/// The most speed that a blast gives a body, in m/s.
pub(crate) const MAX_PUSH_SPEED: f64 = 14.0;
/// How fast chunks leave a crater, in radii a second.
const CHUNK_SPEED: f64 = 5.0;
/// Ropes are cut out to this share of the radius.
const ROPE_REACH: f64 = 0.5;

pub(crate) fn blast(matter: &mut Matter, centre: DVec3, radius: u32) {
    matter.outbox.emit(Event::Explosion { centre: centre.as_vec3().into(), radius: radius as f32 });
    water::raise_plume(matter, centre, radius as f32);
    cut_ropes(matter, &Brush::ball(centre.into(), ROPE_REACH * f64::from(radius)));
    let (seed, materials) = (matter.random().next_u32(), matter.settings.materials.clone());
    let hole = |model: &Model, centre| {
        crater(model, centre, seed, |material| {
            let hardness = f64::from(materials[material].hardness);
            // The margin absorbs the rounding of a centre that came through a body's pose.
            (hardness < 1.0).then_some((f64::from(radius) * (1.0 - hardness)).max(1e-3))
        })
    };
    for (id, cut) in cuts_of_bodies(matter, centre, radius, hole) {
        if cut.bounds().is_some() {
            matter.scorch(Some(id), centre, radius);
        }
        excavate(matter, Some(id), &cut, Ejecta::NONE, Condition::Cracked);
        shatter_panes(matter, Some(id), &cut);
    }

    let cut = hole(matter.standing(), centre);
    if cut.bounds().is_some() {
        matter.scorch(None, centre, radius);
    }
    let lumps = chunks::choose(matter, &cut, radius);
    let ejecta = Ejecta { pieces: &lumps, pattern: Pattern::FINEST };
    let thrown = excavate(matter, None, &cut, ejecta, Condition::Cracked);
    shatter_panes(matter, None, &cut);
    // Chunks come from within the wall, where no soot reaches.
    thrown.iter().for_each(|&id| matter.update_body(id, |chunk, _| chunk.scorches = Scorches::default()));
    if matter.settings.physics {
        push_away(matter, centre, radius.into());
    }
    let speed = (f64::from(radius) * CHUNK_SPEED).min(MAX_PUSH_SPEED / f64::from(matter.settings.voxel_size));
    chunks::throw(matter, &thrown, (opening_of(&cut, centre) + DVec3::Y * 0.4) * speed, 0.7 * speed);
}

/// How much of its push a blast has left at a point, from 0 to 1.
pub(crate) fn blast_strength(centre: DVec3, radius: f64, point: DVec3) -> f64 {
    (1.0 - point.distance(centre) / (radius * PUSH_REACH + 1.0)).max(0.0)
}

/// Pushes bodies by the area that they turn to the blast, so that light ones fly farthest.
fn push_away(matter: &mut Matter, centre: DVec3, radius: f64) {
    let (reach, metres) = (radius * PUSH_REACH + 1.0, f64::from(matter.settings.voxel_size));
    let near = matter.bodies().near(Aabb::around(centre, reach));
    let pushes: Vec<_> = near
        .filter_map(|body| {
            let pose = body.pose();
            let nearest = pose.to_world(Aabb::from(body.solid.bounds).nearest(pose.to_model(centre)));
            let strength = Some(blast_strength(centre, radius, nearest)).filter(|&share| share > 0.0)?;
            let side = libm::cbrt(body.voxel_count() as f64);
            let area = (side * side).min(2.0 * radius * radius);
            let impulse = IMPULSE_PER_AREA * strength * (radius * metres) * (area * metres * metres);
            let impulse = impulse.min(body.mass() * MAX_PUSH_SPEED) / metres;
            let point = nearest.lerp(body.motion.centre, 0.6);
            Some((body.id, point, (point - centre).normalize_or(DVec3::Y) * impulse))
        })
        .collect();
    for (id, point, impulse) in pushes {
        matter.update_body(id, |body, settings| body.push(point, impulse, settings));
    }
}

/// The way out of a crater: from the middle of what was taken toward the blast.
fn opening_of(cut: &Cut, centre: DVec3) -> DVec3 {
    let pulls = cut
        .blocks()
        .iter()
        .map(|(key, mask)| (centre - Aabb::from(key.region()).centre()) * f64::from(mask.count()));
    pulls.sum::<DVec3>().normalize_or_zero()
}
