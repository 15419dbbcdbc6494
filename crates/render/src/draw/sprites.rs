//! Collects a frame's boxes and billboards: the table, the player's figure, projectiles, strokes, bars and particles.

use ejecta_octree::Region;
use glam::{IVec3, Quat, Vec3};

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

const TABLE: [u8; 3] = [112, 78, 50];

/// The legs of a table, and the rim that holds its water. `backdrop.wgsl` draws its top, on which shadows fall.
fn table_frame(table: Region, water: f32, projection: &Projection) -> impl Iterator<Item = BoxInstance> {
    let [min, max] = [table.min, table.max].map(|corner| projection.relative(IVec3::from(corner).as_dvec3()));
    let (centre, half, beam) = (min.midpoint(max), (max - min) / 2.0, (max.y - min.y) / 25.0);
    let lip = water.max(0.0) + beam / 4.0;
    [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().flat_map(move |side| {
        let along = side.cross(Vec3::Y);
        let rim = (
            (centre + side * (half + beam / 2.0)).with_y(max.y + lip / 2.0 - beam),
            (along.abs() * (half + beam) + side.abs() * beam / 2.0).with_y(lip / 2.0 + beam),
        );
        let leg = (
            centre + (side + along) * (half - beam) - Vec3::Y * beam / 2.0,
            Vec3::new(beam, half.y - beam / 2.0, beam),
        );
        [rim, leg].map(|(centre, half_size)| BoxInstance::new(centre, half_size, Quat::IDENTITY, TABLE, 0.0))
    })
}

pub(super) fn gather_sprites(
    frame: &Frame,
    projection: &Projection,
    boxes: &mut Vec<BoxInstance>,
    billboards: &mut Vec<Billboard>,
) {
    let water = frame.environment.water_level.unwrap_or(0.0);
    boxes.extend(frame.table().into_iter().flat_map(|table| table_frame(table, water, projection)));
    if let Some(feet) = frame.marker.map(|feet| projection.relative(feet)) {
        boxes.extend(FIGURE.map(|(centre, half_size, colour)| {
            BoxInstance::new(feet + Vec3::from(centre), half_size.into(), Quat::IDENTITY, colour, 0.5)
        }));
    }
    for projectile in frame.projectiles {
        projectile.gather(projection, boxes, billboards);
    }
    let pixel = 2.0 * projection.up.length() / frame.size[1] as f32;
    boxes.extend(frame.strokes.iter().map(|stroke| stroke.instance(projection, pixel)));
    boxes.extend(frame.bars.iter().map(|bar| bar.instance(projection, pixel)));
    // Smoke would hide what the other views are for.
    if let Some(effects) = frame.effects.filter(|_| frame.view == View::Shaded) {
        effects.gather(projection, frame.is_detailed(), boxes, billboards);
    }
}
