//! Visibility: frustum culling, back-face culling by direction, choice of the level of detail, and the
//! occlusion culling of software drivers.

mod coverage;
mod occlusion;
mod raster;
mod sweep;
mod triangle_culling;

use std::ops::Range;

use ejecta_hull::{Mesh, MeshKey, VolumeId};
use glam::{DVec3, Mat3, Vec3, Vec3A, Vec4};
use wide::f32x4;

pub(crate) use occlusion::Occlusion;

use crate::bounds::Bounds;
use crate::projection::Projection;
use crate::store::{Caps, Cluster, Node, PackedMesh, ResidentMesh, Store};
use crate::{Frame, View};

/// A bit for each of +X, +Y, +Z, −X, −Y and −Z.
pub(crate) const ALL_DIRECTIONS: u8 = 0b11_1111;

/// The vertex shader moves each edge of a quad out by so many pixels, but by no more than so many of its mesh's units.
const GROWTH_PIXELS: f32 = 0.01;
const GROWTH_LIMIT: f32 = 0.5;

/// A box in the world's coordinates is off by less than this many voxels, even at its edge.
const ROUNDING_AT_THE_EDGE: f32 = 0.02;

/// Above low quality, a world no wider than this is not resampled: smoothed edges would show the loss, for little gain.
const SMALL_WORLD: f32 = 1000.0;

#[derive(Clone, Copy)]
pub(crate) enum Viewpoint {
    /// A camera at the viewer's origin.
    Perspective,
    /// A light that lies infinitely far in this direction.
    Directional(Vec3),
}

/// Which level of detail is enough.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    /// This one, everywhere.
    Level(u8),
    /// Past this distance level 1; past twice this, level 2; and so on.
    ByDistance(f32),
}

/// A camera or a light, and what it wants drawn.
#[derive(Clone, Copy)]
pub(crate) struct Viewer {
    /// All positions are relative to this point.
    pub(crate) origin: DVec3,
    /// The cell that holds the origin, and where it is in that cell.
    cell: Vec3A,
    within_cell: Vec3A,
    pub(crate) viewpoint: Viewpoint,
    /// The side planes of the frustum, one in each lane: the x, y and z of their inward normals, and their offsets.
    planes: [f32x4; 4],
    pub(crate) culling: bool,
    pub(crate) detail: Detail,
    pub(crate) cutaway: Option<i32>,
    /// Whether previews are drawn as solid volumes.
    solid_previews: bool,
}

/// A mesh that a viewer may see.
pub(crate) struct Candidate<'a> {
    pub(crate) packed: &'a PackedMesh,
    /// The mesh in the store. A cut-away's cap has none.
    pub(crate) resident: Option<&'a ResidentMesh>,
    /// The bounding box, relative to the viewer's origin.
    pub(crate) bounds: Bounds,
    /// The height, in the mesh's units, from which the mesh is cut away.
    pub(crate) ceiling: f32,
    /// The front-to-back sort key: the Manhattan distance, in cells, from the viewer's cell to the nearest that the
    /// mesh touches. It never falls along a ray.
    pub(crate) rank: i32,
    /// The mesh's range of the index buffer, if it was culled triangle by triangle.
    pub(crate) listed: Option<Range<u32>>,
}

/// How a mesh lies to a viewer. On the GPU's path, `batch.wgsl` works this out.
#[derive(Clone, Copy)]
pub(crate) struct Aspect {
    /// The mesh's first corner, relative to the viewer's origin.
    pub(crate) origin: Vec3,
    /// A bit for each direction in which some quad may face the viewer.
    pub(crate) facing: u8,
}

/// A cluster of a preview that is within the camera's frustum.
pub(crate) struct VisibleCluster<'a> {
    pub(crate) cluster: &'a Cluster,
    /// The cluster's corner, relative to the camera.
    pub(crate) origin: Vec3,
    pub(crate) axes: Mat3,
    /// The ranges of the cluster's quad list that may face the camera.
    pub(crate) quads: Vec<Range<u32>>,
}

impl<'a> Candidate<'a> {
    /// A ceiling above any mesh, which cuts nothing away.
    pub(crate) const NO_CEILING: f32 = 64.0;

    /// Whether it is a full-detail mesh of the world, which lies within its own cell and no other.
    fn fills_one_cell(&self) -> bool {
        self.resident.is_some() && self.packed.key.volume == VolumeId::WORLD && self.packed.key.level == 0
    }

    /// The quads of a full-detail mesh of the world.
    pub(crate) fn world_mesh(&self) -> Option<&'a Mesh> {
        self.resident.filter(|_| self.fills_one_cell()).map(|mesh| &*mesh.source)
    }
}

impl Viewer {
    pub(crate) fn new(origin: DVec3, viewpoint: Viewpoint, planes: [Vec4; 4]) -> Self {
        let cell = (origin / 32.0).floor();
        Viewer {
            origin,
            cell: cell.as_vec3a(),
            within_cell: (origin - cell * 32.0).as_vec3a(),
            viewpoint,
            planes: [0, 1, 2, 3].map(|part| f32x4::from_array(planes.map(|plane| plane[part]))),
            culling: true,
            detail: Detail::Level(0),
            cutaway: None,
            solid_previews: false,
        }
    }

    /// The viewer for a frame's camera. `world` is the bounding box of the world's meshes.
    pub(crate) fn for_camera(projection: &Projection, frame: &Frame, world: &Bounds) -> Self {
        let [x, y, w] = projection.rows();
        // The frustum has a pixel to spare, as quads are drawn slightly larger than they are.
        let spare = 1.0 + 1.0 / projection.half_size();
        let planes = [w * spare.x + x, w * spare.x - x, w * spare.y + y, w * spare.y - y];
        // Coarse meshes would not meet the caps of a cut-away.
        let is_small = world.half_size().max_element() <= SMALL_WORLD / 2.0;
        let may_resample = frame.lod && frame.cutaway.is_none() && !(frame.is_detailed() && is_small);
        // These two views have no colours for coarse meshes.
        let least = if matches!(frame.view, View::Nodes | View::Load) { SMALL_WORLD * 2.0 } else { 0.0 };
        let distance = projection.lod_distance(frame.size[1]).max(least);
        Viewer {
            culling: frame.culling,
            detail: if may_resample { Detail::ByDistance(distance) } else { Detail::Level(0) },
            cutaway: frame.cutaway,
            solid_previews: frame.view == View::Normals,
            ..Viewer::new(
                projection.eye,
                Viewpoint::Perspective,
                planes.map(|normal| Vec4::from((normal, 0.0))),
            )
        }
    }

    /// The meshes to draw, nearest first, in an order that does not depend on which others there are.
    pub(crate) fn select<'a>(&self, store: &'a Store, caps: &'a Caps) -> Vec<Candidate<'a>> {
        // Finding the meshes before reading any lets the processor wait for several at once.
        let mut indices = Vec::with_capacity(256);
        let shows_world = store.world().style.is_solid(self.solid_previews);
        if shows_world {
            self.descend_world(store, 0, &mut |node| {
                node.mesh.inspect(|&index| indices.push(index)).is_some()
            });
        }
        let in_world: Vec<_> = indices.into_iter().map(|index| store.world_mesh_at(index)).collect();
        let others = store.other_meshes().filter(|mesh| mesh.style.is_solid(self.solid_previews));
        let mut found = Vec::with_capacity(2 * in_world.len());
        for mesh in in_world {
            found.extend(mesh.packed.as_ref().and_then(|packed| self.consider(packed, Some(mesh))));
        }
        for mesh in others {
            let packed = mesh.packed.as_ref().filter(|packed| packed.key.level == 0);
            found.extend(packed.and_then(|packed| self.consider(packed, Some(mesh))));
        }
        found.extend(caps.iter().filter(|_| shows_world).filter_map(|cap| self.consider(cap, None)));
        found.sort_by_cached_key(|mesh| {
            // Any fixed order will do within a rank, and a hash is the quickest to compare.
            let hash = mesh.packed.seed ^ (mesh.packed.key.volume.0 as u32).wrapping_mul(0x85eb_ca77);
            (mesh.rank as u64) << 33 | u64::from(mesh.fills_one_cell()) << 32 | u64::from(hash)
        });
        found
    }

    /// The clusters of previews to draw, for a camera.
    pub(crate) fn select_previews<'a>(&self, store: &'a Store) -> Vec<VisibleCluster<'a>> {
        let mut found = Vec::new();
        for volume in store.previews() {
            for cluster in volume.clusters.iter().flatten() {
                let origin = (volume.transform.apply(cluster.corner.as_dvec3()) - self.origin).as_vec3();
                let axes = volume.transform.axes.as_mat3();
                if self.may_see(&cluster.bounds.placed(&axes, origin)) {
                    let eye = Vec3A::from(axes.transpose() * -origin);
                    let tolerance = if self.culling { backface_tolerance(eye) } else { f32::INFINITY };
                    found.push(VisibleCluster {
                        cluster,
                        origin,
                        axes,
                        quads: cluster.facing(eye, tolerance).collect(),
                    });
                }
            }
        }
        found
    }

    /// The coarse meshes of the world that the viewer would draw if all were resident, nearest first.
    pub(crate) fn wanted_coarse(&self, store: &Store) -> Vec<MeshKey> {
        let mut wanted = Vec::new();
        let reach =
            self.relative(&store.world().cells).corners().map(Vec3::length).into_iter().fold(0.0, f32::max);
        if self.is_enough(1, reach) {
            self.descend_world(store, 1, &mut |node| {
                wanted.push(node.key());
                true
            });
        }
        wanted.sort_by_cached_key(|key| {
            (
                self.relative(&Bounds::of_cell(key.cell.into(), key.level)).distance_to(Vec3::ZERO) as u32,
                key.cell,
            )
        });
        wanted
    }

    /// Whether a mesh of `level`, which is not 0, has enough detail at this distance.
    fn is_enough(&self, level: u8, distance: f32) -> bool {
        match self.detail {
            Detail::Level(coarsest) => level <= coarsest,
            Detail::ByDistance(start) => distance > start * (1 << (level - 1)) as f32,
        }
    }

    fn relative(&self, bounds: &Bounds) -> Bounds {
        bounds.moved(-self.origin.as_vec3())
    }

    fn may_see(&self, bounds: &Bounds) -> bool {
        let (mut farthest_in, [x, y, z, _]) = (self.planes[3], self.planes);
        for (axis, normals) in [x, y, z].into_iter().enumerate() {
            farthest_in += (normals * bounds.min[axis]).fast_max(normals * bounds.max[axis]);
        }
        !self.culling || farthest_in.simd_ge(f32x4::ZERO).all()
    }

    /// Hierarchical frustum culling. Offers `take` the coarsest mesh that will do for each part in view, and finer ones
    /// where it declines, down to the level `finest`.
    fn descend_world(&self, store: &Store, finest: u8, take: &mut impl FnMut(Node) -> bool) {
        let (cells, extent) = (store.world_cells(), store.world().cells);
        let mut pending: Vec<_> = cells.roots().collect();
        while let Some(node @ Node { cell, level, .. }) = pending.pop() {
            if level == 0 {
                take(node);
                continue;
            }
            let bounds = self.relative(&Bounds::of_cell(cell, level).intersection(&extent));
            if self.may_see(&bounds.grown(1.0))
                && !(self.is_enough(level, bounds.distance_to(Vec3::ZERO)) && take(node))
                && level > finest
            {
                pending.extend(cells.children(node));
            }
        }
    }

    #[inline(always)]
    fn consider<'a>(
        &self,
        packed: &'a PackedMesh,
        resident: Option<&'a ResidentMesh>,
    ) -> Option<Candidate<'a>> {
        let bounds = self.relative(&packed.place.bounds).grown(ROUNDING_AT_THE_EDGE);
        if !self.may_see(&bounds) {
            return None;
        }
        let unit = (1 << packed.key.level) as f32;
        let mut candidate =
            Candidate { packed, resident, bounds, ceiling: Candidate::NO_CEILING, rank: 0, listed: None };
        if let Some(height) = self.cutaway {
            if packed.place.bounds.min.y >= height as f32 && resident.is_some() {
                return None;
            }
            if packed.place.is_unmoved {
                candidate.ceiling = (height as f32 - packed.key.origin()[1] as f32) / unit;
            }
        }
        let cells_away = |axis: usize| match candidate.fills_one_cell() {
            true => (packed.key.cell[axis] as f32 - self.cell[axis]).abs(),
            false => {
                let nearest = 0_f32.max(bounds.min[axis] - unit).min(bounds.max[axis] + unit);
                let cells = (nearest + self.within_cell[axis]) / 32.0;
                // This is `floor`, which x86-64 has no instruction for at its baseline.
                let whole = cells as i32 as f32;
                (whole - f32::from(whole > cells)).abs()
            }
        };
        candidate.rank = (cells_away(0) + cells_away(1) + cells_away(2)) as i32;
        Some(candidate)
    }

    pub(crate) fn aspect(&self, packed: &PackedMesh) -> Aspect {
        let origin = (packed.place.origin - self.origin).as_vec3();
        Aspect { origin, facing: if self.culling { self.facing(packed, origin) } else { ALL_DIRECTIONS } }
    }

    fn facing(&self, packed: &PackedMesh, origin: Vec3) -> u8 {
        let axes = &packed.place.axes;
        let local = |along: Vec3| Vec3A::from(axes.transpose() * along);
        let (positive, negative) = match self.viewpoint {
            Viewpoint::Perspective => {
                let eye = local(-origin) / axes.x_axis.length_squared();
                let tolerance = backface_tolerance(eye);
                let [positive, negative] = packed.rear_planes;
                ((eye + tolerance).cmpgt(positive), (eye - tolerance).cmplt(negative))
            }
            Viewpoint::Directional(toward) => {
                (local(toward).cmpgt(Vec3A::ZERO), local(toward).cmplt(Vec3A::ZERO))
            }
        };
        (positive.bitmask() | negative.bitmask() << 3) as u8
    }
}

/// The tolerance of back-face culling, in a mesh's units: rounding may turn a quad that is all but edge-on toward the
/// eye.
fn backface_tolerance(eye: Vec3A) -> f32 {
    0.02 + 1e-3 * eye.abs().max_element()
}
