//! Which sound each happening makes, and how loudly.

use ejecta_octree::Material;
use ejecta_sim::{Command, Event, JointKind, Tool, World};
use glam::{DVec3, Vec3};

use crate::timbres::{Timbre, USUAL_SIZE};

/// A hinge that turns faster than this creaks, in radians a second.
const CREAKING_SPIN: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cue {
    pub(crate) timbre: Timbre,
    pub(crate) place: DVec3,
    /// In metres.
    pub(crate) size: f32,
    /// Its amplitude from close by, where 1 is full scale.
    pub(crate) loudness: f32,
}

impl Cue {
    pub(crate) fn usual(timbre: Timbre, place: impl Into<DVec3>, loudness: f32) -> Self {
        Self { timbre, place: place.into(), size: USUAL_SIZE, loudness }
    }

    pub(crate) fn of_command(command: &Command) -> Option<Self> {
        Some(match command {
            Command::Shoot { tool: Tool::Drill, origin, .. } => Self::usual(Timbre::Drill, *origin, 0.14),
            Command::Shoot { tool: Tool::Rifle, origin, .. } => Self::usual(Timbre::Shot, *origin, 0.4),
            Command::Shoot { origin, .. } => Self { size: 4.0, ..Self::usual(Timbre::Shot, *origin, 0.3) },
            Command::Throw { origin, .. } => Self::usual(Timbre::Hit(Material::Foliage), *origin, 0.25),
            _ => return None,
        })
    }

    /// The ear hears a millionfold range of energy as a small one, so loudness goes by a low power of it.
    pub(crate) fn of_event(event: &Event, world: &World) -> Option<Self> {
        let metres = world.settings().voxel_size;
        let cue = |timbre, point: [f32; 3], voxels: f32, loudness: f32| {
            Some(Self { timbre, place: Vec3::from(point).as_dvec3(), size: voxels * metres, loudness })
        };
        match *event {
            Event::Impact { body, point, energy, materials, .. } => {
                let side = world.body(body).map_or(2.0, |body| (body.voxel_count() as f32).cbrt());
                cue(Timbre::Hit(materials[0]), point, side, 0.035 * energy.powf(0.3))
            }
            Event::Fracture { point, radius, entry, .. } => {
                cue(Timbre::Break(entry.material), point, radius, 0.45 * (radius * metres).sqrt())
            }
            Event::Chips { centre, entry, voxels, .. } => {
                let side = (voxels as f32).cbrt();
                cue(Timbre::Break(entry.material), centre, side / 2.0, 0.35 * (side * metres).sqrt())
            }
            Event::Explosion { centre, radius, .. } => {
                cue(Timbre::Blast, centre, radius, 1.5 * (radius * metres).powf(0.8))
            }
            Event::Strain { centre, radius, entry, .. } => {
                cue(Timbre::Creak(entry.material), centre, 2.0 * radius, 0.5)
            }
            Event::Splash { point, radius, speed, .. } => {
                cue(Timbre::Splash, point, radius, 0.16 * (radius * speed).sqrt() * metres)
            }
            Event::JointBroke { point, .. } => Some(Self::usual(Timbre::Snap, point.map(f64::from), 0.6)),
            _ => None,
        }
    }

    /// The creaks of the hinges that are turning.
    pub(crate) fn of_hinges(world: &World) -> impl Iterator<Item = Self> {
        world.joints().filter(|joint| matches!(joint.kind, JointKind::Hinge { .. })).filter_map(|joint| {
            let [a, b] = joint.anchors.map(|anchor| {
                anchor
                    .body
                    .and_then(|id| world.body(id))
                    .map_or(Vec3::ZERO, |body| body.angular_velocity().into())
            });
            let (spin, place) = (a.distance(b), world.locate(&joint.anchors[0]));
            let creak = Self::usual(Timbre::Creak(Material::Metal), place, 0.04 * spin.min(3.0));
            (spin > CREAKING_SPIN).then_some(Self { size: USUAL_SIZE / spin.min(3.0), ..creak })
        })
    }
}
