//! Voxel destruction with no GPU, clock or files: weapons, support, debris, load, joints, water and history.
//!
//! A [`World`] is a standing model and the [`Body`]s that have come loose from it. A [`Command`] is
//! the only way to change it. Afterwards, [`World::take_changes`] says what to mesh again and
//! [`World::take_events`] what to show or play.
//!
//! ```
//! use ejecta_octree::{Entry, Material, Model};
//! use ejecta_sim::{Command, Settings, World};
//!
//! let mut world = World::new(Model::default(), Settings::default())?;
//! let steel = Some(Entry::new([140, 150, 160], Material::Metal));
//! world.apply(&Command::Box { corners: [[0, 0, 0], [3, 29, 3]], fill: steel })?;
//! world.apply(&Command::Box { corners: [[0, 0, 0], [3, 9, 3]], fill: None })?;
//! assert_eq!(world.counters().body_voxels, 4 * 20 * 4);
//!
//! world.apply(&Command::Step(300))?;
//! assert!(world.is_settled());
//! # Ok::<(), ejecta_sim::Error>(())
//! ```
//!
//! # Units
//! Lengths are in voxels, with +Y up and the ground at y = 0; time is in seconds, mass in kilograms
//! and energy in joules. Only [`Settings`] speaks in metres.
//!
//! # Invariants
//! - While nothing is added, standing voxels, body voxels and removed voxels have a constant sum.
//! - A piece that an edit leaves without support is a body by the time [`World::apply`] returns.
//! - The same model, settings and commands give the same [`World::content_hash`] on every run of one version, with any
//!   number of threads and, with the feature `cross-platform`, on every platform. Randomness is seeded, and work is
//!   budgeted in voxels and contacts, never in time.
//!
//! # Costs
//! An edit costs what it touches, plus what it frees. A tick costs what is awake: sleeping bodies
//! and the standing world are free. History keeps what each edit and tick replaced.
//!
//! Items that are hidden from these pages serve `ejecta-formats` and the debugging view, and may change with any version.

mod attachment;
mod body;
mod command;
mod damage;
mod dynamics;
mod error;
mod event;
mod fracture;
mod geometry;
mod handling;
mod history;
mod joints;
mod limits;
mod load;
mod matter;
mod outcome;
mod parallel;
mod query;
mod settings;
mod shard;
mod support;
mod water;
mod world;

pub use attachment::{Anchor, Attachment, Charge, Hand, Joint, JointId, JointKind};
pub use body::{Body, BodyId, Burden, Drive, Flood, Protection, Rest};
pub use command::{Command, Tool};
pub use damage::{Bomb, Brush, stamp_anchor};
pub use error::Error;
pub use event::Event;
pub use fracture::ShardLoad;
pub use geometry::Pose;
pub use limits::{MAX_BOX_SIDE, MAX_DELAY, MAX_RADIUS, MAX_REWIND, MAX_TIMELINE};
pub use load::{Crack, LoadState, LoadSurvey};
pub use matter::{MAX_SCORCHES, Scorch};
pub use outcome::{Outcome, Tally, Warning};
pub use query::{Hit, Obstacle, Sweep};
pub use settings::{MaterialTable, Properties, Settings, TICKS_PER_SECOND};
pub use world::{
    BodyState, CellCracks, Counters, Pass, ShardOutline, Snapshot, State, Walker, World, WorldChanges,
};
