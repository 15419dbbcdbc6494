//! The blueprints that were used lately, and the one that is being previewed.
//!
//! A blueprint is meshed when it is first previewed and then stays on the GPU as a volume of its own, so that
//! moving, turning, mirroring or hiding it changes only a transform and a style.

use std::sync::Arc;

use ejecta_hull::VolumeId;
use ejecta_octree::{Model, Orientation};
use ejecta_render::{Renderer, Style, Transform};
use ejecta_sim::stamp_anchor;

use super::Source;
use super::meshes::Meshes;

/// How many blueprints stay on the GPU. As many again, that were only stamped, stay in memory.
const KEPT: usize = 50;

struct Blueprint {
    /// `None` once its file has changed.
    source: Option<Source>,
    model: Arc<Model>,
    anchor: [i32; 3],
    /// `None` until it is previewed.
    volume: Option<VolumeId>,
}

#[derive(Default)]
pub(super) struct Blueprints {
    /// The least recently used comes first.
    recent: Vec<Blueprint>,
    shown: Option<(VolumeId, Transform)>,
    builds: u64,
}

impl Blueprints {
    /// Makes a blueprint the most recently used, if it is known.
    pub(super) fn touch(&mut self, source: &Source) -> Option<Arc<Model>> {
        let index = self.recent.iter().rposition(|blueprint| blueprint.source.as_ref() == Some(source))?;
        self.recent[index..].rotate_left(1);
        self.recent.last().map(|blueprint| Arc::clone(&blueprint.model))
    }

    /// Adds a blueprint as the most recently used.
    pub(super) fn insert(&mut self, source: Source, model: Arc<Model>, meshes: &mut Meshes) {
        self.forget(&source, meshes);
        self.recent.push(Blueprint {
            source: Some(source),
            anchor: stamp_anchor(&model),
            model,
            volume: None,
        });
        self.evict(meshes);
    }

    /// Has a source read again when it is next used.
    pub(super) fn forget(&mut self, source: &Source, meshes: &mut Meshes) {
        self.recent.iter_mut().for_each(|blueprint| _ = blueprint.source.take_if(|known| known == source));
        self.evict(meshes);
    }

    /// Previews the most recently used blueprint where a stamp would put it.
    pub(super) fn show_latest(&mut self, at: [i32; 3], orientation: Orientation, meshes: &mut Meshes) {
        let Some(blueprint) = self.recent.last_mut() else { return };
        let volume = *blueprint.volume.get_or_insert_with(|| {
            // Counted down from the top, where the numbers of bodies do not reach.
            let volume = VolumeId(u64::MAX - self.builds);
            self.builds += 1;
            meshes.hull.stream_volume(
                volume,
                &blueprint.model,
                blueprint.anchor.map(|coordinate| coordinate as f32),
            );
            volume
        });
        let anchor = orientation.apply(blueprint.anchor);
        let offset = std::array::from_fn(|axis| at[axis].saturating_sub(anchor[axis]));
        self.shown = Some((volume, Transform::oriented(orientation, offset)));
        self.evict(meshes);
    }

    pub(super) fn hide(&mut self) {
        self.shown = None;
    }

    /// Drops the blueprints that are out of date or past the limit, but never the one on screen.
    fn evict(&mut self, meshes: &mut Meshes) {
        let shown = self.shown.map(|(volume, _)| volume);
        let mut resident = self.resident();
        let mut others = self.recent.len() - resident;
        self.recent.retain(|blueprint| {
            let count = if blueprint.volume.is_some() { &mut resident } else { &mut others };
            let keep = (blueprint.source.is_some() && *count <= KEPT)
                || (shown.is_some() && blueprint.volume == shown);
            if !keep {
                *count -= 1;
                blueprint.volume.into_iter().for_each(|volume| meshes.hull.remove_volume(volume));
            }
            keep
        });
    }

    /// Gives the resident blueprints to a new hull.
    pub(super) fn remesh(&self, meshes: &mut Meshes) {
        for blueprint in &self.recent {
            if let Some(volume) = blueprint.volume {
                meshes.hull.stream_volume(volume, &blueprint.model, [0.0; 3]);
            }
        }
    }

    /// Tells the renderer which volume is the preview, and where.
    pub(super) fn place(&self, renderer: &mut Renderer) {
        for volume in self.recent.iter().filter_map(|blueprint| blueprint.volume) {
            match self.shown {
                Some((shown, transform)) if shown == volume => {
                    renderer.set_transform(volume, transform);
                    renderer.set_style(volume, Style::Preview);
                }
                _ => renderer.set_style(volume, Style::Hidden),
            }
        }
    }

    pub(super) fn resident(&self) -> usize {
        self.recent.iter().filter(|blueprint| blueprint.volume.is_some()).count()
    }

    pub(super) fn builds(&self) -> u64 {
        self.builds
    }
}
