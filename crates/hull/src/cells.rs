//! Finding the cells of a tree that may have a mesh, at a cost that follows the surface.

use ejecta_octree::{Direction, Id, IdSet, Node, NodeKey, Octree};

/// The cells that hold solid voxels, but for those deep in rock unless `buried_too`.
pub(crate) fn cells_to_mesh(tree: &Octree, glass: &IdSet, buried_too: bool) -> Vec<[i32; 3]> {
    let mut search = Search { tree, glass, buried_too, cells: Vec::new() };
    tree.walk(|node| search.visit(node.key, node) && node.id == Id::HAS_CHILDREN);
    search.cells
}

struct Search<'a> {
    tree: &'a Octree,
    glass: &'a IdSet,
    buried_too: bool,
    cells: Vec<[i32; 3]>,
}

impl Search<'_> {
    /// Looks at the cube `key`, which is `node` or a part of that leaf. Returns whether its children matter.
    fn visit(&mut self, key: NodeKey, node: Node) -> bool {
        if node.id == Id::EMPTY {
            return false;
        }
        if key.level() == NodeKey::CELL_LEVEL {
            self.cells.push(key.cell());
            return false;
        }
        if !self.buried_too && self.is_buried(key, node) {
            return false;
        }
        if node.id.is_solid() {
            key.children().into_iter().for_each(|part| _ = self.visit(part, node));
        }
        true
    }

    fn is_buried(&self, key: NodeKey, node: Node) -> bool {
        let hides = |other: Node| {
            // An inner node may have glass anywhere, and an opaque voxel shows its face to glass.
            let both_leaves = node.id.is_solid() && other.id.is_solid();
            other.solid
                && (self.glass.is_empty()
                    || (both_leaves && (self.glass.contains(node.id) || !self.glass.contains(other.id))))
        };
        node.solid
            && Direction::ALL
                .into_iter()
                .all(|direction| self.tree.neighbour(key, direction).node().is_some_and(hides))
    }
}
