//! Writing lines. Rust prints the shortest decimal that parses back to the same `f64`, which makes replays exact.

use std::fmt::{self, Display, Formatter};

use ejecta_octree::Entry;
use ejecta_sim::{Command, JointKind};

use super::words::Word;
use super::{Blueprint, Line};
use crate::text::colour_text;

impl Display for Line {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(command) => write_command(f, command),
            Self::Stamp(blueprint) => write_blueprint(f, "stamp", blueprint),
            Self::Preview(Some(blueprint)) => write_blueprint(f, "preview", blueprint),
            Self::Preview(None) => f.write_str("preview off"),
            Self::Camera { eye, target } => write!(f, "camera {} {}", Three(eye), Three(target)),
            Self::Glide { eye, target, seconds } => {
                write!(f, "camera {} {} over {seconds}", Three(eye), Three(target))
            }
            Self::Fov(degrees) => write!(f, "fov {degrees}"),
            Self::Sun(hour) => write!(f, "sun {hour}"),
            Self::Speed(speed) => write!(f, "speed {speed}"),
            Self::Hold(seconds) => write!(f, "hold {seconds}"),
            Self::Screenshot(path) => write!(f, "screenshot {}", Word(&path.to_string_lossy())),
            Self::Save(path) => write!(f, "save {}", Word(&path.to_string_lossy())),
            Self::Report => f.write_str("report"),
            Self::Pieces => f.write_str("pieces"),
            Self::Spawn { scene, at, velocity } => {
                write!(f, "spawn {} {} {}", Word(scene), Three(at), Three(velocity))
            }
        }
    }
}

fn write_command(f: &mut Formatter<'_>, command: &Command) -> fmt::Result {
    let state = |on: bool| if on { "on" } else { "off" };
    match command {
        Command::Ball { centre, radius, fill } => write!(f, "ball {} {radius} {}", Three(centre), Fill(fill)),
        Command::Box { corners: [a, b], fill } => write!(f, "box {} {} {}", Three(a), Three(b), Fill(fill)),
        Command::Blast { centre, radius } => write!(f, "blast {} {radius}", Three(centre)),
        Command::Shoot { tool, origin, direction, radius } => {
            write!(f, "shoot {} {} {} {radius}", tool.name(), Three(origin), Three(direction))
        }
        Command::Throw { origin, velocity } => write!(f, "throw {} {}", Three(origin), Three(velocity)),
        Command::Step(ticks) => write!(f, "step {ticks}"),
        Command::Rewind(ticks) => write!(f, "rewind {ticks}"),
        Command::Seek(ticks) => write!(f, "seek {ticks}"),
        Command::SetTimeline(ticks) => write!(f, "set timeline {ticks}"),
        Command::SetPhysics(on) => write!(f, "set physics {}", state(*on)),
        Command::SetCollapse(on) => write!(f, "set collapse {}", state(*on)),
        Command::Undo => f.write_str("undo"),
        Command::Redo => f.write_str("redo"),
        Command::Resync => f.write_str("resync"),
        Command::Loosen { corners: [a, b] } => write!(f, "loosen {} {}", Three(a), Three(b)),
        Command::Join { voxels, kind, strength } => {
            write_joint(f, voxels, kind)?;
            strength.map_or(Ok(()), |strength| write!(f, " strength {strength}"))
        }
        Command::Grab { origin, direction } => write!(f, "grab {} {}", Three(origin), Three(direction)),
        Command::Carry(target) => write!(f, "carry {}", Three(target)),
        Command::Release(None) => f.write_str("release"),
        Command::Release(Some(velocity)) => write!(f, "release {}", Three(velocity)),
        Command::Shove { point, velocity } => write!(f, "shove {} {}", Three(point), Three(velocity)),
        Command::Charge { at, radius, delay } => write!(f, "charge {} {radius} {delay}", Three(at)),
        Command::SetDelay { at, delay } => write!(f, "delay {} {delay}", Three(at)),
        Command::Detonate => f.write_str("detonate"),
        Command::SetWater(Some(level)) => write!(f, "set water {level}"),
        Command::SetWater(None) => f.write_str("set water off"),
        // Not a comment: a replay that skipped the command would go wrong in silence.
        _ => f.write_str("(unscriptable)"),
    }
}

fn write_joint(f: &mut Formatter<'_>, [a, b]: &[[i32; 3]; 2], kind: &JointKind) -> fmt::Result {
    let (a, b) = (Three(a), Three(b));
    match kind {
        JointKind::Hinge { axis, limits: None } => write!(f, "hinge {a} {b} {}", Three(axis)),
        JointKind::Hinge { axis, limits: Some([min, max]) } => {
            write!(f, "hinge {a} {b} {} {min} {max}", Three(axis))
        }
        JointKind::Ball => write!(f, "swivel {a} {b}"),
        JointKind::Rope { length: None } => write!(f, "rope {a} {b}"),
        JointKind::Rope { length: Some(length) } => write!(f, "rope {a} {b} {length}"),
        _ => f.write_str("(unscriptable)"),
    }
}

fn write_blueprint(f: &mut Formatter<'_>, name: &str, blueprint: &Blueprint) -> fmt::Result {
    write!(f, "{name} {} {}", Word(&blueprint.scene), Three(&blueprint.at))?;
    if blueprint.orientation.turns != 0 {
        write!(f, " {}", blueprint.orientation.turns)?;
    }
    if blueprint.orientation.mirror { f.write_str(" mirror") } else { Ok(()) }
}

struct Three<'a, T>(&'a [T; 3]);

impl<T: Display> Display for Three<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.0;
        write!(f, "{x} {y} {z}")
    }
}

struct Fill<'a>(&'a Option<Entry>);

impl Display for Fill<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(entry) = self.0 else { return f.write_str("air") };
        f.write_str(entry.material.name())?;
        if entry.colour != entry.material.default_colour() {
            write!(f, " {}", colour_text(entry.colour))?;
        }
        if entry.glow > 0 { write!(f, " glow {}", entry.glow) } else { Ok(()) }
    }
}
