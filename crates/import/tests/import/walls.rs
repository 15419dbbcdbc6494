//! The shape that triangles get.

use std::collections::HashSet;
use std::f32::consts::PI;
use std::fmt::Write;

use ejecta_formats::{Placement, glb};
use ejecta_hull::Mode;
use ejecta_import::{Error, Format, Host, Limit, Options, Scan, Triangles, Up, Warning};
use ejecta_octree::{Direction, Model, Octree};
use glam::{IVec3, Quat, Vec3};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{Folder, read, read_in, size};

fn obj(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> String {
    let mut text = String::new();
    for corners in triangles {
        corners.iter().for_each(|it| writeln!(text, "v {} {} {}", it.x, it.y, it.z).unwrap());
        text += "f -3 -2 -1\n";
    }
    text
}

fn sphere(radius: f32, rings: u32) -> Vec<[Vec3; 3]> {
    let point = |ring: u32, step: u32| {
        let [down, round] = [ring, step % (2 * rings)].map(|count| PI * count as f32 / rings as f32);
        Vec3::new(down.sin() * round.sin(), down.cos(), down.sin() * round.cos()) * radius
    };
    let quads = (0..rings).flat_map(|ring| (0..2 * rings).map(move |step| (ring, step)));
    quads
        .flat_map(|(r, s)| {
            [
                [point(r, s), point(r + 1, s), point(r + 1, s + 1)],
                [point(r, s), point(r + 1, s + 1), point(r, s + 1)],
            ]
        })
        .collect()
}

fn cuboid(size: Vec3) -> Vec<[Vec3; 3]> {
    let side = |axis: usize, sign: f32| {
        let [n, u, v] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3] * size / 2.0);
        let (n, u) = (n * sign, u * sign);
        [[n - u - v, n + u - v, n + u + v], [n - u - v, n + u + v, n - u + v]]
    };
    (0..3).flat_map(|axis| [side(axis, 1.0), side(axis, -1.0)]).flatten().collect()
}

/// The voxels that can be reached from `start` through faces, within the tree's box and one more.
fn flood(tree: &Octree, start: [i32; 3]) -> HashSet<[i32; 3]> {
    let (bounds, is_solid) = (tree.bounding_box().unwrap().grown(1), tree.get(start).is_solid());
    let (mut found, mut waiting) = (HashSet::from([start]), vec![start]);
    while let Some(voxel) = waiting.pop() {
        let beside = Direction::ALL.map(|way| (IVec3::from(voxel) + IVec3::from(way.offset())).to_array());
        waiting.extend(
            beside
                .into_iter()
                .filter(|&it| bounds.contains(it) && tree.get(it).is_solid() == is_solid && found.insert(it)),
        );
    }
    found
}

#[test]
fn the_fast_scan_on_any_threads_gives_what_testing_the_whole_box_does() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..30 {
        // On whole metres, faces are often level, upright or on a tile's border.
        let mut coordinate = || {
            if round % 3 == 0 {
                random.random_range(0..4) as f32 * 3.2
            } else {
                random.random_range(0.0..12.0)
            }
        };
        let text = obj((0..6).map(|_| [(); 3].map(|()| Vec3::new(coordinate(), coordinate(), coordinate()))));
        let [fast, plain] = [(Scan::Columns, 3), (Scan::WholeBox, 1)].map(|(scan, threads)| {
            let mut options = Options::default();
            options.threads = threads;
            Triangles::read(text.as_bytes(), Format::Obj, &Options::default(), &())
                .unwrap()
                .0
                .voxelise(&options, scan, &())
                .unwrap()
                .model
        });
        assert!(fast == plain, "round {round}: {} {}", fast.tree.voxel_count(), plain.tree.voxel_count());
    }
}

#[test]
fn a_closed_surface_gives_one_wall_about_two_thick_that_does_not_leak_however_it_is_turned_or_wound() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for round in 0..24 {
        let turn = Quat::from_scaled_axis(
            Vec3::from([(); 3].map(|()| random.random_range(-2.0..2.0))) * (round / 4) as f32,
        );
        let mut triangles =
            if round % 2 == 0 { cuboid(Vec3::new(3.0, 4.03, 2.57)) } else { sphere(2.0, 4 + 3 * round) };
        let is_mixed = round % 4 > 1;
        for corners in &mut triangles {
            *corners = corners.map(|corner| turn * corner);
            if round % 3 == 0 || is_mixed && random.random() {
                corners.swap(0, 1);
            }
        }
        let area: f32 = triangles.iter().map(|[a, b, c]| (b - a).cross(c - a).length() * 50.0).sum();
        let imported = read(obj(triangles), |_| {});
        let (tree, middle) = (&imported.model.tree, size(&imported).map(|side| side / 2));
        assert!(!flood(tree, middle).contains(&[-1, 0, -1]), "round {round} leaks");
        let thickness = tree.voxel_count() as f32 / area;
        assert!((1.6..2.7).contains(&thickness), "round {round}: {thickness}");
    }
}

#[test]
fn a_solid_sphere_has_its_volume_and_keeps_a_sealed_room_but_an_open_one_stays_hollow() {
    let volume = |triangles: Vec<[Vec3; 3]>| {
        read(obj(triangles), |it| it.solid = true).model.tree.voxel_count() as f32
    };
    let ball = |radius: f32| 4.0 / 3.0 * PI * (10.0 * radius).powi(3);
    let inward = |radius| sphere(radius, 32).into_iter().map(|[a, b, c]| [a, c, b]).collect::<Vec<_>>();
    for (found, wanted) in [
        (volume(sphere(1.6, 32)), ball(1.6)),
        (volume(inward(4.0)), ball(4.0)),
        (volume([sphere(4.0, 32), inward(3.0)].concat()), ball(4.0) - ball(3.0)),
        (volume([sphere(4.0, 32), sphere(2.0, 32)].concat()), ball(4.0)),
    ] {
        assert!((found / wanted - 1.0).abs() < 0.03, "{found} {wanted}");
    }
    assert!(volume(sphere(4.0, 32).split_off(600)) < 0.2 * ball(4.0));
}

#[test]
fn a_wire_far_thinner_than_a_voxel_stays_whole() {
    for offset in [0.0, 0.02, 0.05, 0.09] {
        let wire = cuboid(Vec3::new(0.01, 4.0, 0.01))
            .into_iter()
            .map(|it| it.map(|corner| corner + Vec3::new(offset, 2.0, offset)));
        let tree = read(obj(wire.chain(cuboid(Vec3::new(4.0, 0.2, 4.0)))), |_| {}).model.tree;
        assert_eq!(
            (flood(&tree, [20, 1, 20]).len() as u64, tree.bounding_box().unwrap().max[1]),
            (tree.voxel_count(), 41)
        );
    }
}

fn exported(model: &Model, mode: Mode) -> Vec<u8> {
    let (meshes, mut bytes) = (ejecta_hull::build(model, ejecta_hull::Options::new(mode), 1), Vec::new());
    let part = glb::Part::new(
        "world".into(),
        model,
        Placement::IDENTITY,
        meshes.iter().map(|(cell, mesh)| (*cell, mesh)).collect(),
    );
    glb::write(&mut bytes, &[part], mode, 0.1_f32.into()).unwrap();
    bytes
}

#[test]
fn an_exported_model_comes_back_with_every_voxel_and_the_colours_of_its_surface() {
    let model = "house".parse::<ejecta_scenes::SceneName>().unwrap().build().unwrap().model;
    let bounds = model.tree.bounding_box().unwrap();
    for mode in [Mode::Greedy, Mode::Textured] {
        let imported = read(exported(&model, mode), |it| it.solid = true);
        assert_eq!((size(&imported), &imported.warnings), (bounds.size(), &Vec::new()));
        for voxel in bounds.points() {
            let old = model.palette.get(model.tree.get(voxel));
            let new = crate::at(&imported, (IVec3::from(voxel) - IVec3::from(bounds.min)).into());
            let is_exposed = Direction::ALL.iter().any(|way| {
                !model.tree.get((IVec3::from(voxel) + IVec3::from(way.offset())).into()).is_solid()
            });
            assert_eq!(old.is_some(), new.is_some(), "{voxel:?}");
            assert!(
                !is_exposed || old.map(|it| it.colour) == new.map(|it| it.colour),
                "{voxel:?}: {old:?} {new:?}"
            );
            assert!(!is_exposed || mode == Mode::Textured || old == new, "{voxel:?}: {old:?} {new:?}");
        }
    }
}

#[test]
fn units_are_metres_unless_that_makes_a_toy_or_a_mountain() {
    let of = |scale: f32, set: fn(&mut Options)| {
        let imported = read(obj(cuboid(Vec3::new(4.0, 3.0, 2.0) * scale)), set);
        (size(&imported), matches!(imported.warnings[..], [Warning::Rescaled { .. }]))
    };
    assert_eq!(of(1.0, |_| {}), ([40, 30, 20], false));
    assert_eq!([of(0.1, |_| {}), of(1000.0, |_| {})], [([160, 120, 80], true); 2]);
    assert_eq!(of(0.1, |it| it.voxel_size = Some(0.01)), ([40, 30, 20], false));
    assert_eq!(of(1000.0, |it| (it.height, it.up) = (Some(1.0), Up::Z)), ([20, 10, 15], false));
}

#[test]
fn a_mesh_past_a_limit_is_refused_and_the_host_can_cancel() {
    let (text, folder) = (obj(cuboid(Vec3::splat(4.0))), Folder::default());
    for (height, solid, limit) in
        [(4000.0, false, Limit::Side), (2000.0, false, Limit::Surface), (200.0, true, Limit::Volume)]
    {
        let read = read_in(&folder, &text, |it| (it.height, it.solid) = (Some(height), solid));
        assert_eq!(read.unwrap_err(), Error::TooLarge(limit));
    }
    struct Impatient;
    impl Host for Impatient {
        fn progress(&self, share: f32) -> bool {
            share < 0.5
        }
    }
    let cancelled = ejecta_import::read(text.as_bytes(), Format::Obj, &Options::default(), &Impatient);
    assert_eq!(cancelled.unwrap_err(), Error::Cancelled);
}
