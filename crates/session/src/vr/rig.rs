//! Where the player's room lies in the world, and how large it is there.

use ejecta_octree::Region;
use ejecta_sim::World;
use glam::{DQuat, DVec3, IVec3};

use super::Pose;

/// The longest side of a scene on the table, the table's height, and the player's distance from its edge, in metres.
const MODEL_SIZE: f64 = 1.5;
const TABLE_HEIGHT: f64 = 0.8;
const STANDING_BACK: f64 = 0.3;
/// The table reaches past the scene by this share of its longest side, to catch what falls.
const TABLE_MARGIN: f64 = 0.08;

#[derive(Clone, Copy, Debug)]
pub(super) struct Rig {
    /// Where the room's origin is, in voxels.
    origin: DVec3,
    turn: DQuat,
    /// The voxels in one of the player's metres.
    pub(super) scale: f64,
    /// What the scene stands on while the player is a giant.
    pub(super) table: Option<Region>,
}

impl Rig {
    /// The player at life size, with `head` over `feet` and facing `heading`.
    pub(super) fn standing(head: Pose, feet: DVec3, heading: DVec3, world: &World) -> Self {
        Self::placed(head, feet, heading, 1.0 / f64::from(world.settings().voxel_size))
    }

    /// The player as a giant, at that side of a table with `scene` on it from which they face most nearly `heading`.
    pub(super) fn at_table(head: Pose, scene: Region, heading: DVec3) -> Self {
        let longest = f64::from(IVec3::from(scene.size()).max_element());
        let (scale, margin) = (longest / MODEL_SIZE, (TABLE_MARGIN * longest).ceil() as i32);
        let min = (IVec3::from(scene.min) - margin).with_y(-(TABLE_HEIGHT * scale).ceil() as i32);
        let table = Region::new(min.into(), (IVec3::from(scene.max) + margin).with_y(0).into());
        let axis = if heading.x.abs() > heading.z.abs() { DVec3::X } else { DVec3::Z };
        Self::beside(table, head, axis * heading.signum(), scale)
    }

    fn beside(table: Region, head: Pose, heading: DVec3, scale: f64) -> Self {
        let [min, max] = [table.min, table.max].map(|corner| IVec3::from(corner).as_dvec3());
        let to_edge = (((max - min) / 2.0 + STANDING_BACK * scale) / heading.abs()).min_element();
        let feet = min.midpoint(max).with_y(min.y) - heading * to_edge;
        Self { table: Some(table), ..Self::placed(head, feet, heading, scale) }
    }

    fn placed(head: Pose, feet: DVec3, heading: DVec3, scale: f64) -> Self {
        let turn = DQuat::from_rotation_y(bearing(heading) - bearing(level_heading(head)));
        Self { origin: feet - turn * head.position.with_y(0.0) * scale, turn, scale, table: None }
    }

    /// Turns the player left by `angle` on the spot. A giant goes round the table, and faces it.
    pub(super) fn turned(&self, head: Pose, angle: f64) -> Self {
        let heading = DQuat::from_rotation_y(angle) * self.heading(head);
        match self.table {
            Some(table) => Self::beside(table, head, heading, self.scale),
            None => Self::placed(head, self.feet(head), heading, self.scale),
        }
    }

    /// The same place and heading, for a head that the room's new origin has moved from `old` to `new`.
    pub(super) fn recentred(&self, old: Pose, new: Pose) -> Self {
        Self { table: self.table, ..Self::placed(new, self.feet(old), self.heading(old), self.scale) }
    }

    /// A pose in the room as one in the world, in voxels.
    pub(super) fn in_world(&self, pose: Pose) -> Pose {
        Pose {
            position: self.origin + self.turn * pose.position * self.scale,
            rotation: self.turn * pose.rotation,
        }
    }

    pub(super) fn feet(&self, head: Pose) -> DVec3 {
        self.in_world(head).position.with_y(self.origin.y)
    }

    pub(super) fn heading(&self, head: Pose) -> DVec3 {
        self.turn * level_heading(head)
    }
}

/// The way that a head faces, even when it looks straight down.
fn level_heading(head: Pose) -> DVec3 {
    let (forward, top) = (head.forward(), head.rotation * DVec3::Y);
    (forward - top * forward.y).with_y(0.0).normalize_or(DVec3::NEG_Z)
}

/// Radians to the left of −Z.
fn bearing(heading: DVec3) -> f64 {
    (-heading.x).atan2(-heading.z)
}

/// What there is to stand on below a point: a voxel, the water or the ground.
pub(super) fn floor_below(point: DVec3, world: &World) -> DVec3 {
    let solid =
        world.cast_ray(point.into(), DVec3::NEG_Y.into(), point.y.max(0.0)).map_or(0.0, |hit| hit.point[1]);
    point.with_y(solid.max(world.settings().water_level.map_or(0.0, f64::from)))
}
