//! What a block looks like and is made of, by its name.

use std::sync::LazyLock;

use ejecta_formats::text::{material_named_in, parse_colour};
use ejecta_octree::{Entry, Material};
use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    Cube,
    Stairs,
    Slab,
    Fence,
    Gate,
    Wall,
    Pane,
    Door,
    Trapdoor,
    /// One of the simple ones, by its name in the table.
    Other(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pattern {
    Plain,
    Speckle,
    Cobble,
    Bricks,
    Planks,
    /// Streaks along its axis.
    Grain,
    /// A layer on top of dirt.
    Turf,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    entry: Entry,
    pattern: Pattern,
    /// The colour of moss or ore on it.
    flecks: Option<[u8; 3]>,
    pub shape: Shape,
    /// The material that the user has given it.
    pub ruled: Option<Material>,
    pub is_guess: bool,
}

/// Each with the colour of its wool, and of its terracotta.
const DYES: &str = "white e9ecec d1b2a1 orange f07613 a15325 magenta bd44b3 95586c light_blue 3aafd9 716c89 yellow f8c527 ba8523 \
    lime 70b919 677534 pink ed8dac a14e4e gray 3e4447 392a23 light_gray 8e8e86 876a61 cyan 158991 565b5b purple 792aac 764656 \
    blue 35399d 4a3b5b brown 724728 4d3323 green 546d1b 4c532a red a12722 8f3d2e black 141519 251610";
/// Each with the colour of its planks, its bark and its leaves.
const WOODS: &str = "oak a2834f 6d5532 487a26 spruce 735531 3b2611 3a5c3a birch c0af79 d8d7d2 5e7e3e jungle a07351 554419 3c8418 \
    acacia a85a32 676157 62802a dark_oak 432b14 3c2e1a 3a6e1e mangrove 763631 544329 4e7c22 cherry e3b3ad 37212c e5adc2 \
    pale_oak e4dad8 574d4b 757a73 bamboo c1ad50 7f903a 5d9438 crimson 653147 5d1a1e 730303 warped 2b6963 3a3a4e 177879";
const ORES: &str = "coal 2e2e2e iron d8af93 copper e0734d gold fcee4b redstone ff1010 lapis 1d47a6 diamond 5decf5 emerald 17dd62 quartz ebe5de";
const MOSS: [u8; 3] = [0x5c, 0x74, 0x36];

/// Words before a family's name that leave its look much as it is.
const FINISHES: [&str; 10] =
    ["waxed", "polished", "smooth", "chiseled", "cut", "cracked", "infested", "mossy", "dead", "attached"];

/// The endings that give a family another shape, each before any that it ends in.
const FORMS: [(&str, Shape); 19] = [
    ("_stairs", Shape::Stairs),
    ("_slab", Shape::Slab),
    ("_fence", Shape::Fence),
    ("_fence_gate", Shape::Gate),
    ("_wall", Shape::Wall),
    ("_pane", Shape::Pane),
    ("_bars", Shape::Pane),
    ("_door", Shape::Door),
    ("_trapdoor", Shape::Trapdoor),
    ("_button", Shape::Other("button")),
    ("_pressure_plate", Shape::Other("flat")),
    ("_carpet", Shape::Other("flat")),
    ("_wall_hanging_sign", Shape::Other("hanging")),
    ("_hanging_sign", Shape::Other("hanging")),
    ("_wall_sign", Shape::Other("plaque")),
    ("_sign", Shape::Other("sign")),
    ("_wall_banner", Shape::Other("hung")),
    ("_banner", Shape::Other("sign")),
    ("_bed", Shape::Other("low")),
];

static TABLE: LazyLock<FxHashMap<String, Look>> = LazyLock::new(|| {
    let mut table = FxHashMap::default();
    let rows = |list: &'static str, width| {
        list.split(' ').collect::<Vec<_>>().chunks(width).map(<[_]>::to_vec).collect::<Vec<_>>()
    };
    let mut add = |colour: &str, rest: &'static str, prefix: &str| {
        let words: Vec<_> = rest.split(' ').collect();
        let look = Look::parse(colour, &words).expect("the table is checked by a test");
        table.extend(words[4..].iter().map(|name| (name.replace('%', prefix), look)));
    };
    let lines = include_str!("blocks.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(' ')).for_each(|(colour, rest)| add(colour, rest, ""));
    for dye in rows(DYES, 3) {
        add(dye[1], "wood speckle cube 0 %_wool %_shulker_box %", dye[0]);
        add(dye[1], "concrete plain cube 0 %_concrete", dye[0]);
        add(dye[1], "dirt speckle cube 0 %_concrete_powder", dye[0]);
        add(dye[1], "glass plain cube 0 %_stained_glass", dye[0]);
        add(dye[1], "brick cobble cube 0 %_glazed_terracotta", dye[0]);
        add(dye[2], "brick plain cube 0 %_terracotta", dye[0]);
    }
    for wood in rows(WOODS, 4) {
        add(wood[1], "wood planks cube 0 %_planks %_mosaic petrified_%_planks", wood[0]);
        add(
            wood[1],
            "wood grain cube 0 stripped_%_log stripped_%_wood stripped_%_stem stripped_%_hyphae stripped_%_block",
            wood[0],
        );
        add(wood[2], "wood grain cube 0 %_log %_wood %_stem %_hyphae %_block", wood[0]);
        add(wood[3], "foliage cobble cube 0 %_leaves", wood[0]);
    }
    for ore in rows(ORES, 2) {
        for (prefix, rock) in [("", "stone"), ("deepslate_", "deepslate"), ("nether_", "netherrack")] {
            table.insert(
                format!("{prefix}{}_ore", ore[0]),
                Look { flecks: parse_colour(ore[1]), ..table[rock] },
            );
        }
    }
    table
});

impl Look {
    /// From the words of a line of the table.
    fn parse(colour: &str, words: &[&'static str]) -> Option<Self> {
        use Pattern::*;
        let &[material, pattern, shape, glow] = words.first_chunk()?;
        let entry =
            Entry::new(parse_colour(colour)?, Material::from_name(material)?).with_glow(glow.parse().ok()?);
        let is_named = |it: &Pattern| format!("{it:?}").eq_ignore_ascii_case(pattern);
        let pattern = [Plain, Speckle, Cobble, Bricks, Planks, Grain, Turf].into_iter().find(is_named)?;
        let shape = match shape {
            "cube" => Shape::Cube,
            "bars" => Shape::Pane,
            other => Shape::Other(other),
        };
        Some(Self { entry, pattern, flecks: None, shape, ruled: None, is_guess: false })
    }

    pub(super) fn of(full_name: &str) -> Self {
        // No block of any mod has a longer name, and the search below is quadratic.
        let name = full_name.rsplit(':').next().filter(|name| name.len() < 100).unwrap_or_default();
        if let Some(look) = TABLE.get(name).or(name.starts_with("potted_").then(|| &TABLE["flower_pot"])) {
            return *look;
        }
        let form = FORMS.iter().find_map(|&(ending, shape)| Some((name.strip_suffix(ending)?, Some(shape))));
        let (family, shape) = form.unwrap_or((name, None));
        let words: Vec<_> = family.split('_').filter(|word| !FINISHES.contains(word)).collect();
        // The longest ending that is a family: a sapling of any wood, or a mod's own bricks.
        let find = |skipped: usize| {
            let rest = words[skipped..].join("_");
            ["_planks", "", "s", "_block"]
                .into_iter()
                .find_map(|ending| TABLE.get(&format!("{rest}{ending}")))
        };
        let (skipped, found) = (0..words.len()).find_map(|skipped| Some((skipped, *find(skipped)?))).unzip();
        let material = material_named_in(name).unwrap_or(Material::Stone);
        let mut look = found
            .unwrap_or(Self { entry: Entry::new(material.default_colour(), material), ..TABLE["stone"] });
        look.is_guess = full_name.contains(':')
            || skipped.is_none_or(|skipped| {
                skipped > 0 && look.shape == Shape::Cube && !name.ends_with("coral_block")
            });
        look.shape = shape.unwrap_or(look.shape);
        look.flecks = look.flecks.or(name.contains("mossy").then_some(MOSS));
        look
    }

    /// Its plain entry.
    pub(super) fn entry(&self) -> Entry {
        self.painted(self.entry.colour)
    }

    /// A part of it in another colour.
    pub(super) fn painted(&self, colour: [u8; 3]) -> Entry {
        Entry::new(colour, self.ruled.unwrap_or(self.entry.material)).with_glow(self.entry.glow)
    }

    pub(super) fn hides_its_neighbours(&self) -> bool {
        self.shape == Shape::Cube && self.entry().material != Material::Glass
    }

    /// The entry of a voxel of a block that is `side` voxels long, and whose grain runs along `axis`.
    pub(super) fn at(&self, voxel: IVec3, side: i32, axis: usize) -> Entry {
        // Patterns are drawn in eighths of a block.
        let eighths = voxel * 8 / side;
        let chance = |cell: IVec3| {
            let mixed = (cell.dot(IVec3::new(1, 8, 64)) as u32 + 1).wrapping_mul(0x9e37_79b1);
            ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca77) >> 16) % 12
        };
        let patches = |cell: IVec3, contrast: f32| {
            [1.0 - contrast, 1.0, 1.0, 1.0 + contrast][chance(cell) as usize % 4]
        };
        let (mut colour, across) = (self.entry.colour, eighths.x + eighths.z + 4 * (eighths.y / 4));
        let shade = match self.pattern {
            _ if side < 4 => 1.0,
            Pattern::Plain => 1.0,
            Pattern::Speckle => patches(eighths / IVec3::new(4, 2, 4), 0.05),
            Pattern::Cobble => patches(eighths / 2, 0.13),
            Pattern::Bricks if side >= 8 && (eighths.y % 4 == 0 || across % 8 == 0) => 0.84,
            Pattern::Bricks => 1.04,
            Pattern::Planks => [0.92, 1.04][((eighths.y / 2 + eighths.x / 4) % 2) as usize],
            Pattern::Grain => patches(eighths / 2 * (1 - IVec3::AXES[axis]), 0.09),
            Pattern::Turf if eighths.y < 6 => {
                colour = TABLE["dirt"].entry.colour;
                1.0
            }
            Pattern::Turf => patches(eighths / 4, 0.05),
        };
        match self.flecks.filter(|_| side >= 4 && chance(eighths / 2 + 5) < 3) {
            Some(flecks) => self.painted(flecks),
            None => self
                .painted((Vec3::from(colour.map(f32::from)) * shade).to_array().map(|channel| channel as u8)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::minecraft::{legacy, shapes};

    #[test]
    fn every_block_of_the_table_and_every_old_number_has_a_look_and_a_shape() {
        let old = (1..=252).flat_map(|id| (0..16).map(move |data| legacy::numbered(id, data)));
        for state in old
            .chain(TABLE.keys().map(|name| super::super::state::State::parse(name)))
            .filter(|it| !it.is_empty())
        {
            let look = Look::of(&state.name);
            assert!(!look.is_guess, "{state:?}");
            assert_eq!(shapes::voxels(&state, &look, 1).len(), 1);
            assert_eq!(
                shapes::voxels(&state, &look, 8).is_empty(),
                look.shape == Shape::Other("unseen"),
                "{state:?}"
            );
        }
        let names = [
            (54, "chest"),
            (102, "glass_pane"),
            (155, "quartz_block"),
            (197, "dark_oak_door"),
            (218, "observer"),
        ];
        names.into_iter().for_each(|(id, name)| assert_eq!(legacy::numbered(id, 0).name, name));
    }

    #[test]
    fn a_block_finds_its_family_by_its_name() {
        for (name, material, shape, is_guess) in [
            ("waxed_weathered_cut_copper_stairs", Material::Metal, Shape::Stairs, false),
            ("mossy_stone_brick_wall", Material::Stone, Shape::Wall, false),
            ("red_stained_glass_pane", Material::Glass, Shape::Pane, false),
            ("bamboo_slab", Material::Wood, Shape::Slab, false),
            ("cherry_sapling", Material::Foliage, Shape::Other("plant"), false),
            ("create:steel_girder_slab", Material::Metal, Shape::Slab, true),
        ] {
            let look = Look::of(name);
            assert_eq!(
                (look.entry().material, look.shape, look.is_guess),
                (material, shape, is_guess),
                "{name}"
            );
        }
    }
}
