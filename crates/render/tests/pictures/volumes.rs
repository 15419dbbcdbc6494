//! Bodies and previews.

use ejecta_hull::VolumeId;
use ejecta_octree::{Ball, Entry, Id, Material, Model, Orientation, Palette};
use ejecta_render::{Style, Transform, View};

use crate::stage::*;

const OTHER: VolumeId = VolumeId(7);

#[test]
fn a_preview_in_each_orientation_looks_like_the_paste_that_follows_and_uploads_nothing() {
    let blueprint =
        boxes(&[([0; 3], [13, 4, 6], STONE), ([0; 3], [3, 11, 2], STONE), ([9, 0, -5], [11, 7, 1], STONE)]);
    let mut stage = Stage::new(Model::default());
    stage.add(OTHER, &blueprint);
    stage.renderer.set_style(OTHER, Style::Preview);
    let uploaded = stage.renderer.stats().uploaded_bytes;
    let frame = frame(View::Normals, [120.3, 25.1, -18.7], [100.0, 8.0, -40.0]);
    for orientation in (0..8).map(|index| Orientation { turns: index % 4, mirror: index >= 4 }) {
        stage.renderer.set_transform(OTHER, Transform::oriented(orientation, [100, 5, -40]));
        let mut pasted = Model::default().tree;
        let mut edit = pasted.edit();
        edit.paste(&blueprint.tree, [100, 5, -40], orientation, &std::array::from_fn(|id| Id::new(id as u8)));
        edit.finish();
        assert_matches_rays(&stage.draw(&frame), &pasted, &frame);
    }
    assert_eq!(stage.renderer.stats().uploaded_bytes, uploaded);
}

#[test]
fn a_preview_of_many_meshes_takes_few_draws_covers_what_a_solid_would_and_follows_edits() {
    // It lies across the corner at which four clusters meet.
    let mut blueprint = ruin(4, [-40, 0, -50]);
    let mut stage = Stage::new(Model::default());
    stage.add(OTHER, &blueprint);
    let views = [[120.3, 90.1, 100.7], [-3.4, 75.2, 6.1], [-110.0, 20.5, -30.2]];
    for (turns, eye) in (0..).zip(views) {
        let orientation = Orientation { turns, mirror: turns == 1 };
        stage.renderer.set_transform(OTHER, Transform::oriented(orientation, [3, 0, -5]));
        let frame =
            with(&frame(View::Shaded, eye, [0.0, 20.0, 0.0]), |frame| frame.environment.backdrop = false);
        stage.renderer.set_style(OTHER, Style::Preview);
        stage.draw(&frame);
        let changes = blueprint.tree.fill(&Ball::new([0, 30, 20 * i32::from(turns)], 22), Id::EMPTY);
        stage.hull.submit(OTHER, &blueprint, &changes);

        let preview = stage.draw(&frame);
        assert!(stage.renderer.stats().draws <= 4 * 6 * 2, "{:?}", stage.renderer.stats());
        assert!(preview == stage.draw(&with(&frame, |frame| frame.culling = false)));
        let solid = stage.draw(&with(&frame, |frame| frame.view = View::Normals));
        let differ = |pixel: &[u32; 2]| (preview.at(*pixel) == BLACK) != (solid.at(*pixel) == BLACK);
        // The two reach a mesh's place by different sums, so an edge may round to the other side of a pixel.
        assert!(pixels(SIZE).filter(differ).count() <= 3 && solid.count(|pixel| pixel != BLACK) > 2000);
    }
}

#[test]
fn a_turned_body_shows_the_nearest_world_axis() {
    let mut stage = Stage::new(Model::default());
    stage.add(
        OTHER,
        &boxes(&[([-8; 3], [8; 3], STONE)].map(|(min, max, entry)| ([min[0], 0, min[2]], max, entry))),
    );
    let frame = frame(View::Normals, [0.0, 14.0, 40.0], [0.0, 14.0, 0.0]);
    let half_angle = 40_f32.to_radians();
    stage.renderer.set_transform(
        OTHER,
        Transform::rigid([half_angle.sin(), 0.0, 0.0, half_angle.cos()], [0.0, 14.0, 0.0]),
    );
    assert_eq!(stage.draw(&frame).middle(), [0, 0, 255]);
}

#[test]
fn a_preview_is_translucent_and_a_hidden_volume_is_not_drawn() {
    let red = Entry::new([220, 20, 20], Material::Brick);
    let frame = frame(View::Shaded, [5.0, 5.0, 40.0], [5.0; 3]);
    let middles = |wall: Entry| {
        let mut stage = Stage::new(boxes(&[([0; 3], [10, 10, 1], wall)]));
        let bare = stage.draw(&frame);
        stage.add(OTHER, &boxes(&[([0, 0, 5], [10; 3], STONE)]));
        let [solid, preview, hidden] = [Style::Solid, Style::Preview, Style::Hidden].map(|style| {
            stage.renderer.set_style(OTHER, style);
            stage.draw(&frame)
        });
        assert!(hidden == bare && preview != bare);
        (solid.middle(), preview.middle())
    };
    let (before_red, before_grey) = (middles(red), middles(STONE));
    assert_eq!(before_red.0, before_grey.0);
    assert!(before_red.1[1] + 20 < before_grey.1[1]);
}

#[test]
fn a_changed_palette_recolours_meshes_that_were_not_rebuilt() {
    let mut stage = Stage::new(boxes(&[([0; 3], [10; 3], Entry::new([220, 20, 20], Material::Brick))]));
    let frame = frame(View::Shaded, [5.0, 5.0, 40.0], [5.0; 3]);
    let [red, _, blue] = stage.draw(&frame).middle();
    assert!(red > blue);
    let id = stage.model.tree.get([0; 3]);
    stage.model.palette = Palette::from_entries([(id, Entry::new([20, 20, 220], Material::Brick))]);
    let updates = vec![ejecta_hull::Update::Volume(VolumeId::WORLD, stage.model.palette.clone())];
    stage.renderer.apply(&ejecta_hull::Batch::new(updates)).unwrap();
    let [red, _, blue] = stage.draw(&frame).middle();
    assert!(blue > red);
}

#[test]
fn a_removed_volume_is_gone_and_frees_its_memory() {
    let mut stage = Stage::new(Model::default());
    stage.add(OTHER, &ruin(1, [0; 3]));
    let frame = frame(View::Normals, [120.0, 80.0, 120.0], [40.0; 3]);
    assert!(stage.draw(&frame).count(|pixel| pixel != BLACK) > 0);
    stage.hull.remove_volume(OTHER);
    assert_eq!(stage.draw(&frame).count(|pixel| pixel != BLACK), 0);
    assert_eq!(stage.renderer.stats().gpu_bytes, 0);
}

#[test]
fn a_thousand_bodies_take_a_few_draws_on_a_gpu_and_are_where_they_were_last_put() {
    let (mut stage, mut pasted) = (Stage::new(Model::default()), Vec::new());
    let (cube, place) =
        (boxes(&[([0; 3], [2; 3], STONE)]), |id: u64, z| [id as i32 % 40 * 3, id as i32 / 40 * 3, z]);
    (1..=1000).for_each(|id| stage.hull.add_volume(VolumeId(id), &cube));
    stage.upload();
    // The eye is above and beside them all, so that no face is all but edge-on.
    let frame =
        with(&frame(View::Normals, [150.3, 100.2, 80.1], [60.0, 37.0, 0.0]), |frame| frame.size = [640, 360]);
    for step in [1, 7] {
        for id in (1..=1000).step_by(step) {
            let at = place(id, step as i32);
            stage.renderer.set_transform(VolumeId(id), Transform::oriented(Orientation::default(), at));
            pasted.retain(|(other, _)| *other != id);
            pasted.push((id, (at, at.map(|along| along + 2), STONE)));
        }
        let parts: Vec<_> = pasted.iter().map(|(_, part)| *part).collect();
        assert_matches_rays(&stage.draw(&frame), &boxes(&parts).tree, &frame);
    }
    assert_eq!(stage.renderer.stats().draws == 1, crate::DRAW_PATH == ejecta_render::DrawPath::Gpu);
}
