//! What the colours of a model look as if they were made of, where its file does not say.

use ejecta_formats::MaterialSource;
use ejecta_octree::Material;

use crate::engine::SceneInfo;

/// Each colour that would be better as something else than the brick that it is.
pub fn materials(scene: &SceneInfo) -> Vec<([u8; 3], Material)> {
    let silent = scene.sources.iter().filter(|(_, source)| *source == MaterialSource::Default);
    silent
        .map(|(entry, _)| (entry.colour, by_colour(entry.colour)))
        .filter(|&(_, it)| it != Material::Brick)
        .collect()
}

fn by_colour(colour: [u8; 3]) -> Material {
    let [red, green, blue] = colour.map(|channel| f32::from(channel) / 255.0);
    let (value, least) = (red.max(green).max(blue), red.min(green).min(blue));
    let saturation = (value - least) / value.max(0.01);
    let hue = (3.0_f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees();
    match (hue, saturation, value) {
        (_, _, ..0.25) => Material::Metal,
        (_, ..0.12, ..0.65) => Material::Stone,
        (_, ..0.12, ..0.85) => Material::Concrete,
        (70.0..160.0, 0.25.., _) => Material::Foliage,
        (18.0..45.0, 0.35.., ..0.8) => Material::Wood,
        (-180.0..-140.0, 0.12..0.6, 0.7..) => Material::Glass,
        _ => Material::Brick,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_colour_of_a_material_is_taken_for_it() {
        use Material::*;
        for material in [Glass, Wood, Brick, Stone, Concrete, Foliage] {
            assert_eq!(by_colour(material.default_colour()), material);
        }
    }
}
