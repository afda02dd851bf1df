//! Music on its way into a file that another program plays: VGM, IMF, or a program for DOS.

mod dos;
mod frames;
mod record;
mod redundancy;
mod registers;
mod seam;
mod voices;
mod waits;

use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZeroU32;
use std::ops::Range;
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;

use self::registers::Card;
use super::looping::LoopCount;
use super::timeline::{Event, Timeline, rescale};
use super::{ExportError, Log, Tags, imf, opl, vgm};
use crate::{Hardware, Performance, SoundCard, VolumeModifier};

/// The register writes of some music, with its loop, ready to be written in any of several formats.
/// Each leaves out the writes that change nothing.
///
/// ```
/// use rheum_audio::{Device, DeviceOptions, LogExport, Message, Playback, Repeat, Score};
/// use std::time::Duration;
///
/// let second = Duration::from_secs(1);
/// let middle_c = Message::from_bytes(0x90, [60, 100]).ok_or("not a message")?;
/// let score = Score::from_messages([(Duration::ZERO, middle_c)], 2 * second)?;
/// let mut playback = Playback::default();
/// playback.repeat = Repeat::Forever;
/// let adlib = Device::named("adlib").ok_or("no such device")?;
/// let performance = adlib.perform(&score, &DeviceOptions::default(), &playback);
///
/// let export = LogExport::looped(performance, Duration::ZERO..2 * second)?;
/// let (vgm, program) = (export.to_vgm(None)?, export.to_dos_com()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct LogExport {
    hardware: Hardware,
    card: Card,
    /// With registers numbered as [`Card`] says.
    timeline: Timeline,
    tick_rate_hz: u32,
    tags: Tags,
    volume: VolumeModifier,
    loop_count: LoopCount,
}

impl LogExport {
    /// Plays a performance to its end. The file will have no loop.
    pub fn once(performance: impl Performance) -> Result<Self, ExportError> {
        let (hardware, volume) = (performance.hardware(), performance.volume());
        let card = Card::of(hardware)?;
        Ok(Self {
            hardware,
            card,
            timeline: card.numbered(record::to_the_end(performance)?),
            tick_rate_hz: hardware.clock_hz(),
            tags: Tags::default(),
            volume,
            loop_count: LoopCount::default(),
        })
    }

    /// Makes a loop of a performance that repeats `looped` for ever.
    ///
    /// The file's loop is as long as that. It starts at the first moment from which the first pass
    /// sounds as the second does, so that notes ring on across the seam.
    pub fn looped(
        performance: impl Performance,
        looped: Range<Duration>,
    ) -> Result<Self, ExportError> {
        let hardware = performance.hardware();
        let start = hardware.cycle_at(looped.start);
        let length = hardware.cycle_at(looped.end.saturating_sub(looped.start)).max(1);
        let search = seam::Search { start, length, clock_hz: hardware.clock_hz() };
        let passes = Self::once(record::Until::new(performance, search.cycles_needed()))?;
        Ok(Self { timeline: search.close_loop(passes.card, &passes.timeline), ..passes })
    }

    /// Takes a log with its own times, tags and volume, and with its [loop](Log::loop_range).
    pub fn of_log(log: &Log) -> Result<Self, ExportError> {
        let hardware = log.hardware();
        let card = Card::of(hardware)?;
        let (mut timeline, tick_rate_hz) = match &log.source {
            Some((timeline, rate_hz)) => (Timeline::clone(timeline), rate_hz.get()),
            None => (record::to_the_end(log.trace.clone())?, hardware.clock_hz()),
        };
        timeline.loop_start = log.looped.as_ref().map(|_| timeline.loop_start.unwrap_or_default());
        Ok(Self {
            hardware,
            card,
            timeline: card.numbered(timeline),
            tick_rate_hz,
            tags: log.tags.clone(),
            volume: log.volume,
            loop_count: log.looped.as_ref().map(|it| it.count).unwrap_or_default(),
        })
    }

    /// The same writes, to be played once.
    #[must_use]
    pub fn without_loop(mut self) -> Self {
        (self.timeline.loop_start, self.loop_count) = (None, LoopCount::default());
        self
    }

    /// The same music with no loop, ending at `end`. A player that starts the file again when it
    /// ends then keeps the beat. Any FM keys that are down at that moment are lifted.
    #[must_use]
    pub fn ending_at(self, end: Duration) -> Self {
        let mut cut = self.without_loop();
        let rate_hz = cut.tick_rate_hz;
        let ticks = (end.saturating_mul(rate_hz) + Duration::from_millis(500)).as_secs();
        let events = &mut cut.timeline.events;
        events.retain(|event| event.tick < ticks);
        if cut.card == Card::AdLib {
            let keys = events.iter().filter(|it| opl::keys(it.register, u8::MAX) != 0);
            let last: BTreeMap<_, _> =
                keys.map(|it| ((it.to_second_chip, it.register), *it)).collect();
            events.extend(last.into_values().filter_map(|it| {
                let down = opl::keys(it.register, it.value);
                (down != 0).then_some(Event { tick: ticks, value: it.value & !down, ..it })
            }));
        }
        cut.timeline.ticks = ticks;
        cut
    }

    /// The same music with this name and composer.
    #[must_use]
    pub fn with_tags(self, title: Option<&str>, author: Option<&str>) -> Self {
        let [title, author] = [title, author].map(|text| text.unwrap_or_default().to_owned());
        Self { tags: Tags { title, author }, ..self }
    }

    /// A file of VGM 1.71. It is timed in 44,100ths of a second, or with a frame rate, in whole
    /// frames.
    pub fn to_vgm(&self, frame_rate_hz: Option<NonZeroU32>) -> Result<Vec<u8>, ExportError> {
        let header = vgm::Settings {
            hardware: self.hardware,
            frame_rate_hz,
            tags: &self.tags,
            volume: self.volume,
            loop_count: self.loop_count,
        };
        if self.card == Card::Speaker {
            return Err(ExportError::SpeakerInVgm);
        }
        let timeline = if let Some(rate_hz) = frame_rate_hz {
            self.on_frames(rate_hz, "a VGM file on a frame clock")?
        } else {
            let (from_hz, to_hz) = (self.tick_rate_hz, vgm::TICK_RATE_HZ.get());
            let tick_at = |tick| rescale(tick, from_hz, to_hz);
            // A log's own times are kept, and so are those that make a sample.
            let is_recorded = from_hz == self.hardware.clock_hz();
            let timeline = if is_recorded && !frames::has_samples(&self.timeline, from_hz) {
                waits::close_up(self.card, &self.timeline, from_hz).retimed(tick_at)
            } else {
                self.timeline.retimed(tick_at)
            };
            self.finished(&timeline, to_hz)
        };
        Ok(vgm::write(&header, &timeline))
    }

    /// The same as [`to_vgm`](Self::to_vgm), gzipped.
    pub fn to_vgz(&self, frame_rate_hz: Option<NonZeroU32>) -> Result<Vec<u8>, ExportError> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(&self.to_vgm(frame_rate_hz)?)?;
        Ok(encoder.finish()?)
    }

    /// An IMF file to be played at this speed. The format has no loop point. It is of type 1 if it
    /// fits in that type's 64 KB, and otherwise of type 0, which starts with two zeros.
    pub fn to_imf(&self, tick_rate_hz: NonZeroU32) -> Result<Vec<u8>, ExportError> {
        const FORMAT: &str = "an IMF file";
        if self.card != Card::AdLib {
            return Err(ExportError::NotAdLib(self.hardware.name()));
        }
        self.check_stock_card(FORMAT)?;
        let timeline = self.clone().without_loop().on_frames(tick_rate_hz, FORMAT)?;
        Ok(imf::write(&timeline, &self.tags))
    }

    /// A `.com` program that plays the music on an 8088, until it ends or a key is pressed.
    pub fn to_dos_com(&self) -> Result<Vec<u8>, ExportError> {
        dos::com_file(self.dos_image()?)
    }

    /// The same as [`to_dos_com`](Self::to_dos_com) as an `.exe`, which holds nine times as much.
    pub fn to_dos_exe(&self) -> Result<Vec<u8>, ExportError> {
        Ok(dos::exe_file(&self.dos_image()?))
    }

    fn dos_image(&self) -> Result<Vec<u8>, ExportError> {
        const FORMAT: &str = "a DOS player";
        self.check_stock_card(FORMAT)?;
        self.check_unsampled(FORMAT)?;
        let bursts = self.timeline.in_bursts(self.tick_rate_hz);
        let timer = dos::Timer::fitted_to(&bursts, self.tick_rate_hz);
        let timeline = bursts.retimed(|tick| timer.tick_at(tick, self.tick_rate_hz));
        dos::image(self.card, timer, &self.finished(&timeline, timer.rate_hz()), &self.tags)
    }

    fn on_frames(
        &self,
        rate_hz: NonZeroU32,
        format: &'static str,
    ) -> Result<Timeline, ExportError> {
        self.check_unsampled(format)?;
        let bursts = self.timeline.in_bursts(self.tick_rate_hz);
        let frame_at = |tick| rescale(tick, self.tick_rate_hz, rate_hz.get());
        Ok(self.finished(&frames::quantise(self.card, &bursts, frame_at), rate_hz.get()))
    }

    /// The writes that have an effect, as the bytes that go to the ports.
    fn finished(&self, timeline: &Timeline, tick_rate_hz: u32) -> Timeline {
        let clock_hz = self.hardware.clock_hz();
        let ticks_in = |cycles| rescale(cycles, clock_hz, tick_rate_hz);
        self.card.unnumbered(&redundancy::remove(self.card, timeline, ticks_in))
    }

    /// Refuses music that needs more than the card as it was sold.
    fn check_stock_card(&self, format: &'static str) -> Result<(), ExportError> {
        let (clock_hz, stock) = (self.hardware.clock_hz(), Hardware::stock(self.hardware.card()));
        let device = stock.name();
        // One part in a hundred is a sixth of a semitone, and lets in the clocks of PAL machines.
        if clock_hz.abs_diff(stock.clock_hz()) > stock.clock_hz() / 100 {
            return Err(ExportError::Clock { format, device, clock_hz, own_hz: stock.clock_hz() });
        }
        let uses_two = self.timeline.events.iter().any(|event| event.to_second_chip);
        if uses_two && stock.card() != SoundCard::Cms {
            return Err(ExportError::SecondChip { format, device });
        }
        Ok(())
    }

    fn check_unsampled(&self, format: &'static str) -> Result<(), ExportError> {
        if frames::has_samples(&self.timeline, self.tick_rate_hz) {
            return Err(ExportError::Samples(format));
        }
        Ok(())
    }
}

/// Plays a performance to its end and writes it as a VGM file with no loop. [`LogExport`] does more.
pub fn write_vgm(
    performance: impl Performance,
    title: Option<&str>,
    author: Option<&str>,
    mut out: impl Write,
) -> Result<(), ExportError> {
    Ok(out.write_all(&LogExport::once(performance)?.with_tags(title, author).to_vgm(None)?)?)
}
