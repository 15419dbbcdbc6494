//! Draws each case of the neighbour lookup, and each step of a merge, as SVG. Every picture is a slice of a real tree.
//!
//! `cargo run -p ejecta-octree --example diagrams -- docs/images`

use std::path::PathBuf;
use std::{env, fs, io};

use ejecta_octree::{Direction, Id, Neighbour, NodeKey, Octree, Region};

const RED: Id = Id::new(3);
const BLUE: Id = Id::new(4);
/// The side of the trees, in voxels.
const SIDE: i32 = 32;
/// Pixels for a voxel, and around a panel.
const SCALE: i32 = 6;
const MARGIN: i32 = 14;

fn main() -> io::Result<()> {
    let folder = env::args_os().nth(1).map_or_else(|| PathBuf::from("."), PathBuf::from);
    fs::create_dir_all(&folder)?;
    for (name, panels) in [("neighbours.svg", neighbour_cases()), ("merging.svg", merge_steps())] {
        fs::write(folder.join(name), sheet(&panels))?;
        println!("{}", folder.join(name).display());
    }
    Ok(())
}

/// The node of `level` at `(x, y)` in the slice z = 0.
fn node(x: i32, y: i32, level: u8) -> NodeKey {
    NodeKey::containing([x, y, 0], level)
}

fn tree_with(nodes: &[(NodeKey, Id)]) -> Octree {
    let mut tree = Octree::new(Region::new([0; 3], [SIDE; 3]));
    for (key, id) in nodes {
        tree.fill(&key.region(), *id);
    }
    tree
}

fn neighbour_cases() -> Vec<String> {
    let case = |tree: &Octree, from: NodeKey, note: &str| {
        let found = tree.neighbour(from, Direction::PosX);
        let name = match found {
            Neighbour::Sibling(_) => "1. Sibling",
            Neighbour::Cousin(_) => "2. Cousin",
            Neighbour::LargerLeaf(_) => "3. LargerLeaf",
            Neighbour::Subdivided(_) => "4. Subdivided",
            Neighbour::Edge => "Edge",
        };
        panel(tree, found.node().map(|node| node.key), &format!("{name}{note}"))
    };
    let (first, middle, last) = (node(8, 8, 2), node(12, 8, 2), node(28, 8, 2));
    let mut beside_a_large_leaf = tree_with(&[(middle, RED), (node(16, 0, 4), BLUE)]);
    let mut panels = vec![
        case(&tree_with(&[(first, RED), (middle, BLUE)]), first, ""),
        case(&tree_with(&[(middle, RED), (node(16, 8, 2), BLUE)]), middle, ""),
        case(&beside_a_large_leaf, middle, ""),
    ];
    let mut edit = beside_a_large_leaf.edit();
    edit.force_neighbour(middle, Direction::PosX);
    panels.push(case(&edit, middle, ", forced from 3"));
    panels.push(case(
        &tree_with(&[(middle, RED), (node(16, 8, 1), BLUE), (node(18, 10, 0), BLUE)]),
        middle,
        "",
    ));
    panels.push(case(&tree_with(&[(last, RED)]), last, ""));
    panels
}

fn merge_steps() -> Vec<String> {
    let hole = node(12, 10, 1);
    let mut tree = tree_with(&[(node(0, 0, 5), BLUE), (hole, Id::EMPTY)]);
    let mut panels = vec![panel(&tree, Some(hole), &format!("A hole: {} nodes", count_nodes(&tree)))];
    let mut edit = tree.edit();
    edit.set_node(hole, BLUE);
    panels.push(panel(&edit, Some(hole), &format!("Filled: {} nodes", count_nodes(&edit))));
    while let Some(merged) = edit.merge_step() {
        panels.push(panel(
            &edit,
            Some(merged),
            &format!("Merged to {}³: {}", merged.size(), count_nodes(&edit)),
        ));
    }
    panels
}

/// Unlike `node_count`, a walk also sees the nodes that an edit holds split.
fn count_nodes(tree: &Octree) -> usize {
    let mut count = 0;
    tree.walk(|_| {
        count += 1;
        true
    });
    count
}

fn square(key: NodeKey, style: &str) -> String {
    let ([x, y, _], size) = (key.origin(), key.size());
    let (x, y, size) = (SCALE * x, SCALE * (SIDE - y - size), SCALE * size);
    format!(r#"<rect x="{x}" y="{y}" width="{size}" height="{size}" {style}/>"#)
}

/// The leaves in the slice z = 0, with one node outlined.
fn panel(tree: &Octree, outlined: Option<NodeKey>, caption: &str) -> String {
    let mut svg = String::new();
    tree.walk(|node| {
        let in_slice = node.key.origin()[2] == 0;
        if in_slice && node.id.is_leaf() {
            let fill = match node.id {
                RED => "#e0604c",
                BLUE => "#8db8e8",
                _ => "#f7f7f4",
            };
            svg += &square(node.key, &format!(r##"fill="{fill}" stroke="#556""##));
        }
        in_slice
    });
    svg.extend(outlined.map(|key| square(key, r##"fill="none" stroke="#f0a000" stroke-width="4""##)));
    let (x, y) = (SCALE * SIDE / 2, SCALE * SIDE + 20);
    svg + &format!(r#"<text x="{x}" y="{y}" text-anchor="middle">{caption}</text>"#)
}

/// Panels in rows of three.
fn sheet(panels: &[String]) -> String {
    let (across, down) = (SCALE * SIDE + 2 * MARGIN, SCALE * SIDE + 3 * MARGIN);
    let (width, height) = (3 * across, panels.len().div_ceil(3) as i32 * down + MARGIN);
    let mut svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#);
    svg += r#"font-family="sans-serif" font-size="14"><rect width="100%" height="100%" fill="white"/>"#;
    for (place, panel) in (0..).zip(panels) {
        let (x, y) = (MARGIN + place % 3 * across, MARGIN + place / 3 * down);
        svg += &format!("\n<g transform=\"translate({x} {y})\">{panel}</g>");
    }
    svg + "\n</svg>\n"
}
