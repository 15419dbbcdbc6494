//! Whatever is read as a save holds valid trees, and is either refused by the simulation or runs.
//!
//! No mutation gets past a checksum and compression, so the input is also used to patch the sections of a real save,
//! which is then framed again: five bytes give a section, a place in it, what to do there, and a value.

#![no_main]

use std::io::{Read, Write};
use std::sync::LazyLock;

use ejecta_formats::save;
use ejecta_sim::{Command, World};
use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};

const SAMPLE: &[u8] = include_bytes!("../../crates/formats/tests/version-1.ejecta");

/// A tag, and the bytes that the section unpacks to.
type Section = (&'static [u8], Vec<u8>);

static SECTIONS: LazyLock<Vec<Section>> = LazyLock::new(|| {
    let (mut rest, mut sections) = (&SAMPLE[20..SAMPLE.len() - 4], Vec::new());
    while !rest.is_empty() {
        let (packed, after) =
            rest[20..].split_at(u64::from_le_bytes(rest[12..20].try_into().unwrap()) as usize);
        let mut content = Vec::new();
        DeflateDecoder::new(packed).read_to_end(&mut content).unwrap();
        sections.push((&rest[..4], content));
        rest = after;
    }
    sections
});

fn patched(patches: &[[u8; 5]]) -> Vec<u8> {
    let mut sections = SECTIONS.clone();
    for &[section, low, high, action, value] in patches {
        let (_, content) = &mut sections[usize::from(section) % SECTIONS.len()];
        let place = usize::from(u16::from_le_bytes([low, high])) % (content.len() + 1);
        match action % 4 {
            0 if place < content.len() => _ = content.remove(place),
            1 | 2 if place < content.len() => content[place] = value,
            _ => content.insert(place, value),
        }
    }
    let mut file = SAMPLE[..20].to_vec();
    for (tag, content) in sections {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::none());
        encoder.write_all(&content).unwrap();
        let packed = encoder.finish().unwrap();
        let lengths = [content.len(), packed.len()].map(|length| (length as u64).to_le_bytes());
        file.extend([tag, lengths.as_flattened(), &packed].concat());
    }
    let length = file.len() as u64 + 4;
    file[12..20].copy_from_slice(&length.to_le_bytes());
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for file in [bytes, &patched(bytes.as_chunks().0)] {
        let Ok(save::Save { state, .. }) = save::read(file) else { continue };
        let models = state.bodies.iter().map(|body| &body.model).chain([&state.model]);
        models.for_each(|model| model.tree.validate().unwrap());
        if let Ok(mut world) = World::from_state(state) {
            world.apply(&Command::Step(2)).unwrap();
        }
    }
});
