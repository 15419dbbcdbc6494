//! A harbour: an old town and a works on two quays, with a bridge between them and boats in the basin.

mod boats;
mod crane;
mod lighthouse;
mod quay;
mod town;
mod works;

use crate::Scene;
use crate::canvas::{Canvas, compose};
use crate::paint::{GREEN_WOOD, RED_WOOD, WHITE_WOOD};
use crate::parts::bridge::Bridge;

/// The height of the water, between two layers of voxels so that no face lies in it.
const WATER: f32 = 7.5;
/// The height of the quays.
const QUAY: i32 = 24;

/// A waterfront of houses, a warehouse on pillars, a crane, a chimney, a lighthouse, a bridge, boats and trees.
pub fn harbour() -> Scene {
    let model = compose(|c| {
        quay::land(c);
        c.at([0, QUAY, 0], 0, |c| {
            town::draw(c);
            works::draw(c);
            c.at([548, 0, 330], 2, crane::draw);
        });
        c.at([418, 0, 196], 0, |c| Bridge { length: 108, width: 30, height: QUAY + 1, arches: 2 }.draw(c));
        c.at([600, 0, 510], 0, lighthouse::draw);
        fleet(c);
    });
    Scene {
        water_level: Some(WATER),
        ..Scene::new(model).seen_from([180.0, 106.0, 566.0], [556.0, 84.0, 120.0])
    }
}

fn fleet(c: &mut Canvas) {
    c.at([20, 0, 272], 0, boats::ketch);
    c.at([330, 0, 410], 0, boats::trawler);
    for (place, turns, paint) in
        [([300, 0, 262], 0, RED_WOOD), ([228, 0, 340], 1, WHITE_WOOD), ([496, 0, 390], 1, GREEN_WOOD)]
    {
        c.at(place, turns, |c| boats::dinghy(c, paint));
    }
    for place in [[270, 0, 470], [450, 0, 500]] {
        c.at(place, 0, boats::buoy);
    }
}
