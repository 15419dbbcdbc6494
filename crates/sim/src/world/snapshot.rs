//! One moment of a world, for other threads to read.

use std::ops::Deref;
use std::sync::Arc;

use super::{Caches, World};
use crate::history::Present;

/// A world as it was at one moment. It owns what it shows, is `Send + Sync`, and is cheap to clone.
///
/// It dereferences to a [`World`], so it answers all that one does: poses, rays, sweeps, hashes and [`World::state`].
///
/// ```
/// use ejecta_octree::Model;
/// use ejecta_sim::{Command, Settings, World};
///
/// let mut world = World::new(Model::default(), Settings::default())?;
/// let before = world.snapshot();
/// world.apply(&Command::Step(5))?;
/// assert_eq!(std::thread::spawn(move || before.tick()).join().unwrap(), 0);
/// # Ok::<(), ejecta_sim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<World>);

impl Deref for Snapshot {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl World {
    /// The present moment. All voxels are shared, so its cost follows the number of bodies. While it is held, the
    /// next edit of the standing world copies that world's table of cells.
    pub fn snapshot(&self) -> Snapshot {
        let present = Present { matter: self.present.matter.share(), globals: self.present.globals.clone() };
        let caches = Caches { contact_points: self.caches.contact_points.clone(), ..Caches::default() };
        Snapshot(Arc::new(Self { present, history: self.history.summary(), caches }))
    }
}
