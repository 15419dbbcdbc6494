//! The shards of the standing world, which are made only where something strikes it.

use std::collections::BTreeMap;
use std::sync::Arc;

use ejecta_octree::{Mask, Material, Model, Region};

use crate::geometry::bits::BRICK;
use crate::geometry::lattices::keys_within;
use crate::shard::{Pattern, Shard, Shards, Site};
use crate::support::Land;

/// A cache of the shards in the regions that have been struck.
#[derive(Default)]
pub(crate) struct StandingShards(BTreeMap<(Pattern, Site), Shards>);

impl StandingShards {
    /// The shard that holds a voxel. Terrain and bedrock belong to none.
    pub(super) fn at(
        &mut self,
        voxel: [i32; 3],
        pattern: Pattern,
        model: &Model,
        land: &mut Land<'_>,
    ) -> Option<&Arc<Shard>> {
        let site = pattern.site_of(voxel);
        let shards = self.0.entry((pattern, site)).or_insert_with(|| {
            Shards::of_site(model, pattern, site, |key, voxels| {
                match voxels & !unbreakable(model, land, key.origin()) {
                    // A larger leaf is all or nothing.
                    rest if key.size() > BRICK && rest != voxels => Mask::EMPTY,
                    rest => rest,
                }
            })
        });
        shards.all().iter().find(|shard| shard.voxels.contains(voxel))
    }

    /// The standing voxels within `changed` are no longer as they were.
    pub(crate) fn forget(&mut self, changed: Region) {
        for key @ (pattern, site) in keys_within(&self.0, |pattern| pattern.sites_near(changed)) {
            if pattern.bounds_of(site).intersects(changed) {
                self.0.remove(&key);
            }
        }
    }
}

/// The voxels of a brick that are terrain or bedrock. However much there is of wood, glass or leaves, it is no terrain.
pub(crate) fn unbreakable(model: &Model, land: &mut Land<'_>, brick: [i32; 3]) -> Mask {
    let voxels = model.tree.brick(brick);
    let of = |material| voxels.select(&model.palette.ids_of(material));
    let terrain = land.terrain(brick, &model.palette.ids_of(Material::Dirt));
    terrain & !(of(Material::Wood) | of(Material::Glass) | of(Material::Foliage)) | of(Material::Bedrock)
}
