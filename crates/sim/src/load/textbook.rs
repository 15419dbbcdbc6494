//! The solver's stresses beside those of the theory of beams, on and off the grid of bricks.

use ejecta_octree::{Entry, Material, Model, Region};

use super::analysis::LoadCase;
use super::budget::finish;
use super::springs::SpringModel;
use crate::Settings;
use crate::support::Land;

const OFFSETS: [[i32; 3]; 3] = [[0, 0, 0], [3, 2, 5], [-13, 6, -2]];
/// The weight of stone, in Pa for each voxel of height.
const WEIGHT: f64 = 2600.0 * 9.81 * 0.1;

/// Boxes, each with its lowest and its farthest corner. One that starts on the ground stays on it.
fn solve(boxes: &[([i32; 3], [i32; 3], Material)], offset: [i32; 3], most_nodes: usize) -> SpringModel {
    let mut model = Model::default();
    let mut seeds = Vec::new();
    for &(min, max, material) in boxes {
        let mut region = Region::new(min, max).translated(offset);
        region.min[1] = if min[1] == 0 { 0 } else { region.min[1] };
        model.tree.fill(&region, model.palette.add(Entry::new([9; 3], material)).unwrap());
        seeds.push(region.max.map(|c| (c - 1) & !7));
    }
    let (as_built, settings) = (model.clone().into(), Settings::default());
    let case = LoadCase { model: model.clone(), as_built, burdens: Vec::new(), settings };
    finish(async |budget| {
        let (mut springs, _) =
            case.springs(&seeds, &[], most_nodes, &mut Land::new(&model.tree), budget).await;
        springs.solve(budget).await;
        springs
    })
}

/// Checks the greatest stress in each plane across `axis` for which `expected` has a value.
fn compare(model: &SpringModel, axis: usize, strength: f32, expected: impl Fn(f64) -> Option<f64>) {
    let mut planes = std::collections::BTreeMap::new();
    for spring in model.springs.iter().filter(|spring| spring.bond.step[axis] != 0) {
        let stress = planes.entry(spring.bond.centre()[axis] as i32).or_insert(0.0);
        *stress = f64::max(*stress, f64::from(spring.usage * strength));
    }
    let pairs: Vec<_> =
        planes.into_iter().filter_map(|(at, found)| Some((at, found, expected(at.into())?))).collect();
    assert!(!pairs.is_empty());
    for (at, found, expected) in pairs {
        assert!((found / expected - 1.0).abs() < 0.2, "at {at}: {found:.0} Pa for {expected:.0}");
    }
}

fn stone() -> crate::Properties {
    Settings::default().materials[Material::Stone]
}

/// In a stone beam of this depth, for a bending moment given as a multiple of its weight per voxel of length.
fn bending_stress(moment: f64, depth: f64) -> f64 {
    6.0 * WEIGHT * moment / depth
}

#[test]
fn a_column_bears_the_weight_above_each_height() {
    for offset in OFFSETS {
        for most_nodes in [600, 10] {
            let model = solve(&[([0; 3], [6, 200, 6], Material::Stone)], offset, most_nodes);
            let top = f64::from(200 + offset[1]);
            compare(&model, 1, stone().compressive_strength, |y| {
                (y < top - 24.0).then_some(WEIGHT * (top - y))
            });
        }
    }
}

#[test]
fn a_cantilever_bends_by_the_square_of_the_length_beyond() {
    for offset in OFFSETS {
        for most_nodes in [600, 10] {
            let boxes =
                [([-16, 0, 0], [0, 40, 8], Material::Bedrock), ([0, 24, 0], [120, 28, 8], Material::Stone)];
            compare(&solve(&boxes, offset, most_nodes), 0, stone().tensile_strength, |x| {
                let beyond = 120.0 - (x - f64::from(offset[0]));
                (beyond > 24.0).then(|| bending_stress(beyond * beyond / 2.0, 4.0))
            });
        }
    }
}

#[test]
fn a_beam_on_two_slender_posts_has_an_eighth_of_its_weight_times_its_span_in_the_middle() {
    for offset in OFFSETS {
        let post = |x| ([x, 0, 3], [x + 1, 40, 5], Material::Stone);
        let model = solve(&[post(0), post(120), ([0, 40, 0], [121, 46, 8], Material::Stone)], offset, 600);
        compare(&model, 0, stone().tensile_strength, |x| {
            let x = x - f64::from(offset[0]) - 0.5;
            (20.0..100.0).contains(&x).then(|| bending_stress(x * (120.0 - x) / 2.0, 6.0))
        });
    }
}

#[test]
fn a_beam_built_in_at_both_ends_has_a_twelfth_at_the_ends_and_half_of_that_in_the_middle() {
    let wall = |x| ([x, 0, 0], [x + 16, 40, 8], Material::Bedrock);
    let model = solve(&[wall(-16), wall(128), ([0, 24, 0], [128, 28, 8], Material::Stone)], [0; 3], 600);
    compare(&model, 0, stone().tensile_strength, |x| match x {
        0.0 | 128.0 => Some(bending_stress(128.0 * 128.0 / 12.0, 4.0)),
        64.0 => Some(bending_stress(128.0 * 128.0 / 24.0, 4.0)),
        _ => None,
    });
}
