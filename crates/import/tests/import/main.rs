//! Meshes and Minecraft builds, from files that the tests make.

mod gltf;
mod minecraft;
mod obj;
mod walls;

use std::collections::BTreeMap;

use ejecta_import::{Error, Format, Host, Imported, Options};
use ejecta_octree::Entry;

/// A folder, which also notes what it is asked for.
#[derive(Default)]
struct Folder(BTreeMap<&'static str, Vec<u8>>, std::sync::Mutex<Vec<String>>);

impl Host for Folder {
    fn file(&self, path: &str) -> Option<Vec<u8>> {
        self.1.lock().unwrap().push(path.to_owned());
        self.0.get(path).cloned()
    }
}

fn read_in(
    folder: &Folder,
    bytes: impl AsRef<[u8]>,
    set: impl FnOnce(&mut Options),
) -> Result<Imported, Error> {
    let mut options = Options::default();
    set(&mut options);
    ejecta_import::read(
        bytes.as_ref(),
        Format::detect(bytes.as_ref(), "model".as_ref()).unwrap(),
        &options,
        folder,
    )
}

fn read(bytes: impl AsRef<[u8]>, set: impl FnOnce(&mut Options)) -> Imported {
    read_in(&Folder::default(), bytes, set).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read_in(&Folder::default(), bytes, |_| {}).unwrap_err().to_string()
}

fn size(imported: &Imported) -> [i32; 3] {
    imported.model.tree.bounding_box().unwrap().max
}

fn at(imported: &Imported, voxel: [i32; 3]) -> Option<Entry> {
    imported.model.palette.get(imported.model.tree.get(voxel))
}

/// Two pixels a side: red and green above, and blue and a hole below.
fn quarters() -> Vec<u8> {
    png([[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [9, 9, 9, 0]])
}

fn png(pixels: [[u8; 4]; 4]) -> Vec<u8> {
    let pixels = pixels.concat();
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_raw(2, 2, pixels).unwrap().write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}
