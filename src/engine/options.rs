//! The choices that the command line makes for an engine.

use std::num::NonZero;

use ejecta_formats::vox::MaterialRule;
use ejecta_hull::Mode;
use ejecta_render::{Quality, View};

#[derive(Clone)]
pub(crate) struct Options {
    /// Threads that build meshes.
    pub workers: usize,
    /// Threads that generate a built-in scene, before any mesh is built.
    pub scene_threads: usize,
    pub mode: Mode,
    /// `false` turns the switch off; `true` leaves it as the scene has it.
    pub physics: bool,
    /// As `physics`.
    pub collapse: bool,
    /// For every `.vox` file that is read, blueprints too.
    pub materials: Vec<MaterialRule>,
    /// Part of the name of a graphics adapter. `None` is the fastest.
    pub adapter: Option<String>,
    /// Of pictures and of the window, in pixels.
    pub size: [u32; 2],
    pub view: View,
    /// `None` leaves it to the kind of adapter.
    pub quality: Option<Quality>,
    pub lod: bool,
    pub cull: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            // One core is left to the main thread, which takes jobs too while it waits for them.
            workers: (cores() - 1).max(1),
            scene_threads: cores(),
            mode: Mode::Greedy,
            physics: true,
            collapse: true,
            materials: Vec::new(),
            adapter: None,
            size: [1280, 720],
            view: View::Shaded,
            quality: None,
            lod: true,
            cull: true,
        }
    }
}

/// How many threads the machine runs at once.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}
