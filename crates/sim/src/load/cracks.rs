//! What a failed bond does to the world: dust first, and then a seam of missing voxels.

use std::collections::BTreeMap;
use std::sync::Arc;

use ejecta_octree::{Mask, Material, Region, Shape};

use super::{Crack, Finding, Queue};
use crate::Event;
use crate::damage::{Ejecta, excavate};
use crate::geometry::bits::bricks_of;
use crate::geometry::{Aabb, Cut};
use crate::matter::Matter;
use crate::shard::Condition;

/// The ticks from the dust to the crack.
pub(super) const WARNING_TICKS: u64 = 12;

pub(super) fn announce(matter: &mut Matter, queue: &mut Arc<Queue>, finding: Finding, tick: u64) {
    let (Finding::Failed(seam) | Finding::NearLimit(seam, _)) = finding;
    // What has been shot away since the analysis began raises no dust.
    let model = matter.standing();
    let Some(entry) = seam.points().find_map(|place| model.palette.get(model.tree.get(place))) else {
        return;
    };
    let bounds = Aabb::from(seam);
    let (centre, radius) = (bounds.centre().as_vec3().into(), bounds.half_size().max_element() as f32);
    if let Finding::NearLimit(_, load) = finding {
        return matter.outbox.emit(Event::Creak { centre, radius, entry, load });
    }
    matter.outbox.emit(Event::Strain { centre, radius, entry });
    Arc::make_mut(queue).cracks.push(Crack { seam, due: tick + WARNING_TICKS });
}

pub(super) fn open_due(matter: &mut Matter, queue: &mut Arc<Queue>, tick: u64) {
    if !queue.cracks.iter().any(|crack| crack.due <= tick) {
        return;
    }
    // One cut for each neighbourhood, so that dust, woken sleepers and the next analysis stay near the cracks.
    let mut cuts = BTreeMap::<_, BTreeMap<_, Mask>>::new();
    let model = matter.standing();
    let bedrock = model.palette.ids_of(Material::Bedrock);
    for Crack { seam, .. } in Arc::make_mut(queue).cracks.extract_if(.., |crack| crack.due <= tick) {
        for brick in bricks_of(seam.intersection(Region::WORLD)) {
            let mask = cuts.entry(brick.map(|c| c >> 6)).or_default().entry(brick).or_insert(Mask::EMPTY);
            *mask |= seam.mask(brick) & !model.tree.brick(brick).select(&bedrock);
        }
    }
    for bricks in cuts.into_values() {
        let cut = Cut::from_bricks(&matter.standing().tree, bricks);
        excavate(matter, None, &cut, Ejecta::NONE, Condition::Cracked);
    }
}
