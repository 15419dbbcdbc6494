//! Finds the shards that a step has overloaded, and gives back to the bodies what those could not take from them.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::sizing::{Crowding, pattern_under};
use super::standing::unbreakable;
use super::strength::{self, LOAD_SECONDS, is_ductile};
use super::{Condition, Pattern, Shard, StandingShards, solid_voxel_near};
use crate::BodyId;
use crate::dynamics::{Contact, Side, Step, Stepped};
use crate::matter::Matter;
use crate::support::Land;

/// A load that has decayed to this share of the capacity is forgotten.
const NEGLIGIBLE: f32 = 0.02;

/// The load on one shard that has others bonded to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct ShardLoad {
    /// `None` is the standing world.
    pub body: Option<BodyId>,
    /// The lowest corner of the shard's bounding box, which names it.
    pub corner: [i32; 3],
    /// In N·s.
    pub load: f32,
    /// The load at which it crumbles, as measured when it was first struck.
    pub capacity: f32,
}

/// Sorted by body and corner.
pub(crate) type Loads = Arc<[ShardLoad]>;

/// A shard that is to lose its bonds, or to turn to dust if it has none.
pub(crate) struct Break {
    /// `None` is the standing world.
    pub body: Option<BodyId>,
    pub shard: Arc<Shard>,
    pub pattern: Pattern,
    /// Where it was struck, in the world.
    pub point: DVec3,
}

/// All that one step did to one shard.
struct Blow {
    target: Break,
    /// The index of its body in the step.
    owner: Option<usize>,
    /// Where it was first touched, in its own model.
    voxel: [i32; 3],
    /// The worst at any of its contacts.
    condition: Condition,
    /// In N·s.
    impulse: f32,
    is_hard: bool,
}

/// Adds a step's impulses to the loads, and returns what they break. It changes the velocities of `step`.
pub(crate) fn overload(
    step: &mut Step,
    loads: &mut Loads,
    standing: &mut StandingShards,
    matter: &Matter,
) -> Vec<Break> {
    let decay = libm::expf(-matter.settings.step() / LOAD_SECONDS);
    let (impulses, mut totals) = (net_impulses(step), vec![0.0; step.bodies.len()]);
    for (contact, impulse) in step.contacts.iter().zip(&impulses) {
        contact.bodies().for_each(|body| totals[body] += impulse);
    }
    step.bodies.iter_mut().zip(&totals).for_each(|(body, total)| body.load = body.load * decay + total);

    let (blows, blows_of_contacts) = gather_blows(step, &impulses, standing, matter);
    let mut known: Vec<_> = loads.iter().map(|old| ShardLoad { load: old.load * decay, ..*old }).collect();
    let mut fresh = Vec::new();
    let excesses: Vec<_> =
        blows.iter().map(|blow| bear(blow, step, &mut known, &mut fresh, matter)).collect();
    known.extend(fresh);
    known.retain(|shard| shard.load > shard.capacity * NEGLIGIBLE);
    known.sort_by_key(|shard| (shard.body, shard.corner));
    *loads = known.into();

    let mut given_back = vec![0.0; step.bodies.len()];
    for ((contact, impulse), blows) in step.contacts.iter().zip(impulses).zip(blows_of_contacts) {
        let excess = blows.into_iter().flatten().map(|blow| excesses[blow]).fold(0.0, f32::max) * impulse;
        contact.bodies().filter(|_| excess > 0.0).for_each(|body| given_back[body] += excess / totals[body]);
    }
    let fall = Vec3::NEG_Y * matter.settings.gravity_in_voxels() * matter.settings.step();
    for (body, share) in step.bodies.iter_mut().zip(given_back).filter(|(_, share)| *share > 0.0) {
        body.velocity = body.velocity.lerp(body.before.velocity + fall, share);
        body.spin = body.spin.lerp(body.before.spin, share);
    }
    blows.into_iter().zip(excesses).filter(|(_, excess)| *excess > 0.0).map(|(blow, _)| blow.target).collect()
}

/// The impulse that each contact passes on from one thing to another.
///
/// A shard that is wedged in the hole that it came from is pushed from all sides, as hard as the solver likes. Such
/// pushes cancel, so the contacts between two things count only as far as they add up to a net impulse.
fn net_impulses(step: &Step) -> Vec<f32> {
    // All that is fixed is one thing.
    let party = |side: Option<Side>| side.map(|side| side.body).filter(|&body| step.bodies[body].is_awake);
    let (mut sums, mut indices) = (Vec::<(Vec3, f32)>::new(), FxHashMap::default());
    let add = |contact: &Contact| {
        let [a, b] = contact.sides.map(party);
        let index = *indices.entry([a.min(b), a.max(b)]).or_insert(sums.len());
        sums.resize(sums.len().max(index + 1), Default::default());
        sums[index].0 += contact.push_on(usize::from(a < b)) * contact.impulse;
        sums[index].1 += contact.impulse;
        index
    };
    let pairs: Vec<_> = step.contacts.iter().map(add).collect();
    let net = |(contact, pair): (&Contact, usize)| contact.impulse * (sums[pair].0 / sums[pair].1).length();
    step.contacts.iter().zip(pairs).map(net).collect()
}

/// The blows on shards that might break, and for each contact the indices of its two.
fn gather_blows(
    step: &Step,
    impulses: &[f32],
    standing: &mut StandingShards,
    matter: &Matter,
) -> (Vec<Blow>, Vec<[Option<usize>; 2]>) {
    let (settings, model) = (&matter.settings, matter.standing());
    let (mut blows, mut indices, mut land) = (Vec::new(), FxHashMap::default(), Land::new(&model.tree));
    let mut crowding = None;
    let mut add_blow = |contact: &Contact, impulse: f32, side: usize| {
        let point = contact.point_within(side);
        let (owner, shard, pattern, voxel, condition) = match contact.sides[side] {
            Some(Side { body, shard }) => {
                let Stepped { solid, before, load, .. } =
                    Some(&step.bodies[body]).filter(|body| body.is_awake)?;
                let shard = &solid.shards().all()[shard];
                if solid.shards().all().len() == 1 && *load < strength::crushing_load(shard, settings) {
                    return None;
                }
                let voxel = before.pose.to_model(point).floor().as_ivec3().into();
                (Some(body), shard, solid.pattern, voxel, solid.cracks.at(voxel))
            }
            None => {
                let voxel = solid_voxel_near(&model.tree, point)?;
                let (material, condition) =
                    (model.palette.get(model.tree.get(voxel))?.material, matter.cracks().at(voxel));
                if condition == Condition::Sound
                    && contact.speed < strength::impact_speed(material, condition, settings)
                {
                    return None;
                }
                if unbreakable(model, &mut land, voxel.map(|c| c & !7)).get(voxel) {
                    return None;
                }
                let crowding = *crowding.get_or_insert_with(|| Crowding::of(matter.bodies()));
                let striker = &step.bodies[contact.sides[1 - side]?.body].solid;
                let pattern = crowding.coarsen(pattern_under(striker, voxel, matter));
                (None, standing.at(voxel, pattern, model, &mut land)?, pattern, voxel, condition)
            }
        };
        if is_ductile(shard.material, settings) {
            return None;
        }
        let index = *indices.entry(Arc::as_ptr(shard)).or_insert_with(|| {
            let body = owner.map(|owner| step.bodies[owner].id);
            let target = Break { body, shard: shard.clone(), pattern, point: contact.point };
            blows.push(Blow { target, owner, voxel, condition, impulse: 0.0, is_hard: false });
            blows.len() - 1
        });
        let blow = &mut blows[index];
        blow.impulse += impulse;
        blow.condition = blow.condition.max(condition);
        blow.is_hard |= contact.speed > strength::impact_speed(shard.material, condition, settings);
        Some(index)
    };
    let contacts = step.contacts.iter().zip(impulses);
    let of_contacts =
        contacts.map(|(contact, &impulse)| [0, 1].map(|side| add_blow(contact, impulse, side))).collect();
    (blows, of_contacts)
}

/// Adds a blow to its shard's load. Returns the share of its impulse that is beyond the capacity.
fn bear(
    blow: &Blow,
    step: &Step,
    known: &mut [ShardLoad],
    fresh: &mut Vec<ShardLoad>,
    matter: &Matter,
) -> f32 {
    let (Break { body, shard, .. }, settings) = (&blow.target, &matter.settings);
    let excess = |load: f32, capacity: f32| {
        if load > capacity { ((load - capacity) / blow.impulse).min(1.0) } else { 0.0 }
    };
    let tree = match blow.owner.map(|owner| &step.bodies[owner]) {
        Some(owner) if owner.solid.shards().all().len() == 1 => {
            return excess(owner.load, strength::crushing_load(shard, settings));
        }
        _ if !blow.is_hard && blow.condition == Condition::Sound => return 0.0,
        Some(owner) => &owner.solid.model.tree,
        None => &matter.standing().tree,
    };
    let entry = match known.binary_search_by_key(&(*body, shard.bounds.min), |old| (old.body, old.corner)) {
        Ok(index) => &mut known[index],
        Err(_) => {
            let capacity = strength::crumbling_capacity(shard, tree, blow.voxel, settings);
            fresh.push_mut(ShardLoad { body: *body, corner: shard.bounds.min, load: 0.0, capacity })
        }
    };
    entry.load += blow.impulse;
    let capacity =
        if blow.is_hard { entry.capacity } else { strength::compressive_capacity(shard, settings) };
    let excess = excess(entry.load, capacity);
    if excess > 0.0 {
        entry.load = 0.0;
    }
    excess
}
