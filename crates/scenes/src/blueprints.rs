//! Single buildings, to be stamped into other scenes.

use crate::Scene;
use crate::canvas::compose;
use crate::paint::SLATE;
use crate::parts::bridge::Bridge;
use crate::parts::house::House;
use crate::parts::tower::Tower;

/// A slender round tower of four storeys, with a spire.
pub fn tower() -> Scene {
    let tower = Tower { radius: 17, storeys: 4, roof: Some(SLATE) };
    Scene::new(compose(|c| c.at([24, 0, 24], 0, |c| tower.draw_with_door(c))))
}

/// A half-timbered house of two storeys.
pub fn house() -> Scene {
    Scene::new(compose(|c| c.at([4, 0, 4], 0, |c| House::COTTAGE.draw(c))))
}

/// A stone bridge of three arches, along x.
pub fn bridge() -> Scene {
    let bridge = Bridge { length: 150, width: 28, height: 28, arches: 3 };
    Scene::new(compose(|c| c.at([0, 0, 5], 0, |c| bridge.draw(c))))
}
