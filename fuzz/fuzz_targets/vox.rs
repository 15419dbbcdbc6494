//! Whatever is read as a `.vox` file is a valid tree at the origin, and survives being written and read again.

#![no_main]

use ejecta_formats::vox;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(vox::Scene { model, layout, .. }) = vox::read(bytes, &[]) else { return };
    model.tree.validate().unwrap();
    assert!(model.tree.bounding_box().is_none_or(|bounds| bounds.min == [0; 3]));

    let mut written = Vec::new();
    vox::write_like(&mut written, &model, &[], Some(&layout)).unwrap();
    assert_eq!(vox::read(&written, &[]).unwrap().model.content_hash(), model.content_hash());
});
