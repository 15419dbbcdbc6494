//! Only Vulkan draws in the tests, so every entry point is at least translated for the other back ends.

use ejecta_shaders::{Stage, Switches};
use naga::back::{glsl, hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

fn modules() -> impl Iterator<Item = (Stage, naga::Module, ModuleInfo)> {
    Stage::ALL.into_iter().flat_map(|stage| {
        [false, true].map(|on| {
            let source = stage.source(Switches { tone_map: on, encode_srgb: on, detailed: !on });
            let module = naga::front::wgsl::parse_str(&source)
                .unwrap_or_else(|error| panic!("{stage:?}: {}", error.emit_to_string(&source)));
            let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
                .validate(&module)
                .unwrap_or_else(|error| panic!("{stage:?}: {}", error.emit_to_string(&source)));
            assert!(!module.entry_points.is_empty());
            (stage, module, info)
        })
    })
}

#[test]
fn every_stage_translates_to_hlsl() {
    for (stage, module, info) in modules() {
        let (options, pipeline) = (hlsl::Options::default(), hlsl::PipelineOptions::default());
        let mut text = String::new();
        let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None);
        let names = written.unwrap_or_else(|error| panic!("{stage:?}: {error}")).entry_point_names;
        assert!(names.iter().all(Result::is_ok), "{stage:?}: {names:?}");
    }
}

#[test]
fn every_stage_translates_to_msl() {
    for (stage, module, info) in modules() {
        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let written = msl::write_string(&module, &info, &options, &Default::default());
        let names = written.unwrap_or_else(|error| panic!("{stage:?}: {error}")).1.entry_point_names;
        assert!(names.iter().all(Result::is_ok), "{stage:?}: {names:?}");
    }
}

#[test]
fn every_entry_point_translates_to_glsl() {
    for (stage, module, info) in modules() {
        for entry in &module.entry_points {
            let options = glsl::Options { version: glsl::Version::new_gles(310), ..Default::default() };
            let pipeline = glsl::PipelineOptions {
                shader_stage: entry.stage,
                entry_point: entry.name.clone(),
                multiview: None,
            };
            let mut text = String::new();
            glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
                .and_then(|mut writer| writer.write())
                .unwrap_or_else(|error| panic!("{stage:?}, {}: {error}", entry.name));
            assert!(text.contains("void main()"));
        }
    }
}
