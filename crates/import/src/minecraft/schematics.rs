//! The four ways in which builds are stored. All have Y up, and their dense arrays run along x, then z, then y.

use std::collections::BTreeMap;

use fastnbt::borrow::{ByteArray, LongArray};
use glam::IVec3;
use serde::Deserialize;

use super::build::Build;
use super::legacy;
use super::state::State;
use crate::{Error, Limit};

/// No place in a build is farther from its origin, and the world of Minecraft itself ends before this.
const FARTHEST: u32 = 100_000_000;
/// The first data version of Minecraft 1.13, which gave blocks their present names.
const FLATTENING: i32 = 1451;

/// The fields that tell them apart.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Outline {
    schematic: Option<serde::de::IgnoredAny>,
    regions: Option<serde::de::IgnoredAny>,
    palette: Option<serde::de::IgnoredAny>,
    width: Option<i32>,
    version: Option<i32>,
    #[serde(rename = "blocks")]
    list: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Nested<T> {
    schematic: T,
}

/// A Sponge schematic. Before version 3, the palette and the data are not within `Blocks`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Sponge<'a> {
    width: i32,
    height: i32,
    length: i32,
    palette: Option<BTreeMap<String, i32>>,
    #[serde(borrow)]
    block_data: Option<ByteArray<'a>>,
    blocks: Option<SpongeBlocks<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SpongeBlocks<'a> {
    palette: BTreeMap<String, i32>,
    #[serde(borrow)]
    data: ByteArray<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct McEdit<'a> {
    width: i32,
    height: i32,
    length: i32,
    #[serde(borrow)]
    blocks: ByteArray<'a>,
    data: Option<ByteArray<'a>>,
    /// Four more bits of each ID, for the blocks of mods.
    add_blocks: Option<ByteArray<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Litematic<'a> {
    #[serde(borrow)]
    regions: BTreeMap<String, LitematicRegion<'a>>,
    minecraft_data_version: Option<i32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct LitematicRegion<'a> {
    position: Vector,
    size: Vector,
    block_state_palette: Vec<Named>,
    #[serde(borrow)]
    block_states: LongArray<'a>,
}

#[derive(Deserialize)]
struct Vector {
    x: i32,
    y: i32,
    z: i32,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Named {
    name: String,
    #[serde(default)]
    properties: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Structure {
    blocks: Vec<Placed>,
    palette: Option<Vec<Named>>,
    /// Variants, such as the woods of a shipwreck.
    palettes: Option<Vec<Vec<Named>>>,
    #[serde(rename = "DataVersion")]
    data_version: Option<i32>,
}

#[derive(Deserialize)]
struct Placed {
    #[serde(deserialize_with = "three_numbers")]
    pos: Option<[i32; 3]>,
    state: i32,
}

/// Reads a list without keeping it, as a damaged one can have millions of items. `None` unless it has three.
fn three_numbers<'a, D: serde::Deserializer<'a>>(list: D) -> Result<Option<[i32; 3]>, D::Error> {
    struct Three;
    impl<'a> serde::de::Visitor<'a> for Three {
        type Value = Option<[i32; 3]>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("a list of three numbers")
        }

        fn visit_seq<A: serde::de::SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
            let (mut numbers, mut count) = ([0; 3], 0);
            while let Some(number) = items.next_element()? {
                (numbers[count % 3], count) = (number, count + 1);
            }
            Ok((count == 3).then_some(numbers))
        }
    }
    list.deserialize_seq(Three)
}

fn parse<'a, T: Deserialize<'a>>(nbt: &'a [u8]) -> Result<T, Error> {
    fastnbt::from_bytes(nbt).map_err(|error| {
        Error::Damaged(format!("its tags are not those of its format ({})", error.to_string().escape_debug()))
    })
}

pub(super) fn read(nbt: &[u8]) -> Result<Build, Error> {
    let mut build = Build::new();
    match parse(nbt)? {
        Outline { schematic: Some(_), .. } => sponge(parse::<Nested<_>>(nbt)?.schematic, &mut build),
        Outline { regions: Some(_), .. } => litematic(parse(nbt)?, &mut build),
        Outline { palette: Some(_), width: Some(_), .. } | Outline { version: Some(3..), width: Some(_), .. } => sponge(parse(nbt)?, &mut build),
        Outline { width: Some(_), .. } => mcedit(&parse(nbt)?, &mut build),
        Outline { list: Some(_), .. } => structure(parse(nbt)?, &mut build),
        _ => Err(Error::Unsupported(
            "it is a Minecraft file but not a build of Java Edition; save one with WorldEdit, Litematica or a structure block".into(),
        )),
    }?;
    Ok(build)
}

fn cells_in(size: IVec3) -> u64 {
    size.to_array().into_iter().fold(1, |cells, side| cells.saturating_mul(side.unsigned_abs().into()))
}

/// Fills a box with the states that `next` gives.
fn fill(
    build: &mut Build,
    corner: IVec3,
    size: IVec3,
    mut next: impl FnMut(&mut Build) -> Result<u16, Error>,
) -> Result<(), Error> {
    Limit::Cells.check(cells_in(size))?;
    for y in 0..if cells_in(size) == 0 { 0 } else { size.y } {
        for z in 0..size.z {
            for x in 0..size.x {
                let state = next(build)?;
                build.set(corner + IVec3::new(x, y, z), state)?;
            }
        }
    }
    Ok(())
}

/// Sizes are unsigned shorts, in a format that has only signed ones.
fn unsigned(sides: [i32; 3]) -> IVec3 {
    sides.map(|side| if side < 0 { side & 0xffff } else { side }).into()
}

fn too_few() -> Error {
    Error::Damaged("it has fewer blocks than its size says".into())
}

fn look_up(states: &[Option<u16>], index: u64) -> Result<u16, Error> {
    let state = usize::try_from(index).ok().and_then(|index| *states.get(index)?);
    state.ok_or_else(|| Error::Damaged(format!("a block has the index {index}, which its palette lacks")))
}

fn intern_all(
    palette: Vec<Named>,
    version: Option<i32>,
    build: &mut Build,
) -> Result<Vec<Option<u16>>, Error> {
    let intern = |Named { name, properties }| {
        let state = State::new(&name, properties);
        build
            .intern(if version.is_none_or(|version| version < FLATTENING) {
                legacy::renamed(state)
            } else {
                state
            })
            .map(Some)
    };
    palette.into_iter().map(intern).collect()
}

fn sponge(file: Sponge<'_>, build: &mut Build) -> Result<(), Error> {
    let blocks = file.blocks.map(|blocks| (blocks.palette, blocks.data));
    let (palette, data) =
        blocks.or(file.palette.zip(file.block_data)).ok_or(Error::Empty("it has no blocks"))?;
    let mut states = Vec::new();
    for (text, index) in palette {
        let index = usize::try_from(index)
            .map_err(|_| Error::Damaged(format!("its palette has the index {index}")))?;
        Limit::Names.check(index as u64)?;
        states.resize(states.len().max(index + 1), None);
        states[index] = Some(build.intern(State::parse(&text))?);
    }
    let mut bytes = data.iter().map(i8::cast_unsigned);
    fill(build, IVec3::ZERO, unsigned([file.width, file.height, file.length]), |_| {
        // A varint has seven bits in each byte, the lowest first, and the eighth says that more follow.
        let mut index = 0;
        for shift in (0..35).step_by(7) {
            let byte = bytes.next().ok_or_else(too_few)?;
            index |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
        }
        look_up(&states, index)
    })
}

fn mcedit(file: &McEdit<'_>, build: &mut Build) -> Result<(), Error> {
    let (mut ids, mut states) = (file.blocks.iter().map(i8::cast_unsigned), vec![None; 1 << 16]);
    let mut data = file.data.iter().flat_map(|data| data.iter().map(i8::cast_unsigned));
    let mut high_bits = file
        .add_blocks
        .iter()
        .flat_map(|bits| bits.iter())
        .flat_map(|byte| [byte as u8 & 15, byte as u8 >> 4]);
    fill(build, IVec3::ZERO, unsigned([file.width, file.height, file.length]), |build| {
        let id = u16::from(ids.next().ok_or_else(too_few)?) | u16::from(high_bits.next().unwrap_or(0)) << 8;
        let data = data.next().unwrap_or(0) & 15;
        match &mut states[usize::from(id) << 4 | usize::from(data)] {
            Some(state) => Ok(*state),
            unknown => Ok(*unknown.insert(build.intern(legacy::numbered(id, data))?)),
        }
    })
}

fn checked_place(place: [i32; 3]) -> Result<IVec3, Error> {
    let is_near = place.iter().all(|coordinate| coordinate.unsigned_abs() <= FARTHEST);
    is_near
        .then_some(place.into())
        .ok_or_else(|| Error::Damaged("it has a place beyond the edge of any world".into()))
}

fn litematic(file: Litematic<'_>, build: &mut Build) -> Result<(), Error> {
    let vector = |&Vector { x, y, z }: &Vector| checked_place([x, y, z]);
    let cells = file
        .regions
        .values()
        .try_fold(0_u64, |sum, it| Ok::<_, Error>(sum.saturating_add(cells_in(vector(&it.size)?))))?;
    Limit::Cells.check(cells)?;
    for LitematicRegion { position, size, block_state_palette, block_states } in file.regions.into_values() {
        let states = intern_all(block_state_palette, file.minecraft_data_version, build)?;
        // A negative size runs back from the position, but the data does not.
        let (corner, size) =
            (vector(&position)? + (vector(&size)? + 1).min(IVec3::ZERO), vector(&size)?.abs());
        let (bits, mut longs) = (states.len().next_power_of_two().ilog2().max(2), block_states.iter());
        // Entries straddle the longs, with their lowest bits first.
        let (mut buffer, mut held) = (0_u128, 0);
        fill(build, corner, size, |_| {
            if held < bits {
                (buffer, held) = (
                    buffer | u128::from(longs.next().ok_or_else(too_few)?.cast_unsigned()) << held,
                    held + 64,
                );
            }
            let index = buffer as u64 & ((1 << bits) - 1);
            (buffer, held) = (buffer >> bits, held - bits);
            look_up(&states, index)
        })?;
    }
    Ok(())
}

fn structure(file: Structure, build: &mut Build) -> Result<(), Error> {
    let palette =
        file.palette.or(file.palettes.and_then(|palettes| palettes.into_iter().next())).unwrap_or_default();
    let states = intern_all(palette, file.data_version, build)?;
    file.blocks.into_iter().try_for_each(|Placed { pos, state }| {
        let place =
            pos.ok_or_else(|| Error::Damaged("a block's place does not have three numbers".into()))?;
        build.set(checked_place(place)?, look_up(&states, state.cast_unsigned().into())?)
    })
}
