//! What a back-end knows in advance about the frames that it will be given.

use std::collections::BTreeMap;

use crate::{Frame, Palette, Rgb, Rgbi, Size, Tone};

/// What the frames of a scene are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SceneKind {
    /// One picture that does not change.
    Still,
    /// A film, or a picture whose colours cycle.
    Moving,
    /// A room of a game.
    Game,
}

/// The colours of some frames that belong together, and how much each is used.
///
/// The dither and the card's palette are chosen once for a scene, so neither flickers from one
/// frame to the next.
#[derive(Clone, Debug)]
pub struct Scene {
    kind: SceneKind,
    frame_size: Size,
    tone: Tone,
    backdrop: Vec<(Rgb, u64)>,
    pixels_by_colour: BTreeMap<Rgb, u64>,
    entry_used: [bool; 256],
}

impl Scene {
    /// A scene with no colours yet.
    pub fn new(kind: SceneKind) -> Self {
        Self {
            kind,
            frame_size: Frame::SIZE,
            tone: Tone::Exact,
            backdrop: Vec::new(),
            pixels_by_colour: BTreeMap::new(),
            entry_used: [false; 256],
        }
    }

    /// This scene with the tone that it takes unless [`Settings::tone`](crate::Settings::tone)
    /// names one. A new scene's is exact, since its frames may be dark on purpose.
    #[must_use]
    pub fn with_tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    /// This scene, to be judged dark or not by these colours and their numbers of pixels. That suits
    /// a room, whose other pictures are seldom all on show.
    #[must_use]
    pub fn with_backdrop(self, colours: impl IntoIterator<Item = (Rgb, u64)>) -> Self {
        Self { backdrop: colours.into_iter().collect(), ..self }
    }

    /// This scene, for frames of another size than the usual one.
    #[must_use]
    pub fn with_frame_size(self, frame_size: Size) -> Self {
        Self { frame_size, ..self }
    }

    /// The scene of this frame alone: still, unless its colours cycle.
    pub fn of(frame: &Frame) -> Self {
        let cycles = !frame.palette().cycles.is_empty();
        let mut scene = Self::new(if cycles { SceneKind::Moving } else { SceneKind::Still });
        scene.add(frame);
        scene
    }

    /// A scene of these colours, with their numbers of pixels, in no palette.
    pub(crate) fn of_colours(kind: SceneKind, colours: &[(Rgb, u64)]) -> Self {
        Self { pixels_by_colour: colours.iter().copied().collect(), ..Self::new(kind) }
    }

    /// A scene of these colours, with their numbers of pixels, in these entries of its palettes.
    #[cfg(feature = "files")]
    pub(crate) fn of_counts(
        kind: SceneKind,
        colours: Vec<(Rgb, u64)>,
        entry_used: [bool; 256],
    ) -> Self {
        Self { pixels_by_colour: colours.into_iter().collect(), entry_used, ..Self::new(kind) }
    }

    /// Counts in a frame's pixels, with every colour that cycling will give them. All of a
    /// scene's frames have one size.
    pub fn add(&mut self, frame: &Frame) {
        self.frame_size = frame.size();
        let mut pixels = [0_u64; 256];
        for &index in frame.indices() {
            pixels[usize::from(index)] += 1;
        }
        self.add_counted(frame.palette(), pixels);
    }

    /// Counts in so many `pixels` of each entry of a palette, for a scene that is not drawn yet.
    pub fn add_counted(&mut self, palette: &Palette, mut pixels: [u64; 256]) {
        for cycle in &palette.cycles {
            let (first, last) = cycle.indices().into_inner();
            let range = &mut pixels[usize::from(first)..=usize::from(last)];
            range.fill(range.iter().sum::<u64>().div_ceil(range.len() as u64));
        }
        for (entry, &count) in pixels.iter().enumerate().filter(|(_, count)| **count > 0) {
            self.entry_used[entry] = true;
            *self.pixels_by_colour.entry(palette.base[entry]).or_default() += count;
        }
    }

    /// What the frames are.
    pub fn kind(&self) -> SceneKind {
        self.kind
    }

    pub(crate) fn frame_size(&self) -> Size {
        self.frame_size
    }

    /// The colours by which the scene is judged dark or not.
    pub(crate) fn backdrop(&self) -> Vec<(Rgb, u64)> {
        if self.backdrop.is_empty() { self.colours().collect() } else { self.backdrop.clone() }
    }

    pub(crate) fn tone(&self) -> Tone {
        self.tone
    }

    /// The same scene with each colour changed.
    pub(crate) fn recoloured(&self, change: impl Fn(Rgb) -> Rgb) -> Self {
        let mut pixels_by_colour = BTreeMap::new();
        for (colour, pixels) in self.colours() {
            *pixels_by_colour.entry(change(colour)).or_default() += pixels;
        }
        let backdrop =
            self.backdrop.iter().map(|&(colour, pixels)| (change(colour), pixels)).collect();
        Self { backdrop, pixels_by_colour, ..*self }
    }

    /// Each colour once, with its number of pixels.
    pub fn colours(&self) -> impl Iterator<Item = (Rgb, u64)> {
        self.pixels_by_colour.iter().map(|(&colour, &pixels)| (colour, pixels))
    }

    /// The palette entries in use, in order.
    pub fn entries(&self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(|&entry| self.entry_used[usize::from(entry)])
    }

    /// Whether every colour is one of `inks`.
    pub fn is_held_by(&self, inks: &[Rgb]) -> bool {
        self.colours().all(|(colour, _)| inks.iter().any(|ink| ink.matches(colour)))
    }

    /// Whether every colour is one of the EGA's 16, in whatever order the palette has them.
    pub fn is_ega_art(&self) -> bool {
        self.is_held_by(&Rgbi::palette())
    }
}
