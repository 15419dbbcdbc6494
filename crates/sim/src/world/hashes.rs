//! Telling whether two worlds are the same.

use ejecta_octree::layout::hash_words;

use super::World;
use crate::{Body, Bomb, Pose};

fn pair(low: f32, high: f32) -> u64 {
    u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32
}

fn hash_placed(voxels: u64, Pose { pivot, position: [x, y, z], rotation: [i, j, k, w] }: Pose) -> u64 {
    let [a, b, c] = pivot.map(|c| c as u64);
    hash_words([voxels, a, b, c, pair(x, y), pair(z, 0.0), pair(i, j), pair(k, w)])
}

impl World {
    /// A hash of every standing voxel, and of each body's voxels and pose. It does not depend on IDs, on history or
    /// on the platform, but may differ between versions. It visits the whole world.
    pub fn content_hash(&self) -> u64 {
        let bodies = self.bodies().map(|body| hash_placed(body.solid.content_hash(), body.pose()));
        bodies.fold(self.model().content_hash(), u64::wrapping_add)
    }

    /// A hash that is cheap enough to compare every tick, to see whether two worlds in lockstep have drifted apart.
    ///
    /// It covers the tick, the counts, every voxel's ID, and the motion of bodies and bombs. It visits only the voxels
    /// that changed since it was last taken. A world that is opened from a save has the checksum of the saved one.
    pub fn checksum(&self) -> u64 {
        let of_body = |body: &Body| {
            let ([a, b, c], [d, e, f]) = (body.velocity(), body.angular_velocity());
            let placed = hash_placed(body.solid.checksum(), body.pose());
            hash_words([body.id.0, placed, pair(a, b), pair(c, d), pair(e, f), body.is_awake().into()])
        };
        let of_bomb = |bomb: &Bomb| {
            hash_words([bomb.position, bomb.velocity].map(|vector| hash_words(vector.map(f64::to_bits))))
        };
        let movers = self.bodies().map(of_body).chain(self.bombs().iter().map(of_bomb));
        let (standing, counts) = (self.matter().standing_checksum(), self.matter().counts());
        let movers = movers.fold(0, u64::wrapping_add);
        let attachments = counts.next_attachment << 32 ^ self.matter().attachments().iter().len() as u64;
        hash_words([self.tick(), counts.removed_voxels, counts.next_body, attachments, standing, movers])
    }
}
