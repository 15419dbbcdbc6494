//! Boats, with the stern at the origin and the bow toward +x.

use ejecta_octree::Material;

use crate::canvas::{Canvas, Span};
use crate::paint::{AIR, GREEN_WOOD, IRON, OAK, PANE, PINE, Paint, RED_WOOD, WHITE_WOOD, YELLOW_WOOD};
use crate::parts::props;

const NAVY: Paint = Paint::new(0x24384f, Material::Wood);
const TARRED: Paint = Paint::new(0x34373d, Material::Wood);
const SAILCLOTH: Paint = Paint::new(0xf1e7d0, Material::Wood);

struct Hull {
    length: i32,
    half_beam: f32,
    deck: i32,
    /// The height of the sides above the deck, amidships.
    bulwark: i32,
    /// The height of the red paint on its bottom.
    waterline: i32,
    /// The heights of the space under the deck, and the thickness of the sides there.
    hold: (Span, f32),
    sides: Paint,
    rail: Paint,
}

impl Hull {
    fn draw(&self, c: &mut Canvas) {
        let &Hull { length, half_beam, deck, bulwark, .. } = self;
        let from_middle = |x: i32| (x as f32 / length as f32 - 0.4) / 0.6;
        let sheer = |x: i32| deck + bulwark + (from_middle(x) * from_middle(x) * length as f32 / 20.0) as i32;
        // How far within the planking a voxel lies.
        let depth = |x: i32, y: i32, z: i32| {
            let below = (1.0 - y as f32 / (deck + bulwark) as f32).max(0.0);
            let taper = from_middle(x).abs() + if from_middle(x) > 0.0 { 0.3 * below } else { 0.0 };
            let side = half_beam * (1.0 - 0.7 * below * below) * (1.0 - taper * taper * taper)
                - (z as f32 + 0.5).abs();
            side.min(x as f32 + 0.5)
        };
        let reach = half_beam.ceil() as i32;
        let mut layer = |paint, holds: &dyn Fn(i32, i32, f32) -> bool| {
            c.shape(0..length, 0..sheer(length), -reach..reach, paint, |x, y, z| {
                y < sheer(x) && depth(x, y, z) > 0.0 && holds(x, y, depth(x, y, z))
            });
        };
        layer(self.sides, &|_, _, _| true);
        layer(self.rail, &|x, y, _| y >= sheer(x) - 2);
        layer(RED_WOOD, &|_, y, _| y < self.waterline);
        layer(PINE, &|_, y, depth| depth > 1.5 && y < deck);
        layer(AIR, &|_, y, depth| {
            depth > 1.5 && y >= deck || depth > self.hold.1 && self.hold.0.contains(&y)
        });
    }
}

/// A two-masted sailing ship, which lies aground.
pub(super) fn ketch(c: &mut Canvas) {
    let deck = 20;
    Hull {
        length: 140,
        half_beam: 19.0,
        deck,
        bulwark: 5,
        waterline: 15,
        hold: (8..deck - 2, 3.0),
        sides: NAVY,
        rail: YELLOW_WOOD,
    }
    .draw(c);
    c.at([0, deck, 0], 0, |c| {
        c.block(52..76, 0..7, -7..7, WHITE_WOOD);
        c.shape(53..75, 3..5, -7..7, PANE, |x, _, _| x % 6 < 3);
        c.block(53..75, 0..6, -6..6, AIR);
        c.block(51..77, 7..8, -8..8, OAK);
        c.bar([126, 6, -1], [166, 18, -1], 2, OAK);
        for (mast, height, boom) in [(88, 140, 46), (36, 100, 34)] {
            c.block(mast..mast + 2, -deck + 2..height, -1..1, OAK);
            c.block(mast - boom..mast, 16..18, -1..1, OAK);
            let (throat, peak) = (height * 3 / 5, height * 9 / 10);
            c.bar([mast, throat, -1], [mast - boom * 3 / 4, peak, -1], 2, OAK);
            sail(c, &[[mast, 18], [mast, throat], [mast - boom * 3 / 4, peak], [mast - boom, 18]]);
            for z in [-17, 16] {
                c.bar([mast + 6, 3, z], [mast, height * 4 / 5, z.signum().min(0)], 1, OAK);
            }
            c.at([mast, height, 0], 0, |c| c.unturned(|c| props::flag(c, RED_WOOD)));
        }
        c.bar([164, 18, 0], [90, 126, 0], 1, OAK);
        sail(c, &[[106, 20], [158, 26], [98, 114]]);
        c.at([3, 0, 0], 0, props::lantern);
    });
}

/// Cloth over a convex outline in x and y, given anticlockwise. It bellies toward +z.
fn sail(c: &mut Canvas, outline: &[[i32; 2]]) {
    let span = |axis: usize| {
        let along = outline.iter().map(|corner| corner[axis]);
        along.clone().fold(i32::MAX, i32::min)..along.fold(i32::MIN, i32::max) + 1
    };
    c.shape(span(0), span(1), 0..6, SAILCLOTH, |x, y, z| {
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        let inside = edges.map(|(&[ax, ay], &[bx, by])| {
            ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) as f32
                / (((bx - ax).pow(2) + (by - ay).pow(2)) as f32).sqrt()
        });
        let depth = inside.fold(f32::MAX, f32::min);
        let belly = |depth: f32| (depth.max(0.0) * 0.9).sqrt() as i32;
        depth >= -0.5 && (belly(depth - 1.5)..=belly(depth)).contains(&z)
    });
}

/// A fishing boat with a wheelhouse.
pub(super) fn trawler(c: &mut Canvas) {
    let deck = 15;
    Hull {
        length: 96,
        half_beam: 21.0,
        deck,
        bulwark: 5,
        waterline: 10,
        hold: (2..deck - 1, 1.5),
        sides: GREEN_WOOD,
        rail: WHITE_WOOD,
    }
    .draw(c);
    // Ballast and an iron keel keep her upright and level.
    c.block(27..57, 0..2, -2..2, IRON);
    c.block(12..72, -2..0, -1..1, IRON);
    c.at([0, deck, 0], 0, |c| {
        c.block(18..42, 0..23, -8..8, WHITE_WOOD);
        c.shape(18..42, 12..20, -8..8, PANE, |x, _, z| {
            !matches!(x, 19 | 29 | 30 | 40) && !matches!((x, z), (18 | 41, -8 | 7))
        });
        c.block(19..41, 0..22, -7..7, AIR);
        c.block(16..44, 23..24, -10..10, RED_WOOD);
        c.at([36, 24, 0], 0, props::lantern);
        c.at([24, 24, 0], 0, |c| {
            c.cylinder(0..10, 3.2, YELLOW_WOOD);
            c.cylinder(10..13, 3.2, TARRED);
        });
        c.block(66..68, 0..58, -1..1, OAK);
        c.bar([65, 12, 0], [46, 40, 0], 1, OAK);
        c.bar([66, 56, 0], [46, 40, 0], 1, TARRED);
        c.bar([67, 56, 0], [91, 8, 0], 1, TARRED);
        c.at([48, 0, -6], 0, |c| props::packing_case(c, 9));
        c.at([9, 0, 3], 0, props::barrel);
    });
}

pub(super) fn dinghy(c: &mut Canvas, sides: Paint) {
    Hull {
        length: 40,
        half_beam: 8.0,
        deck: 9,
        bulwark: 4,
        waterline: 9,
        hold: (0..0, 0.0),
        sides,
        rail: OAK,
    }
    .draw(c);
    for x in [9, 21] {
        c.block(x..x + 3, 11..12, -7..7, PINE);
    }
    c.bar([4, 12, 2], [28, 12, -2], 1, OAK);
}

/// A channel marker that stands on the bottom.
pub(super) fn beacon(c: &mut Canvas) {
    c.cylinder(0..17, 5.0, RED_WOOD);
    c.cone(17..22, 3.8, 3.0, WHITE_WOOD);
    c.cone(22..28, 3.0, 2.0, RED_WOOD);
    c.at([0, 28, 0], 0, props::lantern);
}
