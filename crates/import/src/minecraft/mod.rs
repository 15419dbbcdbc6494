//! From a Minecraft build to voxels.

mod build;
mod doors;
mod legacy;
mod look;
mod nbt;
mod neighbours;
mod schematics;
mod shapes;
mod state;

use std::collections::BTreeSet;

use ejecta_formats::MaterialSource;
use ejecta_octree::{Builder, Entry, Model, Region};
use glam::IVec3;

use self::build::AIR;
use self::look::Look;
use crate::palette::{Quantised, Rules};
use crate::{Error, Host, Imported, Limit, Options, Warning};

/// Unless it is told otherwise, a block is the largest of these sizes that gives no more than so many voxels in all.
const SIZES: [u8; 4] = [8, 4, 2, 1];
const USUAL_VOLUME: u64 = 60_000_000;

pub(crate) fn read(bytes: &[u8], options: &Options, host: &dyn Host) -> Result<Imported, Error> {
    let mut build = schematics::read(&nbt::unpack(bytes)?)?;
    let bounds = build.bounds().ok_or(Error::Empty("it has no blocks but air and liquids"))?;
    let (blocks, longest) = (build.count(), IVec3::from(bounds.size()).max_element() as u64);
    let fits = |&size: &u8| {
        blocks * u64::from(size).pow(3) <= USUAL_VOLUME && longest * u64::from(size) <= Limit::Side.value()
    };
    let block = options.block.or(SIZES.into_iter().find(fits)).unwrap_or(1);
    Limit::Side
        .check(longest * u64::from(block))
        .and(Limit::Volume.check(blocks * u64::from(block).pow(3)))?;
    neighbours::connect(&mut build)?;

    let (side, census, mut rules) = (i32::from(block), build.census(), Rules::new(&options.rules));
    let (mut samples, mut unknown, mut looks) = (Vec::new(), BTreeSet::new(), Vec::new());
    let mut names = Vec::new();
    for (state, count) in build.states.iter().zip(census) {
        let mut look = Look::of(&state.name);
        let ruled = (count > 0)
            .then(|| rules.last(|rule| state.names().find_map(|name| rule.material_for_name(&name))))
            .flatten();
        look.ruled = ruled;
        if count > 0 {
            unknown.extend(look.is_guess.then(|| state.name.clone()));
            let source = if ruled.is_some() { MaterialSource::Rule } else { MaterialSource::Block };
            let entries: BTreeSet<Entry> =
                shapes::voxels(state, &look, side).into_iter().map(|(_, entry)| entry).collect();
            samples.extend(
                entries
                    .into_iter()
                    .chain([look.entry()])
                    .flat_map(|entry| vec![(entry, source); 1 + count.ilog2() as usize]),
            );
        }
        names.resize(samples.len(), state.name.as_str());
        looks.push(look);
    }
    let colours = Quantised::new(&samples, &mut rules);

    let (mut builder, mut nearest) = (Builder::new(), colours.cached());
    let mut templates = vec![None; looks.len()];
    let hides = |state: u16| state != AIR && looks[usize::from(state)].hides_its_neighbours();
    for (done, (place, state)) in build.blocks().enumerate() {
        if done % 4096 == 0 {
            crate::proceed(host, done as f32 / blocks as f32)?;
        }
        let (index, corner) = (usize::from(state), (place - IVec3::from(bounds.min)) * side);
        // What is buried needs no texture, and without one it merges into large leaves.
        if hides(state)
            && IVec3::AXES
                .into_iter()
                .all(|step| hides(build.get(place + step)) && hides(build.get(place - step)))
        {
            let id = nearest(looks[index].entry());
            Region::new(corner.into(), (corner + side).into())
                .points()
                .for_each(|voxel| builder.set(voxel, id));
        } else {
            let template: &Vec<_> = templates[index].get_or_insert_with(|| {
                let voxels = shapes::voxels(&build.states[index], &looks[index], side).into_iter();
                voxels.map(|(voxel, entry)| (voxel.as_u8vec3(), nearest(entry))).collect()
            });
            template.iter().for_each(|&(voxel, id)| builder.set((corner + voxel.as_ivec3()).into(), id));
        }
    }
    drop(nearest);
    let (tree, offset) = crate::at_origin(builder.finish())?;
    let doors = doors::find(&build, &looks, &tree, side, |place| {
        (place - IVec3::from(bounds.min)) * side + IVec3::from(offset)
    });
    let unknown = (!unknown.is_empty()).then(|| Warning::UnknownBlocks(unknown.into_iter().collect()));
    Ok(Imported {
        names: colours.names(&samples, &names),
        model: Model::new(tree, colours.palette),
        voxel_size: options.voxel_size.unwrap_or(1.0 / f32::from(block)),
        block: Some(block),
        sources: colours.sources,
        doors,
        warnings: unknown.into_iter().chain(rules.unused()).collect(),
    })
}
