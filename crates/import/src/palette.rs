//! Chooses a palette for a sample of entries, and finds each other entry's place in it.

use std::collections::BTreeMap;

use ejecta_formats::MaterialSource;
use ejecta_formats::vox::MaterialRule;
use ejecta_octree::{Entry, Id, Palette};
use quantette::PaletteSize;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};
use rustc_hash::FxHashMap;

use crate::Warning;

/// The entries of a palette that has had to be reduced. The rest is left for what the player builds.
const REDUCED: usize = 220;

pub(crate) type Sourced = (Entry, MaterialSource);

/// The user's rules, and which of them have applied.
pub(crate) struct Rules<'a>(Vec<(&'a MaterialRule, bool)>);

impl<'a> Rules<'a> {
    pub(crate) fn new(rules: &'a [MaterialRule]) -> Self {
        Self(rules.iter().map(|rule| (rule, false)).collect())
    }

    /// What the last rule gives for which `ask` gives anything.
    pub(crate) fn last<T>(&mut self, ask: impl Fn(&MaterialRule) -> Option<T>) -> Option<T> {
        self.0.iter_mut().filter_map(|(rule, is_used)| ask(rule).inspect(|_| *is_used = true)).last()
    }

    pub(crate) fn unused(self) -> impl Iterator<Item = Warning> {
        self.0.into_iter().filter(|(_, is_used)| !is_used).map(|(rule, _)| Warning::UnusedRule(rule.clone()))
    }
}

pub(crate) struct Quantised {
    pub palette: Palette,
    pub sources: Vec<Sourced>,
    /// By the entries as they were before any rule by colour.
    ids: BTreeMap<Entry, Id>,
}

impl Quantised {
    /// `samples` must not be empty. If they have few enough entries, those are kept exactly.
    pub(crate) fn new(samples: &[Sourced], rules: &mut Rules<'_>) -> Self {
        let mut chosen: BTreeMap<_, _> = samples.iter().copied().collect();
        if chosen.len() > Palette::CAPACITY {
            chosen = reduce(samples);
        }
        let mut quantised = Self { palette: Palette::new(), sources: Vec::new(), ids: BTreeMap::new() };
        for (entry, mut source) in chosen {
            let mut ruled = entry;
            if let Some(material) = rules.last(|rule| rule.material_for(entry.colour, None)) {
                (ruled.material, source) = (material, MaterialSource::Rule);
            }
            quantised
                .ids
                .insert(entry, quantised.palette.add(ruled).expect("no more entries were chosen than fit"));
            quantised.sources.push((ruled, source));
        }
        quantised
    }

    /// For each entry of the palette, the name that most of its samples have.
    pub(crate) fn names(&self, samples: &[Sourced], names: &[&str]) -> Vec<(Entry, String)> {
        let (mut nearest, mut counts) = (self.cached(), BTreeMap::<_, usize>::new());
        for (&(entry, _), &name) in samples.iter().zip(names) {
            *counts.entry((nearest(entry), name)).or_default() += 1;
        }
        let mut ranked: Vec<_> = counts.into_iter().filter(|((_, name), _)| !name.is_empty()).collect();
        ranked.sort_by_key(|&((id, _), count)| (id, std::cmp::Reverse(count)));
        ranked.dedup_by_key(|((id, _), _)| *id);
        ranked
            .into_iter()
            .filter_map(|((id, name), _)| Some((self.palette.get(id)?, name.to_owned())))
            .collect()
    }

    /// The nearest colour, of the same material if there is any.
    pub(crate) fn nearest(&self, entry: Entry) -> Id {
        let distance = |other: &Entry| {
            let channels = entry.colour.into_iter().zip(other.colour).chain([(entry.glow, other.glow)]);
            (
                other.material != entry.material,
                channels.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>(),
            )
        };
        self.ids.iter().min_by_key(|(other, _)| distance(other)).map_or(Id::EMPTY, |(_, &id)| id)
    }

    /// The same for millions of entries: those that differ only in the lowest bits of their colours share a search.
    pub(crate) fn cached(&self) -> impl FnMut(Entry) -> Id {
        let mut known: FxHashMap<_, _> = self.ids.iter().map(|(&entry, &id)| (entry, id)).collect();
        move |mut entry| {
            if let Some(&id) = known.get(&entry) {
                return id;
            }
            entry.colour = entry.colour.map(|channel| channel & !3 | 2);
            *known.entry(entry).or_insert_with(|| self.nearest(entry))
        }
    }
}

/// Wu's quantiser, for each material and each of three levels of glow. They share the palette by the square roots of
/// their counts, so that a few windows keep their colours beside a large wall.
fn reduce(samples: &[Sourced]) -> BTreeMap<Entry, MaterialSource> {
    let mut classes = BTreeMap::<_, (Vec<Srgb<u8>>, _)>::new();
    for &(Entry { colour, material, glow, .. }, source) in samples {
        let level = [0, 128, 255][usize::from(glow).div_ceil(191)];
        classes.entry((material, level)).or_insert((Vec::new(), source)).0.push(colour.into());
    }
    let total: usize = classes.values().map(|(colours, _)| colours.len().isqrt()).sum();
    let (spare, mut chosen) = (REDUCED - classes.len(), BTreeMap::new());
    for ((material, glow), (colours, source)) in classes {
        let size = PaletteSize::from_usize_clamped(1 + spare * colours.len().isqrt() / total);
        let histogram =
            WuU8x3::run_slice(&colours, BinnerU8x3::rgb()).expect("a class has some samples, and under 2³²");
        let entry = |&colour: &Srgb<u8>| (Entry::new(colour.into(), material).with_glow(glow), source);
        chosen.extend(histogram.palette(size).iter().map(entry));
    }
    chosen
}
