//! A contact between two pieces, and the stress in it.
//!
//! Lengths are in voxels and stresses in Pa, so a force is in Pa times the area of a voxel's face.

use ejecta_octree::Region;
use glam::{DVec3, IVec3};

/// What a piece is made of: the mean over its voxels, in Pa.
#[derive(Clone, Copy, Default)]
pub(super) struct Substance {
    pub(super) compressive_strength: f32,
    pub(super) tensile_strength: f32,
    pub(super) stiffness: f32,
    /// Whether it is mostly metal, which is taken as built into whatever it meets.
    pub(super) is_anchored: bool,
}

/// Where a piece touches another, or the ground.
#[derive(Clone, Copy)]
pub(super) struct Bond {
    /// The first is free to move. The second may be a support.
    pub(super) pieces: [usize; 2],
    /// From the first piece toward the second: -1, 0 or 1 along each axis.
    pub(super) step: IVec3,
    /// Round the voxels of the second piece that the first touches. The contact is spread evenly over it.
    pub(super) patch: Region,
    /// The area of contact, in voxel faces. Touching by an edge or a corner counts as a quarter.
    pub(super) area: f32,
    /// Whether both pieces are in one brick.
    pub(super) is_neck: bool,
}

/// How the second piece has moved against the first, at the centre of their bond.
pub(super) struct Slip {
    pub(super) shift: DVec3,
    pub(super) turn: DVec3,
}

impl Bond {
    pub(super) fn centre(&self) -> DVec3 {
        (IVec3::from(self.patch.min) + IVec3::from(self.patch.max) - self.step).as_dvec3() / 2.0
    }

    /// The sides of the contact. One across a brick's face is flat.
    pub(super) fn size(&self) -> DVec3 {
        let size = IVec3::from(self.patch.size());
        if self.step.length_squared() == 1 { size - self.step.abs() } else { size }.as_dvec3()
    }

    pub(super) fn normal(&self) -> DVec3 {
        self.step.as_dvec3().normalize()
    }

    /// The greatest stress in the bond as a share of the strength of the weaker of its two `substances`, or
    /// of one that is anchored. `stiffness` is the stress that one voxel of slip causes.
    pub(super) fn usage(&self, slip: &Slip, stiffness: f64, substances: [Substance; 2]) -> f32 {
        let [a, b] = substances;
        let anchor = substances.into_iter().find(|substance| substance.is_anchored);
        let of_joint = |strength: fn(Substance) -> f32| {
            f64::from(strength(a).min(strength(b)).max(anchor.map_or(0.0, strength)))
        };
        let (compressive, tensile) = (of_joint(|s| s.compressive_strength), of_joint(|s| s.tensile_strength));
        // The Mohr-Coulomb cohesion of a material with these two strengths.
        let shear = (compressive * tensile).sqrt() / 2.0;

        let (normal, half) = (self.normal(), self.size() / 2.0);
        let opening = slip.shift.dot(normal);
        let bending = normal.cross(slip.turn).abs().dot(half);
        let sliding = (slip.shift - opening * normal).length() + slip.turn.dot(normal).abs() * half.length();
        let worst =
            ((bending + opening) / tensile).max((bending - opening) / compressive).max(sliding / shear);
        (stiffness * worst) as f32
    }

    /// The voxels that a crack removes. They lie on the lower side, so that the seams of neighbouring bonds are
    /// in one plane, and reach one voxel farther along it, so that no edge or corner still holds. A support
    /// is never cut.
    pub(super) fn seam(&self, is_to_support: bool) -> Region {
        let is_on_first = is_to_support || self.step.element_sum() > 0;
        let shift = if is_on_first { -self.step } else { IVec3::ZERO };
        let margin = IVec3::ONE - self.step.abs();
        let [min, max] = [self.patch.min, self.patch.max].map(|corner| IVec3::from(corner) + shift);
        Region::new((min - margin).into(), (max + margin).into())
    }
}
