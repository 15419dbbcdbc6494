//! The demolitions.

use std::f64::consts::TAU;
use std::sync::Arc;

use anyhow::Result;
use ejecta_octree::{Entry, Material, Model, Orientation, Region};
use ejecta_sim::{Command, Tool};
use rand::RngExt;

use super::trial::Trial;
use crate::workload::Workload;

/// The lowest and the highest voxel of a ground floor.
const GROUND_FLOOR: [i32; 2] = [6, 36];
/// The height at which charges and rockets strike it.
const KNEE: i32 = 18;
const CHARGES: usize = 24;
const MOST_ROCKETS: usize = 120;
/// The window's rate of fire.
const ROCKET_TICKS: u32 = 27;

/// The harbour's buildings, each as its lowest x, y and z and its highest x and z.
const HARBOUR_BUILDINGS: [([i32; 3], [i32; 2]); 12] = [
    ([10, 24, 104], [73, 194]),
    ([74, 24, 104], [140, 194]),
    ([141, 24, 104], [208, 194]),
    ([260, 24, 104], [326, 194]),
    ([327, 24, 104], [392, 194]),
    ([64, 40, 16], [172, 94]),
    ([274, 40, 16], [378, 94]),
    ([208, 40, 26], [260, 90]),
    ([594, 24, 24], [776, 126]),
    ([530, 24, 96], [582, 146]),
    ([624, 24, 264], [776, 360]),
    ([570, 24, 480], [630, 540]),
];

type PlayIn = dyn Fn(&mut Trial, &Workload) -> Result<()>;
type Play = dyn Fn(&mut Trial) -> Result<()>;

pub(super) struct Demolition {
    pub name: String,
    pub play: Box<Play>,
}

pub(super) fn all(files: Vec<Workload>) -> Result<Vec<Demolition>> {
    type Method = fn(&mut Trial, &Workload) -> Result<()>;
    let built_in =
        ["castle", "tower", "house"].map(Workload::scene).into_iter().collect::<Result<Vec<_>>>()?;
    let (tower, house, harbour) = (built_in[1].model.clone(), &built_in[2], Workload::scene("harbour")?);
    let mut all = Vec::new();
    let mut add = |name: &str, scene: &Workload, play: Box<PlayIn>| {
        let (name, scene) = (format!("{name}: {}", scene.name), scene.clone());
        all.push(Demolition { name, play: Box::new(move |trial| play(trial, &scene)) });
    };
    let methods: [(_, Method); 7] = [
        ("cut", cut),
        ("charges", charges),
        ("rockets", rockets),
        ("nudge", nudge),
        ("one rocket", one_rocket),
        ("foot shot", foot_shot),
        ("stone on", stone_on),
    ];
    for (name, method) in methods {
        built_in.iter().chain(&files).for_each(|building| add(name, building, Box::new(method)));
    }

    let drops = [
        ("stone block", Material::Stone, 40, 0, 30),
        ("frame", Material::Metal, 60, 3, 60),
        ("crate", Material::Wood, 12, 1, 10),
    ];
    for (name, material, side, wall, height) in drops {
        let model = if material == Material::Metal { frame(side, wall) } else { cube(material, side, wall) };
        add(
            "drop",
            &Workload { name: name.into(), model },
            Box::new(move |trial, it| drop_on_ground(trial, it, height)),
        );
    }
    let missiles = [("block", cube(Material::Stone, 40, 0), 30), ("tower", tower, 90)];
    for (name, model, height) in missiles {
        add(
            &format!("{name} on"),
            house,
            Box::new(move |trial, it| drop_on_building(trial, it, &model, height)),
        );
    }
    let methods: [(_, Method); 5] = [
        ("tree", tree),
        ("chimney", chimney),
        ("clock tower", clock_tower),
        ("warehouse", warehouse),
        ("levelled", level),
    ];
    methods.into_iter().for_each(|(name, method)| add(name, &harbour, Box::new(method)));
    Ok(all)
}

/// Hollow, unless `wall` is zero.
fn cube(material: Material, side: i32, wall: i32) -> Model {
    let (mut model, bounds) = (Model::default(), Region::new([0; 3], [side; 3]));
    let id =
        model.palette.add(Entry::new(material.default_colour(), material)).expect("the palette is empty");
    model.tree.fill(&bounds, id);
    if wall > 0 {
        model.tree.fill(&bounds.grown(-wall), ejecta_octree::Id::EMPTY);
    }
    model
}

/// The edges of a metal cube.
fn frame(side: i32, bar: i32) -> Model {
    let mut model = cube(Material::Metal, side, 0);
    for axis in 0..3 {
        let mut opening = Region::new([bar; 3], [side - bar; 3]);
        (opening.min[axis], opening.max[axis]) = (0, side);
        model.tree.fill(&opening, ejecta_octree::Id::EMPTY);
    }
    model
}

/// Places a building and watches what is above its ground floor.
fn set_up(trial: &mut Trial, building: &Workload) -> Result<Region> {
    let bounds = trial.place(&building.model)?;
    trial.watch(above(bounds, GROUND_FLOOR[1] + 1), bounds.grown(10));
    Ok(bounds)
}

fn above(mut bounds: Region, height: i32) -> Region {
    bounds.min[1] = height;
    bounds
}

fn clear(trial: &mut Trial, plan: Region, [bottom, top]: [i32; 2]) -> Result<()> {
    let corners = [[plan.min[0], bottom, plan.min[2]], [plan.max[0] - 1, top, plan.max[2] - 1]];
    trial.edit(&Command::Box { corners, fill: None })
}

pub(super) fn cut(trial: &mut Trial, building: &Workload) -> Result<()> {
    let bounds = set_up(trial, building)?;
    clear(trial, bounds, GROUND_FLOOR)
}

/// A drop of two voxels, which should break nothing.
fn nudge(trial: &mut Trial, building: &Workload) -> Result<()> {
    let bounds = set_up(trial, building)?;
    clear(trial, bounds, [GROUND_FLOOR[0], GROUND_FLOOR[0] + 1])
}

/// The voxels that stand at the height of the knee.
fn section(trial: &Trial, plan: Region) -> Vec<[i32; 3]> {
    let layer = Region::new([plan.min[0], KNEE, plan.min[2]], [plan.max[0], KNEE + 1, plan.max[2]]);
    layer.points().filter(|&voxel| trial.world.voxel(voxel).is_some()).collect()
}

/// Two dozen blasts at once, each where it takes the most of the walls and columns that are left.
fn charges(trial: &mut Trial, building: &Workload) -> Result<()> {
    let bounds = set_up(trial, building)?;
    // Each has a share of the plan to clear, and stone withstands two fifths of a radius.
    let radius =
        (f64::from(bounds.size()[0] * bounds.size()[2]) / CHARGES as f64).sqrt().clamp(24.0, 64.0) as i32;
    for _ in 0..CHARGES {
        let left = section(trial, bounds);
        let taken = |[x, _, z]: &[i32; 3]| {
            left.iter()
                .filter(|other| (other[0] - x).pow(2) + (other[2] - z).pow(2) < (radius / 2).pow(2))
                .count()
        };
        let Some(&centre) = left.iter().step_by(left.len() / 200 + 1).max_by_key(|voxel| taken(voxel)) else {
            break;
        };
        trial.edit(&Command::Blast { centre, radius: radius as u32 })?;
    }
    Ok(())
}

/// Rockets from all round at what is left of the ground floor, as a player would fire them. That includes what has
/// come loose with the rest of the building.
fn rockets(trial: &mut Trial, building: &Workload) -> Result<()> {
    let bounds = set_up(trial, building)?;
    let (walls, radius) = (section(trial, bounds), if bounds.size()[0] < 250 { 16 } else { 32 });
    let whole = trial.world.model().tree.voxel_count();
    for _ in 0..MOST_ROCKETS {
        let world = &trial.world;
        let loose: Vec<_> = world.bodies().filter(|body| body.voxel_count() > whole / 10).collect();
        if loose.is_empty()
            && world.model().tree.bounding_box().is_none_or(|it| it.max[1] < bounds.max[1] / 2)
        {
            break;
        }
        let place = |&voxel: &[i32; 3]| {
            let centre = voxel.map(|c| f64::from(c) + 0.5);
            let owner = loose.iter().find(|body| body.model().tree.get(voxel).is_solid());
            owner.map(|body| body.pose().apply(centre)).or(world.voxel(voxel).map(|_| centre))
        };
        let left: Vec<_> = walls.iter().filter_map(place).collect();
        if left.is_empty() {
            break;
        }
        let target = left[trial.random.random_range(0..left.len())];
        let (sine, cosine) = trial.random.random_range(0.0..TAU).sin_cos();
        let origin = [target[0] + 30.0 * sine, target[1], target[2] + 30.0 * cosine];
        trial.edit(&Command::Shoot {
            tool: Tool::Rocket,
            origin,
            direction: [-sine, 0.0, -cosine],
            radius,
        })?;
        trial.wait(ROCKET_TICKS)?;
    }
    Ok(())
}

/// Light damage, which should stay local: a rocket from a random side, at a random height.
fn one_rocket(trial: &mut Trial, building: &Workload) -> Result<()> {
    let bounds = set_up(trial, building)?;
    loop {
        let target =
            [0, 1, 2].map(|axis| f64::from(trial.random.random_range(bounds.min[axis]..bounds.max[axis])));
        let (sine, cosine) = trial.random.random_range(0.0..TAU).sin_cos();
        let (origin, direction) =
            ([target[0] + 1e3 * sine, target[1], target[2] + 1e3 * cosine], [-sine, 0.0, -cosine]);
        if trial.world.cast_ray(origin, direction, f64::INFINITY).is_some() {
            return trial.edit(&Command::Shoot {
                tool: Tool::Rocket,
                origin,
                direction,
                radius: Tool::Rocket.default_radius(),
            });
        }
    }
}

/// The same for a rifle shot at the foot of a building that has come down whole.
fn foot_shot(trial: &mut Trial, building: &Workload) -> Result<()> {
    let bounds = set_up(trial, building)?;
    clear(trial, bounds, [0, 1])?;
    trial.settle()?;
    loop {
        let x = f64::from(trial.random.random_range(bounds.min[0]..bounds.max[0]));
        let (origin, direction) = ([x, 2.0, 1e3], [0.0, 0.0, -1.0]);
        if trial.world.cast_ray(origin, direction, f64::INFINITY).is_some() {
            let (tool, radius) = (Tool::Rifle, Tool::Rifle.default_radius());
            return trial.edit(&Command::Shoot { tool, origin, direction, radius });
        }
    }
}

/// The same for a stone of 4.5 t, from 3 m above the roof.
fn stone_on(trial: &mut Trial, building: &Workload) -> Result<()> {
    drop_on_building(trial, building, &cube(Material::Stone, 12, 0), 30)
}

/// Hangs a model in the air with its anchor at `at`, and frees it by taking a peg from under it.
fn hang(trial: &mut Trial, model: &Model, at: [i32; 3], then: impl FnOnce(&mut Trial)) -> Result<()> {
    trial.edit(&Command::Stamp {
        model: Arc::new(model.clone()),
        at,
        orientation: Orientation::default(),
    })?;
    then(trial);
    let under = Region::between(at, at).grown(64);
    let pegs = [[under.min[0], at[1] - 1, under.min[2]], [under.max[0], at[1] - 1, under.max[2]]];
    trial.edit(&Command::Box { corners: pegs, fill: Some(Entry::new([0; 3], Material::Wood)) })?;
    trial.edit(&Command::Box { corners: pegs, fill: None })
}

fn drop_on_ground(trial: &mut Trial, thing: &Workload, height: i32) -> Result<()> {
    let at = [trial.random.random_range(-300..300), height, trial.random.random_range(-300..300)];
    let scene = above(Region::between(at, at).grown(thing.size()[1]), 0);
    hang(trial, &thing.model, at, |trial| trial.watch(scene, scene))
}

fn drop_on_building(trial: &mut Trial, building: &Workload, thing: &Model, height: i32) -> Result<()> {
    let bounds = trial.place(&building.model)?;
    let mut near_middle =
        |axis: usize| bounds.min[axis].midpoint(bounds.max[axis]) + trial.random.random_range(-12..12);
    let at = [near_middle(0), bounds.max[1] + height, near_middle(2)];
    hang(trial, thing, at, |trial| trial.watch(bounds, above(bounds.grown(40), 0)))
}

fn tree(trial: &mut Trial, harbour: &Workload) -> Result<()> {
    trial.open(&harbour.model)?;
    let tree = Region::new([718, 26, 158], [784, 118, 224]);
    let at = [750 + trial.random.random_range(-6..6), 145, 190 + trial.random.random_range(-6..6)];
    hang(trial, &cube(Material::Stone, 40, 0), at, |trial| {
        trial.watch(tree, Region::new([700, 24, 140], [800, 190, 240]))
    })
}

/// Two rockets from the side where it should land.
fn chimney(trial: &mut Trial, harbour: &Workload) -> Result<()> {
    trial.open(&harbour.model)?;
    trial.watch(Region::new([535, 130, 100], [580, 330, 140]), Region::new([330, 20, 60], [620, 330, 180]));
    let height = trial.random.random_range(76..110);
    trial.play(&format!(
        "shoot rocket 520 {height} 122 1 0 -0.18\nstep 14\nshoot rocket 520 {height} 130 1 0 -0.14"
    ))
}

fn clock_tower(trial: &mut Trial, harbour: &Workload) -> Result<()> {
    trial.open(&harbour.model)?;
    trial.watch(Region::new([208, 110, 26], [260, 330, 90]), Region::new([140, 20, 20], [330, 260, 220]));
    let height = trial.random.random_range(84..96);
    let rocket = |x| format!("shoot rocket {x} {height} 100 0 0 -1 32\n");
    trial.play(&[rocket(222), rocket(246), rocket(216) + &rocket(252)].join("step 20\n"))
}

/// A blast at each of its eight pillars.
fn warehouse(trial: &mut Trial, harbour: &Workload) -> Result<()> {
    trial.open(&harbour.model)?;
    trial.watch(Region::new([624, 64, 264], [776, 330, 360]), Region::new([610, 20, 250], [790, 170, 380]));
    for (x, z) in [634, 677, 720, 764].into_iter().flat_map(|x| [(x, 348), (x, 274)]) {
        let centre = [x, trial.random.random_range(37..43), z];
        trial.edit(&Command::Blast { centre, radius: 28 })?;
    }
    Ok(())
}

/// Takes the ground floor from each building in turn, once the last has come to rest.
fn level(trial: &mut Trial, harbour: &Workload) -> Result<()> {
    trial.open(&harbour.model)?;
    trial.watch(above(Region::WORLD, 80), Region::new([0, 0, 0], [800, 100, 400]));
    let first = trial.random.random_range(0..HARBOUR_BUILDINGS.len());
    for ([x, y, z], [far_x, far_z]) in
        HARBOUR_BUILDINGS.into_iter().cycle().skip(first).take(HARBOUR_BUILDINGS.len())
    {
        trial.settle()?;
        clear(trial, Region::between([x, y, z], [far_x, y, far_z]), GROUND_FLOOR.map(|height| y + height))?;
    }
    Ok(())
}
