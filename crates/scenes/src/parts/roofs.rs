//! Tiled roofs on timber.

use super::masonry::{mottle, ring_courses};
use crate::canvas::Canvas;
use crate::paint::{AIR, IRON, OAK, PINE, Paint};

/// How far a roof reaches past its walls.
const EAVES: i32 = 4;

/// The height of a gable roof's underside above the walls' top, at `z` of a building `depth` deep.
pub(crate) fn gable_height(depth: i32, z: i32) -> i32 {
    (z.min(depth - 1 - z) * 4 + 2).div_euclid(5)
}

/// A roof over `0..width` × `0..depth` whose ridge runs along x. The gable walls are `wall`: its layers from
/// the outside in.
pub(crate) fn gable(c: &mut Canvas, width: i32, depth: i32, tiles: Paint, wall: &[Paint]) {
    let (x, z) = (-2..width + 2, -EAVES..depth + EAVES);
    for z in z.clone() {
        let y = gable_height(depth, z);
        for (layer, &paint) in (0..).zip(wall).filter(|_| (0..depth).contains(&z)) {
            for end in [layer, width - 1 - layer] {
                c.block(end..end + 1, 0..y, z..z + 1, paint);
            }
        }
        c.block(x.clone(), y..y + 1, z..z + 1, PINE);
        c.block(x.clone(), y + 1..y + 3, z..z + 1, tiles);
        for rafter in (wall.len() as i32 + 6..width - 6).step_by(14).filter(|_| (2..depth - 2).contains(&z)) {
            c.block(rafter..rafter + 2, y - 2..y, z..z + 1, OAK);
        }
        for verge in [x.start, x.end - 1] {
            c.block(verge..verge + 1, y - 1..y + 2, z..z + 1, OAK);
        }
    }
    let ridge = gable_height(depth, depth / 2);
    c.block(x.clone(), ridge + 2..ridge + 4, depth / 2 - 1..depth / 2 + 1, tiles.shaded(88));
    c.block(1..width - 1, ridge - 3..ridge, depth / 2 - 1..depth / 2 + 1, OAK);
    mottle(c, [x, -EAVES..ridge + 3, z], tiles, |x, _, z| {
        let row = z.div_euclid(3);
        [(x + row % 2 * 2).div_euclid(5), row, depth]
    });
}

/// A pointed roof on a round wall of this radius, with a finial. Gives the height of its tip.
pub(crate) fn spire(c: &mut Canvas, radius: i32, tiles: Paint) -> i32 {
    let (foot, height) = (radius as f32, radius * 9 / 4);
    c.cylinder(0..1, foot + 2.0, OAK);
    c.cone(1..5, foot + 3.5, foot - 1.0, tiles);
    c.cone(5..height, foot - 1.0, 1.0, tiles);
    c.cone(1..height - 6, foot - 2.0, 0.0, PINE);
    c.cone(1..height - 9, foot - 3.5, 0.0, AIR);
    ring_courses(c, 0..height, radius + 4, tiles, [radius + 4, 3]);
    c.block(-1..1, height - 2..height + 3, -1..1, IRON);
    height + 3
}
