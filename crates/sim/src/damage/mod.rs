//! What commands do to voxels: weapons, bombs, charges, building, and the one way in which any of them digs.

mod blast;
mod bombs;
mod brush;
mod build;
mod charges;
mod chunks;
mod crater;
mod floaters;
mod loosen;
mod panes;
mod remains;
mod ropes;
mod shots;
mod sizing;

use std::sync::Arc;

pub(crate) use blast::{MAX_PUSH_SPEED, blast, blast_strength};
pub use bombs::Bomb;
pub(crate) use bombs::fly_bombs;
pub use brush::Brush;
pub(crate) use brush::carve;
pub use build::stamp_anchor;
pub(crate) use build::{fill, stamp};
pub(crate) use charges::{detonate, fire_charges, place_charge, set_delay, unstick};
use ejecta_octree::Model;
pub(crate) use floaters::{FirmBricks, floaters_met, knock_loose};
use glam::DVec3;
pub(crate) use loosen::{loosen, spawn, spawned_voxels};
pub(crate) use panes::shatter_panes;
pub(crate) use remains::Remains;
use ropes::cut_ropes;
pub(crate) use ropes::{path_of_shot, ropes_within};
pub(crate) use shots::shoot;
pub(crate) use sizing::{Crowding, pattern_of, pattern_under, patterns_for};

use crate::body::{Motion, Solid};
use crate::geometry::{Aabb, Cut};
use crate::matter::Matter;
use crate::shard::{Condition, Cracks, Pattern};
use crate::{BodyId, Warning, support};

/// Smaller pieces crumble, and count as removed.
pub(crate) const MIN_BODY_VOXELS: u64 = 8;

/// The parts of a cut that come out of it as bodies. Each is connected.
#[derive(Clone, Copy)]
pub(crate) struct Ejecta<'a> {
    pub pieces: &'a [Cut],
    pub pattern: Pattern,
}

impl Ejecta<'_> {
    pub(crate) const NONE: Self = Self { pieces: &[], pattern: Pattern::FINEST };
}

/// Takes a cut out of a body, or with `None` out of the standing world, and frees what it held. That leaves the voxels
/// beside it in `condition`. All of the cut but the ejecta is destroyed; those are returned.
pub(crate) fn excavate(
    matter: &mut Matter,
    body: Option<BodyId>,
    cut: &Cut,
    ejecta: Ejecta<'_>,
    condition: Condition,
) -> Vec<BodyId> {
    let (Some(bounds), Some((model, motion))) = (cut.bounds(), matter.volume(body)) else {
        return Vec::new();
    };
    let solid =
        |piece| Solid::of_cut(piece, model, ejecta.pattern, &Cracks::default(), None, &matter.settings);
    let (solids, palette): (Vec<Arc<Solid>>, _) =
        (ejecta.pieces.iter().filter_map(solid).collect(), model.palette.clone());
    let mut census = cut.census().to_vec();
    for (id, count) in &mut census {
        let saved = ejecta.pieces.iter().flat_map(Cut::census).filter(|(saved, _)| saved == id);
        *count -= saved.map(|(_, count)| count).sum::<u64>();
    }
    matter.count_destroyed(&census, bounds, &palette, &motion);
    match body {
        Some(id) => remains::carve_body(matter, id, cut, condition),
        None => {
            matter.damage_standing(cut, condition);
            free_unsupported(matter, cut);
        }
    }
    solids.into_iter().map(|solid| matter.add_body(solid, body, &motion)).collect()
}

/// Makes bodies of the standing pieces that touched `cut` and are no longer held.
fn free_unsupported(matter: &mut Matter, cut: &Cut) {
    if !matter.settings.physics {
        return;
    }
    let support::Loose { pieces, is_cut_short } = support::loose_pieces(matter.standing(), cut);
    if is_cut_short {
        matter.outbox.outcome.warning = Some(Warning::TooLargeToFall);
    }
    make_bodies(matter, &pieces);
    matter.loosen_standing(&pieces);
}

/// Makes bodies of standing pieces, which the caller then takes out. Those that are too small crumble.
fn make_bodies(matter: &mut Matter, pieces: &[Cut]) -> Vec<BodyId> {
    let mut bodies = Vec::new();
    for (piece, pattern) in pieces.iter().zip(patterns_for(pieces, matter)) {
        if piece.voxel_count() < MIN_BODY_VOXELS {
            matter.count_cut(piece, &matter.standing().palette.clone(), &Motion::STILL);
        } else if let Some(solid) =
            Solid::of_cut(piece, matter.standing(), pattern, matter.cracks(), None, &matter.settings)
        {
            bodies.push(matter.add_body(solid, None, &Motion::STILL));
        }
    }
    bodies
}

/// What a weapon takes from each body within `radius`. `choose` gets its model, and `centre` in that model.
fn cuts_of_bodies(
    matter: &Matter,
    centre: DVec3,
    radius: u32,
    choose: impl Fn(&Model, DVec3) -> Cut,
) -> Vec<(BodyId, Cut)> {
    let near = matter.bodies().near(Aabb::around(centre, f64::from(radius) + 1.0));
    let near = near.filter(|body| !body.protection.from_damage);
    near.map(|body| (body.id, choose(body.model(), body.pose().to_model(centre)))).collect()
}
