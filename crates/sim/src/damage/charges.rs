//! Charges: placing them, and setting them off.

use glam::DVec3;

use super::blast;
use crate::geometry::voxel_centre;
use crate::matter::Matter;
use crate::query::{anchor_near, cast_ray};
use crate::{Anchor, Attachment, Charge, Warning};

/// A charge is found from this many voxels away.
const REACH: f64 = 2.0;

pub(crate) fn place_charge(matter: &mut Matter, at: [i32; 3], radius: u32, delay: u32) {
    let (point, key) = (voxel_centre(at), matter.new_attachment_key());
    let anchor = anchor_near(matter, point, true);
    let charge = Charge::new(anchor.unwrap_or(Anchor::fixed(point)), radius, delay);
    matter.set_attachment(key, Some(Attachment::Charge(Charge { is_stuck: anchor.is_some(), ..charge })));
}

/// Changes the delay of the charge that is nearest to a voxel.
pub(crate) fn set_delay(matter: &mut Matter, at: [i32; 3], delay: u32) {
    let waiting = matter.attachments().charges().filter(|(_, charge)| charge.due.is_none());
    let near =
        waiting.map(|(key, charge)| (matter.locate(&charge.anchor).distance(voxel_centre(at)), key, *charge));
    match near.filter(|&(distance, ..)| distance <= REACH).min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, key, charge)) => {
            _ = matter.set_attachment(key, Some(Attachment::Charge(Charge { delay, ..charge })))
        }
        None => matter.outbox.outcome.warning = Some(Warning::NoCharge),
    }
}

/// Starts the delay of every charge that is waiting.
pub(crate) fn detonate(matter: &mut Matter, tick: u64) {
    let waiting = matter.attachments().charges().filter(|(_, charge)| charge.due.is_none());
    let waiting: Vec<_> = waiting.map(|(key, charge)| (key, *charge)).collect();
    matter.outbox.outcome.warning = waiting.is_empty().then_some(Warning::NoCharge);
    for (key, charge) in waiting {
        let due = Some(tick + u64::from(charge.delay));
        matter.set_attachment(key, Some(Attachment::Charge(Charge { due, ..charge })));
    }
    fire_charges(matter, tick);
}

/// Blasts the charges that are due. They go off together, each where it was before the first.
pub(crate) fn fire_charges(matter: &mut Matter, tick: u64) {
    let due: Vec<_> = matter.attachments().due_by(tick).collect();
    let mut blasts = Vec::with_capacity(due.len());
    for key in due {
        if let Some(Attachment::Charge(charge)) = matter.set_attachment(key, None) {
            blasts.push((matter.locate(&charge.anchor), charge.radius));
        }
    }
    blasts.into_iter().for_each(|(centre, radius)| blast(matter, centre, radius));
}

/// A charge has lost its voxel at `point`. One that has been set off goes off there, as was planned. Any other drops
/// onto what is below.
pub(crate) fn unstick(matter: &mut Matter, key: u64, charge: Charge, point: DVec3) {
    let floor = || cast_ray(matter, point.into(), DVec3::NEG_Y.into(), f64::INFINITY, &mut |_| true);
    let (anchor, is_stuck) = match charge.due.is_none().then(floor) {
        None => (Anchor::fixed(point), false),
        Some(None) => (Anchor::fixed(point.with_y(0.5)), false),
        Some(Some(hit)) => (Anchor::new(hit.body, hit.voxel, voxel_centre(hit.voxel).into()), true),
    };
    matter.set_attachment(key, Some(Attachment::Charge(Charge { anchor, is_stuck, ..charge })));
}
