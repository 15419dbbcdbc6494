//! The weight of debris on the standing world.

use std::collections::BTreeMap;
use std::sync::Arc;

use ejecta_octree::Region;
use glam::Vec3;

use super::Queue;
use crate::dynamics::Step;
use crate::fracture::unbreakable;
use crate::geometry::bits::BRICK;
use crate::geometry::solid_voxel_near;
use crate::matter::Matter;
use crate::support::Land;
use crate::{Burden, Joint};

/// A burden is worth an analysis if, borne by a single voxel, it would be this stress in Pa: a tenth of what brick
/// bears in tension.
const NOTABLE_STRESS: f32 = 1e5;

/// Gives the bodies that fell asleep in a step the forces that they rested or hung with, and queues the places that those
/// strain. Terrain bears anything.
pub(crate) fn record_resting_loads(
    matter: &mut Matter,
    queue: &mut Arc<Queue>,
    step: &Step,
    fell_asleep: &[bool],
) {
    if !fell_asleep.contains(&true) {
        return;
    }
    let (model, settings) = (matter.standing(), &matter.settings);
    let mut land = Land::new(&model.tree);
    let (mut burdens, mut sites) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    let resting = step.contacts.iter().filter_map(|contact| {
        let side = contact.sides.iter().position(Option::is_none)?;
        let body = contact.bodies().find(|&body| fell_asleep[body])?;
        let voxel = solid_voxel_near(&model.tree, contact.point_within(side))?;
        Some((body, voxel, contact.push_on(side) * contact.impulse / settings.step()))
    });
    let hanging = step.links.iter().filter_map(|link| {
        let side = link.sides.iter().position(Option::is_none)?;
        let body = link.sides[1 - side].filter(|&body| fell_asleep[body])?;
        let joint = matter.attachments().get(link.joint.0)?.as_joint()?;
        let voxel = Some(joint.anchors[side].voxel).filter(|voxel| voxel[1] >= 0)?;
        Some((body, voxel, pull_on(joint, side, matter)))
    });
    for (body, voxel, force) in resting.chain(hanging) {
        if !unbreakable(model, &mut land, voxel.map(|c| c & !(BRICK - 1))).get(voxel) {
            burdens.entry(step.bodies[body].id).or_default().push(Burden { voxel, force: force.into() });
            let is_notable = force.length() > NOTABLE_STRESS * settings.voxel_size * settings.voxel_size;
            sites.extend(is_notable.then(|| Region::between(voxel, voxel)));
        }
    }
    for (id, burdens) in burdens {
        matter.update_body(id, |body, _| body.burdens = Some(burdens.into()));
    }
    for site in sites {
        Arc::make_mut(queue).push(site);
    }
}

/// The force of a joint at rest on one of its sides: along a rope, and otherwise taken to be a weight.
fn pull_on(joint: &Joint, side: usize, matter: &Matter) -> Vec3 {
    let [own, other] = [side, 1 - side].map(|side| matter.locate(&joint.anchors[side]));
    let along_rope = joint.rope_length().and((other - own).as_vec3().try_normalize());
    along_rope.unwrap_or(Vec3::NEG_Y) * joint.force
}
