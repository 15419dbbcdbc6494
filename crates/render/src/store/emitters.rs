//! A mesh's emissive faces, clustered into a few point lights.

use ejecta_hull::Mesh;
use ejecta_octree::Direction;
use glam::{IVec3, Vec3};

use super::packed_mesh::LAYERS;
use super::packed_quad::PackedMaterial;

const MOST_A_MESH: usize = 4;
/// A face joins an emitter within this many voxels of it. A farther one starts another, while there is room.
const GATHERING_DISTANCE: f32 = 10.0;

/// Glowing faces that lie near each other.
#[derive(Clone, Copy, Default)]
pub(crate) struct Emitter {
    /// The emitter's position, relative to the first corner of its mesh.
    pub(crate) centre: Vec3,
    /// The emitted light, summed over the unit faces.
    pub(crate) power: Vec3,
    /// The mean of the faces' normals: zero for a lantern, and a unit vector for a panel in a wall.
    pub(crate) lean: Vec3,
    /// The emissive area, in unit faces.
    pub(crate) area: f32,
}

impl Emitter {
    pub(super) fn all_of(mesh: &Mesh, materials: &[PackedMaterial; 256]) -> Vec<Self> {
        let mut emitters = Vec::<Self>::new();
        for (layer, direction) in LAYERS.into_iter().flat_map(|layer| Direction::ALL.map(|it| (layer, it))) {
            let normal = IVec3::from(direction.offset()).as_vec3();
            for quad in mesh.quads(layer, direction) {
                let Some(light) = materials[quad.id().index()].emission() else { continue };
                let [min, size] = [quad.min(), quad.size()].map(|triple| Vec3::from(triple.map(f32::from)));
                let (centre, area) = (min + 0.5 * (size + normal), size.element_product());
                let face = Emitter { centre, power: light * area, lean: normal, area };

                let reach = if emitters.len() < MOST_A_MESH { GATHERING_DISTANCE } else { f32::INFINITY };
                let distance = |emitter: &Self| emitter.centre.distance(centre);
                match emitters.iter_mut().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                    Some(nearest) if distance(nearest) < reach => nearest.absorb(&face),
                    _ => emitters.push(face),
                }
            }
        }
        emitters
    }

    fn absorb(&mut self, other: &Self) {
        self.power += other.power;
        self.area += other.area;
        let share = other.power.element_sum() / self.power.element_sum();
        self.centre = self.centre.lerp(other.centre, share);
        self.lean = self.lean.lerp(other.lean, share);
    }
}
