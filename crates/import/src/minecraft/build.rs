//! The blocks of a build, as a sparse grid of 8³ chunks.

use ejecta_octree::Region;
use glam::IVec3;
use rustc_hash::FxHashMap;

use super::state::State;
use crate::{Error, Limit};

/// The index of no state.
pub(super) const AIR: u16 = 0;

pub(super) struct Build {
    pub states: Vec<State>,
    indices: FxHashMap<State, u16>,
    /// In the order in which they were first written, each with its lowest cell.
    chunks: Vec<(IVec3, Box<[u16; 512]>)>,
    places: FxHashMap<IVec3, usize>,
    latest: usize,
}

fn within_chunk(place: IVec3) -> usize {
    ((place.y & 7) << 6 | (place.z & 7) << 3 | (place.x & 7)) as usize
}

impl Build {
    pub(super) fn new() -> Self {
        let (indices, chunks, places) = Default::default();
        Self { states: vec![State::parse("air")], indices, chunks, places, latest: 0 }
    }

    /// The index of a state, which is [`AIR`] for all that make no voxels.
    pub(super) fn intern(&mut self, state: State) -> Result<u16, Error> {
        if let Some(&index) = self.indices.get(&state).or(state.is_empty().then_some(&AIR)) {
            return Ok(index);
        }
        if state.name.len() > usize::from(u8::MAX) {
            return Err(Error::Damaged("the name of a block is longer than 255 bytes".into()));
        }
        Limit::States.check(self.states.len() as u64)?;
        self.indices.insert(state.clone(), self.states.len() as u16);
        self.states.push(state);
        Ok(self.states.len() as u16 - 1)
    }

    /// Air is not written, so it never takes the place of a block.
    #[inline]
    pub(super) fn set(&mut self, place: IVec3, state: u16) -> Result<(), Error> {
        if state != AIR {
            if self.chunks.get(self.latest).is_none_or(|(corner, _)| *corner != place & !7) {
                self.latest = *self.places.entry(place & !7).or_insert(self.chunks.len());
                if self.latest == self.chunks.len() {
                    Limit::Chunks.check(self.latest as u64 + 1)?;
                    self.chunks.push((place & !7, Box::new([AIR; 512])));
                }
            }
            self.chunks[self.latest].1[within_chunk(place)] = state;
        }
        Ok(())
    }

    pub(super) fn get(&self, place: IVec3) -> u16 {
        self.places.get(&(place & !7)).map_or(AIR, |&chunk| self.chunks[chunk].1[within_chunk(place)])
    }

    pub(super) fn state_at(&self, place: IVec3) -> &State {
        &self.states[usize::from(self.get(place))]
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = (IVec3, u16)> {
        self.chunks.iter().flat_map(|(corner, cells)| {
            let filled = (0..).zip(cells.iter()).filter(|&(_, &state)| state != AIR);
            filled.map(move |(index, &state)| {
                (corner + IVec3::new(index & 7, index >> 6, index >> 3 & 7), state)
            })
        })
    }

    pub(super) fn count(&self) -> u64 {
        self.census().iter().sum()
    }

    /// How many blocks have each state.
    pub(super) fn census(&self) -> Vec<u64> {
        let mut census = vec![0; self.states.len()];
        self.blocks().for_each(|(_, state)| census[usize::from(state)] += 1);
        census
    }

    pub(super) fn bounds(&self) -> Option<Region> {
        let (min, max) = self
            .blocks()
            .fold((IVec3::MAX, IVec3::MIN), |(min, max), (place, _)| (min.min(place), max.max(place)));
        (!self.chunks.is_empty()).then(|| Region::between(min.into(), max.into()))
    }
}
