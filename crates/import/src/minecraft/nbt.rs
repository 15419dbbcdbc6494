//! Unpacks an NBT file, and checks its frame. `fastnbt` would overflow its stack on deep nesting, and panics on a list of
//! end tags.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};

use flate2::read::MultiGzDecoder;

use crate::format::GZIP;
use crate::{Error, Limit};

const END: u8 = 0;
const COMPOUND: u8 = 10;

pub(super) fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    let mut unpacked = Vec::new();
    if bytes.starts_with(GZIP) {
        let read =
            MultiGzDecoder::new(bytes).take(Limit::UnpackedBytes.value() + 1).read_to_end(&mut unpacked);
        read.map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => Error::CutShort("its gzip stream".into()),
            _ => Error::Damaged(format!("it cannot be unpacked ({error})")),
        })?;
    }
    let nbt = if bytes.starts_with(GZIP) { Cow::Owned(unpacked) } else { Cow::Borrowed(bytes) };
    Limit::UnpackedBytes.check(nbt.len() as u64)?;
    let mut walker = Walker { unread: &nbt, names: 0 };
    if walker.take::<1>()? != [COMPOUND] {
        return Err(Error::Damaged("it does not start with a compound tag".into()));
    }
    walker.string()?;
    walker.value(COMPOUND, 0)?;
    Ok(nbt)
}

struct Walker<'a> {
    unread: &'a [u8],
    names: u64,
}

impl Walker<'_> {
    fn skip(&mut self, count: usize) -> Result<&[u8], Error> {
        self.unread.split_off(..count).ok_or_else(|| Error::CutShort("its tags".into()))
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        self.skip(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    fn length(&mut self) -> Result<usize, Error> {
        usize::try_from(i32::from_be_bytes(self.take()?))
            .map_err(|_| Error::Damaged("a list has a negative length".into()))
    }

    fn string(&mut self) -> Result<(), Error> {
        let length = u16::from_be_bytes(self.take()?);
        self.skip(length.into()).map(drop)
    }

    fn value(&mut self, tag: u8, depth: u64) -> Result<(), Error> {
        Limit::Depth.check(depth)?;
        match tag {
            1..=6 => self.skip([1, 2, 4, 8, 4, 8][usize::from(tag) - 1]).map(drop),
            7 | 11 | 12 => {
                let bytes = self.length()?.saturating_mul(if tag == 7 { 1 } else { 4 << (tag - 11) });
                self.skip(bytes).map(drop)
            }
            8 => {
                self.names += 1;
                Limit::Names.check(self.names).and(self.string())
            }
            9 => {
                let ([element], length) = (self.take()?, self.length()?);
                (0..length).try_for_each(|_| self.value(element, depth + 1))
            }
            COMPOUND => {
                let mut entries = 0;
                while let [tag @ 1..=u8::MAX] = self.take()? {
                    entries += 1;
                    Limit::Names
                        .check(entries)
                        .and(self.string())
                        .and_then(|()| self.value(tag, depth + 1))?;
                }
                Ok(())
            }
            END | 13.. => Err(Error::Damaged(format!("it has a tag of the unknown type {tag}"))),
        }
    }
}
