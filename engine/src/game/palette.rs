//! How the frame's 256 colours are shared out in each room.
//!
//! ```text
//! 0            16                     up to 128                                    255
//! | EGA colours | costumes, icons, text |  the room's cycles  |  the rest of the room |
//! ```
//!
//! The first two parts are the same in every room, so whatever can travel keeps its colours.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use rheum_video::{ColourCycle, CycleDirection, Palette, Rgb, Rgbi, Scene, SceneKind, Size, Tone};

use super::program::{Cycle, Room};
use super::{Bitmap, Gain, Light, Name};

const MAX_SHARED: usize = 128;
/// A shared colour counts as at most this many pixels when a card's colours are chosen for a room.
const SHARED_WEIGHT: u64 = 200;

/// Colours, each with the number of its pixels.
pub(super) type ColourCounts = BTreeMap<Rgb, u64>;

/// The colours of `wanted` that `taken` lacks. If more than `free` are lacking, that many are
/// chosen to stand for them.
fn colours_for(wanted: &ColourCounts, taken: &[Rgb], free: usize) -> Vec<Rgb> {
    let new = || {
        wanted.iter().map(|(&colour, &count)| (colour, count)).filter(|(it, _)| !taken.contains(it))
    };
    match free {
        _ if new().count() <= free => new().map(|(colour, _)| colour).collect(),
        0 => Vec::new(),
        _ => Palette::choose(new(), free),
    }
}

/// The colours that every room has.
#[derive(PartialEq, Eq)]
pub(super) struct SharedColours {
    colours: Vec<Rgb>,
    wanted: ColourCounts,
    /// Those of `wanted` that are for text, icons and panels.
    interface: Vec<Rgb>,
}

impl SharedColours {
    pub(super) fn new(wanted: ColourCounts, interface: Vec<Rgb>) -> Self {
        let mut colours = Rgbi::palette().to_vec();
        colours.extend(colours_for(&wanted, &colours, MAX_SHARED - colours.len()));
        Self { colours, wanted, interface }
    }
}

/// The 256 colours of a frame while one room is on show.
#[derive(Clone, Debug)]
pub struct RoomPalette {
    /// The colours, with every cycle running.
    pub palette: Palette,
    /// The name of each cycle. Cycles from the picture's file have none.
    pub(crate) cycle_names: Vec<Option<Name>>,
    /// The room's colours and their weights, from which a card chooses its own.
    pub scene: Scene,
    /// How many pixels of the room's own pictures have each entry.
    pub(crate) own_counts: [u64; 256],
    /// The entries of text, icons and panels, which no light falls on.
    pub(crate) interface_entries: BTreeSet<u8>,
    /// The entries that each of the room's named ranges of colours comes to.
    pub(crate) ranges: BTreeMap<Name, Vec<u8>>,
    /// The entries that stand still, and their colours.
    steady: (Vec<u8>, Vec<Rgb>),
    entry_by_colour: BTreeMap<Rgb, u8>,
    /// By its index in the background's palette, the colour and the entry of each that cycles.
    cycling: BTreeMap<u8, (Rgb, u8)>,
}

impl RoomPalette {
    /// `pictures` are the room's own, with its background first.
    pub(super) fn new(
        shared: &SharedColours,
        pictures: &[&Bitmap],
        room: &Room,
        frame_size: Size,
    ) -> Result<Self> {
        let mut colours = shared.colours.clone();
        let (mut cycling, mut placed, mut cycle_names) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (name, cycle) in all_cycles(pictures.first().copied(), &room.cycles) {
            let (first, last) = cycle.indices().into_inner();
            let own = pictures
                .first()
                .and_then(|it| it.colours.get(usize::from(first)..=usize::from(last)));
            ensure!(
                own.is_some(),
                "a cycle runs to entry {last}, which the background's palette lacks"
            );
            ensure!(
                colours.len() + cycle.indices().len() <= 256,
                "its cycles may have {} colours",
                256 - shared.colours.len()
            );
            let start = colours.len() as u8;
            for (index, &colour) in cycle.indices().zip(own.unwrap_or_default()) {
                cycling.insert(index, (colour, colours.len() as u8));
                colours.push(colour);
            }
            placed.extend(ColourCycle::new(
                start..=start + (last - first),
                cycle.direction(),
                cycle.rate(),
            ));
            cycle_names.push(name);
        }

        let (mut wanted, mut counts) = (ColourCounts::new(), [0; 256]);
        let pixel_counts: Vec<_> = pictures.iter().map(|it| it.pixel_counts()).collect();
        for (picture, pixel_counts) in pictures.iter().zip(&pixel_counts) {
            for ((index, &colour), &count) in (0..=u8::MAX).zip(&picture.colours).zip(pixel_counts)
            {
                match cycling.get(&index) {
                    Some(&(own, entry)) if own == colour => counts[usize::from(entry)] += count,
                    _ if count > 0 => *wanted.entry(colour).or_default() += count,
                    _ => {}
                }
            }
        }
        let first_own = colours.len();
        colours.extend(colours_for(&wanted, &shared.colours, 256 - first_own));
        let steady_entries = (0..shared.colours.len()).chain(first_own..colours.len());
        let steady: (Vec<u8>, Vec<Rgb>) =
            steady_entries.map(|entry| (entry as u8, colours[entry])).unzip();

        // A shared colour stays among the shared entries, even if this room has a nearer one.
        let mut entry_by_colour = BTreeMap::new();
        for (tally, among, most) in
            [(&shared.wanted, &shared.colours, SHARED_WEIGHT), (&wanted, &steady.1, u64::MAX)]
        {
            for ((&colour, &count), nearest) in
                tally.iter().zip(Palette::nearest(among, tally.keys().copied()))
            {
                let entry = *entry_by_colour.entry(colour).or_insert(steady.0[nearest]);
                counts[usize::from(entry)] += count.min(most);
            }
        }
        entry_by_colour.extend(Rgbi::palette().into_iter().zip(0..));
        // Outlines and the bars around a small room are black.
        counts[0] += 1;

        let palette = Palette { cycles: placed, ..Palette::new(&colours) };
        let tone = if room.has_auto_tone { Tone::Auto } else { Tone::Exact };
        let backdrop = pictures
            .iter()
            .zip(&pixel_counts)
            .take(1)
            .flat_map(|(it, counts)| it.colours.iter().copied().zip(*counts));
        let mut scene = Scene::new(SceneKind::Game)
            .with_tone(tone)
            .with_backdrop(backdrop)
            .with_frame_size(frame_size);
        scene.add_counted(&palette, counts);
        let (interface_entries, ranges) = Default::default();
        let mut this = Self {
            palette,
            cycle_names,
            scene,
            own_counts: [0; 256],
            interface_entries,
            ranges,
            steady,
            entry_by_colour,
            cycling,
        };
        this.interface_entries = shared.interface.iter().map(|&it| this.entry(it)).collect();
        this.find_own_entries(pictures, &pixel_counts, room)?;
        Ok(this)
    }

    fn find_own_entries(
        &mut self,
        pictures: &[&Bitmap],
        pixel_counts: &[[u64; 256]],
        room: &Room,
    ) -> Result<()> {
        for (picture, counts) in pictures.iter().zip(pixel_counts) {
            let colours = (0..=u8::MAX).zip(&picture.colours).zip(counts);
            for ((index, &colour), count) in colours.filter(|(_, count)| **count > 0) {
                self.own_counts[usize::from(self.scenery_entry(index, colour))] += count;
            }
        }
        for (name, range) in &room.colour_ranges {
            let colours = pictures.first().map_or(&[][..], |it| &it.colours);
            ensure!(
                usize::from(*range.end()) < colours.len(),
                "`{name}` runs to entry {}, which the background's palette lacks",
                range.end()
            );
            let used = range.clone().map(usize::from).filter(|&at| pixel_counts[0][at] > 0);
            let entries = used.map(|at| self.scenery_entry(at as u8, colours[at])).collect();
            self.ranges.insert(name.clone(), entries);
        }
        Ok(())
    }

    /// The scene for a room under any light. It has the room's colours at several strengths, so that
    /// a card's own need not be chosen again as the light changes.
    pub(crate) fn lit_scene(&self) -> Scene {
        let mut scene = self.scene.clone().with_tone(Tone::Exact);
        for percent in [60, 30] {
            let gain = Gain::of(Light { percent, ..Light::default() });
            let dimmed = Palette::new(&self.palette.base.map(|colour| gain.apply(colour)));
            scene.add_counted(&dimmed, self.own_counts.map(|count| count.max(1)));
        }
        scene
    }

    /// The entry that stands still and shows a colour best.
    pub(crate) fn entry(&self, colour: Rgb) -> u8 {
        let nearest = || self.steady.0[Palette::nearest(&self.steady.1, [colour])[0]];
        self.entry_by_colour.get(&colour).copied().unwrap_or_else(nearest)
    }

    /// The entry for a colour of a piece of scenery, which cycles where the background's does.
    pub(crate) fn scenery_entry(&self, index: u8, colour: Rgb) -> u8 {
        match self.cycling.get(&index) {
            Some(&(own, entry)) if own == colour => entry,
            _ => self.entry(colour),
        }
    }
}

/// The cycles that the room declares, or if it has none, those in its background's file.
fn all_cycles(background: Option<&Bitmap>, declared: &[Cycle]) -> Vec<(Option<Name>, ColourCycle)> {
    let named = |cycle: &Cycle| {
        let direction = if cycle.is_backwards { CycleDirection::Down } else { CycleDirection::Up };
        let rate = ColourCycle::STEP_A_TICK.div_ceil(cycle.ticks_per_step.max(1));
        Some((
            Some(cycle.name.clone()),
            ColourCycle::new(cycle.first..=cycle.last, direction, rate)?,
        ))
    };
    let in_file = background.filter(|_| declared.is_empty()).into_iter().flat_map(|it| &it.cycles);
    declared.iter().filter_map(named).chain(in_file.map(|&cycle| (None, cycle))).collect()
}
