//! Tall, slender bodies, which should topple and not sit down on their stumps.

use ejecta_octree::Region;
use glam::DVec3;

use crate::bits::BRICK;
use crate::pose::voxel_centre;
use crate::{Body, BodyId, World};

/// A tower stands this many times as high as it is wide.
const SLENDERNESS: f64 = 3.0;
/// One that lands slower, in m/s, is only crushed at its foot. Cracked across, it would stay where it was as a stack.
const CRACKING_SPEED: f32 = 5.0;
/// How fast the centre of one that breaks under load is already moving sideways, in m/s.
const LEANING_SPEED: f64 = 1.5;
/// The most columns along each side of a stump that are looked at.
const SAMPLES: usize = 32;

impl Body {
    fn is_tower(&self) -> bool {
        let size = self.aabb.half_size();
        size.y > SLENDERNESS * size.x.max(size.z)
    }

    /// Whether an impact at this many m/s may crack it right across.
    pub(crate) fn may_crack_at(&self, speed: f32) -> bool {
        speed > CRACKING_SPEED || !self.is_tower()
    }
}

impl World {
    /// Sets each tower among the bodies from `first` on turning, the way that it overhangs its stump. They have just
    /// been freed by the `cracks`.
    pub(crate) fn tip_towers(&mut self, first: BodyId, cracks: Region) {
        let speed = LEANING_SPEED / f64::from(self.settings.voxel_size);
        for id in (first.0..self.ledger.next_body).map(BodyId) {
            let Some(tower) = self.bodies.get(id).filter(|body| body.is_tower()) else { continue };
            let Some(seat) = self.seat_of(tower, cracks) else { continue };
            let arm = tower.motion.centre - seat;
            if arm.y > f64::from(tower.reach()) / 2.0 {
                let spin = DVec3::Y.cross(arm).normalize_or(DVec3::X) * speed / arm.y;
                self.bodies.update(id, |tower| {
                    (tower.motion.spin, tower.motion.velocity) = (spin.as_vec3(), spin.cross(arm).as_vec3());
                });
            }
        }
    }

    /// The middle of the voxels, at about the height of the `cracks`, on which a tower will land once they close.
    fn seat_of(&self, tower: &Body, cracks: Region) -> Option<DVec3> {
        let mut foot = tower.solid.bounds;
        (foot.min[1], foot.max[1]) = (cracks.min[1] - 2 * BRICK, cracks.max[1] + 2 * BRICK);
        let (mut sum, mut count) = (DVec3::ZERO, 0);
        let foot = foot.intersection(tower.solid.bounds);
        let samples =
            |axis: usize| (foot.min[axis]..foot.max[axis]).step_by(1 + foot.size()[axis] as usize / SAMPLES);
        let columns = samples(0).flat_map(|x| samples(2).map(move |z| [x, z]));
        for [x, y, z] in columns.flat_map(|[x, z]| (foot.min[1]..foot.max[1]).map(move |y| [x, y, z])) {
            if tower.model().tree.get([x, y, z]).is_solid() && self.model.tree.get([x, y - 2, z]).is_solid() {
                (sum, count) = (sum + voxel_centre([x, y, z]), count + 1);
            }
        }
        (count > 0).then(|| sum / f64::from(count))
    }
}
