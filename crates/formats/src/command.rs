//! A [`Command`] as bytes, to send to another world that runs in lockstep.
//!
//! ```text
//! version (1) | the command, in postcard's encoding | CRC-32 of all before it (4)
//! ```
//!
//! ```
//! use ejecta_formats::command;
//! use ejecta_sim::Command;
//!
//! let blast = Command::Blast { centre: [4, 8, -15], radius: 16 };
//! assert_eq!(command::read(&command::to_bytes(&blast))?, blast);
//! # Ok::<(), command::ReadError>(())
//! ```

use std::sync::Arc;

use ejecta_octree::{Entry, Material, Model, Orientation};
use ejecta_sim::{BodyId, Brush, Command, JointId, Tool};
use serde::{Deserialize, Serialize};

use crate::save::rigging::{SavedDrive, SavedJointKind, restore_protection, save_protection};
use crate::save::sections::SavedModel;
use crate::save::{MAX_MESHES, tree};

const VERSION: u8 = 1;

/// Why bytes were not read as a command.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// They are cut short, or their checksum is wrong.
    #[error("the command is damaged: its checksum does not match; have it sent again")]
    Damaged,
    /// They are whole, but hold no command that this version knows.
    #[error("the command is not one that this version of Ejecta knows; use the sender's version")]
    Unknown,
    /// They hold a stamp or a spawn whose model would need more than [`MAX_MESHES`].
    #[error("the stamp passes the limit of {MAX_MESHES} meshes of 32 x 32 x 32 voxels")]
    TooManyMeshes,
    /// The command fails [`Command::validate`].
    #[error(transparent)]
    Invalid(#[from] ejecta_sim::Error),
}

/// A colour, a material's name and a glow.
type Fill<'a> = Option<([u8; 3], &'a str, u8)>;

/// This type is the format: the order of its variants and fields is fixed, and new variants go last.
#[derive(Serialize, Deserialize)]
enum Wire<'a> {
    Ball([i32; 3], u32, #[serde(borrow)] Fill<'a>),
    Box([[i32; 3]; 2], #[serde(borrow)] Fill<'a>),
    Blast([i32; 3], u32),
    Shoot(&'a str, [f64; 3], [f64; 3], u32),
    Stamp(#[serde(borrow)] SavedModel<'a>, [i32; 3], u8, bool),
    Throw([f64; 3], [f64; 3]),
    Push(u64, [f64; 3], [f64; 3]),
    Step(u32),
    Rewind(u32),
    SetPhysics(bool),
    SetCollapse(bool),
    Undo,
    Redo,
    Resync,
    /// A brush's centre, half size, rotation and radius.
    Carve([f64; 3], [f64; 3], [f64; 4], f64),
    Loosen([[i32; 3]; 2]),
    Spawn(#[serde(borrow)] SavedModel<'a>, [i32; 3], u8, bool, [f64; 3]),
    Remove(u64),
    Join([[i32; 3]; 2], SavedJointKind, Option<f32>),
    Unjoin(u64),
    Charge([i32; 3], u32, u32),
    SetDelay([i32; 3], u32),
    Detonate,
    SetWater(Option<f32>),
    Grab([f64; 3], [f64; 3]),
    Carry([f64; 3]),
    Release(Option<[f64; 3]>),
    Shove([f64; 3], [f64; 3]),
    Drive(u64, Option<SavedDrive>),
    Protect(u64, [bool; 2]),
    Seek(i32),
    SetTimeline(u32),
}

/// The bytes of a command. A stamp or a spawn takes its whole model along; the others take at most 100 bytes.
pub fn to_bytes(command: &Command) -> Vec<u8> {
    let paint = |fill: Option<Entry>| fill.map(|entry| (entry.colour, entry.material.name(), entry.glow));
    let wire = match *command {
        Command::Ball { centre, radius, fill } => Wire::Ball(centre, radius, paint(fill)),
        Command::Box { corners, fill } => Wire::Box(corners, paint(fill)),
        Command::Blast { centre, radius } => Wire::Blast(centre, radius),
        Command::Shoot { tool, origin, direction, radius } => {
            Wire::Shoot(tool.name(), origin, direction, radius)
        }
        Command::Stamp { ref model, at, orientation } => {
            Wire::Stamp(SavedModel::new(model, None), at, orientation.turns, orientation.mirror)
        }
        Command::Throw { origin, velocity } => Wire::Throw(origin, velocity),
        Command::Push { body, point, impulse } => Wire::Push(body.0, point, impulse),
        Command::Step(ticks) => Wire::Step(ticks),
        Command::Rewind(ticks) => Wire::Rewind(ticks),
        Command::SetPhysics(on) => Wire::SetPhysics(on),
        Command::SetCollapse(on) => Wire::SetCollapse(on),
        Command::Undo => Wire::Undo,
        Command::Redo => Wire::Redo,
        Command::Resync => Wire::Resync,
        Command::Carve(Brush { centre, half_size, rotation, radius, .. }) => {
            Wire::Carve(centre, half_size, rotation, radius)
        }
        Command::Loosen { corners } => Wire::Loosen(corners),
        Command::Spawn { ref model, at, orientation, velocity } => {
            Wire::Spawn(SavedModel::new(model, None), at, orientation.turns, orientation.mirror, velocity)
        }
        Command::Remove(body) => Wire::Remove(body.0),
        Command::Join { voxels, kind, strength } => Wire::Join(voxels, kind.into(), strength),
        Command::Unjoin(joint) => Wire::Unjoin(joint.0),
        Command::Charge { at, radius, delay } => Wire::Charge(at, radius, delay),
        Command::SetDelay { at, delay } => Wire::SetDelay(at, delay),
        Command::Detonate => Wire::Detonate,
        Command::SetWater(level) => Wire::SetWater(level),
        Command::Grab { origin, direction } => Wire::Grab(origin, direction),
        Command::Carry(target) => Wire::Carry(target),
        Command::Release(velocity) => Wire::Release(velocity),
        Command::Shove { point, velocity } => Wire::Shove(point, velocity),
        Command::Drive { body, drive } => Wire::Drive(body.0, drive.map(Into::into)),
        Command::Protect { body, protection } => Wire::Protect(body.0, save_protection(protection)),
        Command::Seek(ticks) => Wire::Seek(ticks),
        Command::SetTimeline(ticks) => Wire::SetTimeline(ticks),
        _ => unreachable!("this crate is tied to one version of the sim, and knows all its commands"),
    };
    let mut bytes = postcard::to_extend(&wire, vec![VERSION]).expect("a vector takes any bytes");
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Reads the bytes of exactly one command. Any changed byte is noticed, and what is returned is valid.
pub fn read(bytes: &[u8]) -> Result<Command, ReadError> {
    let checked =
        bytes.split_last_chunk().filter(|(content, sum)| crc32fast::hash(content).to_le_bytes() == **sum);
    let (&version, content) =
        checked.and_then(|(content, _)| content.split_first()).ok_or(ReadError::Damaged)?;
    let (VERSION, Ok((wire, []))) = (version, postcard::take_from_bytes(content)) else {
        return Err(ReadError::Unknown);
    };
    let paint = |fill: Fill<'_>| {
        let entry =
            |(colour, name, glow)| Some(Entry::new(colour, Material::from_name(name)?).with_glow(glow));
        fill.map(|fill| entry(fill).ok_or(ReadError::Unknown)).transpose()
    };
    let command = match wire {
        Wire::Ball(centre, radius, fill) => Command::Ball { centre, radius, fill: paint(fill)? },
        Wire::Box(corners, fill) => Command::Box { corners, fill: paint(fill)? },
        Wire::Blast(centre, radius) => Command::Blast { centre, radius },
        Wire::Shoot(tool, origin, direction, radius) => Command::Shoot {
            tool: Tool::from_name(tool).ok_or(ReadError::Unknown)?,
            origin,
            direction,
            radius,
        },
        Wire::Stamp(model, at, turns, mirror) => {
            Command::Stamp { model: restore(&model)?, at, orientation: Orientation { turns, mirror } }
        }
        Wire::Throw(origin, velocity) => Command::Throw { origin, velocity },
        Wire::Push(body, point, impulse) => Command::Push { body: BodyId(body), point, impulse },
        Wire::Step(ticks) => Command::Step(ticks),
        Wire::Rewind(ticks) => Command::Rewind(ticks),
        Wire::SetPhysics(on) => Command::SetPhysics(on),
        Wire::SetCollapse(on) => Command::SetCollapse(on),
        Wire::Seek(ticks) => Command::Seek(ticks),
        Wire::SetTimeline(ticks) => Command::SetTimeline(ticks),
        Wire::Undo => Command::Undo,
        Wire::Redo => Command::Redo,
        Wire::Resync => Command::Resync,
        Wire::Carve(centre, half_size, rotation, radius) => {
            let mut brush = Brush::cuboid(centre, half_size, rotation);
            brush.radius = radius;
            Command::Carve(brush)
        }
        Wire::Loosen(corners) => Command::Loosen { corners },
        Wire::Spawn(model, at, turns, mirror, velocity) => Command::Spawn {
            model: restore(&model)?,
            at,
            orientation: Orientation { turns, mirror },
            velocity,
        },
        Wire::Remove(body) => Command::Remove(BodyId(body)),
        Wire::Join(voxels, kind, strength) => Command::Join { voxels, kind: kind.into(), strength },
        Wire::Unjoin(joint) => Command::Unjoin(JointId(joint)),
        Wire::Charge(at, radius, delay) => Command::Charge { at, radius, delay },
        Wire::SetDelay(at, delay) => Command::SetDelay { at, delay },
        Wire::Detonate => Command::Detonate,
        Wire::SetWater(level) => Command::SetWater(level),
        Wire::Grab(origin, direction) => Command::Grab { origin, direction },
        Wire::Carry(target) => Command::Carry(target),
        Wire::Release(velocity) => Command::Release(velocity),
        Wire::Shove(point, velocity) => Command::Shove { point, velocity },
        Wire::Drive(body, drive) => Command::Drive { body: BodyId(body), drive: drive.map(Into::into) },
        Wire::Protect(body, protection) => {
            Command::Protect { body: BodyId(body), protection: restore_protection(protection) }
        }
    };
    command.validate()?;
    Ok(command)
}

fn restore(saved: &SavedModel<'_>) -> Result<Arc<Model>, ReadError> {
    if saved.split_cells() > MAX_MESHES {
        return Err(ReadError::TooManyMeshes);
    }
    let model = saved.restore(None).ok_or(ReadError::Unknown)?;
    if tree::meshes(&model.tree) > MAX_MESHES { Err(ReadError::TooManyMeshes) } else { Ok(Arc::new(model)) }
}
