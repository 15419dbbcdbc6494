//! Figures on the world and its meshes.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::Result;
use ejecta_hull::VolumeId;
use ejecta_octree::{Entry, Material, Model};
use serde::{Serialize, Serializer};

use super::Engine;
use crate::table::{Table, bytes, count};

/// The figures that are cheap enough to take every frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub voxels: u64,
    pub faces: u64,
    pub quads: u64,
    pub meshes: u64,
    pub bodies: u64,
    pub awake_bodies: u64,
    /// Meshes that are waiting to be built.
    pub backlog: u64,
    /// Meshes that have been built since none was waiting.
    pub streamed: u64,
    pub last_edit_meshes: u64,
    pub last_edit_bytes: u64,
    pub uploaded_bytes: u64,
    pub gpu_bytes: u64,
    /// The quads that the last frame drew.
    pub quads_drawn: u64,
    /// The draw calls of the last frame.
    pub draws: u64,
}

/// What `report` and `info` print. The manual gives the meaning of each key.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    voxels: u64,
    min: [i32; 3],
    size: [i32; 3],
    colours: usize,
    #[serde(serialize_with = "as_object")]
    materials: Vec<(&'static str, u64)>,
    faces: u64,
    quads: u64,
    meshes: u64,
    nodes: u64,
    tree_bytes: u64,
    mesh_bytes: u64,
    bodies: u64,
    awake_bodies: u64,
    body_voxels: u64,
    removed_voxels: u64,
    joints: usize,
    charges: usize,
    hash: String,
    uploaded_bytes: u64,
    gpu_bytes: u64,
    blueprints: usize,
    blueprint_builds: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<[i64; 3]>,
}

fn as_object<S: Serializer>(pairs: &[(&str, u64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

/// The palette entries that a model uses, each with its number of voxels.
pub fn entries_in_use(model: &Model) -> Vec<(Entry, u64)> {
    let census = model.tree.census();
    model
        .palette
        .iter()
        .map(|(id, entry)| (entry, census[id.index()]))
        .filter(|&(_, voxels)| voxels > 0)
        .collect()
}

impl Engine {
    pub fn stats(&self) -> Stats {
        let (totals, counters) = (self.meshes.hull.totals(VolumeId::WORLD), self.world().counters());
        let drawn = self.graphics.as_ref().map(|graphics| graphics.renderer.stats()).unwrap_or_default();
        Stats {
            voxels: self.world().model().tree.voxel_count(),
            faces: totals.faces,
            quads: totals.quads,
            meshes: totals.meshes,
            bodies: counters.bodies as u64,
            awake_bodies: counters.awake_bodies as u64,
            backlog: self.meshes.hull.backlog() as u64,
            streamed: self.meshes.streamed,
            last_edit_meshes: self.meshes.last_edit_meshes,
            last_edit_bytes: self.meshes.last_edit_bytes,
            uploaded_bytes: drawn.uploaded_bytes,
            gpu_bytes: drawn.gpu_bytes,
            quads_drawn: drawn.quads_drawn,
            draws: drawn.draws,
        }
    }

    /// How many edits there have been since the scene was opened.
    pub fn edits_given(&self) -> u64 {
        self.edits
    }

    /// How many of those the meshes show.
    pub fn edits_shown(&self) -> u64 {
        self.meshes.shown.edits
    }

    #[cfg(test)]
    pub(crate) fn bodies_drawn_and_meshed(&self) -> [BTreeSet<VolumeId>; 2] {
        let meshed = self.meshes.volumes().filter(|&volume| self.meshes.hull.totals(volume).meshes > 0);
        let drawn = self.meshes.shown.poses.iter().map(|(body, _)| *body);
        [drawn.collect(), meshed.filter(|&volume| volume != VolumeId::WORLD).collect()]
    }

    /// The tick that the meshes show.
    pub(crate) fn tick_shown(&self) -> u64 {
        self.meshes.shown.tick
    }

    /// The world's hash, as it is printed.
    pub fn content_hash(&self) -> String {
        format!("{:016x}", self.world().content_hash())
    }

    /// Waits for the meshes, and then counts everything.
    pub fn report(&mut self) -> Result<Report> {
        self.finish()?;
        let (stats, counters, model) = (self.stats(), self.world().counters(), self.world().model());
        let bounds = model.tree.bounding_box();
        let entries = entries_in_use(model);
        let voxels_of = |material| {
            entries.iter().filter(|(entry, _)| entry.material == material).map(|(_, voxels)| voxels).sum()
        };
        let materials = Material::ALL.iter().map(|&material| (material.name(), voxels_of(material)));
        Ok(Report {
            voxels: stats.voxels,
            min: bounds.map_or([0; 3], |bounds| bounds.min),
            size: bounds.map_or([0; 3], |bounds| bounds.size()),
            colours: entries.iter().map(|(entry, _)| entry.colour).collect::<BTreeSet<_>>().len(),
            materials: materials.filter(|&(_, voxels)| voxels > 0).collect(),
            faces: stats.faces,
            quads: stats.quads,
            meshes: stats.meshes,
            nodes: model.tree.node_count(),
            tree_bytes: model.tree.heap_bytes() as u64,
            mesh_bytes: self.meshes.hull.heap_bytes() as u64,
            bodies: stats.bodies,
            awake_bodies: stats.awake_bodies,
            body_voxels: counters.body_voxels,
            removed_voxels: counters.removed_voxels,
            joints: self.world().joints().count(),
            charges: self.world().charges().count(),
            hash: self.content_hash(),
            uploaded_bytes: stats.uploaded_bytes,
            gpu_bytes: stats.gpu_bytes,
            blueprints: self.blueprints.resident(),
            blueprint_builds: self.blueprints.builds(),
            code: self.scene.cave.map(|code| code.to_string()),
            origin: self.scene.origin,
        })
    }
}

/// The table for people, which leaves out the rows that have nothing to say.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut table = Table::default();
        let ([width, height, depth], [x, y, z]) = (self.size, self.min);
        table.pair("voxels", count(self.voxels));
        table.pair("size", format!("{width} x {height} x {depth}, from ({x}, {y}, {z})"));
        table.pair("colours", self.colours);
        if !self.materials.is_empty() {
            let materials = self.materials.iter().map(|&(name, voxels)| format!("{name} {}", count(voxels)));
            table.pair("materials", materials.collect::<Vec<_>>().join("; "));
        }
        table.pair("faces", count(self.faces));
        table.pair("quads", count(self.quads));
        table.pair("meshes", format!("{} ({})", count(self.meshes), bytes(self.mesh_bytes)));
        table.pair("nodes", format!("{} ({})", count(self.nodes), bytes(self.tree_bytes)));
        if self.bodies > 0 {
            let [bodies, awake, voxels] = [self.bodies, self.awake_bodies, self.body_voxels].map(count);
            table.pair("bodies", format!("{bodies} ({awake} awake), of {voxels} voxels"));
        }
        if self.removed_voxels > 0 {
            table.pair("removed", format!("{} voxels", count(self.removed_voxels)));
        }
        for (name, number) in [("joints", self.joints), ("charges", self.charges)] {
            if number > 0 {
                table.pair(name, count(number as u64));
            }
        }
        if self.uploaded_bytes > 0 {
            table.pair(
                "on the GPU",
                format!("{} ({} uploaded)", bytes(self.gpu_bytes), bytes(self.uploaded_bytes)),
            );
        }
        if self.blueprint_builds > 0 {
            table.pair("blueprints", format!("{} ({} built)", self.blueprints, count(self.blueprint_builds)));
        }
        if let Some([x, y, z]) = self.origin {
            table.pair("origin", format!("({x}, {y}, {z})"));
        }
        table.pair("hash", &self.hash);
        if let Some(code) = &self.code {
            table.pair("code", code);
        }
        table.fmt(f)
    }
}
