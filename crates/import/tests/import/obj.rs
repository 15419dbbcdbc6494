//! `.obj` and `.mtl` files, as programs and people write them.

use ejecta_import::Warning;
use ejecta_octree::Material;

use crate::{Folder, at, png, quarters, read, read_in, refusal, size};

const WALL: &str = "mtllib my house.mtl\nv 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl Wall\nf 1/1 2/2 3/3 4/4\n";

fn folder(mtl: &str) -> Folder {
    Folder([("my house.mtl", mtl.into()), ("textures/a b.png", quarters())].into(), Default::default())
}

#[test]
fn a_texture_is_upright_has_holes_and_is_found_wherever_its_maker_kept_it() {
    for path in [
        "textures\\a b.png",
        "-bm 1 -o 1 2 0 C:\\Users\\me\\a b.png",
        "//server/share/a b.png",
        "http://host/a b.png",
    ] {
        let folder = folder(&format!("newmtl Wall\nKd 0\nmap_Kd {path}"));
        let imported = read_in(&folder, WALL, |_| {}).unwrap();
        let colours =
            [[9, 30], [30, 30], [9, 9], [30, 9]].map(|[x, y]| at(&imported, [x, y, 0]).map(|it| it.colour));
        assert_eq!(colours, [Some([255, 0, 0]), Some([0, 255, 0]), Some([0, 0, 255]), None], "{path}");
        assert!(folder.1.lock().unwrap().iter().all(|asked| !asked.starts_with('/') && !asked.contains(':')));
    }
}

#[test]
fn a_mask_cuts_holes_by_its_alpha_or_else_its_grey_unless_it_is_the_colour_map() {
    for (lines, solid) in [
        ("Kd 1 0 0\nmap_d textures/a b.png", [true, true, true, false]),
        ("Kd 1 0 0\nmap_d -imfchan l grey.png", [false, true, true, true]),
        ("map_Kd textures/a b.png\nmap_d grey.png", [false, true, true, true]),
        ("map_Kd grey.png\nmap_d grey.png", [true; 4]),
    ] {
        let mut folder = folder(&format!("newmtl Wall\n{lines}"));
        folder.0.insert("grey.png", png([[0, 0, 0, 255], [255; 4], [255; 4], [255; 4]]));
        let imported = read_in(&folder, WALL, |_| {}).unwrap();
        let materials =
            [[9, 30], [30, 30], [9, 9], [30, 9]].map(|[x, y]| at(&imported, [x, y, 0]).map(|it| it.material));
        assert_eq!(materials, solid.map(|is_solid| is_solid.then_some(Material::Brick)), "{lines}");
    }
}

#[test]
fn a_material_that_its_library_lacks_is_named_in_a_warning() {
    let warnings = |text: &str| read_in(&folder("newmtl Roof"), text, |_| {}).unwrap().warnings;
    assert_eq!(warnings(WALL), [Warning::UndefinedMaterials(vec!["Wall".into()])]);
    assert_eq!(warnings(&WALL.replace(" Wall", "")), []);
}

#[test]
fn a_material_comes_from_a_rule_transparency_its_name_or_metalness() {
    let of = |name: &str, lines: &str, rule: &str| {
        let folder = folder(&format!("newmtl {name}\nKd 0.5 0.5 0.5\n{lines}"));
        let imported =
            read_in(&folder, WALL.replace("Wall", name), |it| it.rules.extend(rule.parse())).unwrap();
        assert_eq!((at(&imported, [0; 3]).unwrap().colour, imported.warnings), ([128; 3], Vec::new()));
        (imported.sources[0].0.material, imported.sources[0].1.name())
    };
    assert_eq!(of("Rocket", "", ""), (Material::Brick, "default"));
    assert_eq!(of("OakFloor.001", "Pm 1", ""), (Material::Wood, "name"));
    assert_eq!(of("Shiny", "Pm 1", ""), (Material::Metal, "metalness"));
    assert_eq!(of("Stone", "d 0.3", ""), (Material::Glass, "transparency"));
    assert_eq!(of("Facade", "Tr 0.7", "facade=concrete"), (Material::Concrete, "rule"));
    assert_eq!(of("Steel", "", "808080=dirt"), (Material::Dirt, "rule"));
}

#[test]
fn without_its_library_it_has_a_warning_and_its_names_still_count() {
    let imported = read(WALL.replace("Wall", "Window glass"), |_| {});
    assert_eq!(imported.warnings, [Warning::MissingFiles(vec!["my house.mtl".into()])]);
    assert_eq!(at(&imported, [0; 3]).unwrap().material, Material::Glass);
}

#[test]
fn however_it_is_saved_it_gives_the_same_model() {
    let clean = read(WALL, |_| {}).model;
    let utf16: Vec<_> = format!("\u{feff}{WALL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        WALL.replace('\n', "\r\n"),
        WALL.replace('\n', " # why\r"),
        WALL.replace(' ', " \t "),
        WALL.replace("2/2 ", "2/2 \\\n"),
    ];
    for bytes in
        texts.map(String::into_bytes).into_iter().chain([utf16, [b"# caf\xe9\n", WALL.as_bytes()].concat()])
    {
        assert!(read(&bytes, |_| {}).model == clean, "{}", bytes.escape_ascii());
    }
}

#[test]
fn a_concave_polygon_keeps_its_notch_and_vertices_their_colours() {
    let outline =
        [[4, 1], [1, 1], [1, 4], [0, 4], [0, 0], [4, 0]].map(|[x, y]| format!("v {x} {y} 0 1 0.5 0\n"));
    let imported = read(outline.concat() + "f 1 2 3 4 5 6", |_| {});
    assert_eq!((size(&imported), at(&imported, [15, 15, 0])), ([40, 40, 2], None));
    assert_eq!(at(&imported, [5, 35, 0]).unwrap().colour, [255, 128, 0]);
}

#[test]
fn a_damaged_one_is_refused_with_its_cause() {
    for (text, cause) in [
        (WALL.replace("4/4", "9/4"), "index of a vertex"),
        (WALL.replace("v 4 4 0", "v 4 4,5 0"), "line 4"),
        (WALL.replace("v 4 4 0", "v 4 nan 0"), "no number"),
        (WALL[..WALL.len() - 9].to_owned(), "its last face"),
    ] {
        assert!(refusal(&text).contains(cause), "{}", refusal(&text));
    }
}

#[test]
fn an_odd_line_of_a_library_costs_only_itself_and_a_colour_does_not_tint_a_texture() {
    for (lines, colour) in [
        ("d -halo 1\nKa spectral sun.rfl\nKd 1 0 0", [255, 0, 0]),
        ("KD 0,0 1,0 0,0", [0, 255, 0]),
        ("Kd 0.2 0.2 0.2\nmap_kd textures/a b.png", [0, 0, 255]),
    ] {
        let imported = read_in(&folder(&format!("newmtl Wall\n{lines}")), WALL, |_| {}).unwrap();
        assert_eq!(at(&imported, [9, 9, 0]).unwrap().colour, colour, "{lines}");
    }
}

#[test]
fn one_object_may_have_vertex_colours_and_another_none_and_each_entry_knows_its_material() {
    let painted = "v 0 0 0 255 0 0\nv 4 0 0 255 0 0\nv 0 4 0 255 0 0\nusemtl Sign\nf 1 2 3\n";
    let imported = read(format!("{painted}v 5 0 0\nv 9 0 0\nv 5 4 0\nusemtl Wall\nf 4 5 6\n"), |_| {});
    let [sign, wall] = [5, 55].map(|x| at(&imported, [x, 5, 0]).unwrap());
    assert!(sign.colour[1] == 0 && wall.colour[1] > 150, "{sign:?} {wall:?}");
    assert!(
        imported.names.contains(&(sign, "Sign".into())) && imported.names.contains(&(wall, "Wall".into()))
    );
}
