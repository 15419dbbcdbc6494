//! The weight of debris on the standing world.

use std::collections::BTreeMap;
use std::sync::Arc;

use ejecta_octree::Region;

use super::Queue;
use crate::Burden;
use crate::dynamics::Step;
use crate::fracture::{solid_voxel_near, unbreakable};
use crate::geometry::bits::BRICK;
use crate::matter::Matter;
use crate::support::Land;

/// A burden is worth an analysis if, borne by a single voxel, it would be this stress in Pa: a tenth of what brick
/// bears in tension.
const NOTABLE_STRESS: f32 = 1e5;

/// Gives the bodies that fell asleep in a step the forces that they rested with, and queues the places that those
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
    for contact in &step.contacts {
        let Some(side) = contact.sides.iter().position(Option::is_none) else { continue };
        let Some(body) = contact.bodies().find(|&body| fell_asleep[body]) else { continue };
        let Some(voxel) = solid_voxel_near(&model.tree, contact.point_within(side)) else { continue };
        if !unbreakable(model, &mut land, voxel.map(|c| c & !(BRICK - 1))).get(voxel) {
            let force = contact.push_on(side) * contact.impulse / settings.step();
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
