//! Takes broken shards out of their bodies, or out of the standing world.

use std::sync::Arc;

use super::Break;
use crate::body::Motion;
use crate::damage::{self, Ejecta, MIN_BODY_VOXELS, Remains};
use crate::geometry::Aabb;
use crate::matter::Matter;
use crate::shard::{Condition, Pattern, Shard, Shards};
use crate::{BodyId, Event};

/// A piece that breaks off is dust if it has fewer voxels than this share of a region's face.
const DUST_SHARE: f32 = 0.1;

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
    let motion_of = |piece: &Shards| {
        // The blow has stopped the shard that it broke. Only the rest of the body goes on.
        let broken = breaks.iter().find(|broken| Arc::ptr_eq(&broken.shard, &piece.all()[0]));
        broken.map_or(body.motion, |&Break { stopped: [velocity, spin], .. }| Motion {
            velocity,
            spin,
            ..body.motion
        })
    };
    remains.divide(matter, &body, pieces, motion_of, dust_voxels(body.solid.pattern));
}
