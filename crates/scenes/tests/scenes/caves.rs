use std::collections::BTreeSet;

use ejecta_octree::{Material, Model, Region};
use ejecta_scenes::{CaveCode, SceneName, cave};

use crate::Grid;

/// Each exit's bit, and its step in columns and rows.
const SIDES: [(u8, [i32; 2]); 4] = [(1, [0, -1]), (2, [1, 0]), (4, [0, 1]), (8, [-1, 0])];

fn blocks() -> impl Iterator<Item = [i32; 2]> {
    (0..100).map(|i| [i % 10, i / 10])
}

fn exits(code: &CaveCode, [column, row]: [i32; 2]) -> u8 {
    code.exits(column as usize, row as usize)
}

fn material(model: &Model, p: [i32; 3]) -> Option<Material> {
    model.palette.get(model.tree.get(p)).map(|entry| entry.material)
}

fn code_with(digits: &[(usize, char)]) -> String {
    (0..100).map(|i| digits.iter().find(|(at, _)| *at == i).map_or('0', |&(_, digit)| digit)).collect()
}

/// Every exit open that can be.
fn open_code() -> CaveCode {
    let digit = |[column, row]: [i32; 2]| -> u8 {
        let is_inside =
            |[dx, dz]: [i32; 2]| (0..10).contains(&(column + dx)) && (0..10).contains(&(row + dz));
        SIDES.iter().filter(|(_, step)| is_inside(*step)).map(|(bit, _)| bit).sum()
    };
    blocks().map(|block| format!("{:x}", digit(block))).collect::<String>().parse().unwrap()
}

#[test]
fn every_seed_gives_a_connected_maze_with_loops_dead_ends_and_solid_blocks() {
    let codes: Vec<_> = (0..300).map(CaveCode::from_seed).collect();
    for code in &codes {
        let chambers: BTreeSet<_> = blocks().filter(|&block| exits(code, block) != 0).collect();
        let mut reached = vec![*chambers.first().unwrap()];
        for next in 0..chambers.len() {
            let block = *reached.get(next).unwrap_or_else(|| panic!("{code} is in pieces"));
            for (bit, [dx, dz]) in SIDES {
                if exits(code, block) & bit != 0 && !reached.contains(&[block[0] + dx, block[1] + dz]) {
                    reached.push([block[0] + dx, block[1] + dz]);
                }
            }
        }
        let passages = blocks().map(|block| exits(code, block).count_ones() as usize).sum::<usize>() / 2;
        assert!(passages >= chambers.len(), "{code} has no loop");
        assert!(blocks().any(|block| exits(code, block).count_ones() == 1), "{code} has no dead end");
        assert!(chambers.len() < 100, "{code} has no solid block");
    }
    assert_eq!(codes.iter().map(CaveCode::to_string).collect::<BTreeSet<_>>().len(), codes.len());
}

#[test]
fn a_seed_and_its_code_give_the_same_cave() {
    let from_seed = "cave:7".parse::<SceneName>().unwrap().build().unwrap();
    let code = from_seed.cave.unwrap();
    let from_code = format!("cave:{code}").parse::<SceneName>().unwrap().build().unwrap();
    assert_eq!(from_seed.model.content_hash(), from_code.model.content_hash());
    assert_eq!(from_seed.viewpoint, from_code.viewpoint);
    assert_eq!(from_seed.model.tree.bounding_box(), Some(Region::new([0; 3], [640, 64, 640])));
}

#[test]
fn blocks_are_joined_by_air_or_dirt_exactly_where_the_code_says() {
    for code in [CaveCode::from_seed(1), CaveCode::from_seed(2), open_code()] {
        let model = cave(&code).model;
        let is_rock = |p| material(&model, p) == Some(Material::Bedrock);
        for block in blocks() {
            let [x, z] = block.map(|c| c * 64);
            assert!(Region::new([x, 63, z], [x + 64, 64, z + 64]).points().all(is_rock), "roof of {block:?}");
            for (bit, step) in SIDES {
                // A place `along` the way from the block's centre to this side, and `across` it.
                let place = |along: i32, across: i32, y: i32| {
                    let at = |axis: usize| match step[axis] {
                        0 => 32 + across,
                        1 => 32 + along,
                        _ => 31 - along,
                    };
                    [x + at(0), y, z + at(1)]
                };
                let is_open = exits(&code, block) & bit != 0;
                let rock =
                    Region::new([31, 0, -32], [32, 64, 32]).points().filter(|p| !is_open || p[2].abs() > 24);
                assert!(
                    rock.map(|[along, y, across]| place(along, across, y)).all(is_rock),
                    "{block:?} {bit}"
                );
                if is_open {
                    let mut passage = Region::new([-6, 10, -6], [32, 30, 6]).points();
                    assert!(
                        !passage.any(|[along, y, across]| is_rock(place(along, across, y))),
                        "{block:?} {bit}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_block_with_no_exits_is_solid_bedrock_and_a_code_may_be_all_such_blocks() {
    let scene = format!("cave:{}", code_with(&[])).parse::<SceneName>().unwrap().build().unwrap();
    let census = scene.model.tree.census();
    let bedrock: u64 =
        scene.model.palette.ids_of(Material::Bedrock).iter().map(|id| census[id.index()]).sum();
    assert_eq!(bedrock, 640 * 64 * 640);
    assert!(scene.viewpoint.unwrap().eye[1] > 64.0);
}

#[test]
fn dirt_plugs_the_passages_that_the_map_marks_and_no_others() {
    let code = CaveCode::from_seed(3);
    let (model, map) = (cave(&code).model, code.map());
    let lines: Vec<&str> = map.lines().collect();
    let mut plugs = 0;
    for [column, row] in blocks().filter(|&block| exits(&code, block) & 2 != 0) {
        let mark = &lines[2 * row as usize + 1][4 * column as usize + 4..][..2];
        let around = Region::new([64 * column + 32, 0, 64 * row + 12], [64 * column + 97, 64, 64 * row + 52]);
        let mut air = Grid::new(around, false);
        around.points().for_each(|p| *air.flag(p).unwrap() = material(&model, p).is_none());
        let reached = air.take_piece([64 * column + 32, 20, 64 * row + 32]);
        assert!(!reached.is_empty());
        assert_eq!(
            mark == "..",
            !reached.contains(&[64 * column + 96, 20, 64 * row + 32]),
            "({column}, {row})"
        );
        plugs += usize::from(mark == "..");
    }
    assert!(plugs > 2);
}

#[test]
fn the_player_starts_standing_in_the_chamber_that_the_map_marks() {
    for seed in 0..4 {
        let code = CaveCode::from_seed(seed);
        let scene = cave(&code);
        let [x, y, z] = scene.viewpoint.unwrap().eye.map(|c| c as i32);
        let is_solid = |p| scene.model.tree.get(p).is_solid();
        assert!(!Region::new([x - 4, y - 16, z - 4], [x + 4, y + 3, z + 4]).points().any(is_solid));
        assert!(Region::new([x - 4, y - 17, z - 4], [x + 4, y - 16, z + 4]).points().any(is_solid));
        let line = code.map().lines().nth(z as usize / 64 * 2 + 1).unwrap().to_owned();
        assert_eq!(line.find('@'), Some(x as usize / 64 * 4 + 2));
        assert!(y + 2 <= CaveCode::CUT_HEIGHT);
    }
}

#[test]
fn the_map_draws_chambers_and_passages() {
    let map =
        code_with(&[(0, '6'), (1, '8'), (10, '1')]).parse::<CaveCode>().unwrap().map().replace("..", "  ");
    let corner: Vec<_> = map.lines().take(5).map(|line| &line[..10]).collect();
    assert_eq!(corner, ["##########", "##@     ##", "##  ######", "##  ######", "##########"]);
}

#[test]
fn a_code_that_leads_nowhere_is_refused_with_the_block_named() {
    let message = |digits| code_with(digits).parse::<CaveCode>().unwrap_err().to_string();
    let disagreeing = message(&[(23, '2')]);
    assert!(disagreeing.contains("block (3, 2)") && disagreeing.contains("block (4, 2)"), "{disagreeing}");
    let off_the_edge = message(&[(95, '4')]);
    assert!(off_the_edge.contains("block (5, 9)") && off_the_edge.contains("edge"), "{off_the_edge}");
}

#[test]
fn a_code_that_was_wrapped_in_a_message_still_reads() {
    let code = CaveCode::from_seed(9);
    let text = code.to_string();
    assert_eq!(format!(" {}\r\n{} ", &text[..72], &text[72..]).parse(), Ok(code));
    assert!(text[1..].parse::<CaveCode>().is_err());
}
