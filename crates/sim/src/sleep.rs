//! When bodies go to sleep, and what wakes them.
//!
//! Each body sleeps on its own and is then as fixed as the standing world. Rapier's sleep is by
//! islands, where one rattling chip keeps a whole ruin awake.

use std::collections::BTreeSet;

use ejecta_octree::{Block, Mask};
use glam::{DVec3, FloatExt, Quat, Vec3};

use crate::bits::{BRICK_LEVEL, add};
use crate::physics::Contact;
use crate::pose::{Aabb, voxel_centre};
use crate::tick::TICK;
use crate::{Body, BodyId, Pose, World};

/// A body is calm while none of its voxels is faster, in voxels a second.
const CALM_SPEED: f32 = 0.6;
/// The same for a body that has [locked](crate::ruin), and the share of its speed that it keeps in each tick.
const LOCKED_CALM_SPEED: f32 = 10.0;
const LOCKED_DAMPING: f32 = 0.5;
/// One that is mostly locked goes to sleep this many times sooner.
const LOCKED_HASTE: u16 = 3;
const CALM_TICKS: u16 = 15;
/// A body that is never calm still sleeps after this long, if it is within a voxel of its anchor.
const STILL_TICKS: u16 = 120;
/// A wedged piece can rattle or spin for ever. It sleeps once its centre has stayed within
/// this many voxels of its anchor for this long.
const RATTLE_RANGE: f32 = 3.0;
const RATTLE_TICKS: u16 = 150;
/// Bodies fall asleep only on every so many ticks, or two could take turns waking each other.
const SLEEP_PERIOD: u64 = 15;
/// A body woken by a neighbour has at least this long to start moving.
const GRACE_TICKS: u16 = 12;
/// A body faster than this, in voxels a second, wakes what it touches. A heap that woke at every
/// creep would go on slumping for many seconds.
const STIRRING_SPEED: f32 = 3.0;
/// A body that takes this long to leave its anchor may have crept away from what lay on it.
const CREEP_TICKS: u16 = 30;
/// A body faster than this, in voxels a second, wakes what it is about to hit.
const BARGING_SPEED: f32 = 10.0;
/// A sleeper this many times heavier than what nudges it stays asleep.
const IMMOVABLE_RATIO: f64 = 8.0;

/// The share of its speed that a body keeps at each knock: a slow one, and a fast one that reaches
/// no farther from its centre than `ROLLING_REACH`.
const ROCKING_DAMPING: f32 = 0.8;
const ROLLING_DAMPING: f32 = 0.95;
const ROLLING_REACH: f32 = 16.0;
/// A body that reaches farther is not slowed on its way down. A tower begins to topple slowly, and
/// the rubble that knocks against its foot would hold it there.
pub(crate) const TOPPLING_REACH: f32 = 60.0;
/// The share that it keeps in each tick of an upswing slower than `SWINGING_SPEED` voxels a second.
const SWINGING_DAMPING: f32 = 0.95;
const SWINGING_SPEED: f32 = 40.0;
/// A flatter path is a slide, and left to friction.
const UPSWING_SLOPE: f32 = 0.03;
/// In voxels a second: the closing speed that is a knock, and the top speed of a slow body.
const KNOCK_SPEED: f32 = 0.5;
const SLOW_SPEED: f32 = 15.0;

/// How near a body is to sleep.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Rest {
    /// Whether it is asleep.
    pub asleep: bool,
    /// How long it has been all but motionless.
    pub calm_ticks: u16,
    /// How long it has stayed within a few voxels of `anchor`.
    pub still_ticks: u16,
    /// Where it was when `still_ticks` began.
    pub anchor: Pose,
}

impl Rest {
    /// That of a body that has just begun to move from `anchor`.
    pub fn awake(anchor: Pose) -> Self {
        Self { asleep: false, calm_ticks: 0, still_ticks: 0, anchor }
    }
}

impl Body {
    /// Wakes the body because it, or what it lay on, has changed.
    pub(crate) fn disturb(&mut self) {
        self.nudge();
        self.rest = Rest::awake(self.motion.pose);
    }

    /// Wakes the body because a neighbour moves. It keeps most of its progress toward sleep.
    fn nudge(&mut self) {
        if self.rest.asleep {
            self.motion.previous_pose = self.motion.pose;
            let still_ticks = self.rest.still_ticks.clamp(1, STILL_TICKS - GRACE_TICKS);
            self.rest = Rest { asleep: false, calm_ticks: 0, still_ticks, ..self.rest };
        }
    }

    /// Rough pieces lose more in a knock than perfect boxes, which rock and roll for ages.
    fn take_knock(&mut self) {
        let kept = if self.reach() > TOPPLING_REACH && self.motion.velocity.y < 0.0 {
            1.0
        } else if self.top_speed() < SLOW_SPEED {
            ROCKING_DAMPING
        } else if self.reach() < ROLLING_REACH {
            ROLLING_DAMPING
        } else {
            1.0
        };
        self.slow(kept);
    }

    fn slow(&mut self, kept: f32) {
        self.motion.velocity *= kept;
        self.motion.spin *= kept;
    }

    /// A piece that hangs from a hook would swing for minutes. Only the upswing is damped, so that
    /// nothing topples more slowly.
    fn rub(&mut self) {
        let speed = self.motion.velocity.length();
        if self.motion.velocity.y > speed * UPSWING_SLOPE && speed < SWINGING_SPEED {
            self.slow(SWINGING_DAMPING);
        }
    }

    /// Counts a tick toward sleep. Returns where a body lay if it has lingered there and now left.
    fn count_rest(&mut self, calm_speed: f32, haste: u16) -> Option<Aabb> {
        let Rest { anchor, still_ticks, calm_ticks, .. } = self.rest;
        if self.shift() > RATTLE_RANGE {
            self.rest = Rest::awake(self.motion.pose);
            return (still_ticks >= CREEP_TICKS).then(|| anchor.enclose(self.solid.bounds));
        }
        self.rest.still_ticks = still_ticks.saturating_add(1);
        self.rest.calm_ticks =
            if self.top_speed() < calm_speed { calm_ticks.saturating_add(haste) } else { 0 };
        None
    }

    /// How far its centre is from where the anchor had it.
    fn shift(&self) -> f32 {
        self.rest.anchor.to_world(self.solid.mass.centre).distance(self.motion.centre) as f32
    }

    fn is_ready_to_sleep(&self, is_touching: bool) -> bool {
        let Rest { anchor, still_ticks, calm_ticks, .. } = self.rest;
        let turn =
            Quat::from_array(self.motion.pose.rotation) * Quat::from_array(anchor.rotation).conjugate();
        let is_still =
            still_ticks >= STILL_TICKS && self.shift() + 2.0 * turn.xyz().length() * self.reach() <= 1.0;
        is_touching && (calm_ticks >= CALM_TICKS || is_still) || still_ticks >= RATTLE_TICKS
    }

    fn fall_asleep(&mut self) {
        self.rest.asleep = true;
        (self.motion.velocity, self.motion.spin) = (Vec3::ZERO, Vec3::ZERO);
        // Something far heavier can press a body into the ground, and it must not stay there.
        let depth = self.depth_in_ground() as f32;
        if depth > 0.1 {
            let position = (Vec3::from(self.motion.pose.position) + Vec3::Y * depth).into();
            self.place(Pose { position, ..self.motion.pose });
        }
    }

    /// How far its lowest corner is below y = 0, or zero.
    fn depth_in_ground(&self) -> f64 {
        let pose = self.motion.pose;
        let up = pose.turn().inverse() * DVec3::Y;
        let base = pose.to_world(DVec3::ZERO).y;
        let depth_of =
            |centre: DVec3, edge: i32| up.abs().element_sum() * f64::from(edge) / 2.0 - base - up.dot(centre);
        let mut deepest = 0.0_f64;
        self.model().tree.blocks(self.solid.bounds, |block| {
            let (key, voxels) = match block {
                Block::Leaf(key, _) => (key, Mask::FULL),
                Block::Brick(key, brick) => (key, brick.occupancy()),
            };
            let depth = depth_of(Aabb::from(key.region()).centre(), key.size());
            if key.level() > BRICK_LEVEL || voxels.is_full() {
                deepest = deepest.max(depth);
            } else if depth > deepest {
                let depths = voxels.points().map(|voxel| depth_of(voxel_centre(add(key.origin(), voxel)), 1));
                deepest = depths.fold(deepest, f64::max);
            }
        });
        deepest
    }
}

impl World {
    /// Wakes the bodies that may have been lying on something in this box.
    pub(crate) fn disturb(&mut self, changed: Aabb) {
        let near: Vec<_> = self.bodies.near(changed.grown(0.5)).map(|body| body.id).collect();
        for id in near {
            self.bodies.update(id, Body::disturb);
        }
    }

    /// A sleeper is immovable, so one that a fast, heavy body is about to hit must wake first.
    pub(crate) fn wake_those_in_the_way(&mut self) {
        let fast = self.bodies.awake().filter(|body| body.top_speed() > BARGING_SPEED);
        let paths: Vec<_> = fast.map(|body| (body.path(TICK), body.mass() * IMMOVABLE_RATIO / 4.0)).collect();
        if paths.is_empty() {
            return;
        }
        let is_in_the_way = |body: &&Body| {
            !body.is_awake()
                && paths.iter().any(|(path, mass)| body.aabb.overlaps(path) && body.mass() < *mass)
        };
        for id in self.bodies.iter().filter(is_in_the_way).map(|body| body.id).collect::<Vec<_>>() {
            self.bodies.update(id, Body::nudge);
        }
    }

    /// After the bodies have moved: puts those that are ready to sleep, and wakes their neighbours.
    pub(crate) fn rest_bodies(&mut self, contacts: &[Contact]) {
        let stirred: Vec<_> = contacts.iter().filter(|contact| self.stirs_a_sleeper(contact)).collect();
        let bodies_with = |wanted: &dyn Fn(&Contact) -> bool| -> BTreeSet<_> {
            contacts.iter().filter(|c| wanted(c)).flat_map(|c| [Some(c.body), c.other]).flatten().collect()
        };
        let (touching, mut vacated) = (bodies_with(&|_| true), Vec::new());
        let knocked = bodies_with(&|contact| contact.speed > KNOCK_SPEED);
        let mut ready = BTreeSet::new();
        let (lock, tick) = (self.lock(contacts), self.ledger.tick);
        for id in self.bodies.awake_ids() {
            self.bodies.update(id, |body| {
                if knocked.contains(&id) {
                    body.take_knock();
                } else if touching.contains(&id) {
                    body.rub();
                }
                let locked = lock.on(body);
                body.slow(1.0.lerp(LOCKED_DAMPING, locked));
                let haste = if locked > 0.5 { LOCKED_HASTE } else { 1 };
                vacated.extend(body.count_rest(CALM_SPEED.lerp(LOCKED_CALM_SPEED, locked), haste));
                let may_sleep = tick.is_multiple_of(SLEEP_PERIOD / u64::from(haste));
                if may_sleep && body.is_ready_to_sleep(touching.contains(&id)) {
                    ready.insert(id);
                }
            });
        }
        self.put_to_sleep(ready, contacts);
        // A body that rattles or creeps wakes no one, so what lay on it has not noticed it go.
        let stranded = vacated.into_iter().flat_map(|place| self.bodies.near(place.grown(0.5)));
        for id in stranded.map(Body::id).collect::<Vec<_>>() {
            self.bodies.update(id, Body::nudge);
        }
        for contact in stirred {
            if let Some(sleeper) = contact.other
                && self.bodies.get(contact.body).is_some_and(Body::is_awake)
            {
                self.bodies.update(sleeper, Body::nudge);
            }
        }
    }

    /// A body waits for any far heavier one that touches it. Asleep it would be immovable, and jack that one up.
    fn put_to_sleep(&mut self, ready: BTreeSet<BodyId>, contacts: &[Contact]) {
        if ready.is_empty() {
            return;
        }
        let pressed = contacts.iter().filter_map(|contact| {
            let [a, b] = [self.bodies.get(contact.body)?, self.bodies.get(contact.other?)?];
            let (light, heavy) = if a.mass() < b.mass() { (a, b) } else { (b, a) };
            let stays_awake = heavy.is_awake() && !ready.contains(&heavy.id);
            (stays_awake && heavy.mass() > light.mass() * IMMOVABLE_RATIO).then_some(light.id)
        });
        for id in &ready - &pressed.collect() {
            self.bodies.update(id, |body| {
                body.fall_asleep();
                if let Some(physics) = &mut self.physics {
                    physics.freeze(body);
                }
            });
        }
    }

    fn stirs_a_sleeper(&self, contact: &Contact) -> bool {
        let other = contact.other.and_then(|id| self.bodies.get(id)).filter(|other| !other.is_awake());
        let (Some(body), Some(sleeper)) = (self.bodies.get(contact.body), other) else { return false };
        let was_just_disturbed = body.rest.still_ticks == 0;
        let moves = body.rest.still_ticks < STILL_TICKS
            && body.motion.velocity_at(contact.point).length() > STIRRING_SPEED;
        (moves || was_just_disturbed)
            && (contact.bears_other || body.mass() * IMMOVABLE_RATIO > sleeper.mass())
    }
}
