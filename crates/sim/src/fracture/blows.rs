//! Turns the contacts of a step into blows on shards.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::StandingShards;
use super::standing::unbreakable;
use crate::damage::{Crowding, pattern_under};
use crate::dynamics::{Contact, Side, Step};
use crate::geometry::bits::BRICK;
use crate::geometry::solid_voxel_near;
use crate::matter::Matter;
use crate::shard::strength::{self, impact_speed, is_ductile};
use crate::shard::{Condition, Pattern, Shard};
use crate::support::Land;

/// A shard, where one contact touches it.
pub(super) struct Target {
    /// The index of its body in the step. `None` is the standing world.
    pub owner: Option<usize>,
    pub shard: Arc<Shard>,
    pub pattern: Pattern,
    /// The voxel that is touched, in the shard's own model.
    pub voxel: [i32; 3],
    pub condition: Condition,
    /// A contact that is faster than this, in m/s, is hard.
    impact_speed: f32,
}

/// All that one step did to one shard.
pub(super) struct Blow {
    /// As at its first contact, but in the worst condition of any.
    pub target: Target,
    /// Its first contact, in the world.
    pub point: DVec3,
    /// In N·s, and more for a fast contact: see [`strength::severity`].
    pub impulse: f32,
    pub is_hard: bool,
    /// That of the heaviest body which presses on it, itself or through others, in kg.
    pub mass_behind: f32,
}

/// The impulse that each contact passes on from one thing to another.
///
/// A shard that is wedged in the hole that it came from is pushed from all sides, as hard as the solver likes. Such
/// pushes cancel, so the contacts between two things count only as far as they add up to a net impulse.
pub(super) fn net_impulses(step: &Step) -> Vec<f32> {
    let (mut sums, mut indices) = (Vec::<(Vec3, f32)>::new(), FxHashMap::default());
    let add = |contact: &Contact| {
        // All that is fixed is one thing.
        let [a, b] = step.awake_sides(contact);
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

/// For each awake body, the greatest mass in its island.
fn heaviest_of_islands(step: &Step) -> Vec<f32> {
    let (mut islands, mut heaviest) = (step.islands(), vec![0.0_f32; step.bodies.len()]);
    for (index, body) in step.bodies.iter().enumerate().filter(|(_, body)| body.is_awake) {
        let known = &mut heaviest[islands.find(index)];
        *known = known.max(body.solid.mass.total as f32);
    }
    (0..step.bodies.len()).map(|index| heaviest[islands.find(index)]).collect()
}

/// The blows on shards that might break, and for each contact the indices of its two.
pub(super) fn gather(
    step: &Step,
    impulses: &[f32],
    standing: &mut StandingShards,
    matter: &Matter,
) -> (Vec<Blow>, Vec<[Option<usize>; 2]>) {
    let mut targets =
        Targets { step, matter, standing, land: Land::new(&matter.standing().tree), crowding: None };
    let (mut blows, mut indices, masses_behind) =
        (Vec::new(), FxHashMap::default(), heaviest_of_islands(step));
    let mut add_blow = |contact: &Contact, impulse: f32, side: usize| {
        let target = targets.at(contact, side)?;
        let (speed, condition) = (contact.speed_for(side), target.condition);
        let is_hard = speed > target.impact_speed;
        let severity =
            if is_hard { strength::severity(speed, target.pattern, &matter.settings) } else { 1.0 };
        let index = *indices.entry(Arc::as_ptr(&target.shard)).or_insert_with(|| {
            blows.push(Blow { target, point: contact.point, impulse: 0.0, is_hard, mass_behind: 0.0 });
            blows.len() - 1
        });
        let blow = &mut blows[index];
        blow.impulse += impulse * severity;
        blow.is_hard |= is_hard;
        blow.target.condition = blow.target.condition.max(condition);
        blow.mass_behind = contact.bodies().map(|body| masses_behind[body]).fold(blow.mass_behind, f32::max);
        Some(index)
    };
    let contacts = step.contacts.iter().zip(impulses);
    let of_contacts =
        contacts.map(|(contact, &impulse)| [0, 1].map(|side| add_blow(contact, impulse, side))).collect();
    (blows, of_contacts)
}

struct Targets<'a> {
    step: &'a Step,
    matter: &'a Matter,
    standing: &'a mut StandingShards,
    land: Land<'a>,
    /// Counted when first needed.
    crowding: Option<Crowding>,
}

impl Targets<'_> {
    /// The shard on one side of a contact, unless the contact cannot break it.
    fn at(&mut self, contact: &Contact, side: usize) -> Option<Target> {
        let target = match contact.sides[side] {
            Some(shard) => self.in_body(shard, contact.point_within(side)),
            None => self.in_standing_world(contact, side),
        };
        target.filter(|target| !is_ductile(target.shard.material, &self.matter.settings))
    }

    fn in_body(&self, Side { body: owner, shard }: Side, point: DVec3) -> Option<Target> {
        let (body, settings) = (&self.step.bodies[owner], &self.matter.settings);
        let (solid, shards) = (&body.solid, body.solid.shards().all());
        if !body.is_awake
            || body.is_protected
            || shards.len() == 1 && body.load < strength::crushing_load(&shards[0], settings)
        {
            return None;
        }
        let voxel = body.before.pose.to_model(point).floor().as_ivec3().into();
        let (shard, condition) = (shards[shard].clone(), solid.cracks.at(voxel));
        // A wooden post passes a blow on to the brick that it is set in.
        let [own, around] =
            [shard.material, solid.main_material()?].map(|it| impact_speed(it, condition, settings));
        let impact_speed = own.min(around);
        Some(Target { owner: Some(owner), shard, pattern: solid.pattern, voxel, condition, impact_speed })
    }

    /// Its shards are made only where they are struck.
    fn in_standing_world(&mut self, contact: &Contact, side: usize) -> Option<Target> {
        let (matter, model) = (self.matter, self.matter.standing());
        let voxel = solid_voxel_near(&model.tree, contact.point_within(side))?;
        let (material, condition) =
            (model.palette.get(model.tree.get(voxel))?.material, matter.cracks().at(voxel));
        let impact_speed = impact_speed(material, condition, &matter.settings);
        let is_harmless = condition == Condition::Sound && contact.speed_for(side) < impact_speed;
        if is_harmless || unbreakable(model, &mut self.land, voxel.map(|c| c & !(BRICK - 1))).get(voxel) {
            return None;
        }
        let crowding = *self.crowding.get_or_insert_with(|| Crowding::of(matter.bodies()));
        let striker = &self.step.bodies[contact.sides[1 - side]?.body].solid;
        let pattern = crowding.coarsen(pattern_under(striker, voxel, matter));
        let shard = self.standing.at(voxel, pattern, model, &mut self.land)?.clone();
        Some(Target { owner: None, shard, pattern, voxel, condition, impact_speed })
    }
}
