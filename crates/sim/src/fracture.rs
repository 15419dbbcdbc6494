//! What a hard landing breaks.
//!
//! An impact has the energy that it took from the motion. Some of that crushes both sides at the
//! point of contact, and more pays for cracks right across the bodies, at each material's
//! toughness. What breaks does not stop dead: most of the unspent energy goes back into its motion,
//! so it strikes again on the next tick, and the breaking spreads until the energy runs out.

use std::collections::BTreeSet;
use std::f32::consts::PI;

use ejecta_octree::Model;
use glam::{DVec3, Vec3};
use rand::Rng;

use crate::crater::crater;
use crate::cut::Cut;
use crate::damage::Cause;
use crate::physics::Contact;
use crate::seam::Seam;
use crate::{Body, BodyId, Event, Settings, World};

/// A slower touch is no impact, whatever the masses: it is a fall of under 7 cm. In m/s.
const MIN_IMPACT_SPEED: f32 = 1.15;
/// Debris of this generation breaks nothing, which ends every chain reaction.
const LAST_GENERATION: u8 = 8;
/// The shares of an impact's energy that crush each side, and that may crack the bodies.
const CRUSH_SHARE: f32 = 0.08;
const CRACK_SHARE: f32 = 0.6;
const MIN_CRUSH_RADIUS: f32 = 1.5;
const MAX_CRUSH_RADIUS: f32 = 7.0;
/// The share of the speed that the unspent energy stands for that goes back into the pieces.
const FOLLOW_THROUGH: f32 = 0.8;
/// A smaller body is only chipped.
const MIN_CRACKED_VOXELS: u64 = 150;
/// Cracks stop at tougher materials, such as metal. In J/m³.
const MAX_CRACKED_TOUGHNESS: f32 = 1e9;

// The work of one tick. The hardest impacts go first, and those past the budget break nothing.
const MAX_BREAKING_IMPACTS: usize = 6;
const MAX_CRACKS: usize = 8;
const MAX_CRACKED_VOXELS: u64 = 100_000;
/// Nothing cracks while more bodies than this are awake.
const MAX_AWAKE_BODIES: usize = 160;

/// A hard contact, with how its bodies moved before it.
pub(crate) struct Impact {
    contact: Contact,
    sides: Vec<Side>,
    /// Of what it breaks loose.
    generation: u8,
    /// The damage is no wider than the body that does it.
    max_radius: f32,
}

struct Side {
    body: BodyId,
    velocity: Vec3,
    spin: Vec3,
}

/// What is left of a tick's work.
struct Budget {
    cracks: usize,
    voxels: u64,
}

impl World {
    /// Announces the contacts that are impacts, and returns those that may break something, the
    /// hardest first. The bodies must still have the velocities that they met with.
    pub(crate) fn impacts_among(&mut self, contacts: &[Contact]) -> Vec<Impact> {
        let (mut impacts, min_speed) = (Vec::new(), MIN_IMPACT_SPEED / self.settings.voxel_size);
        for &contact in contacts.iter().filter(|contact| contact.speed > min_speed) {
            let Contact { body, other, point, speed, energy, .. } = contact;
            self.emit(Event::Impact { body, other, point: point.as_vec3().into(), speed, energy });
            let bodies = || [Some(body), other].into_iter().filter_map(|id| self.bodies.get(id?));
            let generation = bodies().map(|body| body.generation).max().unwrap_or(LAST_GENERATION);
            if generation < LAST_GENERATION {
                let side = |body: &Body| Side {
                    body: body.id,
                    velocity: body.motion.velocity,
                    spin: body.motion.spin,
                };
                let max_radius = bodies().map(Body::reach).fold(MAX_CRUSH_RADIUS, f32::min);
                impacts.push(Impact {
                    contact,
                    sides: bodies().map(side).collect(),
                    generation: generation + 1,
                    max_radius,
                });
            }
        }
        impacts.sort_by(|a, b| b.contact.energy.total_cmp(&a.contact.energy));
        impacts
    }

    pub(crate) fn break_on(&mut self, impacts: Vec<Impact>) {
        let cracks = if self.bodies.awake().len() > MAX_AWAKE_BODIES { 0 } else { MAX_CRACKS };
        let mut budget = Budget { cracks, voxels: MAX_CRACKED_VOXELS };
        let mut struck = BTreeSet::new();
        let first_of_its_bodies = |impact: &Impact| impact.sides.iter().all(|side| struck.insert(side.body));
        for impact in impacts.into_iter().filter(first_of_its_bodies).take(MAX_BREAKING_IMPACTS) {
            self.break_on_one(&impact, &mut budget);
        }
    }

    fn break_on_one(&mut self, impact: &Impact, budget: &mut Budget) {
        let Contact { point, energy, other, .. } = impact.contact;
        let (seed, mut spent) = (self.random().next_u32(), 0.0);
        let settings = self.settings.clone();
        let crush = |model: &Model, point| {
            crater(model, point, seed, |material| {
                // The crushed voxels are half a ball.
                let radius = (energy * CRUSH_SHARE / settings.crushing_energy(material) * 1.5 / PI).cbrt();
                (radius >= MIN_CRUSH_RADIUS).then_some(radius.min(impact.max_radius).into())
            })
        };
        if other.is_none() {
            let cut = crush(&self.model, point);
            spent += cost(&cut, &self.model, &settings);
            self.cut_world(&cut, Cause::Impact(impact.generation));
        }

        let mut broken = Vec::new();
        for side in &impact.sides {
            let Some(body) = self.bodies.get(side.body) else { continue };
            let (stopped, cause) = (body.motion, Cause::Impact(body.generation));
            let cut = crush(body.model(), stopped.pose.to_model(point));
            spent += cost(&cut, body.model(), &settings);
            let mut pieces = self.cut_body(side.body, &cut, cause);
            pieces.push(side.body);
            spent += self.crack(&mut pieces, point, energy * CRACK_SHARE / impact.sides.len() as f32, budget);
            broken.push((side, stopped, pieces));
        }

        if spent > 0.0 {
            let share = FOLLOW_THROUGH * (1.0 - spent / energy).max(0.0).sqrt();
            for (side, mut motion, pieces) in broken {
                motion.velocity = motion.velocity.lerp(side.velocity, share);
                motion.spin = motion.spin.lerp(side.spin, share);
                for piece in pieces {
                    self.bodies.update(piece, |body| {
                        body.disturb();
                        (body.motion.velocity, body.motion.spin) =
                            (motion.velocity_at(body.motion.centre), motion.spin);
                    });
                }
            }
        }
    }

    /// Cracks the largest of `pieces` again and again, and returns the energy that it took.
    fn crack(&mut self, pieces: &mut Vec<BodyId>, struck: DVec3, energy: f32, budget: &mut Budget) -> f32 {
        let mut spent = 0.0;
        while budget.cracks > 0 && budget.voxels > 0 {
            let bodies = pieces.iter().filter_map(|&id| self.bodies.get(id));
            let crackable =
                bodies.filter(|b| b.voxel_count() >= MIN_CRACKED_VOXELS && b.generation < LAST_GENERATION);
            let Some(body) = crackable.max_by_key(|body| body.voxel_count()) else { break };
            let (solid, struck) = (&body.solid, body.pose().to_model(struck));
            let seam = Seam::across(solid.bounds, solid.mass.centre, struck, &mut self.random());
            let cut = Cut::of_shapes(&solid.model.tree, &seam, |id| {
                let material = solid.model.palette.get(id)?.material;
                let toughness = self.settings.crushing_energy(material) / self.settings.voxel_volume();
                (toughness < MAX_CRACKED_TOUGHNESS).then_some(&seam)
            });
            budget.cracks -= 1;
            budget.voxels = budget.voxels.saturating_sub(body.voxel_count());
            let price = cost(&cut, &solid.model, &self.settings);
            if price == 0.0 || spent + price > energy {
                break;
            }
            spent += price;
            let (id, cause) = (body.id, Cause::Impact(body.generation + 1));
            pieces.extend(self.cut_body(id, &cut, cause));
        }
        spent
    }
}

/// The joules that crush a cut of `model`.
fn cost(cut: &Cut, model: &Model, settings: &Settings) -> f32 {
    let entries = cut.census().iter().filter_map(|&(id, voxels)| Some((model.palette.get(id)?, voxels)));
    entries.map(|(entry, voxels)| settings.crushing_energy(entry.material) * voxels as f32).sum()
}
