//! A room's colours under its lights.
//!
//! Everything is painted in the entries of the room's own palette, and each pixel notes its
//! [`Shade`]. This then makes a palette of the colours as they are lit, and for each shade a table
//! into it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use by_address::ByAddress;
use rheum_video::{Palette, Rgb, Rgbi};

use crate::game::{Gain, Scenery};

/// How many strengths a torch's light has, counting none.
pub(super) const TORCH_LEVELS: u8 = 3;
const MAX_GROUPS: usize = 80;
/// Cycling colours keep entries of their own up to here, and any more stand still.
const MAX_CYCLING_ENTRY: usize = 112;
/// When colours must be merged, one of a costume counts as this many pixels, and so does the
/// commonest of the scenery.
const WEIGHT: u64 = 200;
const INTERFACE_WEIGHT: u64 = 5000;

/// Which light a pixel is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shade(u8);

impl Shade {
    /// The pixel is where a film shows through.
    pub(super) const FILM: Self = Self(0);
    /// The pixel keeps its own colour, as text and panels do.
    pub(crate) const UNLIT: Self = Self(1);
    /// The pixel is of the room's own pictures.
    pub(crate) const SCENERY: Self = Self(2);

    fn of_group(index: usize) -> Self {
        Self(Self::SCENERY.0 + TORCH_LEVELS * (index as u8 + 1))
    }

    /// The shade in a torch's light of some level.
    pub(super) fn in_torch(self, level: u8) -> Self {
        if self.0 < Self::SCENERY.0 { self } else { Self(self.0 + level) }
    }
}

/// All that decides a lit room's palette.
#[derive(PartialEq)]
pub(crate) struct Lighting {
    scenery: ByAddress<Arc<Scenery>>,
    room: Gain,
    /// The entries of the scenery that have another light in place of the room's.
    ranges: BTreeMap<u8, Gain>,
    /// Each light that things have on top of the room's, with the entries that it falls on.
    groups: Vec<(Gain, BTreeSet<u8>)>,
    has_torch: bool,
}

impl Lighting {
    pub(crate) fn new(
        scenery: &Arc<Scenery>,
        room: Gain,
        ranges: BTreeMap<u8, Gain>,
        has_torch: bool,
    ) -> Self {
        Self { scenery: ByAddress(scenery.clone()), room, ranges, groups: Vec::new(), has_torch }
    }

    /// Makes room in the palette for some entries under a light, and gives their shade.
    pub(crate) fn add(&mut self, gain: Gain, entries: impl Iterator<Item = u8>) -> Shade {
        let index = self.groups.iter().position(|(other, _)| *other == gain);
        if index.is_none() && self.groups.len() < MAX_GROUPS {
            self.groups.push((gain, BTreeSet::new()));
        }
        let index = index.unwrap_or(self.groups.len() - 1);
        self.groups[index].1.extend(entries);
        Shade::of_group(index)
    }

    /// Each shade that a pixel can have, with the gain and the weight of every entry in it.
    fn shades(&self) -> Vec<(Shade, [(Gain, u64); 256])> {
        let palette = &self.scenery.palette;
        let by_entry = |of: &dyn Fn(u8) -> (Gain, u64)| std::array::from_fn(|it| of(it as u8));
        let weigh = |entries: &BTreeSet<u8>, it| u64::from(entries.contains(&it));
        let unlit = |it| (Gain::UNITY, weigh(&palette.interface_entries, it) * INTERFACE_WEIGHT);
        let mut shades = vec![(Shade::UNLIT, by_entry(&unlit))];
        for level in 0..if self.has_torch { TORCH_LEVELS } else { 1 } {
            let lifted = |gain: Gain| gain.lifted(level.into(), (TORCH_LEVELS - 1).into());
            let scenery = |it: u8| {
                let gain = self.ranges.get(&it).unwrap_or(&self.room);
                (lifted(*gain), palette.own_counts[usize::from(it)].min(WEIGHT))
            };
            shades.push((Shade::SCENERY.in_torch(level), by_entry(&scenery)));
            for (index, (gain, entries)) in self.groups.iter().enumerate() {
                let of_things = |it| (lifted(self.room).times(*gain), weigh(entries, it) * WEIGHT);
                shades.push((Shade::of_group(index).in_torch(level), by_entry(&of_things)));
            }
        }
        shades
    }
}

/// The palette of a [`Lighting`].
pub(super) struct LitPalette {
    pub(super) lighting: Lighting,
    colours: Vec<Rgb>,
    /// By shade, the entry here for each of the room's own.
    tables: Vec<[u8; 256]>,
    /// For each entry from the 17th on that follows a cycle, the room's entry and its gain.
    cycling: Vec<(u8, Gain)>,
}

impl LitPalette {
    pub(super) fn new(lighting: Lighting) -> Self {
        let (own, shades) = (&lighting.scenery.palette.palette, lighting.shades());
        let mut colours = Rgbi::palette().to_vec();
        let (mut cycling, mut placed, mut steady) = (Vec::new(), Vec::new(), Vec::new());
        for &(shade, ref entries) in &shades {
            let has_own = |&(entry, &(_, weight)): &(u8, _)| {
                weight > 0 && (shade != Shade::UNLIT || usize::from(entry) >= Rgbi::palette().len())
            };
            for (entry, &(gain, weight)) in (0..=u8::MAX).zip(entries).filter(has_own) {
                let cycles = own.cycles.iter().any(|cycle| cycle.indices().contains(&entry));
                let colour = gain.apply(own.base[usize::from(entry)]);
                if cycles && colours.len() < MAX_CYCLING_ENTRY {
                    placed.push((shade, entry, colours.len()));
                    colours.push(colour);
                    cycling.push((entry, gain));
                } else {
                    steady.push((shade, entry, colour, weight));
                }
            }
        }
        let (first_steady, free) = (colours.len(), 256 - colours.len());
        if steady.len() <= free {
            // Each keeps its entry as the light changes, so a VGA need only load its DAC.
            for (shade, entry, colour, _) in steady {
                placed.push((shade, entry, colours.len()));
                colours.push(colour);
            }
        } else {
            let mut tally = BTreeMap::<Rgb, u64>::new();
            for (.., colour, weight) in steady {
                *tally.entry(colour).or_default() += weight;
            }
            colours.extend(Palette::choose(tally, free));
        }

        let still: Vec<_> = (0..Rgbi::palette().len()).chain(first_steady..colours.len()).collect();
        let among: Vec<_> = still.iter().map(|&entry| colours[entry]).collect();
        let count = shades.iter().map(|(shade, _)| usize::from(shade.0) + 1).max().unwrap_or(0);
        let mut tables = vec![[0; 256]; count];
        for (shade, entries) in &shades {
            let lit = entries.iter().zip(own.base).map(|((gain, _), colour)| gain.apply(colour));
            let nearest = Palette::nearest(&among, lit);
            tables[usize::from(shade.0)] = std::array::from_fn(|it| still[nearest[it]] as u8);
        }
        for (shade, entry, place) in placed {
            tables[usize::from(shade.0)][usize::from(entry)] = place as u8;
        }
        Self { lighting, colours, tables, cycling }
    }

    /// The colours at the moment of the room's `own` palette, with its cycles and its fade.
    pub(super) fn palette(&self, own: &Palette) -> Palette {
        let (mut lit, cycled) = (Palette::new(&self.colours), own.cycled());
        for (colour, (entry, gain)) in
            lit.base[Rgbi::palette().len()..].iter_mut().zip(&self.cycling)
        {
            *colour = gain.apply(cycled[usize::from(*entry)]);
        }
        Palette { fade: own.fade, ..lit }
    }

    pub(super) fn entry(&self, own: u8, shade: Shade) -> u8 {
        self.tables.get(usize::from(shade.0)).map_or(0, |table| table[usize::from(own)])
    }
}
