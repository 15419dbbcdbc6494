//! A harbour: an old town and a works on two quays, with a bridge between them and boats in the basin.

mod boats;
mod lighthouse;
mod quay;
mod town;
mod works;

use crate::Scene;
use crate::canvas::{Canvas, compose_rigged};
use crate::paint::{GREEN_WOOD, IRON, RED_WOOD, WHITE_WOOD};
use crate::parts::bridge::Bridge;
use crate::parts::{crane, props};

/// The height of the water, between two layers of voxels so that no face lies in it.
const WATER: f32 = 13.5;
/// The height of the quays.
const QUAY: i32 = 24;

/// A waterfront of houses, a warehouse on pillars, a crane, a chimney, a lighthouse, a bridge, boats and trees.
pub fn harbour() -> Scene {
    let scene = compose_rigged(|c| {
        quay::land(c);
        c.at([0, QUAY, 0], 0, |c| {
            town::draw(c);
            works::draw(c);
            c.at([548, 0, 330], 2, laden_crane);
        });
        c.at([418, 0, 196], 0, |c| Bridge { length: 108, width: 30, height: QUAY + 1, arches: 2 }.draw(c));
        c.at([600, 0, 510], 0, lighthouse::draw);
        fleet(c);
    });
    Scene { water_level: Some(WATER), ..scene.seen_from([180.0, 106.0, 566.0], [556.0, 84.0, 120.0]) }
}

fn laden_crane(c: &mut Canvas) {
    crane::draw(c);
    let hook = [crane::TIP[0], 87, 0];
    c.at(hook, 0, |c| {
        c.loose(|c| {
            c.block(-1..2, -3..1, -1..2, crane::STEEL);
            for (x, z) in [(-7, -7), (-7, 7), (7, -7), (7, 7)] {
                c.bar([0, -3, 0], [x, -14, z], 1, IRON);
            }
            c.at([-7, -29, -7], 0, |c| props::packing_case(c, 15));
        });
    });
    c.rope(crane::TIP, hook, 0.0);
}

/// Each boat that floats lies at the height at which it does.
fn fleet(c: &mut Canvas) {
    c.at([20, 0, 272], 0, boats::ketch);
    c.at([330, 4, 410], 0, |c| c.loose(boats::trawler));
    c.rope([306, -1, 410], [330, 22, 410], 2.0);
    c.rope([446, -1, 410], [425, 26, 410], 2.0);
    // The place of each, its stern post, and what that is tied to.
    for (place, turns, paint, stern, post) in [
        ([300, 5, 262], 0, RED_WOOD, [300, 17, 262], [312, QUAY + 3, 235]),
        ([228, 5, 340], 1, WHITE_WOOD, [228, 17, 339], [213, QUAY + 2, 361]),
        ([496, 5, 390], 1, GREEN_WOOD, [496, 17, 389], [517, QUAY + 3, 392]),
    ] {
        c.at(place, turns, |c| c.loose(|c| boats::dinghy(c, paint)));
        c.rope(post, stern, 2.0);
    }
    for place in [[270, 0, 470], [450, 0, 500]] {
        c.at(place, 0, boats::beacon);
    }
}
