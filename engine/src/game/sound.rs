//! A sound with its files decoded, and its beats, markers and sections placed in time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rheum_audio::{Bank, Channel, Hardware};

use super::loudness::Loudness;
use super::sound_source::{Looping, Passage, Position, SoundSource, Tempo};
use super::{Audio, Files, Name};

/// A loop or a section is at least this long.
const SHORTEST_PASSAGE: Duration = Duration::from_millis(10);
const INSTANT: Duration = Duration::from_micros(1);

/// A kind of place in the music at which something can happen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Boundary {
    Beat,
    Bar,
    /// Any marker, whether the file's or a declared one.
    Marker,
    /// The end of a pass.
    End,
    Named(Name),
}

impl Boundary {
    /// What scripts call those that are not markers of the game's own.
    pub(crate) const WORDS: [&str; 4] = ["beat", "bar", "marker", "end"];

    pub(crate) fn named(name: Name) -> Self {
        let all = [Self::Beat, Self::Bar, Self::Marker, Self::End];
        let mut words = Self::WORDS.into_iter().zip(all);
        words.find(|(word, _)| *word == name.as_str()).map_or(Self::Named(name), |it| it.1)
    }
}

/// A tune, an effect or a recording, ready to be played on any device.
pub struct Sound {
    /// Its declaration.
    pub source: SoundSource,
    /// Its own FM instruments.
    pub(crate) bank: Option<Bank>,
    /// The usual file, by which the world keeps time.
    audio: Audio,
    variants: BTreeMap<String, Option<Audio>>,
    declared_loop: Option<Range<Duration>>,
    sections: BTreeMap<Name, Range<Duration>>,
    named_markers: BTreeMap<Name, Duration>,
    /// The file's and the declared ones, in order.
    markers: Vec<Duration>,
    /// Worked out when a mouth first needs it.
    loudness: OnceLock<Loudness>,
}

impl Sound {
    pub(super) fn load(source: &SoundSource, files: &mut Files) -> Result<Self> {
        let audio = files.decode(&source.path, |bytes| Audio::read(bytes, source.tune))?;
        let bank = source.bank.as_ref().map(|path| files.decode(path, |it| Ok(Bank::read(it)?)));
        let mut variants = BTreeMap::new();
        for (device, path) in &source.variants {
            let read = |path: &String| files.decode(path, |it| Audio::read_for(device, path, it));
            variants.insert(device.clone(), path.as_ref().map(read).transpose()?);
        }
        let mut sound = Self {
            source: source.clone(),
            bank: bank.transpose()?,
            audio,
            variants,
            declared_loop: None,
            sections: BTreeMap::new(),
            named_markers: BTreeMap::new(),
            markers: Vec::new(),
            loudness: OnceLock::new(),
        };
        sound.place_names(source).with_context(|| source.path.clone())?;
        Ok(sound)
    }

    fn place_names(&mut self, source: &SoundSource) -> Result<()> {
        let channels = source.layers.values().flat_map(|layer| &layer.channels);
        for &number in channels.chain(source.channel_priorities.keys()) {
            Channel::new(number).with_context(|| format!("there is no channel {number}"))?;
        }
        let has_notes = self.files().any(|audio| matches!(audio, Audio::Score(_)));
        ensure!(
            has_notes || source.layers.is_empty(),
            "a sample has no channels to make layers of"
        );
        let is_steady = |it: Tempo| it.millibeats_per_minute >= 1000 && it.beats_per_bar > 0;
        ensure!(source.tempo.is_none_or(is_steady), "its tempo has no beats");

        if let Some(Looping::Passage(passage)) = &source.looping {
            self.declared_loop = Some(self.range_of(passage).context("its loop")?);
        }
        for (name, passage) in &source.sections {
            let range = self.range_of(passage).with_context(|| format!("the section `{name}`"))?;
            self.sections.insert(name.clone(), range);
        }
        let passages = self.sections.values().chain(&self.declared_loop);
        let last_start = passages.map(|range| range.start).max().unwrap_or_default();
        for (device, audio) in &self.variants {
            ensure!(
                audio.as_ref().is_none_or(|it| last_start.is_zero() || last_start < it.duration()),
                "the file for {device} is over before {:.3} seconds, where a section or the loop starts",
                last_start.as_secs_f64()
            );
        }
        for (name, position) in &source.markers {
            let time = self.time_of(position).with_context(|| format!("the marker `{name}`"))?;
            self.named_markers.insert(name.clone(), time);
        }
        let of_file = self.file_markers().iter().map(|marker| marker.time);
        self.markers = of_file.chain(self.named_markers.values().copied()).collect();
        self.markers.sort();
        Ok(())
    }

    fn file_markers(&self) -> &[rheum_audio::Marker] {
        if let Audio::Score(score) = &self.audio { score.markers() } else { &[] }
    }

    fn time_of(&self, position: &Position) -> Result<Duration> {
        let time = match position {
            Position::Micros(micros) => Duration::from_micros(*micros),
            Position::Bar(number) => {
                let bars = std::iter::successors(self.bar_from(Duration::ZERO), |&bar| {
                    self.bar_from(bar + INSTANT)
                });
                let bar = bars.take((*number).into()).last();
                bar.context("a sample has bars only if its sound declares a `tempo`")?
            }
            Position::Marker(text) => {
                let markers = self.file_markers().iter();
                let label = Name::from_label(text);
                let is_alike =
                    |name: &str| !label.as_str().is_empty() && Name::from_label(name) == label;
                let exact = markers.clone().find(|it| it.name == *text);
                let Some(marker) = exact.or_else(|| markers.clone().find(|it| is_alike(&it.name)))
                else {
                    let known: Vec<_> =
                        markers.take(12).map(|it| format!("{:?}", it.name)).collect();
                    let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                    bail!("the file has no marker {text:?}; it has {known}");
                };
                marker.time
            }
        };
        let end = self.end();
        ensure!(time <= end, "{position} is past the end, at {:.3} seconds", end.as_secs_f64());
        Ok(time)
    }

    fn range_of(&self, Passage { start, end }: &Passage) -> Result<Range<Duration>> {
        let end_time = end.as_ref().map_or(Ok(self.end()), |end| self.time_of(end))?;
        let range = self.time_of(start)?..end_time;
        ensure!(range.start + SHORTEST_PASSAGE <= range.end, "it must end later than {start}");
        Ok(range)
    }

    /// The file that this hardware plays, if it is not to be silent. A DAC's comes before a card's.
    pub fn audio_on(&self, hardware: Hardware) -> Option<&Audio> {
        let variant = hardware.name().rsplit('+').find_map(|device| self.variants.get(device));
        variant.map_or(Some(&self.audio), Option::as_ref)
    }

    /// Which of `count` mouths, from shut to wide open, goes with a tick of a recording. `None` for
    /// any other sound.
    pub(crate) fn mouth_at(&self, tick: u64, count: usize) -> Option<usize> {
        let Audio::Sample(sample) = &self.audio else { return None };
        Some(self.loudness.get_or_init(|| Loudness::of(sample)).shape_at(tick, count))
    }

    fn files(&self) -> impl Iterator<Item = &Audio> {
        [&self.audio].into_iter().chain(self.variants.values().flatten())
    }

    pub(super) fn bytes_held(&self) -> usize {
        self.files().map(Audio::bytes_held).sum()
    }

    /// How long it lasts as a film's track: the longest of its files.
    pub(crate) fn duration(&self) -> Duration {
        self.files().map(Audio::duration).max().unwrap_or_default()
    }

    /// How long it lasts as an effect, which starts at its first note.
    pub(crate) fn effect_duration(&self) -> Duration {
        let heard = |audio: &Audio| audio.duration().saturating_sub(audio.lead_in());
        self.files().map(heard).max().unwrap_or_default()
    }

    /// The end of its last bar. A sample ends where it ends.
    pub(crate) fn end(&self) -> Duration {
        let duration = self.audio.duration();
        match &self.audio {
            // Sequencers often end a track just after the bar line, which begins no new bar.
            Audio::Score(_) => self.bar_from(duration.saturating_sub(5 * SHORTEST_PASSAGE)),
            Audio::Sample(_) | Audio::Log(_) => None,
        }
        .filter(|end| !end.is_zero())
        .unwrap_or(duration)
    }

    /// The start of the bar in which its first note falls, after any silent bars of set-up.
    pub(crate) fn first_bar(&self) -> Duration {
        const MAX_SILENT_BARS: usize = 64;
        let bars = std::iter::successors(Some(Duration::ZERO), |&bar| self.bar_from(bar + INSTANT));
        let lead_in = self.audio.lead_in();
        bars.take(MAX_SILENT_BARS).take_while(|&bar| bar <= lead_in).last().unwrap_or_default()
    }

    pub(crate) fn section(&self, name: &Name) -> Option<Range<Duration>> {
        self.sections.get(name).cloned()
    }

    /// The loop that every file is to have in place of its own: a section's, or the declared one.
    pub(crate) fn given_loop(&self, section: Option<&Name>) -> Option<Range<Duration>> {
        section.and_then(|name| self.section(name)).or_else(|| self.declared_loop.clone())
    }

    /// What repeats, by the world's time. `None` for a file whose loop is empty.
    pub(crate) fn loop_range(&self, section: Option<&Name>) -> Option<Range<Duration>> {
        self.given_loop(section).or_else(|| self.audio.loop_range())
    }

    /// The first such boundary at `time` or after it, with no regard to loops.
    pub(crate) fn boundary_from(&self, boundary: &Boundary, time: Duration) -> Option<Duration> {
        match boundary {
            // With no beat to wait for, any moment will do.
            Boundary::Beat => self.beat_from(time).or(Some(time)),
            Boundary::Bar => self.bar_from(time).or(Some(time)),
            Boundary::Marker => {
                self.markers.get(self.markers.partition_point(|&it| it < time)).copied()
            }
            Boundary::End => None,
            Boundary::Named(name) => self.named_markers.get(name).copied().filter(|&it| it >= time),
        }
    }

    fn beat_from(&self, time: Duration) -> Option<Duration> {
        match (self.source.tempo, &self.audio) {
            (Some(tempo), _) => Some(steady_beat_from(tempo, 1, time)),
            (None, Audio::Score(score)) => Some(score.beat_from(time)),
            (None, _) => None,
        }
    }

    fn bar_from(&self, time: Duration) -> Option<Duration> {
        match (self.source.tempo, &self.audio) {
            (Some(tempo), _) => Some(steady_beat_from(tempo, tempo.beats_per_bar, time)),
            (None, Audio::Score(score)) => Some(score.bar_from(time)),
            (None, _) => None,
        }
    }
}

/// The first beat at `time` or after it whose number is a multiple of `every`.
fn steady_beat_from(tempo: Tempo, every: u8, time: Duration) -> Duration {
    let (micros, rate) =
        (60_000_000_000 * u128::from(every), u128::from(tempo.millibeats_per_minute));
    let count = (time.as_micros() * rate).div_ceil(micros);
    Duration::from_micros((count * micros / rate) as u64)
}
