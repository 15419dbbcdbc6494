//! The materials of a glTF file, with their textures.

use std::collections::BTreeSet;

use glam::{Affine2, Mat2, Vec2};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Image, Index, Material, Root};

use super::accessor::{Document, get};
use super::files::Files;
use super::surface::{Alpha, Surface};
use super::texture::{Texture, Wrap};
use crate::Error;

/// A surface for each material and one for none, each with the set of coordinates that its colour uses.
pub(super) fn read(document: &Document<'_>, files: &mut Files<'_>) -> Result<Vec<(Surface, u32)>, Error> {
    let root = &document.root;
    let used = root.materials.iter().flat_map(textures_of).flatten().map(|info| image_of(root, info));
    let used: BTreeSet<_> = used.filter_map(Result::transpose).collect::<Result<_, _>>()?;
    files.decode(|files, visit| {
        used.iter().try_for_each(|&index| match get(root, index, "image")? {
            Image { buffer_view: Some(view), .. } => {
                visit(files, &name_of(root, index), document.view(*view)?.0)
            }
            Image { uri: Some(uri), .. } => super::gltf::fetch(uri, files)?
                .map_or(Ok(()), |bytes| visit(files, &name_of(root, index), &bytes)),
            _ => Ok(()),
        })
    })?;
    let surfaces = root.materials.iter().map(|material| surface(root, material, files));
    surfaces.chain([Ok((Surface::new(""), 0))]).collect()
}

/// Those of colour, emission and metalness.
fn textures_of(material: &Material) -> [Option<&Info>; 3] {
    let glossy = material.extensions.as_ref().and_then(|it| it.pbr_specular_glossiness.as_ref());
    let pbr = &material.pbr_metallic_roughness;
    let colour = glossy.map_or(&pbr.base_color_texture, |glossy| &glossy.diffuse_texture);
    [colour.as_ref(), material.emissive_texture.as_ref(), pbr.metallic_roughness_texture.as_ref()]
}

/// A texture in WebP or KTX2 names its image in an extension.
fn image_of(root: &Root, info: &Info) -> Result<Option<Index<Image>>, Error> {
    let texture = get(root, info.index, "texture")?;
    let others =
        texture.extensions.iter().flat_map(|it| it.others.values()).filter_map(|it| it["source"].as_u64());
    let own = Some(texture.source).filter(|source| source.value() != u32::MAX as usize);
    Ok(own.into_iter().chain(others.map(|source| Index::new(source as u32))).next())
}

fn name_of(root: &Root, index: Index<Image>) -> String {
    let uri = root.get(index).and_then(|image| image.uri.clone()).filter(|uri| !uri.starts_with("data:"));
    uri.unwrap_or_else(|| format!("image {index}"))
}

fn texture(root: &Root, info: Option<&Info>, files: &Files<'_>) -> Result<Option<Texture>, Error> {
    let Some(info) = info else { return Ok(None) };
    let Some(image) = image_of(root, info)?.and_then(|index| files.image(&name_of(root, index))) else {
        return Ok(None);
    };
    let sampler =
        get(root, info.index, "texture")?.sampler.map(|sampler| get(root, sampler, "sampler")).transpose()?;
    let wrap = sampler.map_or([Wrap::Repeat; 2], |sampler| {
        [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        })
    });
    let transform = info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref()).map_or(
        Affine2::IDENTITY,
        |it| {
            // The picture turns anticlockwise, and its v runs down.
            let (sin, cos) = libm::sincosf(it.rotation.0);
            let turned =
                Mat2::from_cols(Vec2::new(cos, -sin) * it.scale.0[0], Vec2::new(sin, cos) * it.scale.0[1]);
            Affine2::from_mat2_translation(turned, it.offset.0.into())
        },
    );
    Ok(Some(Texture { image, transform, wrap }))
}

fn surface(root: &Root, material: &Material, files: &Files<'_>) -> Result<(Surface, u32), Error> {
    let (pbr, extensions) = (&material.pbr_metallic_roughness, material.extensions.as_ref());
    let glossy = extensions.and_then(|it| it.pbr_specular_glossiness.as_ref());
    let infos = textures_of(material);
    let [colour, emission, metalness] = infos.map(|info| texture(root, info, files));
    let [colour, emission, metalness] = [colour?, emission?, metalness?];
    // A factor of 1 beside a texture says nothing by itself.
    let is_lost = |index: usize, texture: &Option<Texture>| infos[index].is_some() && texture.is_none();
    let mut surface = Surface::new(material.name.as_deref().unwrap_or_default());
    surface.colour =
        (glossy.map_or(pbr.base_color_factor.0, |glossy| glossy.diffuse_factor.0).into(), colour);
    if !is_lost(1, &emission) {
        surface.emission = (material.emissive_factor.0.into(), emission);
    }
    if !is_lost(2, &metalness)
        && glossy.is_none()
        && !extensions.is_some_and(|it| it.others.contains_key("KHR_materials_unlit"))
    {
        surface.metalness = (pbr.metallic_factor.0, metalness);
    }
    surface.alpha = match material.alpha_mode {
        Valid(AlphaMode::Mask) => Alpha::Mask(material.alpha_cutoff.unwrap_or_default().0),
        Valid(AlphaMode::Blend) => Alpha::Blend,
        _ => Alpha::Ignored,
    };
    surface.transmission =
        extensions.and_then(|it| it.transmission.as_ref()).map_or(0.0, |it| it.transmission_factor.0);
    let set = |info: &Info| {
        info.extensions
            .as_ref()
            .and_then(|it| it.texture_transform.as_ref()?.tex_coord)
            .unwrap_or(info.tex_coord)
    };
    Ok((surface, infos.into_iter().flatten().next().map_or(0, set)))
}
