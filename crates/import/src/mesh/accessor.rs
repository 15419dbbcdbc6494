//! The numbers in a glTF file's buffers. The `gltf` crate's own readers trust a file's indices, and lack quantised data.

use std::borrow::Cow;

use glam::DVec4;
use gltf::json::accessor::ComponentType;
use gltf::json::buffer::View;
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Root};

use crate::Error;

pub(super) struct Document<'a> {
    pub root: Root,
    pub buffers: Vec<Cow<'a, [u8]>>,
}

/// The thing at an index, or an error that names both.
pub(super) fn get<'a, T>(root: &'a Root, index: Index<T>, what: &str) -> Result<&'a T, Error>
where
    Root: Get<T>,
{
    root.get(index)
        .ok_or_else(|| Error::Damaged(format!("it refers to {what} {index}, which it does not have")))
}

pub(super) fn valid<T: Copy>(checked: &Checked<T>, what: &str) -> Result<T, Error> {
    match checked {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(Error::Damaged(format!("{what} is of no known kind"))),
    }
}

/// Elements in a buffer, all within it.
#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: ComponentType,
    width: usize,
    is_normalised: bool,
}

impl Elements<'_> {
    /// What it lacks is as in opaque black.
    fn at(&self, index: usize) -> DVec4 {
        let mut element = DVec4::W;
        for part in 0..self.width.min(4) {
            let (value, full) =
                match (self.component, &self.bytes[index * self.stride + part * self.component.size()..]) {
                    (ComponentType::I8, &[a, ..]) => (f64::from(a.cast_signed()), 127.0),
                    (ComponentType::U8, &[a, ..]) => (f64::from(a), 255.0),
                    (ComponentType::I16, &[a, b, ..]) => (i16::from_le_bytes([a, b]).into(), 32_767.0),
                    (ComponentType::U16, &[a, b, ..]) => (u16::from_le_bytes([a, b]).into(), 65_535.0),
                    (ComponentType::U32, &[a, b, c, d, ..]) => (u32::from_le_bytes([a, b, c, d]).into(), 1.0),
                    (ComponentType::F32, &[a, b, c, d, ..]) => (f32::from_le_bytes([a, b, c, d]).into(), 1.0),
                    _ => unreachable!("the length was checked"),
                };
            element[part] = if self.is_normalised { (value / full).max(-1.0) } else { value };
        }
        element
    }
}

/// An accessor that has been checked.
pub(super) struct Numbers<'a> {
    pub count: usize,
    /// Without any, all are zero.
    dense: Option<Elements<'a>>,
    /// The indices, ascending, and the values of those that are replaced.
    sparse: Option<(Vec<usize>, Elements<'a>)>,
}

impl Numbers<'_> {
    pub(super) fn at(&self, index: usize) -> DVec4 {
        let replaced = self
            .sparse
            .as_ref()
            .and_then(|(indices, values)| Some(values.at(indices.binary_search(&index).ok()?)));
        replaced.or_else(|| self.dense.map(|dense| dense.at(index))).unwrap_or(DVec4::W)
    }
}

impl Document<'_> {
    pub(super) fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), Error> {
        let view = get(&self.root, index, "buffer view")?;
        get(&self.root, view.buffer, "buffer")?;
        let bytes = slice(
            &self.buffers[view.buffer.value()],
            view.byte_offset.unwrap_or_default().0,
            view.byte_length.0,
        );
        let bytes =
            bytes.ok_or_else(|| Error::Damaged(format!("buffer view {index} reaches beyond its buffer")))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    pub(super) fn numbers(&self, index: Index<Accessor>) -> Result<Numbers<'_>, Error> {
        let accessor = get(&self.root, index, "accessor")?;
        let (component, width) = (
            valid(&accessor.component_type, "an accessor")?.0,
            valid(&accessor.type_, "an accessor")?.multiplicity(),
        );
        let elements =
            |view,
             offset: u64,
             count: u64,
             (component, width, is_normalised): (ComponentType, usize, bool)| {
                let ((bytes, stride), size) = (self.view(view)?, component.size() * width);
                let stride = stride.unwrap_or(size);
                let length = count
                    .checked_sub(1)
                    .map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
                let bytes = slice(bytes, offset, length).ok_or_else(|| {
                    Error::Damaged(format!("accessor {index} reaches beyond its buffer view"))
                })?;
                Ok::<_, Error>(Elements { bytes, stride, component, width, is_normalised })
            };
        let (kind, offset) =
            ((component, width, accessor.normalized), accessor.byte_offset.unwrap_or_default().0);
        let dense =
            accessor.buffer_view.map(|view| elements(view, offset, accessor.count.0, kind)).transpose()?;
        let sparse = accessor.sparse.as_ref().map(|sparse| {
            let (count, indices, values) =
                (sparse.count.0.min(accessor.count.0), &sparse.indices, &sparse.values);
            let component = valid(&indices.component_type, "an index")?.0;
            let indices = elements(indices.buffer_view, indices.byte_offset.0, count, (component, 1, false))?;
            let values = elements(values.buffer_view, values.byte_offset.0, count, kind)?;
            Ok::<_, Error>(((0..count as usize).map(|index| indices.at(index).x as usize).collect(), values))
        });
        Ok(Numbers {
            count: accessor.count.0.try_into().unwrap_or(usize::MAX),
            dense,
            sparse: sparse.transpose()?,
        })
    }
}

fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}
