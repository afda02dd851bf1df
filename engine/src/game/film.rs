//! A game's films, and how the words that are drawn over them get their colours.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use anyhow::{Result, ensure};
use rheum_video::{Palette, Print, Rgb, Scene};

use super::{Name, Program};

/// When a card's colours are chosen for a film, black and white each count as this many pixels, so
/// that even a card with few keeps something for text and for its outline.
const CONTRAST_WEIGHT: u64 = 1000;
/// Any other colour that the source names counts as this many pixels.
const LETTERING_WEIGHT: u64 = 100;

/// A `film` declaration.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FilmSource {
    /// The film's file, within the game.
    pub path: String,
    /// The sound that is its sound track.
    pub sound: Option<Name>,
    /// Named ranges of frames, counted from 0, that a script can play.
    pub parts: BTreeMap<Name, RangeInclusive<u16>>,
}

/// A film that has been read through, and is ready to be decoded frame by frame.
pub(crate) struct Film {
    /// The frames, fitted to the screen.
    pub(crate) print: Print,
    /// The colours from which a card chooses its own: the film's colours, and those of the
    /// lettering.
    pub(crate) scene: Scene,
    parts: BTreeMap<Name, RangeInclusive<u16>>,
    /// Colours of lettering, in entries that the film never uses.
    reserved: BTreeMap<Rgb, u8>,
}

impl Film {
    /// Words may be drawn over the film in any colour that the `program` mentions.
    pub(super) fn new(print: Print, source: &FilmSource, program: &Program) -> Result<Self> {
        let last = print.reel().frame_count() - 1;
        for (name, frames) in &source.parts {
            ensure!(
                usize::from(*frames.end()) <= last,
                "{}: the part `{name}` runs to frame {}, but the film's frames are 0 to {last}",
                source.path,
                frames.end()
            );
        }

        let contrast = [Rgb::BLACK, Rgb::WHITE];
        let others =
            program.colours.iter().map(|&it| Rgb::from(it)).filter(|it| !contrast.contains(it));
        let weighted = contrast.map(|it| (it, CONTRAST_WEIGHT)).into_iter();
        let used: BTreeSet<u8> = print.scene().entries().collect();
        let mut spare = (0..=u8::MAX).filter(|entry| !used.contains(entry));
        let (mut scene, mut reserved) =
            (print.scene().clone().with_frame_size(program.frame_size()), BTreeMap::new());
        for (colour, weight) in weighted.chain(others.map(|it| (it, LETTERING_WEIGHT))) {
            let entry = spare.next();
            reserved.extend(entry.map(|entry| (colour, entry)));
            // If no entry is spare, the scene has every entry already.
            let mut pixels = [0; 256];
            pixels[usize::from(entry.unwrap_or(0))] = weight;
            scene.add_counted(&Palette::new(&[colour; 256]), pixels);
        }
        Ok(Self { print, scene, parts: source.parts.clone(), reserved })
    }

    pub(crate) fn has_part(&self, part: &Name) -> bool {
        self.parts.contains_key(part)
    }

    /// The frames of a part, or those of the whole film if there is no such part.
    pub(crate) fn frames_of(&self, part: Option<&Name>) -> Range<usize> {
        match part.and_then(|part| self.parts.get(part)) {
            Some(frames) => usize::from(*frames.start())..usize::from(*frames.end()) + 1,
            None => 0..self.print.reel().frame_count(),
        }
    }

    /// The film's own tick at which a frame comes on.
    pub(crate) fn tick_of(&self, frame: usize) -> u64 {
        self.print.reel().start_of(frame).first_tick()
    }

    /// The frame at the film's own tick, or the nearest to it that a part has.
    pub(crate) fn frame_at(&self, tick: u64, part: Option<&Name>) -> usize {
        let Range { start, end } = self.frames_of(part);
        self.print.reel().frame_at_tick(tick).unwrap_or(end).min(end - 1).max(start)
    }

    /// The colours of lettering, in entries that the film never uses.
    pub(crate) fn reserved(&self) -> &BTreeMap<Rgb, u8> {
        &self.reserved
    }
}
