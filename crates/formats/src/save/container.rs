//! The frame of a save: a header, named and compressed sections, and a checksum.
//!
//! ```text
//! magic (8) | version (4) | file length (8) | section … | CRC-32 of all before it (4)
//! section:    tag (4) | unpacked length (8) | packed length (8) | raw deflate stream
//! ```

use std::cell::OnceCell;
use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

use super::{MAX_UNPACKED_BYTES, ReadError, VERSION};
use crate::Format;

/// A section's name. One that starts with a capital is essential: a reader that does not know it must give up.
pub(super) type Tag = [u8; 4];

const HEADER_BYTES: usize = 8 + 4 + 8;
const CHECKSUM_BYTES: usize = 4;

/// A section that claims more is measured before memory is spent on it.
const TRUSTED_BYTES: u64 = 1 << 26;

#[derive(Default)]
pub(super) struct Writer {
    sections: Vec<u8>,
    unpacked_bytes: u64,
}

impl Writer {
    pub(super) fn section(&mut self, tag: Tag, content: &impl Serialize) -> io::Result<()> {
        let unpacked = postcard::to_stdvec(content).map_err(io::Error::other)?;
        self.unpacked_bytes += unpacked.len() as u64;
        if self.unpacked_bytes > MAX_UNPACKED_BYTES {
            return Err(io::Error::other(
                "the world packs to more than the 1 GiB that a save may hold; make it smaller",
            ));
        }
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(4));
        encoder.write_all(&unpacked)?;
        let packed = encoder.finish()?;
        self.sections.extend(tag);
        self.sections.extend(
            [unpacked.len(), packed.len()].map(|length| (length as u64).to_le_bytes()).as_flattened(),
        );
        self.sections.extend(packed);
        Ok(())
    }

    pub(super) fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        let length = (HEADER_BYTES + self.sections.len() + CHECKSUM_BYTES) as u64;
        let mut checksum = crc32fast::Hasher::new();
        for part in [Format::Ejecta.magic(), &VERSION.to_le_bytes(), &length.to_le_bytes(), &self.sections] {
            checksum.update(part);
            out.write_all(part)?;
        }
        out.write_all(&checksum.finalize().to_le_bytes())
    }
}

/// The sections of a file whose frame is sound.
pub(super) struct Sections<'a>(Vec<Section<'a>>);

struct Section<'a> {
    tag: Tag,
    unpacked_bytes: u64,
    packed: &'a [u8],
    /// Kept, so that what is decoded can borrow from it instead of doubling it.
    unpacked: OnceCell<Option<Vec<u8>>>,
}

impl<'a> Sections<'a> {
    /// Checks the frame, and keeps the sections that are `known`.
    pub(super) fn open(file: &'a [u8], known: &[Tag]) -> Result<Self, ReadError> {
        let mut rest = check_frame(file)?;
        let mut sections = Vec::<Section<'_>>::new();
        while !rest.is_empty() {
            let section =
                Section::take(&mut rest).ok_or_else(|| ReadError::Invalid("its list of sections".into()))?;
            if sections.iter().any(|earlier| earlier.tag == section.tag) {
                return Err(ReadError::Invalid(format!("a second {}", describe(section.tag))));
            } else if known.contains(&section.tag) {
                sections.push(section);
            } else if !section.tag[0].is_ascii_lowercase() {
                return Err(ReadError::TooNew(format!("a {}", describe(section.tag))));
            }
        }
        if sections.iter().map(|section| u128::from(section.unpacked_bytes)).sum::<u128>()
            > MAX_UNPACKED_BYTES.into()
        {
            return Err(ReadError::TooLarge);
        }
        Ok(Self(sections))
    }

    pub(super) fn optional<'s, T: Deserialize<'s>>(&'s self, tag: Tag) -> Result<Option<T>, ReadError> {
        let decode = |section: &'s Section<'_>| match postcard::take_from_bytes(section.unpacked()?) {
            Ok((content, [])) => Some(content),
            _ => None,
        };
        let section = self.0.iter().find(|section| section.tag == tag);
        section.map(|section| decode(section).ok_or_else(|| invalid(tag))).transpose()
    }

    pub(super) fn required<'s, T: Deserialize<'s>>(&'s self, tag: Tag) -> Result<T, ReadError> {
        self.optional(tag)?.ok_or_else(|| ReadError::Invalid(format!("a missing {}", describe(tag))))
    }
}

pub(super) fn invalid(tag: Tag) -> ReadError {
    ReadError::Invalid(format!("its {}", describe(tag)))
}

fn describe(tag: Tag) -> String {
    format!("{} section", tag.escape_ascii())
}

/// Returns what lies between the header and the checksum. The version is checked last, so that a damaged one is not
/// taken for a newer one; every version keeps this frame.
fn check_frame(file: &[u8]) -> Result<&[u8], ReadError> {
    let mut rest = Format::Ejecta.strip_magic(file)?;
    let version = u32::from_le_bytes(take(&mut rest).ok_or(ReadError::CutShort)?);
    let length = u64::from_le_bytes(take(&mut rest).ok_or(ReadError::CutShort)?);
    let (sections, &checksum) = rest.split_last_chunk::<CHECKSUM_BYTES>().ok_or(ReadError::CutShort)?;
    if (file.len() as u64) < length {
        Err(ReadError::CutShort)
    } else if crc32fast::hash(&file[..file.len() - CHECKSUM_BYTES]) != u32::from_le_bytes(checksum) {
        Err(ReadError::Damaged)
    } else if version != VERSION {
        Err(ReadError::TooNew(format!("version {version}")))
    } else {
        Ok(sections)
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

impl<'a> Section<'a> {
    fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let tag = take(bytes)?;
        let unpacked_bytes = u64::from_le_bytes(take(bytes)?);
        let packed_bytes = usize::try_from(u64::from_le_bytes(take(bytes)?)).ok()?;
        Some(Self {
            tag,
            unpacked_bytes,
            packed: bytes.split_off(..packed_bytes)?,
            unpacked: OnceCell::new(),
        })
    }

    fn unpacked(&self) -> Option<&[u8]> {
        self.unpacked.get_or_init(|| self.unpack()).as_deref()
    }

    fn unpack(&self) -> Option<Vec<u8>> {
        let claimed = self.unpacked_bytes;
        let decoder = || DeflateDecoder::new(self.packed).take(claimed + 1);
        if claimed > TRUSTED_BYTES && io::copy(&mut decoder(), &mut io::sink()).ok()? != claimed {
            return None;
        }
        let mut unpacked = Vec::with_capacity(claimed as usize);
        (decoder().read_to_end(&mut unpacked).ok()? as u64 == claimed).then_some(unpacked)
    }
}
