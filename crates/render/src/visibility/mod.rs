//! Visibility: frustum culling, back-face culling by direction, choice of the level of detail, and occlusion culling.

mod coverage;
mod occlusion;
mod raster;
mod sweep;
mod triangle_culling;

use std::ops::Range;

use ejecta_hull::{MAX_COARSE_LEVEL, Mesh, MeshKey, VolumeId};
use glam::{DVec3, IVec3, Mat3, Vec3, Vec3A, Vec4};

pub(crate) use occlusion::Occlusion;

use crate::bounds::Bounds;
use crate::projection::Projection;
use crate::store::{Caps, Cluster, PackedMesh, ResidentMesh, Store, Volume};
use crate::{Frame, Style, Transform, View};

/// A bit for each of +X, +Y, +Z, −X, −Y and −Z.
pub(crate) const ALL_DIRECTIONS: u8 = 0b11_1111;

/// The vertex shader moves each edge of a quad out by so many pixels, but by no more than so many of its mesh's units.
const GROWTH_PIXELS: f32 = 0.01;
const GROWTH_LIMIT: f32 = 0.5;

/// Above low quality, a world no wider than this is not resampled: smoothed edges would show the loss, for little gain.
const SMALL_WORLD: f32 = 1000.0;

#[derive(Clone, Copy)]
pub(crate) enum Viewpoint {
    /// A camera at the viewer's origin.
    Perspective,
    /// A light that lies infinitely far in this direction.
    Directional(Vec3),
}

/// A camera or a light, and what it wants drawn.
#[derive(Clone, Copy)]
pub(crate) struct Viewer {
    /// All positions are relative to this point.
    origin: DVec3,
    /// The cell that holds the origin, and where it is in that cell.
    cell: Vec3A,
    within_cell: Vec3A,
    viewpoint: Viewpoint,
    /// The side planes of the frustum, whose normals point inward.
    planes: [Vec4; 4],
    culling: bool,
    /// Past this distance, level of detail 1 is enough; past twice this, level 2; and so on.
    lod_distance: Option<f32>,
    pub(crate) cutaway: Option<i32>,
    /// Whether previews are drawn as solid volumes.
    solid_previews: bool,
}

/// A mesh that a viewer may see.
pub(crate) struct Candidate<'a> {
    pub(crate) key: MeshKey,
    pub(crate) packed: &'a PackedMesh,
    /// The mesh in the store. A cut-away's cap has none.
    pub(crate) resident: Option<&'a ResidentMesh>,
    /// The mesh's first corner, relative to the viewer's origin.
    pub(crate) origin: Vec3,
    /// The mesh's axes, each one of its units long.
    pub(crate) axes: Mat3,
    /// The bounding box, relative to the viewer's origin.
    pub(crate) bounds: Bounds,
    /// A bit for each direction in which some quad may face the viewer.
    pub(crate) facing: u8,
    /// The height, in the mesh's units, from which the mesh is cut away.
    pub(crate) ceiling: f32,
    /// The front-to-back sort key: the Manhattan distance, in cells, from the viewer's cell to the nearest that the
    /// mesh touches. It never falls along a ray.
    pub(crate) rank: i32,
    /// The mesh's range of the index buffer, if it was culled triangle by triangle.
    pub(crate) listed: Option<Range<u32>>,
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

    /// The quads of a full-detail mesh of the world, which lies within its own cell and no other.
    pub(crate) fn world_mesh(&self) -> Option<&'a Mesh> {
        self.resident
            .filter(|_| self.key.volume == VolumeId::WORLD && self.key.level == 0)
            .map(|mesh| &*mesh.source)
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
            planes,
            culling: true,
            lod_distance: None,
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
        Viewer {
            culling: frame.culling,
            lod_distance: may_resample.then(|| projection.lod_distance(frame.size[1]).max(least)),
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
        let mut found = Vec::with_capacity(256);
        let world = store.world();
        if self.shows(world) {
            self.descend_world(store, &mut |key| {
                let resident = world.meshes.get(&(key.level, key.cell.into()));
                found.extend(
                    resident.and_then(|mesh| self.consider(key, world, mesh.packed.as_ref()?, resident)),
                );
                resident.is_some()
            });
            let cap_key = |cell: IVec3| MeshKey { volume: VolumeId::WORLD, level: 0, cell: cell.into() };
            found
                .extend(caps.iter().filter_map(|(cell, cap)| self.consider(cap_key(cell), world, cap, None)));
        }
        for (id, volume) in store.others().filter(|(_, volume)| self.shows(volume)) {
            found.extend(volume.meshes.iter().filter(|((level, _), _)| *level == 0).filter_map(
                |(&(level, cell), mesh)| {
                    self.consider(
                        MeshKey { volume: id, level, cell: cell.into() },
                        volume,
                        mesh.packed.as_ref()?,
                        Some(mesh),
                    )
                },
            ));
        }
        found.sort_by_cached_key(|mesh| {
            (mesh.rank, mesh.world_mesh().is_some(), mesh.key.volume.0, mesh.key.level, mesh.key.cell)
        });
        found
    }

    /// The clusters of previews to draw, for a camera.
    pub(crate) fn select_previews<'a>(&self, store: &'a Store) -> Vec<VisibleCluster<'a>> {
        let mut found = Vec::new();
        for volume in store.volumes() {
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
        if self.lod_distance.is_some_and(|distance| distance < reach) {
            self.descend_world(store, &mut |key| {
                wanted.extend((key.level > 0).then_some(key));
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

    fn shows(&self, volume: &Volume) -> bool {
        let wanted = volume.style == Style::Solid || (volume.style == Style::Preview && self.solid_previews);
        wanted
            && !volume.cells.is_empty()
            && self.may_see(&self.relative(&volume.transform.apply_to_bounds(&volume.cells)).grown(1.0))
    }

    fn relative(&self, bounds: &Bounds) -> Bounds {
        bounds.moved(-self.origin.as_vec3())
    }

    fn may_see(&self, bounds: &Bounds) -> bool {
        let centre = bounds.centre().extend(1.0);
        !self.culling
            || self.planes.iter().all(|plane| plane.dot(centre) + bounds.reach_along(plane.truncate()) >= 0.0)
    }

    /// Hierarchical frustum culling. Offers `take` the coarsest mesh that will do for each part in view, and finer ones
    /// where it declines.
    fn descend_world(&self, store: &Store, take: &mut impl FnMut(MeshKey) -> bool) {
        let mut pending: Vec<_> = store.world_cells().roots().map(|cell| (cell, MAX_COARSE_LEVEL)).collect();
        let extent = store.world().cells;
        while let Some((cell, level)) = pending.pop() {
            let key = MeshKey { volume: VolumeId::WORLD, level, cell: cell.into() };
            if level == 0 {
                take(key);
                continue;
            }
            let bounds = self.relative(&Bounds::of_cell(cell, level).intersection(&extent));
            let will_do = |start: f32| bounds.distance_to(Vec3::ZERO) > start * (1 << (level - 1)) as f32;
            if self.may_see(&bounds.grown(1.0)) && !(self.lod_distance.is_some_and(will_do) && take(key)) {
                pending.extend(store.world_cells().children(cell, level).map(|child| (child, level - 1)));
            }
        }
    }

    fn consider<'a>(
        &self,
        key: MeshKey,
        volume: &Volume,
        packed: &'a PackedMesh,
        resident: Option<&'a ResidentMesh>,
    ) -> Option<Candidate<'a>> {
        let (corner, unit) = (IVec3::from(key.origin()), (1 << key.level) as f32);
        let origin = (volume.transform.apply(corner.as_dvec3()) - self.origin).as_vec3();
        let axes = volume.transform.axes.as_mat3() * unit;
        let bounds = packed.bounds.placed(&axes, origin);
        if !self.may_see(&bounds) {
            return None;
        }
        let mut candidate = Candidate {
            key,
            packed,
            resident,
            origin,
            axes,
            bounds,
            facing: if self.culling { self.facing(packed, &axes, origin) } else { ALL_DIRECTIONS },
            ceiling: Candidate::NO_CEILING,
            rank: 0,
            listed: None,
        };
        if let Some(height) = self.cutaway {
            if bounds.min.y >= (f64::from(height) - self.origin.y) as f32 && resident.is_some() {
                return None;
            }
            if volume.transform == Transform::IDENTITY {
                candidate.ceiling = (height as f32 - corner.y as f32) / unit;
            }
        }
        let cells_away = match candidate.world_mesh() {
            Some(_) => Vec3A::from(IVec3::from(key.cell).as_vec3()) - self.cell,
            None => {
                ((Vec3A::from(bounds.grown(unit).nearest_to(Vec3::ZERO)) + self.within_cell) / 32.0).floor()
            }
        };
        candidate.rank = cells_away.abs().element_sum() as i32;
        Some(candidate)
    }

    fn facing(&self, packed: &PackedMesh, axes: &Mat3, origin: Vec3) -> u8 {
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
