//! Collects a frame's boxes and billboards: the player's figure, projectiles, strokes, bars and particles.

use glam::{Quat, Vec3};

use crate::effects::{Billboard, BoxInstance};
use crate::projection::Projection;
use crate::{Frame, View};

/// The boxes of the player's figure: centre from the feet, half size, colour.
const FIGURE: [([f32; 3], [f32; 3], [u8; 3]); 5] = [
    ([-1.1, 3.5, 0.0], [0.9, 3.5, 1.0], [50, 80, 150]),
    ([1.1, 3.5, 0.0], [0.9, 3.5, 1.0], [50, 80, 150]),
    ([0.0, 10.5, 0.0], [3.0, 3.5, 1.5], [255, 110, 30]),
    ([0.0, 15.3, 0.0], [1.4, 1.3, 1.4], [235, 185, 150]),
    ([0.0, 17.3, 0.0], [1.8, 0.7, 1.8], [255, 215, 40]),
];

pub(super) fn gather_sprites(
    frame: &Frame,
    projection: &Projection,
    boxes: &mut Vec<BoxInstance>,
    billboards: &mut Vec<Billboard>,
) {
    if let Some(feet) = frame.marker.map(|feet| projection.relative(feet)) {
        boxes.extend(FIGURE.map(|(centre, half_size, colour)| {
            BoxInstance::new(feet + Vec3::from(centre), half_size.into(), Quat::IDENTITY, colour, 0.5)
        }));
    }
    for projectile in frame.projectiles {
        projectile.gather(projection, boxes, billboards);
    }
    let pixel = 2.0 * (frame.camera.fov_y.to_radians() / 2.0).tan() / frame.size[1] as f32;
    boxes.extend(frame.strokes.iter().map(|stroke| stroke.instance(projection, pixel)));
    boxes.extend(frame.bars.iter().map(|bar| bar.instance(projection, pixel)));
    // Smoke would hide what the other views are for.
    if let Some(effects) = frame.effects.filter(|_| frame.view == View::Shaded) {
        effects.gather(projection, frame.is_detailed(), boxes, billboards);
    }
}
