//! Making joints, loading them and breaking them. [`dynamics`](crate::dynamics) solves them.

use glam::{DQuat, DVec3};

use crate::dynamics::{Step, sleep};
use crate::geometry::{unit_vector, voxel_centre};
use crate::matter::Matter;
use crate::query::anchor_at;
use crate::shard::LOAD_SECONDS;
use crate::{Anchor, Attachment, Event, Joint, JointId, JointKind, Warning};

/// A joint's force tears it out of a material across this many faces of voxels.
const GRIP_FACES: f32 = 16.0;
/// The joint itself gives way at this stress across those faces, in Pa: 2 MN with voxels of 0.1 m.
const FITTING_STRENGTH: f32 = 12.5e6;

/// Joins what is in two cells of the world.
pub(crate) fn join(matter: &mut Matter, voxels: [[i32; 3]; 2], mut kind: JointKind, strength: Option<f32>) {
    let points = voxels.map(voxel_centre);
    let first = anchor_at(matter, points[0], None);
    let second = anchor_at(matter, points[1], first.and_then(|first| first.body));
    let (Some(first), Some(second)) = (first, second) else {
        matter.outbox.outcome.warning = Some(Warning::NothingToJoin(voxels[usize::from(first.is_some())]));
        return;
    };
    let (mut anchors, mut frame) = ([first, second], DQuat::IDENTITY);
    let poses = anchors.map(|anchor| matter.pose_of(anchor.body));
    if let JointKind::Rope { length } = &mut kind {
        length.get_or_insert(points[0].distance(points[1]));
    } else {
        let pivot = points[0].midpoint(points[1]);
        anchors.iter_mut().zip(poses).for_each(|(anchor, pose)| anchor.point = pose.to_model(pivot).into());
    }
    if let JointKind::Hinge { axis, .. } = kind {
        frame = DQuat::from_rotation_arc(DVec3::X, unit_vector(axis).unwrap_or(DVec3::X));
    }
    let frames = poses.map(|pose| (pose.turn().inverse() * frame).as_quat().into());
    let strength = strength.unwrap_or_else(|| grip(matter, &first).min(grip(matter, &second)));
    let joint = Joint::new(JointId(matter.new_attachment_key()), kind, anchors, strength, frames);
    matter.set_attachment(joint.id.0, Some(Attachment::Joint(joint)));
    matter.outbox.outcome.joint = Some(joint.id);
    sleep::wake(matter, joint.bodies().into_iter().flatten());
}

/// The force that a joint can pass to a voxel, in newtons.
fn grip(matter: &Matter, anchor: &Anchor) -> f32 {
    let settings = &matter.settings;
    let strength =
        matter.entry(anchor.body, anchor.voxel).map(|it| settings.materials[it.material].tensile_strength);
    FITTING_STRENGTH.min(strength.unwrap_or(f32::MAX))
        * GRIP_FACES
        * settings.voxel_size
        * settings.voxel_size
}

/// Removes a joint, and wakes what it held.
pub(crate) fn unjoin(matter: &mut Matter, id: JointId) {
    if let Some(Attachment::Joint(joint)) = matter.set_attachment(id.0, None) {
        sleep::wake(matter, joint.bodies().into_iter().flatten());
    }
}

/// The same, for one that did not choose to go.
pub(crate) fn sever(matter: &mut Matter, joint: JointId, point: DVec3) {
    matter.outbox.emit(Event::JointBroke { joint, point: point.as_vec3().into() });
    unjoin(matter, joint);
}

/// Adds a step's forces to the joints' running means, and breaks those that are past their strength.
pub(crate) fn bear_forces(matter: &mut Matter, step: &Step) {
    let decay = libm::expf(-matter.settings.step() / LOAD_SECONDS);
    for link in &step.links {
        let Some(&Attachment::Joint(mut joint)) = matter.attachments().get(link.joint.0) else { continue };
        joint.force = joint.force * decay + link.force * (1.0 - decay);
        if joint.force <= joint.strength {
            matter.set_attachment(joint.id.0, Some(Attachment::Joint(joint)));
        } else {
            sever(matter, joint.id, matter.locate(&joint.anchors[0]));
        }
    }
}
