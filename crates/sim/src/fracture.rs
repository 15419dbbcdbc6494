//! What a hard landing breaks.
//!
//! An impact has the energy that it took from the motion. Some of that crushes both sides at the
//! point of contact, and more pays for cracks right across the bodies, at each material's
//! toughness. What breaks does not stop dead: most of the unspent energy goes back into its motion,
//! so it strikes again on the next tick, and the breaking spreads until the energy runs out.

use std::collections::BTreeSet;
use std::f32::consts::PI;

use ejecta_octree::{Material, Model};
use glam::{DVec3, Vec3};
use rand::Rng;

use crate::body::Motion;
use crate::crater::crater;
use crate::cut::Cut;
use crate::damage::Cause;
use crate::physics::Contact;
use crate::seam::Seam;
use crate::tick::TICK;
use crate::{Body, BodyId, Event, Settings, World};

/// A slower touch is no impact, whatever the masses: it is a fall of under 7 cm. In m/s.
const MIN_IMPACT_SPEED: f32 = 1.15;
/// Debris of this generation breaks nothing, which ends every chain reaction.
const LAST_GENERATION: u8 = 8;
/// The shares of an impact's energy that crush each side, and that may crack the bodies.
const CRUSH_SHARE: f32 = 0.05;
const CRACK_SHARE: f32 = 0.6;
const MIN_CRUSH_RADIUS: f32 = 1.5;
const MAX_CRUSH_RADIUS: f32 = 7.0;
/// Something thin is crushed this many times as far, if that takes no more than `THIN_SHARE` of the
/// energy. It is thin if the box around the hole has `THIN_RATIO` times the hole's voxels.
const THIN_SPREAD: f32 = 2.2;
const THIN_SHARE: f32 = 0.3;
const THIN_RATIO: u64 = 5;
/// The share of the speed that the unspent energy stands for that goes back into the pieces.
const FOLLOW_THROUGH: f32 = 0.8;
/// The sideways speed of a piece for each unit of that: without it, the pieces of a house would
/// stay stacked as they were. With `FOLLOW_THROUGH` it must leave less energy than there was.
const BURST: f32 = 0.5;
/// A smaller body is only chipped.
const MIN_CRACKED_VOXELS: u64 = 250;
/// A crack through this many voxels has its full price. Larger things hold larger flaws, so the
/// price falls with the size, as strength does in real masonry.
const FULL_PRICE_VOXELS: f32 = 1000.0;
/// Cracks stop at tougher materials, such as metal. In J/m³.
const MAX_CRACKED_TOUGHNESS: f32 = 1e9;

/// A body too small to crack is ground to dust when another presses on it with this many m/s².
/// The solver cannot hold such a mismatch still, and the heavy body would ride on it for ever.
const GRINDING_ACCELERATION: f32 = 2500.0;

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

impl Body {
    /// Gives a piece back a share of the motion that an impact took from the body it was part of.
    fn follow_through(&mut self, before: &Motion, stopped: &Motion, share: f32) {
        self.disturb();
        let centre = self.motion.centre;
        let lost = before.velocity_at(centre) - stopped.velocity_at(centre);
        let outward = (centre - stopped.centre).as_vec3().reject_from_normalized(lost.normalize_or_zero());
        let burst = (outward / self.reach()).clamp_length_max(1.0) * lost.length() * BURST;
        self.motion.velocity = stopped.velocity_at(centre) + (lost + burst) * share;
        self.motion.spin = stopped.spin.lerp(before.spin, share);
    }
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

    /// Destroys the small, brittle bodies that far heavier ones bear down on.
    pub(crate) fn grind(&mut self, contacts: &[Contact]) {
        let limit = f64::from(GRINDING_ACCELERATION / self.settings.voxel_size * TICK);
        let ground = contacts.iter().filter_map(|contact| {
            let pair = [self.bodies.get(contact.body)?, self.bodies.get(contact.other?)?];
            let light = pair.into_iter().min_by(|a, b| a.mass().total_cmp(&b.mass()))?;
            let is_pressed =
                light.voxel_count() < MIN_CRACKED_VOXELS && f64::from(contact.impulse) > light.mass() * limit;
            (is_pressed && is_brittle_throughout(light.model(), &self.settings)).then_some(light.id)
        });
        for id in ground.collect::<Vec<_>>() {
            self.retire(id);
        }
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
        let Contact { point, energy, other, speed, .. } = impact.contact;
        let (seed, mut spent) = (self.random().next_u32(), 0.0);
        let settings = self.settings.clone();
        let crush = |model: &Model, point, spread: f32| {
            crater(model, point, seed, |material| {
                // The crushed voxels are half a ball.
                let radius = (energy * CRUSH_SHARE / settings.crushing_energy(material) * 1.5 / PI).cbrt();
                (radius >= MIN_CRUSH_RADIUS).then_some((radius.min(impact.max_radius) * spread).into())
            })
        };
        if other.is_none() {
            // Solid ground is only dented, but a roof or a wall gives way over a wider area.
            let wide = crush(&self.model, point, THIN_SPREAD);
            let is_thin =
                wide.bounds().is_some_and(|bounds| wide.voxel_count() < bounds.volume() / THIN_RATIO)
                    && cost(&wide, &self.model, &settings) < energy * THIN_SHARE;
            let cut = if is_thin { wide } else { crush(&self.model, point, 1.0) };
            spent += cost(&cut, &self.model, &settings);
            let radius =
                cut.bounds().map_or(0, |bounds| bounds.size().into_iter().max().unwrap_or(0) as u32 / 2);
            let chunks = self.shatter_world(&cut, radius, Cause::Impact(impact.generation));
            self.throw_chunks(chunks, impact.sides[0].velocity * 0.4, speed * 0.25);
        }

        let mut broken = Vec::new();
        for side in &impact.sides {
            let Some(body) = self.bodies.get(side.body) else { continue };
            let (stopped, cause) = (body.motion, Cause::Impact(body.generation));
            let may_crack = body.may_crack_at(speed * settings.voxel_size);
            let cut = crush(body.model(), stopped.pose.to_model(point), 1.0);
            spent += cost(&cut, body.model(), &settings);
            let mut pieces = self.cut_body(side.body, &cut, cause);
            pieces.push(side.body);
            if may_crack {
                let share = energy * CRACK_SHARE / impact.sides.len() as f32;
                spent += self.crack(&mut pieces, point, share, budget);
            }
            broken.push((side, stopped, pieces));
        }

        if spent > 0.0 {
            let share = FOLLOW_THROUGH * (1.0 - spent / energy).max(0.0).sqrt();
            for (side, stopped, pieces) in broken {
                let before = Motion { velocity: side.velocity, spin: side.spin, ..stopped };
                for piece in pieces {
                    self.bodies.update(piece, |body| body.follow_through(&before, &stopped, share));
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
                is_brittle(solid.model.palette.get(id)?.material, &self.settings).then_some(&seam)
            });
            budget.cracks -= 1;
            budget.voxels = budget.voxels.saturating_sub(body.voxel_count());
            let price = cost(&cut, &solid.model, &self.settings)
                * (FULL_PRICE_VOXELS / body.voxel_count() as f32).cbrt();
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

fn is_brittle(material: Material, settings: &Settings) -> bool {
    settings.crushing_energy(material) < MAX_CRACKED_TOUGHNESS * settings.voxel_volume()
}

fn is_brittle_throughout(model: &Model, settings: &Settings) -> bool {
    let census = model.tree.census();
    model.palette.iter().all(|(id, entry)| census[id.index()] == 0 || is_brittle(entry.material, settings))
}

/// The joules that crush a cut of `model`.
fn cost(cut: &Cut, model: &Model, settings: &Settings) -> f32 {
    let entries = cut.census().iter().filter_map(|&(id, voxels)| Some((model.palette.get(id)?, voxels)));
    entries.map(|(entry, voxels)| settings.crushing_energy(entry.material) * voxels as f32).sum()
}
