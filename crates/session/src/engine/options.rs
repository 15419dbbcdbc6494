//! The choices that a front end makes for an engine.

use std::sync::Arc;
use std::time::Duration;

use ejecta_hull::Mode;
use ejecta_render::{DrawPath, Quality, View};

use crate::host::Host;

#[derive(Clone)]
pub struct Options {
    pub host: Arc<dyn Host>,
    /// Whether the sim gets a thread of its own, so that a slow tick is no slow frame.
    pub sim_thread: bool,
    /// For a sim without one: a frame runs no more ticks than fit in this time, but at least one.
    pub tick_budget: Option<Duration>,
    /// Threads that build meshes.
    pub workers: usize,
    /// Threads, the caller's among them, that generate a built-in scene or mesh a whole world for a file.
    pub cores: usize,
    pub mode: Mode,
    /// `false` turns the switch off; `true` leaves it as the scene has it.
    pub physics: bool,
    /// `false` turns this switch off too.
    pub collapse: bool,
    /// How files become voxels, blueprints too. Its voxel size is that of any scene.
    pub import: ejecta_import::Options,
    /// Part of the name of a graphics adapter. `None` is the fastest.
    pub adapter: Option<String>,
    /// The size of pictures and of the window, in pixels.
    pub size: [u32; 2],
    pub view: View,
    /// `None` leaves it to the kind of adapter, and in a window to the frame rate.
    pub quality: Option<Quality>,
    /// `None` leaves this to the kind of adapter.
    pub draw_path: Option<DrawPath>,
    pub lod: bool,
    pub cull: bool,
}

impl Options {
    /// The defaults, for a host that runs so many threads at once.
    pub fn new(host: Arc<dyn Host>, cores: usize) -> Self {
        Self {
            host,
            sim_thread: false,
            tick_budget: None,
            // One core is left to the main thread, which takes jobs too while it waits for them.
            workers: cores.saturating_sub(1).max(1),
            cores,
            mode: Mode::Greedy,
            physics: true,
            collapse: true,
            import: Default::default(),
            adapter: None,
            size: [1280, 720],
            view: View::Shaded,
            quality: None,
            draw_path: None,
            lod: true,
            cull: true,
        }
    }
}
