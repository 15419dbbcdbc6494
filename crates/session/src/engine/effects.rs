//! Turns what happened in the world into chips, dust and flashes. None of it acts on the world.

use ejecta_octree::{Material, Octree};
use ejecta_render::{Effects, Projectile};
use ejecta_sim::{Bomb, Command, Event, Outcome, TICKS_PER_SECOND, Tool};
use glam::{DVec3, Vec3};

/// Voxels a second. A bomb that flies faster than anyone can throw it is a meteor, and burns.
const METEOR_SPEED: f64 = 400.0;
/// The joules of the least impact that raises dust: those of a tonne that falls half a metre.
const DUSTY_IMPACT: f32 = 5e3;

pub(super) fn show(
    effects: &mut Effects,
    world: &Octree,
    (command, ticks): (&Command, i64),
    outcome: &Outcome,
    events: &[Event],
) {
    match (command, &outcome.hit) {
        // These shape a model, and are no act of violence.
        (Command::Ball { .. } | Command::Box { .. } | Command::Loosen { .. }, _) => return,
        (Command::Undo | Command::Redo, _) if outcome.warning.is_some() => {}
        (Command::Undo | Command::Redo | Command::Rewind(_) | Command::Seek(_), _) => {
            // An edit and its effects share a tick, so an undo has to reach a little farther.
            let beyond = f32::from(*command == Command::Redo) - f32::from(*command == Command::Undo);
            effects.seek((ticks as f32 + beyond / 2.0) / TICKS_PER_SECOND as f32, world)
        }
        (Command::Shoot { tool: Tool::Rifle | Tool::Rocket, origin: [x, y, z], .. }, Some(hit)) => {
            // From below the eye: seen along its length, a trail would be a dot.
            effects.tracer([*x, y - 3.0, *z], hit.point);
        }
        _ => {}
    }
    for event in events {
        match *event {
            Event::Explosion { centre, radius, .. } => effects.blast(centre.map(f64::from), radius),
            Event::Chips { centre, radius, velocity, entry, voxels, .. } => {
                let centre = centre.map(f64::from);
                // The count follows the surface of what was destroyed, as that is what would be seen of it.
                let count = ((voxels as f32).powf(2.0 / 3.0) as usize).clamp(1, 200);
                let speed = 25.0 + 4.0 * radius + Vec3::from(velocity).length() / 2.0;
                effects.chips(centre, radius, &[entry.colour], count, speed);
                if voxels >= 24 && is_dusty(entry.material) {
                    effects.dust(centre, (voxels as f32).cbrt() / 4.0, entry.colour);
                }
            }
            Event::Fracture { point, radius, entry, .. } => {
                let point = point.map(f64::from);
                effects.chips(point, radius / 2.0, &[entry.colour], radius as usize, 25.0);
                if is_dusty(entry.material) {
                    effects.dust(point, 0.8 * radius, entry.colour);
                }
            }
            Event::Impact { point, energy, materials, .. }
                if energy > DUSTY_IMPACT && is_dusty(materials[0]) =>
            {
                effects.dust(point.map(f64::from), 2.0 * (energy / DUSTY_IMPACT).cbrt(), [190; 3])
            }
            Event::Strain { centre, radius, entry, .. } => {
                effects.dust(centre.map(f64::from), radius / 2.0, entry.colour)
            }
            Event::Splash { point, radius, speed, .. } => effects.splash(point.map(f64::from), radius, speed),
            _ => {}
        }
    }
}

fn is_dusty(material: Material) -> bool {
    !matches!(material, Material::Glass | Material::Metal | Material::Foliage)
}

/// A bomb as it is drawn, `seconds_ago` before the tick that it is at.
pub(super) fn projectile(bomb: &Bomb, seconds_ago: f64) -> Projectile {
    let velocity = DVec3::from(bomb.velocity);
    let burning = velocity.length() > METEOR_SPEED;
    let position = DVec3::from(bomb.position) - velocity * seconds_ago;
    let mut projectile =
        Projectile::new(position.into(), velocity.as_vec3().into(), if burning { 3.0 } else { 1.5 });
    projectile.burning = burning;
    projectile
}
