//! Which sound each happening makes, and how loudly.

use ejecta_octree::Material;
use ejecta_sim::{Body, Command, Event, Joint, JointKind, Tool, World};
use glam::{DVec3, Vec3};

use crate::timbres::{Timbre, USUAL_SIZE};

/// A joint creaks if it moves faster than this: a hinge in radians, and a rope in metres, a second.
const CREAKING_RATE: f32 = 0.6;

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
        let side_of = |body| world.body(body).map_or(2.0, |body| (body.voxel_count() as f32).cbrt());
        match *event {
            Event::Impact { body, point, energy, materials, .. } => {
                cue(Timbre::Hit(materials[0]), point, side_of(body), 0.035 * energy.powf(0.3))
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
            Event::Creak { centre, radius, entry, load, .. } => {
                cue(Timbre::Groan(entry.material), centre, 2.0 * radius / load, 0.8 * load.powi(3))
            }
            Event::Slide { body, point, power, material, .. } => {
                cue(Timbre::Slide(material), point, side_of(body), 0.012 * power.powf(0.3))
            }
            Event::Splash { point, radius, speed, .. } => {
                cue(Timbre::Splash, point, radius, 0.16 * (radius * speed).sqrt() * metres)
            }
            Event::JointBroke { point, .. } => Some(Self::usual(Timbre::Snap, point.map(f64::from), 0.6)),
            _ => None,
        }
    }

    /// A hinge creaks as it turns, and a rope as it swings or is strained under a load.
    pub(crate) fn of_joint(joint: &Joint, world: &World) -> Option<Self> {
        let bodies = joint.anchors.map(|anchor| anchor.body.and_then(|id| world.body(id)));
        let relative = |of: fn(&Body) -> [f32; 3]| {
            let [a, b] = bodies.map(|body| body.map_or(Vec3::ZERO, |body| of(body).into()));
            a.distance(b)
        };
        let (material, rate, loudness) = match joint.kind {
            JointKind::Rope { .. } => {
                let speed = relative(Body::velocity) * world.settings().voxel_size;
                (Material::Wood, speed, 0.004 * joint.force.cbrt())
            }
            _ => (Material::Metal, relative(Body::angular_velocity), 0.04),
        };
        let creak =
            Self::usual(Timbre::Creak(material), world.locate(&joint.anchors[0]), loudness * rate.min(3.0));
        (rate > CREAKING_RATE).then_some(Self { size: USUAL_SIZE / rate.min(3.0), ..creak })
    }
}
