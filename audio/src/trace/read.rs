//! Reads the text form of a trace.

use strum::VariantNames;

use super::{MAGIC, Rules, Trace, TraceError, VERSION};
use crate::{Chips, Hardware, HardwareError, Port, PortWrite, PsgVariant, SoundCard};

const CARDS: [Hardware; 5] =
    [Hardware::SPEAKER, Hardware::CMS, Hardware::ADLIB, Hardware::TANDY, Hardware::DAC];
const SETTINGS: [&str; 3] = ["clock", "chips", "psg"];

/// Why a text is not a trace, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct ParseTraceError {
    /// The line at fault, counted from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: TraceSyntaxError,
}

/// What is wrong with a line of a trace.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TraceSyntaxError {
    /// The first line is not that of a trace.
    #[error("not a trace: it must be UTF-8 text that begins `{MAGIC} {VERSION}`")]
    NotATrace,
    /// A word is wrong, missing or left over.
    #[error("expected {expected}, found {found}")]
    Unexpected {
        /// What belongs there.
        expected: String,
        /// What stands there.
        found: String,
    },
    /// A header line comes twice, or among the writes.
    #[error("`{0}` may come only once, after `device` and before the first write")]
    MisplacedSetting(&'static str),
    /// A variant is given for a device that has none.
    #[error("only the tandy device has a `psg`")]
    NoPsg,
    /// The text stops before its `end` line.
    #[error("there is no `end` line; the file may have been cut short")]
    NoEnd,
    /// The header describes hardware that cannot be built.
    #[error(transparent)]
    Hardware(#[from] HardwareError),
    /// A well-formed line breaks a rule of traces.
    #[error(transparent)]
    Trace(#[from] TraceError),
}

impl Trace {
    /// Whether a file begins as a trace does, of whatever version.
    pub fn is_trace(file: &[u8]) -> bool {
        Reader::new(&String::from_utf8_lossy(file)).magic().is_ok()
    }

    /// Reads a `rheum-trace 1` text.
    pub fn parse(file: impl AsRef<[u8]>) -> Result<Self, ParseTraceError> {
        let text = String::from_utf8_lossy(file.as_ref());
        let mut reader = Reader::new(&text);
        reader.trace().map_err(|cause| ParseTraceError { line: reader.line_number.max(1), cause })
    }
}

type Parsed<T> = Result<T, TraceSyntaxError>;

/// Takes a text line by line and word by word, passing over comments and blank lines.
struct Reader<'a> {
    lines: std::str::Lines<'a>,
    line_number: usize,
    /// The unread words of the present line.
    words: std::iter::Peekable<std::str::SplitWhitespace<'a>>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        let lines = text.trim_start_matches('\u{feff}').lines();
        Self { lines, line_number: 0, words: "".split_whitespace().peekable() }
    }

    fn trace(&mut self) -> Parsed<Trace> {
        self.magic()?;
        self.word(&format!("version {VERSION}"), |word| (word == VERSION).then_some(()))?;
        let hardware = self.header()?;
        let mut rules = Rules::new(hardware);
        let mut writes = Vec::new();
        while !self.take("end") {
            let write = self.write()?;
            rules.check_write(write)?;
            writes.push(write);
            self.require_line()?;
        }
        let end_cycle = self.word("a cycle in decimal", |word| word.parse().ok())?;
        rules.check_cycle(end_cycle)?;
        if self.next_line()? {
            return Err(unexpected("nothing after the `end` line", self.words.next()));
        }
        Ok(Trace::checked(hardware, writes, end_cycle))
    }

    fn magic(&mut self) -> Parsed<()> {
        if self.next_line()? && self.take(MAGIC) {
            Ok(())
        } else {
            Err(TraceSyntaxError::NotATrace)
        }
    }

    /// Reads the device and its settings, and stops at the start of the line after them.
    fn header(&mut self) -> Parsed<Hardware> {
        self.require_line()?;
        if !self.take("device") {
            return Err(unexpected("`device`", self.words.next()));
        }
        let names = CARDS.map(Hardware::name);
        let mut hardware = self.word(&one_of(&names), |word| {
            let mut devices = CARDS.into_iter().chain(CARDS.map(Hardware::with_dac));
            devices.find(|device| word.eq_ignore_ascii_case(device.name()))
        })?;
        let mut seen = Vec::new();
        loop {
            self.require_line()?;
            let Some(setting) = self.take_setting() else { return Ok(hardware) };
            if seen.contains(&setting) {
                return Err(TraceSyntaxError::MisplacedSetting(setting));
            }
            seen.push(setting);
            hardware = self.setting(setting, hardware)?;
        }
    }

    fn setting(&mut self, setting: &str, hardware: Hardware) -> Parsed<Hardware> {
        Ok(match (setting, hardware.card()) {
            ("clock", _) => hardware
                .with_clock_hz(self.word("a whole number of Hz", |word| word.parse().ok())?)?,
            ("chips", _) if self.take("1") => hardware.with_chips(Chips::One)?,
            ("chips", _) if self.take("2") => hardware.with_chips(if self.take("panned") {
                Chips::TwoPanned
            } else {
                Chips::Two
            })?,
            ("chips", _) => return Err(unexpected("1 or 2 chips", self.words.next())),
            (_, SoundCard::Tandy(_)) => hardware
                .with_psg(self.word(&one_of(PsgVariant::VARIANTS), |word| word.parse().ok())?),
            _ => return Err(TraceSyntaxError::NoPsg),
        })
    }

    fn write(&mut self) -> Parsed<PortWrite> {
        if let Some(setting) = self.take_setting() {
            return Err(TraceSyntaxError::MisplacedSetting(setting));
        }
        let cycle = self.word("a cycle in decimal, or `end`", |word| word.parse().ok())?;
        let port = self.word("a port in hexadecimal", hexadecimal)?;
        let value =
            self.word("a value from 00 to ff", |word| hexadecimal(word)?.try_into().ok())?;
        Ok(PortWrite::new(cycle, Port(port), value))
    }

    /// Finishes the present line and moves to the next that has a word, if there is one.
    fn next_line(&mut self) -> Parsed<bool> {
        if let Some(word) = self.words.next() {
            return Err(unexpected("the end of the line", Some(word)));
        }
        for line in &mut self.lines {
            self.line_number += 1;
            let code = line.split_once('#').map_or(line, |(code, _comment)| code);
            self.words = code.split_whitespace().peekable();
            if self.words.peek().is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn require_line(&mut self) -> Parsed<()> {
        if self.next_line()? { Ok(()) } else { Err(TraceSyntaxError::NoEnd) }
    }

    /// Takes the next word if it is `keyword`.
    fn take(&mut self, keyword: &str) -> bool {
        self.words.next_if(|word| word.eq_ignore_ascii_case(keyword)).is_some()
    }

    fn take_setting(&mut self) -> Option<&'static str> {
        SETTINGS.into_iter().find(|setting| self.take(setting))
    }

    fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Parsed<T> {
        let word = self.words.next();
        word.and_then(parse).ok_or_else(|| unexpected(expected, word))
    }
}

fn hexadecimal(word: &str) -> Option<u16> {
    let digits = word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")).unwrap_or(word);
    u16::from_str_radix(digits, 16).ok()
}

fn one_of(names: &[&str]) -> String {
    format!("one of {}", names.join(", "))
}

fn unexpected(expected: &str, found: Option<&str>) -> TraceSyntaxError {
    // The word may be a megabyte of anything, and the message is one short line.
    let quote = |word: &str| format!("`{}`", word.escape_debug().take(32).collect::<String>());
    let found = found.map_or_else(|| "the end of the line".to_owned(), quote);
    TraceSyntaxError::Unexpected { expected: expected.to_owned(), found }
}
