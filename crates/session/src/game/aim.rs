//! What lies under the crosshair.

use std::f64::consts::TAU;

use ejecta_octree::{Block, Entry, Octree};
use ejecta_sim::{Charge, World};
use glam::{DVec3, IVec3};

/// Farther than any two points of the world are apart.
pub(super) const REACH: f64 = 120_000.0;

/// The ground counts as a target up to here. Nearer the horizon, a pixel covers too much of it to aim.
const GROUND_REACH: f64 = 2_000.0;

/// From the middle of the crosshair to the tip of an arm in a window 720 points high, in radians.
const CROSSHAIR_RADIUS: f64 = 0.02;

/// About how large a charge is drawn, in voxels.
const CHARGE_RADIUS: f64 = 2.0;

/// The ray through the crosshair.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub origin: DVec3,
    /// A unit vector.
    pub direction: DVec3,
    pub target: Option<Target>,
}

/// Where the ray meets the standing world, a loose piece or the ground.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub point: DVec3,
    /// The cell of the world's grid just behind the surface.
    pub voxel: IVec3,
    /// The step from that cell to the one in front of the surface.
    pub(crate) normal: IVec3,
    /// What the voxel is made of. The ground has no voxels.
    pub entry: Option<Entry>,
    pub(crate) is_loose: bool,
}

impl Aim {
    pub(crate) fn cast(world: &World, origin: DVec3, direction: DVec3) -> Self {
        let struck = world.cast_ray(origin.into(), direction.into(), REACH).map(|hit| {
            let point = DVec3::from(hit.point);
            // A piece's own faces may point anywhere, so build on top of it.
            let (voxel, normal) = match (hit.body, hit.face) {
                (None, Some(face)) => (hit.voxel.into(), face.offset().into()),
                _ => ((point + direction * 0.01).floor().as_ivec3(), IVec3::Y),
            };
            Target { point, voxel, normal, entry: Some(hit.entry), is_loose: hit.body.is_some() }
        });
        Self { origin, direction, target: struck.or_else(|| ground(origin, direction)) }
    }

    /// As [`cast`](Self::cast), but a ray that strikes no voxel yields to one within the crosshair that does.
    /// From afar, a hole is too small to see, and every later shot would pass through it.
    pub(crate) fn cast_wide(world: &World, origin: DVec3, direction: DVec3) -> Self {
        const RINGS: u32 = 3;
        const SPOKES: u32 = 8;
        let strikes = |aim: &Self| aim.target.is_some_and(|target| target.entry.is_some());
        let straight = Self::cast(world, origin, direction);
        if strikes(&straight) || world.rope_on_ray(origin.into(), direction.into()).is_some() {
            return straight;
        }
        let right = direction.cross(DVec3::Y).normalize_or(DVec3::X);
        let beside = |ring: u32, spoke: u32| {
            let (sine, cosine) = (TAU * f64::from(spoke) / f64::from(SPOKES)).sin_cos();
            let outward = right * cosine + right.cross(direction) * sine;
            let angle = CROSSHAIR_RADIUS * f64::from(ring) / f64::from(RINGS);
            Self::cast(world, origin, (direction + outward * angle).normalize())
        };
        let others = (1..=RINGS).flat_map(|ring| (0..SPOKES).map(move |spoke| beside(ring, spoke)));
        let mut others: Vec<Self> = others.filter(strikes).collect();
        // The median finds the bulk of what is there, not a cable in front of it or a wall behind.
        let length = |aim: &Self| aim.target.map_or(REACH, |target| target.point.distance(origin));
        others.sort_by(|one, other| length(one).total_cmp(&length(other)));
        others.get(others.len() / 2).copied().unwrap_or(straight)
    }

    /// The waiting charge that is nearest to the ray within the crosshair, and not behind what that is on.
    pub fn charge<'a>(&self, world: &'a World) -> Option<&'a Charge> {
        let depth =
            self.target.map_or(REACH, |target| target.point.distance(self.origin)) + 2.0 * CHARGE_RADIUS;
        let miss = |charge: &Charge| {
            let offset = DVec3::from(world.locate(&charge.anchor)) - self.origin;
            let (along, aside) =
                (offset.dot(self.direction), offset.reject_from_normalized(self.direction).length());
            let is_near = aside < CHARGE_RADIUS.max(CROSSHAIR_RADIUS / 2.0 * along);
            (charge.due.is_none() && is_near && (0.0..depth).contains(&along)).then_some(aside)
        };
        let near = world.charges().filter_map(|charge| Some((miss(charge)?, charge)));
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, charge)| charge)
    }
}

/// A point within a voxel of `tree`, on the ray if the ray strikes one, and otherwise at a small angle to it.
pub(crate) fn nearest_solid(tree: &Octree, origin: DVec3, direction: DVec3) -> Option<DVec3> {
    let middle = |voxel: IVec3| voxel.as_dvec3() + 0.5;
    if let Some(hit) = tree.cast_ray(origin.into(), direction.normalize().into(), REACH) {
        return Some(middle(hit.voxel.into()));
    }
    let mut best = (f64::MIN, None);
    tree.blocks(tree.bounds(), |block| {
        let point = middle(match block {
            Block::Leaf(key, _) => IVec3::from(key.origin()) + key.size() / 2,
            Block::Brick(key, brick) => {
                IVec3::from(key.origin()) + brick.occupancy().points().next().map_or(IVec3::ZERO, IVec3::from)
            }
        });
        let alignment = (point - origin).normalize_or_zero().dot(direction);
        if alignment > best.0 {
            best = (alignment, Some(point));
        }
    });
    best.1
}

fn ground(origin: DVec3, direction: DVec3) -> Option<Target> {
    let distance = -origin.y / direction.y;
    let point = (origin + direction * distance).with_y(0.0);
    let voxel = point.floor().as_ivec3().with_y(-1);
    (0.0..GROUND_REACH).contains(&distance).then_some(Target {
        point,
        voxel,
        normal: IVec3::Y,
        entry: None,
        is_loose: false,
    })
}

impl Target {
    /// The empty cell that touches the surface.
    pub(crate) fn outside(&self) -> IVec3 {
        self.voxel + self.normal
    }
}
