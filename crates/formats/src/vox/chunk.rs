//! The container: a header, then chunks, each a name, two lengths and content. Numbers are little-endian.

use super::ReadError;
use crate::{Format, Warning};

/// A name, the length of the content and the length of the children.
pub(super) const HEADER_BYTES: usize = 12;

/// A chunk, with a cursor over its content.
pub(super) struct Chunk<'a> {
    pub(super) name: [u8; 4],
    offset: usize,
    pub(super) unread: &'a [u8],
    child_bytes: usize,
}

/// The chunks within `MAIN`, in the file's order.
pub(super) struct Chunks<'a> {
    pub(super) version: u32,
    file: &'a [u8],
    start: usize,
    position: usize,
    stated_bytes: usize,
}

impl<'a> Chunks<'a> {
    pub(super) fn open(file: &'a [u8]) -> Result<Self, ReadError> {
        let (words, _) = Format::Vox.strip_magic(file)?.as_chunks::<4>();
        let Some(&[version, name, content_bytes, child_bytes]) = words.first_chunk() else {
            return Err(ReadError::CutShort("its header".into()));
        };
        let main = Chunk { name: *b"MAIN", offset: 8, unread: &[], child_bytes: 0 };
        if name != main.name {
            return Err(main.fault(format!("it is named \"{}\"", name.escape_ascii())));
        }
        let start = main.offset + HEADER_BYTES;
        // MAIN has no content of its own, so a length in either field is a claim about its children.
        let stated_bytes =
            u32::from_le_bytes(child_bytes).saturating_add(u32::from_le_bytes(content_bytes)) as usize;
        Ok(Self { version: u32::from_le_bytes(version), file, start, position: start, stated_bytes })
    }

    pub(super) fn next(&mut self) -> Result<Option<Chunk<'a>>, ReadError> {
        if self.position == self.file.len() {
            return Ok(None);
        }
        // Some writers leave a placeholder for the length of MAIN, so whole chunks are read even past it.
        match self.peek() {
            Ok(chunk) => {
                self.position += HEADER_BYTES + chunk.unread.len() + chunk.child_bytes;
                Ok(Some(chunk))
            }
            Err(_) if self.stated_bytes > 0 && self.position - self.start == self.stated_bytes => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Whether the chunks ended where the header and the file said that they would.
    pub(super) fn finish(self) -> Option<Warning> {
        let found = self.position - self.start;
        if found != self.stated_bytes {
            Some(Warning::WrongLength { stated: self.stated_bytes as u64, found: found as u64 })
        } else {
            (self.position < self.file.len()).then(|| Warning::TrailingBytes(self.file.len() - self.position))
        }
    }

    fn peek(&self) -> Result<Chunk<'a>, ReadError> {
        let offset = self.position;
        let Some(&[name, content_bytes, child_bytes]) = self.file[offset..].as_chunks::<4>().0.first_chunk()
        else {
            return Err(ReadError::CutShort(format!("the header of the chunk at byte {offset}")));
        };
        let [content_bytes, child_bytes] =
            [content_bytes, child_bytes].map(|n| u32::from_le_bytes(n) as usize);
        let chunk = Chunk { name, offset, unread: &[], child_bytes };
        if !name.iter().all(|letter| (b' '..=b'~').contains(letter)) {
            return Err(chunk.fault("that is not a name, so the length of the chunk before it may be wrong"));
        }
        match self.file[offset + HEADER_BYTES..].split_at_checked(content_bytes) {
            Some((unread, rest)) if rest.len() >= child_bytes => Ok(Chunk { unread, ..chunk }),
            _ => Err(ReadError::CutShort(format!("the {} chunk at byte {offset}", name.escape_ascii()))),
        }
    }
}

impl<'a> Chunk<'a> {
    pub(super) fn fault(&self, fault: impl Into<String>) -> ReadError {
        let name = self.name.escape_ascii().to_string();
        ReadError::BadChunk { name, offset: self.offset, fault: fault.into() }
    }

    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8], ReadError> {
        self.unread.split_off(..count).ok_or_else(|| self.too_short())
    }

    pub(super) fn rest(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.unread)
    }

    pub(super) fn int(&mut self) -> Result<i32, ReadError> {
        let (word, rest) = self.unread.split_first_chunk().ok_or_else(|| self.too_short())?;
        self.unread = rest;
        Ok(i32::from_le_bytes(*word))
    }

    /// A count of items that each take at least `item_bytes`, all of which the chunk has room for.
    pub(super) fn count(&mut self, item_bytes: usize) -> Result<usize, ReadError> {
        let count = usize::try_from(self.int()?).ok();
        count.filter(|&count| count <= self.unread.len() / item_bytes).ok_or_else(|| self.too_short())
    }

    pub(super) fn string(&mut self) -> Result<&'a [u8], ReadError> {
        let length = self.count(1)?;
        self.bytes(length)
    }

    /// Reads a dictionary, and returns the value of each of `keys` that it has.
    pub(super) fn dictionary<const N: usize>(
        &mut self,
        keys: [&str; N],
    ) -> Result<[Option<&'a str>; N], ReadError> {
        let mut values = [None; N];
        for (index, value) in self.raw_dictionary(keys)?.into_iter().enumerate() {
            let text = value.map(str::from_utf8).transpose();
            values[index] =
                text.map_err(|_| self.fault(format!("its {} is not text", keys[index])))?.map(trimmed);
        }
        Ok(values)
    }

    /// The same for values that need not be UTF-8.
    pub(super) fn raw_dictionary<const N: usize>(
        &mut self,
        keys: [&str; N],
    ) -> Result<[Option<&'a [u8]>; N], ReadError> {
        let mut values = [None; N];
        for _ in 0..self.count(8)? {
            let (key, value) = (self.string()?, self.string()?);
            if let Some(index) = keys.iter().position(|wanted| wanted.as_bytes() == key) {
                values[index] = Some(value);
            }
        }
        Ok(values)
    }

    /// Checks that nothing is left over: a length that is too long would swallow the next chunk unnoticed.
    pub(super) fn finish(self) -> Result<(), ReadError> {
        match self.unread.len() + self.child_bytes {
            0 => Ok(()),
            excess => Err(self.fault(format!("its length is {excess} bytes more than what it holds"))),
        }
    }

    fn too_short(&self) -> ReadError {
        self.fault("its length is less than what it claims to hold")
    }
}

/// Writers in C may count a string's terminator.
pub(super) fn trimmed(text: &str) -> &str {
    text.trim_end_matches('\0').trim()
}
