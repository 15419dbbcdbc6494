//! Blocks from before Minecraft 1.13, which had numbers, and names that left their kind to a property.

use super::state::State;

/// By ID. One with `%` takes a dye from its data, and one with `$` a wood.
const IDS: &str = "air stone grass_block dirt cobblestone $_planks $_sapling bedrock water water lava lava sand gravel \
    gold_ore iron_ore coal_ore $_log $_leaves sponge glass lapis_ore lapis_block dispenser sandstone note_block red_bed \
    powered_rail detector_rail sticky_piston cobweb short_grass dead_bush piston piston_head %_wool moving_piston dandelion \
    poppy brown_mushroom red_mushroom gold_block iron_block smooth_stone smooth_stone_slab bricks tnt bookshelf \
    mossy_cobblestone obsidian torch fire spawner oak_stairs chest redstone_wire diamond_ore diamond_block crafting_table \
    wheat farmland furnace furnace oak_sign oak_door ladder rail cobblestone_stairs oak_wall_sign lever stone_pressure_plate \
    iron_door oak_pressure_plate redstone_ore redstone_ore redstone_torch redstone_torch stone_button snow ice snow_block \
    cactus clay sugar_cane jukebox oak_fence pumpkin netherrack soul_sand glowstone nether_portal jack_o_lantern cake \
    repeater repeater %_stained_glass oak_trapdoor stone stone_bricks brown_mushroom_block red_mushroom_block iron_bars \
    glass_pane melon pumpkin_stem melon_stem vine oak_fence_gate brick_stairs stone_brick_stairs mycelium lily_pad \
    nether_bricks nether_brick_fence nether_brick_stairs nether_wart enchanting_table brewing_stand cauldron end_portal \
    end_portal_frame end_stone dragon_egg redstone_lamp redstone_lamp $_planks $_slab cocoa sandstone_stairs emerald_ore \
    ender_chest tripwire_hook tripwire emerald_block spruce_stairs birch_stairs jungle_stairs command_block beacon \
    cobblestone_wall flower_pot carrots potatoes oak_button skeleton_skull anvil trapped_chest gold_pressure_plate \
    iron_pressure_plate comparator comparator daylight_detector redstone_block nether_quartz_ore hopper quartz_block \
    quartz_stairs activator_rail dropper %_terracotta %_stained_glass_pane $_leaves $_log acacia_stairs dark_oak_stairs \
    slime_block barrier iron_trapdoor prismarine sea_lantern hay_block %_carpet terracotta coal_block packed_ice tall_grass \
    white_banner white_wall_banner daylight_detector red_sandstone red_sandstone_stairs red_sandstone red_sandstone_slab \
    spruce_fence_gate birch_fence_gate jungle_fence_gate dark_oak_fence_gate acacia_fence_gate spruce_fence birch_fence \
    jungle_fence dark_oak_fence acacia_fence spruce_door birch_door jungle_door acacia_door dark_oak_door end_rod \
    chorus_plant chorus_flower purpur_block purpur_pillar purpur_stairs purpur_block purpur_slab end_stone_bricks beetroots \
    dirt_path end_gateway command_block command_block ice magma_block nether_wart_block red_nether_bricks bone_block \
    structure_void observer";
const DYES: &str =
    "white orange magenta light_blue yellow lime pink gray light_gray cyan purple blue brown green red black";
const WOODS: &str = "oak spruce birch jungle acacia dark_oak oak oak";
const STONES: &str = "stone granite polished_granite diorite polished_diorite andesite polished_andesite";
const SLABS: &str = "smooth_stone sandstone oak cobblestone brick stone_brick nether_brick quartz";

/// Old names that are no longer in use or now mean another block, with the ID that each had.
const NAMES: &str = "grass 2 planks 5 sapling 6 log 17 leaves 18 noteblock 25 bed 26 golden_rail 27 web 30 tallgrass 31 \
    deadbush 32 wool 35 yellow_flower 37 red_flower 38 double_stone_slab 43 stone_slab 44 brick_block 45 mob_spawner 52 \
    lit_furnace 62 standing_sign 63 wooden_door 64 stone_stairs 67 wall_sign 68 wooden_pressure_plate 72 snow_layer 78 snow 80 \
    reeds 83 fence 85 portal 90 lit_pumpkin 91 unpowered_repeater 93 powered_repeater 94 stained_glass 95 trapdoor 96 \
    monster_egg 97 stonebrick 98 melon_block 103 fence_gate 107 waterlily 111 nether_brick 112 double_wooden_slab 125 \
    wooden_slab 126 wooden_button 143 skull 144 stained_hardened_clay 159 stained_glass_pane 160 leaves2 161 log2 162 slime 165 \
    carpet 171 hardened_clay 172 double_plant 175 standing_banner 176 wall_banner 177 double_stone_slab2 181 stone_slab2 182 \
    end_bricks 206 magma 213 red_nether_brick 215 concrete 251 concrete_powder 252";

fn word(list: &str, index: u8) -> &str {
    list.split(' ').nth(index.into()).unwrap_or("stone")
}

fn pattern_of(id: u16) -> String {
    match id {
        219..=234 => format!("{}_shulker_box", word(DYES, id as u8 - 219)),
        235..=250 => format!("{}_glazed_terracotta", word(DYES, id as u8 - 235)),
        251 => "%_concrete".into(),
        252 => "%_concrete_powder".into(),
        _ => IDS.split(' ').nth(id.into()).map_or(format!("block {id}"), str::to_owned),
    }
}

/// The state of an ID and its four bits of data.
pub(super) fn numbered(id: u16, data: u8) -> State {
    let wood = match id {
        17 | 18 => data & 3,
        161 | 162 => 4 + (data & 1),
        _ => data & 7,
    };
    let name = match (id, data) {
        (1, _) => word(STONES, data).to_owned(),
        (3, 2) => "podzol".to_owned(),
        (12, 1) => "red_sand".to_owned(),
        (43 | 44, _) => format!("{}_slab", word(SLABS, data & 7)),
        (98, 1) => "mossy_stone_bricks".to_owned(),
        (168, 2) => "dark_prismarine".to_owned(),
        (50 | 75 | 76, 1..=4) => pattern_of(id).replace("torch", "wall_torch"),
        _ => pattern_of(id).replace('%', word(DYES, data)).replace('$', word(WOODS, wood)),
    };
    let mut state = State { old_name: Some(id.to_string()), ..State::parse(&name) };
    let half = |is_top: bool| if is_top { "top" } else { "bottom" };
    let is = |ending: &str| name.ends_with(ending);
    if is("_stairs") {
        state.set("facing", word("east west south north", data & 3));
        state.set("half", half(data & 4 != 0));
    } else if is("_slab") {
        state.set("type", if id == 43 { "double" } else { half(data & 8 != 0) });
    } else if is("_door") && data & 8 != 0 {
        state.set("half", "upper");
        state.set("hinge", word("left right", data & 1));
    } else if is("_door") || is("_trapdoor") || is("_gate") {
        let facings = if is("_door") {
            "east south west north"
        } else if is("_gate") {
            "south west north east"
        } else {
            "north south west east"
        };
        state.set("facing", word(facings, data & 3));
        state.set("open", data & 4 != 0);
        state.set("half", if is("_door") { "lower" } else { half(data & 8 != 0) });
    } else if is("_log") {
        state.set("axis", word("y x z y", data >> 2));
    } else if is("wall_torch") || is("_button") || is("lever") {
        state.set("facing", word("north east west south north", data & 7));
        state.set("face", word("ceiling wall wall wall wall floor floor ceiling", data & 7));
    } else if is("ladder") || name.contains("_wall_") {
        state.set("facing", word("north north north south west east", data));
    } else if is("vine") {
        (0..4).for_each(|bit| state.set(word("south west north east", bit), data >> bit & 1 != 0));
    } else if name == "snow" {
        state.set("layers", 1 + (data & 7));
    }
    state
}

/// The present form of a state from a structure or a Litematica file of version 1.12 or before.
pub(super) fn renamed(mut state: State) -> State {
    let words: Vec<_> = NAMES.split(' ').collect();
    let id = words.chunks(2).find(|pair| pair[0] == state.name).and_then(|pair| pair[1].parse().ok());
    let (kind, dye) = (
        format!("{}{}", state.get("variant"), if state.name == "sapling" { state.get("type") } else { "" }),
        state.get("color").replace("silver", "light_gray"),
    );
    let or = |text: &str, otherwise: &str| if text.is_empty() { otherwise } else { text }.to_owned();
    let name = match (id, state.name.as_str()) {
        (Some(43 | 44), _) => format!("{}_slab", or(&kind, "stone").replace("wood_old", "oak")),
        (Some(id), _) => pattern_of(id).replace('%', &or(&dye, "white")).replace('$', &or(&kind, "oak")),
        (None, "stone" | "dirt" | "sand" | "prismarine") => or(&kind, &state.name),
        (None, "torch") if !matches!(state.get("facing"), "up" | "") => "wall_torch".to_owned(),
        (None, name) => name.replace("silver", "light_gray"),
    };
    if name.ends_with("_slab") && !state.get("half").is_empty() || id == Some(43) {
        state.set("type", if id == Some(43) { "double".to_owned() } else { state.get("half").to_owned() });
    }
    state.old_name = Some(std::mem::replace(&mut state.name, name));
    state
}
