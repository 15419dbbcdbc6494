//! The other files that a mesh refers to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::texture::Image;
use crate::{Error, Host, Limit, Warning};

pub(super) struct Files<'a> {
    pub host: &'a dyn Host,
    missing: BTreeSet<String>,
    unread: BTreeSet<String>,
    undefined: BTreeSet<String>,
    /// The textures that have been asked for, by name.
    images: BTreeMap<String, Option<Arc<Image>>>,
}

impl<'a> Files<'a> {
    pub(super) fn new(host: &'a dyn Host) -> Self {
        let (missing, unread, undefined, images) = Default::default();
        Self { host, missing, unread, undefined, images }
    }

    /// An address, a drive or a share is never followed: it is of its maker's machine. The file is then sought by its
    /// name alone, as is one that has been moved.
    pub(super) fn read(&mut self, reference: &str) -> Option<Vec<u8>> {
        let path = reference.replace('\\', "/");
        let name = path.rsplit(['/', ':']).next().unwrap_or_default();
        let relative = (!path.starts_with('/') && !path.contains(':')).then(|| path.clone());
        let nearby = ["", "textures/", "Textures/"].map(|folder| format!("{folder}{name}"));
        let bytes = relative.into_iter().chain(nearby).find_map(|path| self.host.file(&path));
        self.missing.extend(bytes.is_none().then(|| reference.to_owned()));
        bytes
    }

    /// Notes the materials that the libraries read so far lack, unless a missing file explains that.
    pub(super) fn note_undefined<'n>(&mut self, materials: impl Iterator<Item = &'n str>) {
        if self.missing.is_empty() {
            self.undefined.extend(materials.map(str::to_owned));
        }
    }

    /// Decodes textures, each by a name and with its bytes unless they are missing. All are measured first.
    pub(super) fn decode(
        &mut self,
        mut each: impl FnMut(&mut Self, &mut Visit<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut pixels = 0;
        each(self, &mut |_, _, bytes| {
            pixels += Image::pixels_in(bytes);
            Limit::Pixels.check(pixels)
        })?;
        each(self, &mut |files, name, bytes| {
            let image = Image::decode(bytes).map(Arc::new);
            files.unread.extend(image.is_none().then(|| name.to_owned()));
            files.images.insert(name.to_owned(), image);
            crate::proceed(files.host, 0.0)
        })
    }

    pub(super) fn image(&self, name: &str) -> Option<Arc<Image>> {
        self.images.get(name)?.clone()
    }

    pub(super) fn into_warnings(self) -> Vec<Warning> {
        let listed = |names: BTreeSet<_>| (!names.is_empty()).then(|| names.into_iter().collect());
        let warnings = [
            listed(self.missing).map(Warning::MissingFiles),
            listed(self.unread).map(Warning::UnreadTextures),
            listed(self.undefined).map(Warning::UndefinedMaterials),
        ];
        warnings.into_iter().flatten().collect()
    }
}

/// Takes a texture's name and bytes.
pub(super) type Visit<'a> = dyn FnMut(&mut Files<'_>, &str, &[u8]) -> Result<(), Error> + 'a;
