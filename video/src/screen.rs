//! A card in one mode, plugged into its monitor.

use crate::card::text::cell_colours;
use crate::card::{EgaColour, NoSuchPort, PortWrite, Signal, Wiring};
use crate::{Backend, Card, ColourControl, DacColour, Fade, Inks, Mode, Monitor, Rgb, Scene};
use crate::{Packing, Picture, SceneKind, Settings, Shown, dos};

/// Why a screen cannot be loaded or shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum ScreenError {
    #[error("a dump for {mode} is {expected} bytes, not {found}")]
    DumpSize { mode: &'static str, expected: usize, found: usize },
    #[error("a palette for {mode} is {expected} bytes, not {found}")]
    PaletteSize { mode: &'static str, expected: usize, found: usize },
    #[error("byte {offset} is {level}, but the DAC's levels run from 0 to 63")]
    PaletteLevel { offset: usize, level: u8 },
    #[error("byte {offset} is {level}, but an EGA's levels are 0, 21, 42 and 63")]
    EgaLevel { offset: usize, level: u8 },
    #[error(
        "byte {offset} is character {code:02X}, but only blanks and the blocks DB to DF are emulated"
    )]
    Character { offset: usize, code: u8 },
    #[error(
        "a program for {mode} is {bytes} bytes, which is too many for a .com file; write an .exe"
    )]
    TooLargeForCom { mode: &'static str, bytes: usize },
    #[error(transparent)]
    NoSuchPort(#[from] NoSuchPort),
    #[error("the card's registers select no graphics mode that is emulated")]
    NoPicture,
}

/// A card in one mode and its monitor. What it shows follows from the card's memory and registers.
pub struct Screen {
    backend: &'static dyn Backend,
    card: Box<dyn Card>,
    monitor: Monitor,
    /// What has been written since the mode was set, which a DOS program has to repeat.
    colour_writes: Vec<PortWrite>,
    later_writes: Vec<PortWrite>,
}

impl Screen {
    /// The mode freshly set, with clear memory and the colours that `settings` give it.
    pub fn new(backend: &'static dyn Backend, settings: &Settings) -> Result<Self, ScreenError> {
        let mut card = backend.card();
        backend.mode_set().writes.into_iter().try_for_each(|write| card.write_port(write))?;
        let monitor = backend.monitor(settings);
        let mut screen =
            Self { backend, card, monitor, colour_writes: Vec::new(), later_writes: Vec::new() };
        if let Inks::Colours(inks) = Inks::chosen(backend, &Scene::new(SceneKind::Still), settings)
        {
            screen.set_colours(&inks, Fade::LIT)?;
        }
        Ok(screen)
    }

    /// The mode's facts.
    pub fn mode(&self) -> Mode {
        self.backend.mode()
    }

    /// The card, with its memory and registers.
    pub fn card(&self) -> &dyn Card {
        &*self.card
    }

    /// What the monitor shows.
    pub fn show(&self) -> Result<Shown, ScreenError> {
        self.card
            .scan_out()
            .and_then(|signal| self.monitor.show(signal))
            .ok_or(ScreenError::NoPicture)
    }

    /// Writes to one of the card's ports.
    pub fn write_port(&mut self, write: PortWrite) -> Result<(), ScreenError> {
        self.card.write_port(write)?;
        self.later_writes.push(write);
        Ok(())
    }

    /// The mode's video memory, one plane after another.
    pub fn dump(&self) -> Vec<u8> {
        let layout = self.mode().layout;
        let planes =
            (0..layout.planes()).map(|plane| &self.card.plane(plane)[..layout.plane_bytes()]);
        planes.collect::<Vec<_>>().concat()
    }

    /// The value that the video memory holds for each dot, line by line from the top.
    pub fn dots(&self) -> Vec<u8> {
        let layout = self.mode().layout;
        let planes: Vec<_> = (0..layout.planes()).map(|plane| self.card.plane(plane)).collect();
        let points = (0..layout.height).flat_map(|y| (0..layout.width).map(move |x| (x, y)));
        points.map(|(x, y)| layout.fetch(&planes, x, y)).collect()
    }

    /// What the monitor would show with these [dots](Self::dots) in place of the screen's own.
    pub fn show_dots(&self, dots: &[u8]) -> Result<Shown, ScreenError> {
        self.monitor.show(self.signal_of(dots)?).ok_or(ScreenError::NoPicture)
    }

    /// The colour of each dot value on a standard digital or VGA monitor, or in black and white.
    pub fn dot_colours(&self) -> Result<Vec<Rgb>, ScreenError> {
        let (inks, width) = (self.mode().inks(), self.mode().layout.width);
        let signal = self.signal_of(&(0..width).map(|x| (x % inks) as u8).collect::<Vec<_>>())?;
        if signal.wiring == Wiring::Monochrome {
            return Ok(vec![Rgb::BLACK, Rgb::WHITE]);
        }
        let picture = Monitor::default().show(signal).ok_or(ScreenError::NoPicture)?.picture;
        Ok(picture.colours().step_by((picture.width() / width).max(1)).take(inks).collect())
    }

    /// The screen's [dots](Self::dots) as indices into [their colours](Self::dot_colours).
    pub fn to_indexed(&self) -> Result<Picture, ScreenError> {
        let layout = self.mode().layout;
        Picture::indexed(layout.width, layout.height, self.dots(), self.dot_colours()?)
            .map_err(|_| ScreenError::NoPicture)
    }

    /// The signal of another card that has these registers, and `dots` in its first lines.
    fn signal_of(&self, dots: &[u8]) -> Result<Signal, ScreenError> {
        let (mut card, layout) = (self.backend.card(), self.mode().layout);
        let writes =
            [&self.backend.mode_set().writes[..], &self.colour_writes, &self.later_writes].concat();
        writes.into_iter().try_for_each(|write| card.write_port(write))?;
        for (y, line) in dots.chunks_exact(layout.width).take(layout.height).enumerate() {
            layout.store(&mut *card, 0, y, line);
        }
        card.scan_out().ok_or(ScreenError::NoPicture)
    }

    /// Fills the video memory from a [`Screen::dump`].
    pub fn load_dump(&mut self, dump: &[u8]) -> Result<(), ScreenError> {
        let Mode { name: mode, layout, .. } = self.mode();
        if dump.len() != layout.dump_bytes() {
            return Err(ScreenError::DumpSize {
                mode,
                expected: layout.dump_bytes(),
                found: dump.len(),
            });
        }
        if layout.packing == Packing::Text
            && let Some(cell) =
                dump.as_chunks().0.iter().position(|&it| cell_colours(it, 0).is_none())
        {
            return Err(ScreenError::Character { offset: 2 * cell, code: dump[2 * cell] });
        }
        for (plane, bytes) in dump.chunks(layout.plane_bytes()).enumerate() {
            self.card.plane_mut(plane)[..bytes.len()].copy_from_slice(bytes);
        }
        Ok(())
    }

    /// Red, green and blue, 0 to 63, for each dot value; `None` unless the mode
    /// [has its own palette](Mode::has_own_palette). An EGA's registers are given as such levels too.
    pub fn dump_dac(&self) -> Option<Vec<u8>> {
        if self.mode().colour_control == ColourControl::SixBitRegisters {
            let levels = |bits| DacColour::showing(EgaColour::from_bits(bits).rgb()).levels();
            return Some(self.card.palette_registers()?.into_iter().flat_map(levels).collect());
        }
        let Wiring::Analogue(colours) = self.card.scan_out()?.wiring else { return None };
        Some(colours.iter().flat_map(|colour| colour.levels()).take(self.dac_bytes()).collect())
    }

    /// Loads the palette from a [`Screen::dump_dac`], or from the start of a dump of all 256 entries.
    pub fn load_dac(&mut self, levels: &[u8]) -> Result<(), ScreenError> {
        let (expected, found) = (self.dac_bytes(), levels.len());
        if found != expected && (found != 3 * 256 || expected == 0) {
            return Err(ScreenError::PaletteSize { mode: self.mode().name, expected, found });
        }
        if let Some(offset) = levels.iter().position(|&level| level > DacColour::FULL) {
            return Err(ScreenError::PaletteLevel { offset, level: levels[offset] });
        }
        let is_between_steps = |level: &u8| !level.is_multiple_of(DacColour::FULL / 3);
        if self.mode().colour_control == ColourControl::SixBitRegisters
            && let Some(offset) = levels[..expected].iter().position(is_between_steps)
        {
            return Err(ScreenError::EgaLevel { offset, level: levels[offset] });
        }
        let (entries, _) = levels[..expected].as_chunks();
        let inks: Vec<_> =
            entries.iter().map(|&levels| DacColour::from_levels(levels).rgb()).collect();
        Ok(self.set_colours(&inks, Fade::LIT)?)
    }

    fn dac_bytes(&self) -> usize {
        let mode = self.mode();
        if mode.has_own_palette() { 3 << mode.layout.bits_per_dot() } else { 0 }
    }

    pub(crate) fn set_colours(&mut self, inks: &[Rgb], fade: Fade) -> Result<(), NoSuchPort> {
        self.colour_writes = self.backend.colour_writes(inks, fade);
        self.colour_writes.iter().try_for_each(|&write| self.card.write_port(write))
    }

    pub(crate) fn card_mut(&mut self) -> &mut dyn Card {
        &mut *self.card
    }

    /// A DOS program for an 8088 that checks the machine, sets the mode, shows this screen, waits for
    /// a key and goes back to text. It is a `.com` file if one can hold it, and otherwise an `.exe`.
    pub fn to_dos_program(&self) -> Vec<u8> {
        self.to_dos_com().unwrap_or_else(|_| self.to_dos_exe())
    }

    /// [The program](Screen::to_dos_program) as a `.com` file, which holds less than 64 KB.
    pub fn to_dos_com(&self) -> Result<Vec<u8>, ScreenError> {
        let file = dos::com_file(&self.dos_program());
        if file.len() > dos::MAX_COM_BYTES {
            return Err(ScreenError::TooLargeForCom { mode: self.mode().name, bytes: file.len() });
        }
        Ok(file)
    }

    /// [The program](Screen::to_dos_program) as an `.exe` file.
    pub fn to_dos_exe(&self) -> Vec<u8> {
        dos::exe_file(&self.dos_program())
    }

    fn dos_program(&self) -> dos::Assembler {
        let writes = [&self.colour_writes[..], &self.later_writes].concat();
        dos::program(&self.mode(), &self.backend.mode_set(), &writes, &self.dump())
    }
}
