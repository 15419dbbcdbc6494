//! Node IDs and sets of them.

use std::fmt;

/// What a node is, in one byte: 0 has children, 1 is detached, 2 is empty, and 3 to 255 are palette entries.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Id(u8);

impl Id {
    /// An inner node.
    pub const HAS_CHILDREN: Self = Self(0);
    /// A slot that a merge or an edit has freed. No node that can be reached has it.
    pub const DETACHED: Self = Self(1);
    /// Air.
    pub const EMPTY: Self = Self(2);

    /// The ID with this number.
    #[inline]
    pub const fn new(number: u8) -> Self {
        Self(number)
    }

    /// Its number.
    #[inline]
    pub const fn get(self) -> u8 {
        self.0
    }

    /// Its number, for tables of 256.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether it names a palette entry.
    #[inline]
    pub const fn is_solid(self) -> bool {
        self.0 > Self::EMPTY.0
    }

    /// Whether a leaf can have it: it is empty or solid.
    #[inline]
    pub const fn is_leaf(self) -> bool {
        self.0 >= Self::EMPTY.0
    }

    /// The leaf that eight siblings merge into, if they are equal leaves: one comparison of a `u64`.
    #[inline]
    pub(crate) fn merged(siblings: [Self; 8]) -> Option<Self> {
        let first = siblings[0];
        let equal = u64::from_ne_bytes(siblings.map(Self::get)) == u64::from_ne_bytes([first.0; 8]);
        (equal && first.is_leaf()).then_some(first)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::HAS_CHILDREN => f.write_str("has children"),
            Self::DETACHED => f.write_str("detached"),
            Self::EMPTY => f.write_str("empty"),
            Self(number) => write!(f, "solid {number}"),
        }
    }
}

/// A set of IDs, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct IdSet([u64; 4]);

impl IdSet {
    pub(crate) const SOLID: Self = Self([!0b111, u64::MAX, u64::MAX, u64::MAX]);

    /// The empty set.
    pub const fn new() -> Self {
        Self([0; 4])
    }

    /// Adds an ID.
    #[inline]
    pub fn insert(&mut self, id: Id) {
        self.0[id.index() / 64] |= 1 << (id.0 % 64);
    }

    #[inline]
    pub(crate) fn remove(&mut self, id: Id) {
        self.0[id.index() / 64] &= !(1 << (id.0 % 64));
    }

    /// Whether it holds this ID.
    #[inline]
    pub fn contains(&self, id: Id) -> bool {
        self.0[id.index() / 64] >> (id.0 % 64) & 1 != 0
    }

    /// Whether it holds nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0 == [0; 4]
    }

    /// Whether the two sets have an ID in common.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        (0..4).fold(0, |common, word| common | (self.0[word] & other.0[word])) != 0
    }

    /// Its IDs, in rising order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Id> + use<> {
        let (mut words, mut word) = (self.0, 0);
        std::iter::from_fn(move || {
            while *words.get(word)? == 0 {
                word += 1;
            }
            let bit = words[word].trailing_zeros() as usize;
            words[word] &= words[word] - 1;
            Some(Id((64 * word + bit) as u8))
        })
    }

    #[inline]
    pub(crate) fn union(&self, other: &Self) -> Self {
        Self([0, 1, 2, 3].map(|word| self.0[word] | other.0[word]))
    }

    #[inline]
    pub(crate) fn without(&self, other: &Self) -> Self {
        Self([0, 1, 2, 3].map(|word| self.0[word] & !other.0[word]))
    }

    #[inline]
    pub(crate) fn intersection(&self, other: &Self) -> Self {
        Self([0, 1, 2, 3].map(|word| self.0[word] & other.0[word]))
    }

    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

impl FromIterator<Id> for IdSet {
    fn from_iter<I: IntoIterator<Item = Id>>(ids: I) -> Self {
        let mut set = Self::new();
        ids.into_iter().for_each(|id| set.insert(id));
        set
    }
}
