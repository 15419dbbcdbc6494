//! A front-to-back order for one mesh's quads, by plane sweep, so that the nearer may occlude the farther, as a
//! crater's rim hides its floor.
//!
//! A plane sweeps through the mesh, away from the eye. Every ray crosses it the same way, so a quad that it has passed
//! wholly is before any that it has yet to reach. It takes two steps a voxel: one for the faces that lie in it, and
//! one for those that run along the sweep. These are tested a voxel early: the GPU draws a quad that is nearly edge-on
//! up to half a voxel longer than it is, and so over its neighbour.
//!
//! ```text
//!  eye     step:  0   1   2   3   4   5   6
//!   o                     |-------|            `|` is tested at 2 or 4, and hides things from 3 or 5.
//!                                              `-` is tested at 1, and hides things from 4.
//! ```

use ejecta_hull::{Layer, Mesh};

use super::{Aspect, Candidate};

const SIDE: u8 = 32;
/// One more than the last step.
pub(super) const STEPS: usize = 2 * SIDE as usize + 2;

/// A quad, as the box of the voxels that it is the face of.
#[derive(Clone, Copy, Default)]
pub(super) struct SweptQuad {
    pub(super) min: [u8; 3],
    pub(super) size: [u8; 3],
    /// The index of the quad's direction.
    pub(super) direction: u8,
    /// The step of the sweep at which the quad is tested.
    pub(super) reached: u8,
    /// The step from which the quad is an occluder.
    pub(super) passed: u8,
    /// The quad's index among those of the lists that face the eye.
    pub(super) index: u32,
}

#[derive(Default)]
pub(super) struct Sweep {
    listed: Vec<SweptQuad>,
    ordered: Vec<SweptQuad>,
}

impl Sweep {
    /// The quads of `layers` that may face the eye, by the step that reaches them. Only a full-detail mesh of the world
    /// is swept, and only from outside: in any other, no quad is passed before the last step.
    pub(super) fn order(
        &mut self,
        candidate: &Candidate,
        aspect: &Aspect,
        mesh: &Mesh,
        layers: &[Layer],
    ) -> &[SweptQuad] {
        let middle = aspect.origin + f32::from(SIDE / 2);
        let axis = middle.abs().max_position();
        let is_swept = candidate.world_mesh().is_some() && middle[axis].abs() >= f32::from(SIDE / 2);
        let backward = middle[axis] < 0.0;

        self.listed.clear();
        for (layer, direction, _) in candidate.packed.lists(layers, aspect.facing) {
            let lies_in_plane = u8::from(direction.axis() == axis);
            let shift = lies_in_plane & u8::from(direction.is_positive());
            let faces = mesh.quads(layer, direction).iter().zip(self.listed.len() as u32..);
            self.listed.extend(faces.map(|(quad, index)| {
                let (min, size) = (quad.min(), quad.size());
                let (low, length) = (min[axis] + shift, size[axis] - lies_in_plane);
                let near = if backward { SIDE - low - length } else { low };
                let (reached, passed) = match is_swept {
                    true => {
                        ((2 * near).saturating_sub(1 - lies_in_plane), 2 * (near + length) + lies_in_plane)
                    }
                    false => (0, STEPS as u8 - 1),
                };
                SweptQuad { min, size, direction: direction.index() as u8, reached, passed, index }
            }));
        }
        if !is_swept {
            return &self.listed;
        }

        let mut starts = [0; STEPS + 1];
        self.listed.iter().for_each(|face| starts[usize::from(face.reached) + 1] += 1);
        (0..STEPS).for_each(|step| starts[step + 1] += starts[step]);
        self.ordered.resize(self.listed.len(), SweptQuad::default());
        for face in &self.listed {
            let next = &mut starts[usize::from(face.reached)];
            self.ordered[*next] = *face;
            *next += 1;
        }
        &self.ordered
    }
}
