//! Finds the shards that a step has overloaded, and gives back to the bodies what those could not take from them.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::StandingShards;
use super::blows::{self, Blow, Target};
use crate::dynamics::{Step, Stepped};
use crate::matter::Matter;
use crate::shard::strength::{self, LOAD_SECONDS};
use crate::shard::{Condition, Pattern, Shard};
use crate::{BodyId, Settings, parallel};

/// A load that has decayed to this share of the capacity is forgotten.
const NEGLIGIBLE: f32 = 0.02;

/// The load on one shard that has others bonded to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct ShardLoad {
    /// `None` is the standing world.
    pub body: Option<BodyId>,
    /// The lowest corner of the shard's bounding box, which names it. The rare two that have one corner share a load.
    pub corner: [i32; 3],
    /// The decaying sum of the impulses on it, in N·s.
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
    /// What it leaves the voxels beside it in.
    pub aftermath: Condition,
    /// The velocity and spin with which the step left its body, before anything was given back.
    pub stopped: [Vec3; 2],
}

/// Adds a step's impulses to the loads, and returns what they break. It changes the velocities of `step`.
pub(crate) fn overload(
    step: &mut Step,
    loads: &mut Loads,
    standing: &mut StandingShards,
    matter: &Matter,
) -> Vec<Break> {
    let decay = libm::expf(-matter.settings.step() / LOAD_SECONDS);
    let (impulses, mut totals) = (blows::net_impulses(step), vec![0.0; step.bodies.len()]);
    for (contact, impulse) in step.contacts.iter().zip(&impulses) {
        contact.bodies().for_each(|body| totals[body] += impulse);
    }
    step.bodies.iter_mut().zip(&totals).for_each(|(body, total)| body.load = body.load * decay + total);

    let (blows, blows_of_contacts) = blows::gather(step, &impulses, standing, matter);
    let mut table: Vec<_> = loads.iter().map(|old| ShardLoad { load: old.load * decay, ..*old }).collect();
    let mut loaded = parallel::map(&blows, 8, |blow| load_of(blow, step, &table, matter));
    let failures: Vec<_> = blows
        .iter()
        .zip(&mut loaded)
        .map(|(blow, load)| bear(blow, load.as_mut(), step, &matter.settings))
        .collect();
    // The sort is stable, so of two entries for a shard the new one comes first, and stays.
    table.splice(..0, loaded.into_iter().flatten());
    table.sort_by_key(|shard| (shard.body, shard.corner));
    table.dedup_by_key(|shard| (shard.body, shard.corner));
    table.retain(|shard| shard.load > shard.capacity * NEGLIGIBLE);
    *loads = table.into();

    let mut given_back = vec![0.0; step.bodies.len()];
    for ((contact, impulse), blows) in step.contacts.iter().zip(impulses).zip(blows_of_contacts) {
        let failed = blows.into_iter().flatten().filter_map(|blow| failures[blow]);
        let excess = failed.map(|failure| failure.excess).fold(0.0, f32::max) * impulse;
        contact.bodies().filter(|_| excess > 0.0).for_each(|body| given_back[body] += excess / totals[body]);
    }
    let stopped: Vec<_> = step.bodies.iter().map(|body| [body.velocity, body.spin]).collect();
    let fall = Vec3::NEG_Y * matter.settings.gravity_in_voxels() * matter.settings.step();
    for (body, share) in step.bodies.iter_mut().zip(given_back).filter(|(_, share)| *share > 0.0) {
        body.velocity = body.velocity.lerp(body.before.velocity + fall, share);
        body.spin = body.spin.lerp(body.before.spin, share);
    }

    let breaks = blows.into_iter().zip(failures).filter_map(|(Blow { target, point, .. }, failure)| {
        let Target { owner, shard, pattern, .. } = target;
        Some(Break {
            body: owner.map(|it| step.bodies[it].id),
            shard,
            pattern,
            point,
            stopped: owner.map_or([Vec3::ZERO; 2], |it| stopped[it]),
            aftermath: failure?.aftermath,
        })
    });
    breaks.collect()
}

#[derive(Clone, Copy)]
struct Failure {
    /// The share of the blow's impulse that is beyond the capacity.
    excess: f32,
    aftermath: Condition,
}

/// The load on a blow's shard so far. `None` if that is a whole body, or if the blow cannot harm it.
fn load_of(blow: &Blow, step: &Step, table: &[ShardLoad], matter: &Matter) -> Option<ShardLoad> {
    let Target { owner, ref shard, voxel, condition, .. } = blow.target;
    let owner = owner.map(|owner| &step.bodies[owner]);
    if owner.is_some_and(is_one_shard) || !blow.is_hard && condition == Condition::Sound {
        return None;
    }
    let (body, corner) = (owner.map(|owner| owner.id), shard.bounds.min);
    let known = table.binary_search_by_key(&(body, corner), |old| (old.body, old.corner));
    Some(known.map_or_else(
        |_| {
            let tree = &owner.map_or(matter.standing(), |owner| &owner.solid.model).tree;
            let capacity = strength::crumbling_capacity(shard, tree, voxel, &matter.settings);
            ShardLoad { body, corner, load: 0.0, capacity }
        },
        |index| table[index],
    ))
}

fn is_one_shard(body: &Stepped) -> bool {
    body.solid.shards().all().len() == 1
}

/// Adds a blow to its shard's load. `None` if the shard bears it.
fn bear(blow: &Blow, entry: Option<&mut ShardLoad>, step: &Step, settings: &Settings) -> Option<Failure> {
    let Target { owner, ref shard, pattern, condition, .. } = blow.target;
    let excess =
        |load: f32, capacity: f32| (load > capacity).then(|| ((load - capacity) / blow.impulse).min(1.0));
    if let Some(owner) = owner.map(|owner| &step.bodies[owner]).filter(|owner| is_one_shard(owner)) {
        let excess = excess(owner.load, strength::crushing_load(shard, settings))?;
        return Some(Failure { excess, aftermath: Condition::Sound });
    }
    let entry = entry?;
    entry.load += blow.impulse;
    let capacity = strength::breaking_load(shard, entry.capacity, condition, blow.is_hard, settings);
    let excess = excess(entry.load, capacity)?;
    entry.load = 0.0;
    // A toe that splits under a leaning chimney starts no front, or the chimney would sink and never topple.
    let is_driven = blow.is_hard
        && blow.mass_behind * settings.gravity > strength::front_weight(shard, entry.capacity, pattern);
    Some(Failure { excess, aftermath: if is_driven { Condition::Crushed } else { Condition::Cracked } })
}
