//! When bodies go to sleep, and what wakes them.
//!
//! Time is cut into windows, a quarter of a second each by default. A body is *still* in a window if it moved less than
//! a voxel. An *island* is a set of awake bodies that push on each other or are joined. It sleeps once they have all been still for
//! three windows, unless it is gathering speed. A sleeper is as fixed as the standing world, until something near it
//! moves or changes, or leans on it hard.

use glam::Vec3;

use super::{Step, is_steered};
use crate::geometry::Aabb;
use crate::matter::Matter;
use crate::settings::TICK;
use crate::{Attachment, Body, BodyId, JointId, Rest, Settings};

/// In voxels: the shift of the centre, plus the turn times the radius of gyration about its axis.
const STILL_DISTANCE: f32 = 1.0;
/// The same for what only hangs or floats. Nothing rattles it, and it must not stop at the end of a slow swing.
const SUSPENDED_DISTANCE: f32 = 0.1;
/// A window is the time that a fall of this many voxels takes, so that no falling body is still under any gravity.
const WINDOW_FALL: f32 = 3.0;
/// The shortest and the longest window.
const WINDOW_TICKS: [f32; 2] = [2.0, 600.0];
const STILL_WINDOWS: u16 = 3;
/// An island that has moved less than this many voxels is too slow for rounding to say whether it gathers speed.
const IMPERCEPTIBLE: f32 = 0.005;
/// A sleeper wakes when a body pushes on it with this many times the sleeper's weight.
const WAKING_WEIGHTS: f32 = 16.0;

fn window_ticks(settings: &Settings) -> u32 {
    let seconds = (2.0 * WINDOW_FALL / settings.gravity_in_voxels()).sqrt();
    (seconds / TICK).round().clamp(WINDOW_TICKS[0], WINDOW_TICKS[1]) as u32
}

/// Wakes the bodies that may have been lying on something in this box, or keeps them from sleeping just yet.
pub(crate) fn wake_near(matter: &mut Matter, changed: Aabb) {
    let is_resting = |body: &&Body| !body.is_awake() || body.is_drowsy();
    let near: Vec<_> = matter.bodies().near(changed.grown(1.0)).filter(is_resting).map(Body::id).collect();
    wake(matter, near);
}

/// Before a step: wakes the sleepers beside bodies that are too fast to be still, and those in their way. What
/// is joined to an awake body wakes too.
pub(crate) fn wake_beside_movers(matter: &mut Matter) {
    let still_speed = STILL_DISTANCE / (window_ticks(&matter.settings) as f32 * TICK);
    let mut near = Vec::new();
    // What is steered gets there however slowly it goes.
    let is_moving = |body: &&Body| match body.top_speed() / still_speed {
        speed if speed > 1.0 => true,
        speed => speed > SUSPENDED_DISTANCE && is_steered(body, matter),
    };
    for body in matter.bodies().awake().filter(is_moving) {
        let path = body.path(matter.settings.step()).grown(0.5);
        matter.bodies().sleepers_near(path, |sleeper| near.push(sleeper.id));
    }
    wake(matter, near);
    if matter.attachments().iter().len() > 0 {
        wake_joined(matter);
    }
}

fn wake_joined(matter: &mut Matter) {
    let mut unchecked: Vec<_> = matter.bodies().awake().map(Body::id).collect();
    while let Some(id) = unchecked.pop() {
        let joined = matter.attachments().joints_of(id).flat_map(|joint| joint.bodies()).flatten();
        let sleepers: Vec<_> =
            joined.filter(|&id| matter.bodies().get(id).is_some_and(|body| !body.is_awake())).collect();
        unchecked.extend(&sleepers);
        wake(matter, sleepers);
    }
}

/// After a step: wakes the sleepers that would not have withstood it.
pub(crate) fn wake_pressed(matter: &mut Matter, step: &Step) {
    let bearable = WAKING_WEIGHTS * matter.settings.gravity * matter.settings.step();
    let pressed = step.contacts.iter().flat_map(|contact| {
        let sleepers = contact.bodies().map(|body| &step.bodies[body]).filter(|body| !body.is_awake);
        sleepers.filter(|sleeper| contact.impulse > bearable * sleeper.solid.mass.total as f32)
    });
    wake(matter, pressed.map(|sleeper| sleeper.id));
}

pub(crate) fn wake(matter: &mut Matter, bodies: impl IntoIterator<Item = BodyId>) {
    bodies.into_iter().for_each(|id| matter.update_body(id, |body, _| body.wake()));
}

/// What an island did in a window.
#[derive(Clone, Copy, Default)]
struct Island {
    /// The farthest that any one body moved, in voxels.
    farthest: f32,
    /// Whether it pushes on something fixed.
    is_supported: bool,
    /// Whether it hangs from something fixed, floats, or is steered.
    is_suspended: bool,
    /// Whether a rope in it is shorter than its span, and so draws in, which is slow.
    is_drawing_in: bool,
    /// Whether any of its bodies has not been still for long enough.
    is_restless: bool,
    mass: f64,
    /// Sums over its mass: of the shift in the window before, squared, and of that times the shift in this one.
    shifted: f64,
    shifted_on: f64,
}

impl Island {
    fn add(&mut self, body: &Body) {
        let (still_windows, mass) = (body.rest.still_windows, &body.solid.mass);
        self.farthest = self.farthest.max(travel_of(body));
        self.is_restless |= still_windows < STILL_WINDOWS - 1;
        let last_shift = Vec3::from(body.rest.last_shift);
        self.mass += mass.total;
        self.shifted += mass.total * f64::from(last_shift.length_squared());
        self.shifted_on += mass.total * f64::from(last_shift.dot(shift_of(body)));
    }

    /// Whether one of its bodies is still that has moved this far. If nothing holds it, nothing at all may move it.
    fn is_still(&self, travel: f32, settings: &Settings) -> bool {
        match self.is_supported {
            true if self.is_drawing_in => travel < SUSPENDED_DISTANCE,
            true => travel < STILL_DISTANCE,
            false if self.is_suspended => travel < SUSPENDED_DISTANCE,
            false => settings.gravity == 0.0 && travel < IMPERCEPTIBLE,
        }
    }

    fn falls_asleep(&self, settings: &Settings) -> bool {
        self.is_still(self.farthest, settings) && !self.is_restless && !self.is_gathering_speed()
    }

    /// A tower begins to topple more slowly than rubble creeps, so only this gives it away.
    fn is_gathering_speed(&self) -> bool {
        self.shifted_on > self.shifted && self.shifted > self.mass * f64::from(IMPERCEPTIBLE * IMPERCEPTIBLE)
    }
}

/// How a body's centre has moved in the present window.
fn shift_of(body: &Body) -> Vec3 {
    (body.motion.centre - body.rest.anchor.to_world(body.solid.mass.centre)).as_vec3()
}

/// How far a body has moved in the present window. See [`STILL_DISTANCE`].
fn travel_of(body: &Body) -> f32 {
    // For a small turn, the quaternion's vector is half the angle about its axis, here in the body's own frame.
    let (turn, mass) =
        (2.0 * (body.rest.anchor.turn().conjugate() * body.pose().turn()).xyz(), &body.solid.mass);
    shift_of(body).length() + (turn.dot(mass.inertia * turn) / mass.total).sqrt() as f32
}

fn is_drawing_in(joint: JointId, matter: &Matter) -> bool {
    let joint = matter.attachments().get(joint.0).and_then(Attachment::as_joint);
    joint.and_then(|joint| Some((joint.rope_length()?, joint.anchors))).is_some_and(|(length, [a, b])| {
        matter.locate(&a).distance(matter.locate(&b)) > length + f64::from(STILL_DISTANCE)
    })
}

/// Whether a body would fall asleep at this tick, but for the rest of its island. Ask before [`put_to_sleep`].
pub(crate) fn has_stalled(body: &Body, tick: u64, settings: &Settings) -> bool {
    let mut alone = Island { is_supported: true, ..Island::default() };
    tick.is_multiple_of(window_ticks(settings).into()) && {
        alone.add(body);
        alone.falls_asleep(settings)
    }
}

/// After the last step of a tick: if that ends a window, puts islands to sleep. Returns, for each body of the step,
/// whether it has just fallen asleep, or nothing if no window has ended.
pub(crate) fn put_to_sleep(matter: &mut Matter, step: &Step, tick: u64) -> Vec<bool> {
    let window = window_ticks(&matter.settings);
    if !tick.is_multiple_of(window.into()) {
        return Vec::new();
    }
    let (mut sets, mut islands) = (step.islands(), vec![Island::default(); step.bodies.len()]);
    for contact in step.contacts.iter().filter(|contact| step.awake_pair(contact).is_none()) {
        contact.bodies().for_each(|body| islands[sets.find(body)].is_supported = true);
    }
    let hanging =
        step.links.iter().filter(|link| link.sides.contains(&None)).flat_map(|link| link.sides).flatten();
    for body in hanging.chain((0..step.bodies.len()).filter(|&body| step.bodies[body].is_suspended)) {
        islands[sets.find(body)].is_suspended = true;
    }
    for link in step.links.iter().filter(|link| is_drawing_in(link.joint, matter)) {
        link.sides.into_iter().flatten().for_each(|body| islands[sets.find(body)].is_drawing_in = true);
    }
    let members = || step.bodies.iter().enumerate().filter(|(_, body)| body.is_awake);
    for (index, body) in members().filter_map(|(index, body)| Some((index, matter.bodies().get(body.id)?))) {
        islands[sets.find(index)].add(body);
    }

    let mut fell_asleep = vec![false; step.bodies.len()];
    for (index, body) in members() {
        let island = islands[sets.find(index)];
        matter.update_body(body.id, |body, settings| {
            let is_still = island.is_still(travel_of(body), settings);
            let still_windows = if is_still { body.rest.still_windows.min(STILL_WINDOWS - 1) + 1 } else { 0 };
            fell_asleep[index] = island.falls_asleep(settings);
            body.rest = Rest {
                asleep: fell_asleep[index],
                still_windows,
                anchor: body.pose(),
                last_shift: shift_of(body).into(),
            };
            if fell_asleep[index] {
                (body.motion.velocity, body.motion.spin) = Default::default();
            }
        });
    }
    fell_asleep
}
