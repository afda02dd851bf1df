//! The sound devices that can play scores and samples.

use crate::driver::{Driver, Playback, ScorePerformance, Synth};
use crate::{Bank, Hardware, PsgVariant, Report, Sample, Score};

/// Some hardware, and the way to play MIDI on it.
///
/// A device of your own needs only a [`Synth`]; timing, controllers, arranging and the report come
/// with it. This one is a bare beeper:
///
/// ```
/// use rheum_audio::*;
///
/// struct Beeper(Option<Pitch>);
///
/// impl Synth for Beeper {
///     fn layout(&self) -> Layout {
///         Layout::new(0..1, 0..0)
///     }
///     fn needs(&self, _: Timbre) -> Option<Needs> {
///         Some(Needs::new(Pitch::of_key(60)..=Pitch::of_key(96), 0))
///     }
///     fn reset(&mut self, bus: &mut Bus<'_>) {
///         bus.write(Port::SPEAKER_CONTROL, 0xB6);
///     }
///     fn play(&mut self, voices: &[Option<Sound>], bus: &mut Bus<'_>) {
///         let pitch = voices[0].map(|sound| sound.pitch);
///         if std::mem::replace(&mut self.0, pitch) != pitch {
///             let count = pitch.map_or(0, |pitch| pitch.divider_of(bus.clock_hz().into()));
///             bus.write(Port::SPEAKER_COUNT, count as u8);
///             bus.write(Port::SPEAKER_COUNT, (count >> 8) as u8);
///             bus.write(Port::SPEAKER_GATE, if pitch.is_some() { 3 } else { 0 });
///         }
///     }
///     fn is_silent(&self) -> bool {
///         self.0.is_none()
///     }
/// }
///
/// const BEEPER: Device = Device::new("beeper", |_| Hardware::SPEAKER, |_| Box::new(Beeper(None)));
///
/// let second = std::time::Duration::from_secs(1);
/// let low_c = Message::from_bytes(0x90, [36, 100]).unwrap();
/// let score = Score::from_messages([(second, low_c)], 2 * second)?;
/// let report = BEEPER.report(&score, &DeviceOptions::default(), &Playback::default());
/// assert_eq!(report.total().moved, 1);
/// # Ok::<(), ScoreError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Device {
    name: &'static str,
    summary: &'static str,
    chip: &'static str,
    voices: &'static str,
    options: &'static [DeviceOption],
    hardware: fn(&DeviceOptions) -> Hardware,
    synth: fn(&DeviceOptions) -> Box<dyn Synth>,
    adds_dac: bool,
}

/// A setting that only some devices have. Channel priorities, in [`Playback`], apply to all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum DeviceOption {
    /// [`DeviceOptions::psg`].
    Psg,
    /// [`DeviceOptions::bank`].
    Bank,
    /// [`DeviceOptions::arpeggio`].
    Arpeggio,
}

/// A value for every [`DeviceOption`]. A device ignores those that it does not take.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceOptions {
    /// Which sound generator is fitted.
    pub psg: PsgVariant,
    /// The FM instruments.
    pub bank: Bank,
    /// Whether a lone voice plays the notes of a chord in quick turns.
    pub arpeggio: bool,
}

impl Device {
    /// A device with no description and no options.
    pub const fn new(
        name: &'static str,
        hardware: fn(&DeviceOptions) -> Hardware,
        synth: fn(&DeviceOptions) -> Box<dyn Synth>,
    ) -> Self {
        Self {
            name,
            summary: "",
            chip: "",
            voices: "",
            options: &[],
            hardware,
            synth,
            adds_dac: false,
        }
    }

    /// The same device with its [`summary`](Self::summary), [`chip`](Self::chip) and
    /// [`voices`](Self::voices).
    #[must_use]
    pub const fn described(
        self,
        summary: &'static str,
        chip: &'static str,
        voices: &'static str,
    ) -> Self {
        Self { summary, chip, voices, ..self }
    }

    /// The same device, taking these options.
    #[must_use]
    pub const fn with_options(self, options: &'static [DeviceOption]) -> Self {
        Self { options, ..self }
    }

    /// The same device by another name, with a DAC that plays the samples and leaves every voice
    /// to the notes.
    #[must_use]
    pub const fn with_dac(self, name: &'static str) -> Self {
        Self {
            name,
            summary: "The same card for notes, and a 16-bit stereo DAC for samples",
            adds_dac: true,
            ..self
        }
    }

    /// Its name on the command line.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What it is, in one line.
    pub const fn summary(&self) -> &'static str {
        self.summary
    }

    /// The chips that make its sound.
    pub const fn chip(&self) -> &'static str {
        self.chip
    }

    /// Its voices, in a few words.
    pub const fn voices(&self) -> &'static str {
        self.voices
    }

    /// The options that make a difference to it.
    pub const fn options(&self) -> &'static [DeviceOption] {
        self.options
    }

    /// The hardware that its driver writes to.
    pub fn hardware(&self, options: &DeviceOptions) -> Hardware {
        let hardware = (self.hardware)(options);
        if self.adds_dac { hardware.with_dac() } else { hardware }
    }

    /// Whether it has a DAC, alone or beside a card.
    pub fn has_dac(&self) -> bool {
        self.hardware(&DeviceOptions::default()).has_dac()
    }

    /// Whether it has any voice for a note.
    pub fn plays_notes(&self) -> bool {
        (self.synth)(&DeviceOptions::default()).layout().voices() > 0
    }

    /// Whether it has a DAC or a [`Converter`](crate::Converter).
    pub fn plays_samples(&self) -> bool {
        self.has_dac() || (self.synth)(&DeviceOptions::default()).converter().is_some()
    }

    pub(crate) fn synth(&self, options: &DeviceOptions) -> Box<dyn Synth> {
        (self.synth)(options)
    }

    /// A silent driver, ready for scores and live messages.
    pub fn driver(&self, options: &DeviceOptions) -> Driver {
        Driver::new(self.hardware(options), (self.synth)(options))
    }

    /// The port writes that play a score, made as they are read.
    pub fn perform(
        &self,
        score: &Score,
        options: &DeviceOptions,
        playback: &Playback,
    ) -> ScorePerformance {
        let mut driver = self.driver(options);
        driver.play(score, playback);
        ScorePerformance(driver)
    }

    /// The port writes that play a sample, made as they are read.
    pub fn perform_sample(
        &self,
        sample: &Sample,
        options: &DeviceOptions,
        playback: &Playback,
    ) -> ScorePerformance {
        let mut driver = self.driver(options);
        driver.play_sample(sample, playback);
        ScorePerformance(driver)
    }

    /// What becomes of each note in one whole pass of a score. The start and the repeats of
    /// `playback` do not matter.
    pub fn report(&self, score: &Score, options: &DeviceOptions, playback: &Playback) -> Report {
        self.driver(options).report(score, playback)
    }
}
