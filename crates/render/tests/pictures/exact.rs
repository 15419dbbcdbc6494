//! The `normals` view against rays cast through the tree.

use ejecta_hull::Mode;
use ejecta_octree::{Ball, Direction, Entry, Material, Model, Region};
use ejecta_render::View;
use rand::RngExt;

use crate::stage::*;

#[test]
fn each_direction_has_its_colour_on_black() {
    let mut stage = Stage::new(boxes(&[([0, 40, 0], [8, 48, 8], STONE)]));
    let colours = [[255, 0, 0], [0, 255, 255], [0, 255, 0], [255, 0, 255], [0, 0, 255], [255, 255, 0]];
    for (direction, colour) in Direction::ALL.into_iter().zip(colours) {
        let middle = [4.0, 44.0, 4.0];
        let eye = [0, 1, 2].map(|axis| middle[axis] + 30.0 * f64::from(direction.offset()[axis]));
        let picture = stage.draw(&frame(View::Normals, eye, middle));
        assert_eq!(picture.middle(), colour);
        assert_eq!(picture.count(|pixel| pixel != colour && pixel != BLACK), 0);
    }
}

#[test]
fn pictures_agree_with_rays_before_and_after_damage() {
    let mut random = random(5);
    for (seed, mode) in [(1, Mode::Greedy), (2, Mode::Greedy), (3, Mode::Culled)] {
        let mut stage = Stage::meshed_by(mode, ruin(seed, [-48, 0, -48]));
        for _ in 0..3 {
            let angle: f64 = random.random_range(0.0..6.3);
            let eye = [95.0 * angle.sin(), random.random_range(1.0..90.0), 95.0 * angle.cos()];
            let frame = frame(View::Normals, eye, [0.3, 25.0, 0.1]);
            assert_matches_rays(&stage.draw(&frame), &stage.model.tree, &frame);
            for _ in 0..10 {
                let centre =
                    [random.random_range(-40..40), random.random_range(0..60), random.random_range(-40..40)];
                stage.edit(&Ball::new(centre, 7), None);
            }
        }
    }
}

/// A floor of patches in many sizes, so that its quads meet in T-junctions everywhere.
fn patchwork(corner: [i32; 3]) -> Model {
    let mut model = boxes(&[(corner, [corner[0] + 256, corner[1] + 1, corner[2] + 256], STONE)]);
    let mut random = random(9);
    for patch in 0..3000 {
        let id = model.palette.add(Entry::new([(patch % 7) as u8; 3], Material::Stone)).unwrap();
        let [x, z] = [0, 2].map(|axis| corner[axis] + random.random_range(0..246));
        let max = [x + random.random_range(1..10), corner[1] + 1, z + random.random_range(1..10)];
        model.tree.fill(&Region::new([x, corner[1], z], max), id);
    }
    model
}

#[test]
fn merged_quads_at_a_grazing_angle_far_from_the_origin_leave_no_pinholes() {
    let mut stage = Stage::new(patchwork([32_400, 32_000, -32_700]));
    for (step, height) in [0.4, 1.5, 4.0, 11.0, 40.0].into_iter().enumerate() {
        let eye = [32_402.3 + step as f64, 32_001.0 + height, -32_698.9];
        let mut frame = frame(View::Normals, eye, [32_440.0, 32_001.0, -32_660.0]);
        frame.size = [480, 270];
        assert_matches_rays(&stage.draw(&frame), &stage.model.tree, &frame);
    }
}

#[test]
fn a_scene_at_the_edge_of_the_world_looks_exactly_as_at_the_origin() {
    let far = [32_640, 32_000, -32_768];
    let mut stages = [[0; 3], far].map(|corner| (corner.map(f64::from), Stage::new(ruin(4, corner))));
    // Steps far smaller than an f32 can tell apart out there.
    for step in 0..4 {
        let eye = [-9.0 + f64::from(step) / 4096.0, 30.5, 20.25];
        let [near, far] = stages.each_mut().map(|(corner, stage)| {
            let moved = |point: [f64; 3]| [0, 1, 2].map(|axis| point[axis] + corner[axis]);
            stage.draw(&frame(View::Normals, moved(eye), moved([40.0, 20.0, 40.0])))
        });
        assert!(near.count(|pixel| pixel != BLACK) > 5000);
        assert_eq!(near.differences(&far, 0), 0);
    }
}

#[test]
fn back_faces_are_never_drawn() {
    let mut stage = Stage::new(boxes(&[([0; 3], [50; 3], STONE)]));
    for culling in [true, false] {
        let inside =
            with(&frame(View::Normals, [20.0; 3], [50.0, 30.0, 40.0]), |frame| frame.culling = culling);
        assert_eq!(stage.draw(&inside).count(|pixel| pixel != BLACK), 0);
    }
}
