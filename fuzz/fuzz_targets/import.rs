//! Whatever is read as a mesh or a Minecraft build is a valid tree at the origin. A build need not be compressed, so
//! its checksum is not in the way.

#![no_main]

use ejecta_import::{Format, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(format) = Format::detect(bytes, "input".as_ref()) else { return };
    let mut options = Options::default();
    (options.height, options.solid, options.block) = (Some(1.0), bytes.len().is_multiple_of(2), Some(4));
    let Ok(imported) = ejecta_import::read(bytes, format, &options, &()) else { return };
    imported.model.tree.validate().unwrap();
    assert_eq!(imported.model.tree.bounding_box().unwrap().min, [0; 3]);
});
