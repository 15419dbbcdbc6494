//! What a person does to bodies: grabbing, carrying, throwing and shoving. [`dynamics`](crate::dynamics) moves what
//! the hand holds.
//!
//! A crate with walls one voxel thick weighs half a tonne, so this person is far stronger than a real one.

use glam::{DMat3, DVec3};

use crate::attachment::HAND;
use crate::dynamics::{ARM_STRENGTH, sleep};
use crate::matter::Matter;
use crate::query::{anchor_near, cast_ray};
use crate::settings::TICK;
use crate::{Anchor, Attachment, BodyId, Hand, Warning};

/// A throw has the arm's full force for this long, in seconds.
const THROW_SECONDS: f64 = 0.4;
/// A shove's force, as the weight of so many voxels of water.
const SHOVE_STRENGTH: f64 = 800.0;

pub(crate) fn grab(matter: &mut Matter, origin: [f64; 3], direction: [f64; 3]) {
    let hit = cast_ray(matter, origin, direction, f64::INFINITY, &mut |_| true);
    matter.outbox.outcome.hit = hit;
    let Some(hit) = hit.filter(|hit| hit.body.is_some()) else {
        matter.outbox.outcome.warning = Some(Warning::NothingToGrab);
        return;
    };
    let anchor = Anchor::new(hit.body, hit.voxel, matter.pose_of(hit.body).unapply(hit.point));
    set_hand(matter, Some(Hand::new(anchor, hit.point)));
}

pub(crate) fn carry(matter: &mut Matter, target: [f64; 3]) {
    if let Some(&hand) = matter.attachments().hand().filter(|hand| hand.target != target) {
        set_hand(matter, Some(Hand { target, ..hand }));
    }
}

pub(crate) fn release(matter: &mut Matter, velocity: Option<[f64; 3]>) {
    let Some(held) = matter.attachments().hand().and_then(|hand| hand.anchor.body) else { return };
    set_hand(matter, None);
    let Some(wanted) = velocity.map(DVec3::from) else { return };
    matter.update_body(held, |body, settings| {
        let most = settings.weight_of_water(ARM_STRENGTH.into()) * THROW_SECONDS / body.mass();
        let velocity = body.motion.velocity.as_dvec3().move_towards(wanted, most);
        body.launch(velocity, body.motion.spin.as_dvec3(), settings);
    });
}

/// Wakes what it held and what it holds.
fn set_hand(matter: &mut Matter, hand: Option<Hand>) {
    let new = hand.map(Attachment::Hand);
    let old = matter.set_attachment(HAND, new);
    sleep::wake(
        matter,
        old.iter().chain(&new).flat_map(Attachment::anchors).filter_map(|anchor| anchor.body),
    );
}

/// Pushes for one tick on the body at a point, until that point moves at `velocity`. Returns that body.
pub(crate) fn shove(matter: &mut Matter, point: DVec3, velocity: DVec3) -> Option<BodyId> {
    let (id, direction) = (anchor_near(matter, point, false)?.body?, velocity.try_normalize()?);
    matter.update_body(id, |body, settings| {
        let lag = (velocity - body.motion.velocity_at(point).as_dvec3()).dot(direction);
        let to_model = DMat3::from_quat(body.pose().turn().inverse());
        let twist = to_model * (point - body.motion.centre).cross(direction);
        let inverse_mass = 1.0 / body.mass() + twist.dot(body.solid.mass.inertia.inverse() * twist);
        let most = settings.weight_of_water(SHOVE_STRENGTH) * f64::from(TICK);
        body.push(point, direction * (lag / inverse_mass).clamp(0.0, most), settings);
    });
    Some(id)
}
