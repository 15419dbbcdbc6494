//! Writing a world to a file.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use ejecta_formats::save::{self, Player, Save, Scenery};
use ejecta_formats::{Format, Placement, glb, vox};
use ejecta_hull::{Mesh, Mode, VolumeId};
use ejecta_octree::Model;
use ejecta_sim::{State, World};

use super::{Engine, Options, SceneInfo, Source};
use crate::BadUsage;
use crate::host::Host;

/// One moment of a world. It shares the world's trees, so it is cheap to take, and another thread can write it.
pub struct Export {
    state: State,
    scenery: Scenery,
    game_data: Arc<[u8]>,
    layout: Option<Arc<vox::Layout>>,
    pub player: Option<Player>,
    /// How the meshes of a `.glb` are built.
    pub meshing: ejecta_hull::Options,
    pub threads: usize,
    host: Arc<dyn Host>,
}

/// The format that a file's name asks for.
pub fn format_of(path: &Path) -> Result<Format> {
    let unknown = || {
        BadUsage::new(format!(
            "cannot tell what to write to {}: end its name with .vox, .glb or .ejecta",
            path.display()
        ))
    };
    Ok(Format::from_extension(path).ok_or_else(unknown)?)
}

impl Export {
    pub fn new(world: &World, scene: &SceneInfo, options: &Options) -> Self {
        let mut scenery = Scenery::default();
        (scenery.water_level, scenery.origin) = (world.settings().water_level, scene.origin);
        scenery.cave_code = scene.cave.map(|code| code.to_string());
        Self {
            state: world.state(),
            scenery,
            game_data: scene.game_data.clone(),
            layout: scene.layout.clone(),
            player: scene.player,
            meshing: ejecta_hull::Options::new(options.mode),
            threads: options.cores,
            host: options.host.clone(),
        }
    }

    /// Writes the format that the extension names, whole or not at all. Returns warnings.
    pub fn write(self, path: &Path) -> Result<Vec<String>> {
        match format_of(path)? {
            Format::Ejecta => {
                let mut save = Save::new(self.state);
                save.layout = self.layout.as_deref().cloned();
                (save.player, save.scenery, save.game_data) =
                    (self.player, self.scenery, self.game_data.to_vec());
                self.host.write(path, &mut |out| Ok(save::write(out, &save)?))?;
            }
            Format::Glb => write_glb(&*self.host, path, &self.state, self.meshing.mode, |_, model| {
                let meshes = ejecta_hull::build(model, self.meshing, self.threads);
                meshes.into_iter().map(|(cell, mesh)| (cell, Arc::new(mesh))).collect()
            })?,
            Format::Vox => {
                let bodies: Vec<_> =
                    self.state.bodies.iter().map(|body| (&body.model, body.pose.into())).collect();
                let mut warnings = Vec::new();
                self.host.write(path, &mut |out| {
                    warnings = vox::write_like(out, &self.state.model, &bodies, self.layout.as_deref())?;
                    Ok(())
                })?;
                return Ok(warnings.iter().map(|warning| format!("{}: {warning}", path.display())).collect());
            }
            other => bail!("cannot write {}: this program does not write {other:?}", path.display()),
        }
        Ok(Vec::new())
    }
}

fn write_glb(
    host: &dyn Host,
    path: &Path,
    state: &State,
    mode: Mode,
    meshes_of: impl Fn(VolumeId, &Model) -> Vec<([i32; 3], Arc<Mesh>)>,
) -> Result<()> {
    let world = ("world".to_owned(), VolumeId::WORLD, &state.model, Placement::IDENTITY);
    let bodies = state
        .bodies
        .iter()
        .map(|body| (format!("body {}", body.id.0), body.id.into(), &body.model, body.pose.into()));
    let volumes: Vec<_> = std::iter::once(world).chain(bodies).collect();
    let meshes: Vec<_> = volumes.iter().map(|&(_, volume, model, _)| meshes_of(volume, model)).collect();
    let parts = volumes.into_iter().zip(&meshes).map(|((name, _, model, placement), meshes)| {
        glb::Part::new(name, model, placement, meshes.iter().map(|(cell, mesh)| (*cell, &**mesh)).collect())
    });
    let parts: Vec<_> = parts.collect();
    host.write(path, &mut |out| Ok(glb::write(out, &parts, mode, state.settings.voxel_size.into())?))
}

impl Engine {
    /// The world as it is now. The player stands where the camera is.
    pub fn export(&self) -> Export {
        let mut export = Export::new(self.world(), &self.scene, &self.options);
        let at_camera = self.direction.camera().map(|camera| Player::new(camera.eye, camera.target));
        export.player = at_camera.or(export.player);
        export
    }

    /// The `save` line. A `.glb` gets the live meshes, so that it shows what the edits made of them.
    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        if format_of(path)? == Format::Glb {
            self.finish()?;
            write_glb(&*self.options.host, path, &self.world().state(), self.options.mode, |volume, _| {
                self.meshes.hull.meshes(volume).map(|(cell, mesh)| (cell, Arc::clone(mesh))).collect()
            })?;
        } else {
            self.warnings.extend(self.export().write(path)?);
        }
        self.blueprints.forget(&Source::File(self.options.host.canonical(path)), &mut self.meshes);
        Ok(())
    }
}
