//! rheum's own bank format: a table with one line an instrument. `builtin.bank` explains the columns.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::{FromStr, SplitWhitespace};

use super::{
    Bank, BankError, Connection, Entries, Instrument, Layer, LevelScaling, Operator, Patch, Slot,
    Waveform,
};

const WAVES: &[(&str, Waveform)] = &[
    ("sine", Waveform::Sine),
    ("half", Waveform::HalfSine),
    ("abs", Waveform::AbsoluteSine),
    ("quarter", Waveform::QuarterSine),
];
const RATIOS: &[(&str, u8)] = &[
    ("0.5", 0),
    ("1", 1),
    ("2", 2),
    ("3", 3),
    ("4", 4),
    ("5", 5),
    ("6", 6),
    ("7", 7),
    ("8", 8),
    ("9", 9),
    ("10", 10),
    ("12", 12),
    ("15", 15),
];
const SCALINGS: &[(&str, LevelScaling)] = &[
    ("0", LevelScaling::Off),
    ("1.5", LevelScaling::Gentle),
    ("3", LevelScaling::Medium),
    ("6", LevelScaling::Steep),
];
const CONNECTIONS: &[(&str, Connection)] = &[(">", Connection::Fm), ("+", Connection::Additive)];

/// A fault in a line, before its number is known.
type Parsed<T> = Result<T, String>;

pub(super) fn read(text: &str) -> Result<Entries, BankError> {
    let mut entries = Entries::new();
    for (index, line) in text.lines().enumerate() {
        read_line(line.trim(), &mut entries)
            .map_err(|problem| BankError::Line { line: index + 1, problem })?;
    }
    Ok(entries)
}

fn read_line(line: &str, entries: &mut Entries) -> Parsed<()> {
    if line.is_empty() || line.starts_with('#') {
        return Ok(());
    }
    if let Some(settings) = line.strip_prefix('&') {
        let Some((_, Instrument { second: second @ None, .. })) = entries.last_mut() else {
            return Err("`&` adds a second voice, so it must follow a program or a drum".into());
        };
        let (layer, None) = Fields::new(settings).layer()? else {
            return Err("`key` belongs on the first voice's line".into());
        };
        *second = Some(layer);
        return Ok(());
    }

    let mut parts = line.splitn(3, '"');
    let mut head = Fields::new(parts.next().unwrap_or_default());
    let is_drum = head.choice("the first word", &[("program", false), ("drum", true)])?;
    let (slot, drum_key) = if is_drum {
        let key = head.number("a drum's key", Bank::DRUM_KEYS)?;
        (Slot::drum(key).expect("the key is in range"), Some(key))
    } else {
        (Slot::program(head.number("a program's number", 1..=128u8)? - 1), None)
    };
    let (None, Some(name), Some(settings)) = (head.0.next(), parts.next(), parts.next()) else {
        return Err("a name in double quotes must follow the number".into());
    };
    if let Some((_, earlier)) = entries.iter().find(|(taken, _)| *taken == slot) {
        return Err(format!("this number is already taken by {:?}", earlier.name));
    }
    let (first, key) = Fields::new(settings).layer()?;
    let fixed_key = key.or(drum_key);
    entries
        .push((slot, Instrument { name: name.into(), first, fixed_key, ..Instrument::default() }));
    Ok(())
}

/// The words of a line that are still to be read.
struct Fields<'a>(SplitWhitespace<'a>);

impl<'a> Fields<'a> {
    fn new(text: &'a str) -> Self {
        Self(text.split('#').next().unwrap_or_default().split_whitespace())
    }

    /// A voice, and its fixed key if it states one.
    fn layer(mut self) -> Parsed<(Layer, Option<u8>)> {
        let feedback = self.number("the feedback", 0..=7)?;
        let modulator = self.operator("modulator")?;
        let connection = self.choice("the connection", CONNECTIONS)?;
        let carrier = self.operator("carrier")?;
        let patch = Patch { modulator, carrier, feedback, connection };

        let (mut layer, mut key) = (Layer { patch, ..Layer::default() }, None);
        while let Some(option) = self.0.next() {
            match option.to_ascii_lowercase().as_str() {
                "key" => key = Some(self.number("`key`", 0..=127)?),
                "transpose" => layer.transpose_semitones = self.number("`transpose`", -96..=96)?,
                "detune" => layer.detune_cents = self.number("`detune`", -200..=200)?,
                _ => return Err(wrong("an option", "key, transpose or detune", option)),
            }
        }
        Ok((layer, key))
    }

    fn operator(&mut self, role: &str) -> Parsed<Operator> {
        let what = |field| format!("the {role}'s {field}");
        let waveform = self.choice(&what("wave"), WAVES)?;
        let multiple = self.choice(&what("ratio"), RATIOS)?;
        let attenuation = self.number(&what("attenuation"), 0..=Operator::MAX_ATTENUATION)?;
        let level_scaling = self.choice(&what("level scaling"), SCALINGS)?;
        let [attack, decay, sustain, release] =
            self.field(&what("envelope"), "four hexadecimal digits", |word| {
                let digits = word.chars().map(|digit| digit.to_digit(16).map(|value| value as u8));
                digits.collect::<Option<Vec<_>>>()?.try_into().ok()
            })?;
        let switches = self.field(&what("switches"), "any of h, r, v and t, or -", |word| {
            let word = word.to_ascii_lowercase();
            word.chars().all(|letter| "hrvt-".contains(letter)).then_some(word)
        })?;
        Ok(Operator {
            waveform,
            multiple,
            attenuation,
            level_scaling,
            attack,
            decay,
            sustain,
            release,
            holds: switches.contains('h'),
            rate_scaling: switches.contains('r'),
            vibrato: switches.contains('v'),
            tremolo: switches.contains('t'),
        })
    }

    fn choice<T: Copy>(&mut self, what: &str, choices: &[(&str, T)]) -> Parsed<T> {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        self.field(what, &format!("one of {}", names.join(", ")), |word| {
            choices
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(word))
                .map(|&(_, value)| value)
        })
    }

    fn number<T>(&mut self, what: &str, range: RangeInclusive<T>) -> Parsed<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        self.field(what, &expected, |word| word.parse().ok().filter(|value| range.contains(value)))
    }

    fn field<T>(
        &mut self,
        what: &str,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Parsed<T> {
        let word = self.0.next().ok_or_else(|| format!("{what} is missing"))?;
        parse(word).ok_or_else(|| wrong(what, expected, word))
    }
}

fn wrong(what: &str, expected: &str, word: &str) -> String {
    let shown: String = word.chars().take(24).collect();
    format!("{what} must be {expected}, not {shown:?}")
}
