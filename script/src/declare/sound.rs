//! Sounds, with their loops, sections, markers, layers and files for other devices.

use rheum_audio::{Channel, Device};

use super::{Arguments, Declarer, Given, check_name, unknown_property};
use crate::diagnostic::{Checked, Diagnostic};
use crate::syntax::{Entry, Word};
use rheum_engine::game::sound_source::{Layer, Looping, Passage, Position, Tempo};
use rheum_engine::game::{Asset, Name, Program, SoundSource};
use rheum_engine::world::commands::Kind;

const PROPERTIES: [&str; 12] = [
    "priority", "volume", "loop", "bank", "arpeggio", "tune", "tempo", "channel", "on", "section",
    "marker", "layer",
];
/// Those that a sound can have only one of.
const SINGLE: usize = 7;
const CHANNELS: std::ops::RangeInclusive<i32> = 1..=Channel::COUNT as i32;
const PRIORITIES: std::ops::RangeInclusive<i32> = -128..=127;

impl<'a> Declarer<'a, '_> {
    pub(super) fn sound(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        let word = self.new_name(arguments, "a sound")?;
        self.out.asset_spans.insert(Asset::Sound(word.name.clone()), arguments.span());
        let path = self.path(arguments)?;
        let mut source = SoundSource { path, priority: 1, ..SoundSource::default() };
        let mut given = Given::new(self.sources);
        let span = arguments.span();
        if arguments.take("priority") {
            given.once("priority", span)?;
            source.priority = arguments.number(PRIORITIES)?;
        }
        self.each(arguments.entries(), |this, entry, arguments| {
            given.among(&PROPERTIES[..SINGLE], entry)?;
            this.sound_property(entry, arguments, &mut source, &mut given)
        });
        self.out.program.sounds.insert(word.name, source);
        Ok(())
    }

    fn sound_property(
        &self,
        entry: &Entry,
        arguments: &mut Arguments,
        source: &mut SoundSource,
        given: &mut Given,
    ) -> Checked<()> {
        let (keyword, span) = (entry.keyword.as_str(), entry.keyword.span);
        let mut new_name = |arguments: &mut Arguments| {
            let word = arguments.word("a name")?;
            check_name(&word)?;
            given.once(&format!("{keyword} {}", word.name), span).map(|()| word)
        };
        match keyword {
            "priority" => source.priority = arguments.number(PRIORITIES)?,
            "volume" => {
                source.volume_percent = Some(arguments.number(0..=400)?).filter(|&it| it != 100);
                arguments.expect("%")?;
            }
            "loop" if arguments.is_done() => source.looping = Some(Looping::On),
            "loop" if arguments.take("off") => source.looping = Some(Looping::Off),
            "loop" => source.looping = Some(Looping::Passage(passage(arguments)?)),
            "bank" => source.bank = Some(self.path(arguments)?),
            "arpeggio" => source.arpeggio = true,
            "tune" => source.tune = Some(arguments.number(1..=u16::MAX.into())?),
            "tempo" => {
                // A faulty tempo must not make each bar a fault too.
                source.tempo = Some(Tempo { millibeats_per_minute: 1_000_000, beats_per_bar: 1 });
                source.tempo = Some(tempo(arguments)?);
            }
            "channel" => {
                let channels = channels(arguments)?;
                let priority =
                    arguments.expect("priority").and_then(|()| arguments.number(PRIORITIES))?;
                for number in channels {
                    given.once(&format!("channel {number}"), span)?;
                    source.channel_priorities.insert(number, priority);
                }
            }
            "on" => {
                let device = device(arguments)?;
                given.once(&format!("on {device}"), span)?;
                let path = (!arguments.take("nothing")).then(|| self.path(arguments));
                source.variants.insert(device.into(), path.transpose()?);
            }
            "section" => _ = source.sections.insert(new_name(arguments)?.name, passage(arguments)?),
            "marker" => {
                let name = marker_name(new_name(arguments)?)?;
                let in_file = || Ok(Position::Marker(name.to_string()));
                let position = if arguments.is_done() { in_file() } else { position(arguments) };
                source.markers.insert(name.clone(), position?);
            }
            "layer" => {
                let name = new_name(arguments)?.name;
                if !arguments.take("channel") {
                    arguments.expect("channels")?;
                }
                let channels = channels(arguments)?;
                source.layers.insert(name, Layer { channels, starts_off: arguments.take("off") });
            }
            _ => return Err(unknown_property(entry, &PROPERTIES)),
        }
        Ok(())
    }
}

fn channels(arguments: &mut Arguments) -> Checked<Vec<u8>> {
    let mut numbers: Vec<_> =
        arguments.numbers(&CHANNELS)?.into_iter().map(|it| it as u8).collect();
    numbers.sort_unstable();
    numbers.dedup();
    Ok(numbers)
}

/// A card, or the DAC.
fn device(arguments: &mut Arguments) -> Checked<&'static str> {
    let dac = Device::all_with_dac().iter().filter(|device| !device.plays_notes());
    let names: Vec<_> = Device::all().iter().chain(dac).map(Device::name).collect();
    let word = arguments.word(&format!("one of {}", names.join(", ")))?;
    if arguments.take("+") {
        return Err(Diagnostic::new(word.span, "a file is for one card, or for the DAC")
            .with_help(format!(
                "a card with a DAC plays the file `on dac`, or else that `on {}`",
                word.name
            )));
    }
    names.iter().copied().find(|&name| name == word.as_str()).ok_or_else(|| {
        Diagnostic::new(word.span, format!("there is no sound device `{}`", word.name))
            .listing(word.as_str(), &names)
    })
}

/// Refuses a marker that scripts could not tell from a kind of boundary.
fn marker_name(Word { name, span }: Word) -> Checked<Name> {
    if Kind::Boundary.names(&Program::default()).contains(&name) {
        return Err(Diagnostic::new(span, format!("`at {name}` has a meaning already")).with_help(
            format!("give the marker another name, as in `marker my-{name} \"{name}\"`"),
        ));
    }
    Ok(name)
}

/// `BEATS-PER-MINUTE [beats NUMBER]`.
fn tempo(arguments: &mut Arguments) -> Checked<Tempo> {
    let millibeats_per_minute = arguments.thousandths(1..=1000)?;
    let beats_per_bar = if arguments.take("beats") { arguments.number(1..=64)? } else { 4 };
    Ok(Tempo { millibeats_per_minute, beats_per_bar })
}

/// `"MARKER"`, `bar NUMBER` or `NUMBER seconds`.
fn position(arguments: &mut Arguments) -> Checked<Position> {
    if arguments.is_at_text() {
        return arguments.text().map(Position::Marker);
    }
    if arguments.take("bar") {
        return arguments.number(1..=9999).map(Position::Bar);
    }
    let micros = arguments.exact_time().map(|time| time.as_micros() as u64);
    micros.map(Position::Micros).map_err(|error| {
        error
            .with_help("a place in a sound is written as `bar 9`, `12.5 seconds` or `\"a marker\"`")
    })
}

/// `POSITION [to POSITION]`.
fn passage(arguments: &mut Arguments) -> Checked<Passage> {
    let start = position(arguments)?;
    Ok(Passage { start, end: arguments.take("to").then(|| position(arguments)).transpose()? })
}
