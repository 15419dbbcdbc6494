//! What one step of the dynamics did, as plain data for the passes that follow it.

use std::collections::BTreeMap;
use std::sync::Arc;

use ejecta_octree::Material;
use glam::{DVec3, Vec3};

use super::GROUND;
use crate::body::{Motion, Solid};
use crate::geometry::{DisjointSets, solid_voxel_near};
use crate::limits::MAX_DISTANCE;
use crate::matter::Matter;
use crate::settings::FRICTION;
use crate::{BodyId, Event, JointId, Pose};

/// A slower touch is not announced, whatever the masses: it is a fall of under 7 cm. In m/s.
const MIN_IMPACT_SPEED: f32 = 1.15;
/// Nor is a slower slide, in m/s.
const MIN_SLIDING_SPEED: f32 = 0.4;

pub(crate) struct Step {
    /// The awake bodies and the sleepers beside them, in the order of their IDs.
    pub bodies: Vec<Stepped>,
    /// The manifolds that pushed.
    pub contacts: Vec<Contact>,
    /// The joints of the awake bodies.
    pub links: Vec<Link>,
}

/// A joint in a step.
pub(crate) struct Link {
    pub joint: JointId,
    /// The indices of its bodies. `None` is the standing world.
    pub sides: [Option<usize>; 2],
    /// In newtons.
    pub force: f32,
}

/// A body before and after a step.
pub(crate) struct Stepped {
    pub id: BodyId,
    pub solid: Arc<Solid>,
    pub is_awake: bool,
    pub is_protected: bool,
    /// Whether water, a drive or the hand bears on it.
    pub is_suspended: bool,
    pub before: Motion,
    pub pose: Pose,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub load: f32,
}

/// A shard of a body, by their indices in the step and in the body.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    pub body: usize,
    pub shard: usize,
}

/// A contact manifold, as one point.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    /// `None` is the standing world or the ground.
    pub sides: [Option<Side>; 2],
    /// Where it pushed hardest, in the world.
    pub point: DVec3,
    /// The normal points from the first side to the second.
    pub normal: Vec3,
    /// How far apart the surfaces are there, in voxels. `point` is halfway.
    pub gap: f32,
    /// The velocities of the two sides at that point before the step, in m/s.
    pub velocities: [Vec3; 2],
    /// Along the normal, in N·s.
    pub impulse: f32,
}

impl Contact {
    /// The indices of its one or two bodies.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = usize> + use<> {
        self.sides.into_iter().flatten().map(|side| side.body)
    }

    /// How fast the two were closing, in m/s.
    pub(crate) fn speed(&self) -> f32 {
        (self.velocities[0] - self.velocities[1]).dot(self.normal)
    }

    /// How fast the two were sliding, in m/s.
    fn slip(&self) -> f32 {
        (self.velocities[0] - self.velocities[1]).reject_from_normalized(self.normal).length()
    }

    /// How fast a blow it is to one side, in m/s. Sliding counts, since friction can stop a fall too. So does the
    /// side's own speed: a house that lands on its rubble is stopped by pieces which were still falling with it.
    pub(crate) fn speed_for(&self, side: usize) -> f32 {
        self.speed().max(FRICTION * self.slip()).max(-self.velocities[side].dot(self.push_on(side)))
    }

    /// The direction in which one side is pushed.
    pub(crate) fn push_on(&self, side: usize) -> Vec3 {
        if side == 0 { -self.normal } else { self.normal }
    }

    /// A point just under the surface of one side.
    pub(crate) fn point_within(&self, side: usize) -> DVec3 {
        self.point + (self.push_on(side) * (self.gap.max(0.0) / 2.0 + 0.5)).as_dvec3()
    }
}

impl Step {
    /// The sets of awake bodies that push on each other or are joined, by their indices. A sleeper is in a set of its own.
    pub(crate) fn islands(&self) -> DisjointSets {
        let mut islands = DisjointSets::new(self.bodies.len());
        self.contacts
            .iter()
            .filter_map(|contact| self.awake_pair(contact))
            .for_each(|[a, b]| islands.join(a, b));
        for link in &self.links {
            if let [Some(a), Some(b)] = link.sides {
                islands.join(a, b);
            }
        }
        islands
    }

    /// The awake body on each side of a contact. `None` is anything fixed.
    pub(crate) fn awake_sides(&self, contact: &Contact) -> [Option<usize>; 2] {
        contact.sides.map(|side| side.map(|side| side.body).filter(|&body| self.bodies[body].is_awake))
    }

    /// `None` if one side is fixed.
    pub(super) fn awake_pair(&self, contact: &Contact) -> Option<[usize; 2]> {
        let [a, b] = self.awake_sides(contact);
        Some([a?, b?])
    }

    /// Moves the bodies to where the step has left them.
    pub(crate) fn commit(&self, matter: &mut Matter, starts_a_tick: bool) {
        for moved in self.bodies.iter().filter(|body| body.is_awake) {
            let position = Vec3::from(moved.pose.position);
            if !(position.is_finite() && f64::from(position.abs().max_element()) < MAX_DISTANCE) {
                matter.destroy_body(moved.id);
                continue;
            }
            matter.update_body(moved.id, |body, _| {
                if starts_a_tick {
                    body.motion.previous_pose = body.motion.pose;
                }
                (body.motion.velocity, body.motion.spin, body.load) =
                    (moved.velocity, moved.spin, moved.load);
                body.place(moved.pose);
            });
        }
    }

    /// One event for each pair of things that met fast, at their fastest contact.
    pub(crate) fn impacts(&self, matter: &Matter) -> Vec<Event> {
        let mut pairs = BTreeMap::<_, (&Contact, f32)>::new();
        for contact in self.contacts.iter().filter(|contact| contact.speed() > MIN_IMPACT_SPEED) {
            let mut ends: Vec<_> = contact.bodies().map(|body| &self.bodies[body]).collect();
            ends.sort_by_key(|body| (!body.is_awake, body.id));
            let (fastest, energy) =
                pairs.entry((ends[0].id, ends.get(1).map(|b| b.id))).or_insert((contact, 0.0));
            *fastest = if contact.speed() > fastest.speed() { contact } else { fastest };
            *energy += contact.impulse * contact.speed() / 2.0;
        }
        let impact = |((body, other), (fastest, energy)): ((BodyId, _), (&Contact, _))| {
            let (point, speed) =
                (fastest.point.as_vec3().into(), fastest.speed() / matter.settings.voxel_size);
            let own = usize::from(fastest.sides[0].is_none_or(|side| self.bodies[side.body].id != body));
            let materials = [own, 1 - own].map(|side| self.material(fastest, side, matter));
            Event::Impact {
                body,
                other,
                point,
                speed,
                energy,
                normal: fastest.push_on(own).into(),
                materials,
            }
        };
        pairs.into_iter().map(impact).collect()
    }

    /// One event for each body that slides, at the contact where friction does the most work.
    pub(crate) fn slides(&self, matter: &Matter) -> Vec<Event> {
        let power = |contact: &Contact| FRICTION * contact.impulse * contact.slip() / matter.settings.step();
        let mut bodies = BTreeMap::<_, (&Contact, usize, f32)>::new();
        for contact in
            self.contacts.iter().filter(|it| it.slip() > MIN_SLIDING_SPEED && it.speed() < MIN_IMPACT_SPEED)
        {
            let side = usize::from(contact.velocities[1].length() > contact.velocities[0].length());
            let Some(Side { body, .. }) = contact.sides[side] else { continue };
            let (hardest, its_side, sum) = bodies.entry(self.bodies[body].id).or_insert((contact, side, 0.0));
            *sum += power(contact);
            if power(contact) > power(hardest) {
                (*hardest, *its_side) = (contact, side);
            }
        }
        let slide = |(body, (contact, side, power)): (_, (&Contact, _, _))| {
            let (point, material) = (contact.point.as_vec3().into(), self.material(contact, side, matter));
            Event::Slide { body, point, power, material }
        };
        bodies.into_iter().map(slide).collect()
    }

    /// What one side of a contact is made of there.
    fn material(&self, contact: &Contact, side: usize, matter: &Matter) -> Material {
        let (model, pose, otherwise) = match contact.sides[side] {
            Some(Side { body, shard }) => {
                let Stepped { solid, before, .. } = &self.bodies[body];
                (&solid.model, before.pose, solid.shards().all()[shard].material)
            }
            None => (matter.standing(), Pose::IDENTITY, GROUND),
        };
        let voxel = solid_voxel_near(&model.tree, pose.to_model(contact.point_within(side)));
        voxel
            .and_then(|voxel| model.palette.get(model.tree.get(voxel)))
            .map_or(otherwise, |entry| entry.material)
    }
}
