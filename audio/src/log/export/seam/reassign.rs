//! Brings the FM notes that ring across a loop's seam onto the voices that its start expects.
//!
//! No write can move an envelope from one voice to another. So somewhere in the loop, at a moment
//! when neither is sounding, two voices swap all that they play from then on.

use super::follower::{FADED_DECIBELS, Follower, Pair};
use crate::log::export::registers::Address;
use crate::log::export::voices::Settings;
use crate::log::opl::{self, VOICES};
use crate::log::timeline::Event;

/// In dense music no voice is ever silent, so fading notes are cut short: the faintest that will do.
const CUT_DECIBELS: [u64; 5] = [FADED_DECIBELS, 36, 24, 12, 0];
/// At this release rate a note falls 30 dB in this time, with no click.
const DAMP_RATE: u8 = 13;
const DAMP_MICROS: u64 = 3000;
/// A note that is down by this much cannot be heard, whatever level its voice is then given.
const GONE_DECIBELS: u64 = 120;

/// The writes from `start` to `end`, after which the FM voices are as they were at `start`.
pub(super) fn body(start: &Follower, end: &Follower) -> Vec<Event> {
    let mut pairs = start.pair_with(end).pairs;
    pairs.retain(|pair| pair.first < VOICES && pair.second < VOICES);
    let mut best = Attempt::run(start, end, &pairs, CUT_DECIBELS[0]);
    for &decibels in &CUT_DECIBELS[1..] {
        if best.placed(&pairs).count() < pairs.len() {
            let attempt = Attempt::run(start, end, &pairs, decibels);
            if attempt.placed(&pairs).count() > best.placed(&pairs).count() {
                best = attempt;
            }
        }
    }
    best.close(start, end, &pairs)
}

struct Attempt {
    /// For each of the driver's voices, the chip's voice that plays it.
    voices: [usize; VOICES],
    /// The driver's voices whose last note was left behind in a swap.
    left_behind: [bool; VOICES],
    events: Vec<Event>,
}

impl Attempt {
    fn run(start: &Follower, end: &Follower, pairs: &[Pair], cut_decibels: u64) -> Self {
        let mut attempt = Self {
            voices: std::array::from_fn(|voice| voice),
            left_behind: [false; VOICES],
            events: Vec::new(),
        };
        let (events, mut driver) = (start.events_until(end), start.clone());
        // The drums of the rhythm mode belong to the last three voices.
        let drums = Address { on_second_chip: false, register: opl::DRUMS };
        let values = events.iter().filter(|&&it| Address::of(it) == drums).map(|it| it.value);
        let has_drums = values.chain(start.registers()[drums]).any(|it| it & opl::RHYTHM_MODE != 0);
        let movable = if has_drums { VOICES - 3 } else { VOICES };

        for burst in events.chunk_by(|a, b| b.tick - a.tick <= start.burst_gap()) {
            driver.advance_to(burst[0].tick.max(driver.now()));
            let is_free = |voice: usize| {
                let is_for_it = |&event: &Event| driver.fm_voice_of(event) == Some(voice);
                voice < movable
                    && (driver.has_faded(voice, cut_decibels)
                        || burst.iter().any(|event| is_for_it(event) && driver.strikes(*event)))
            };
            for &Pair { first: wanted, second: voice, .. } in pairs {
                let holder = attempt.voices.iter().position(|&it| it == wanted).unwrap_or(voice);
                if holder != voice && is_free(voice) && is_free(holder) {
                    attempt.swap([voice, holder], &driver);
                }
            }
            for &event in burst {
                attempt.write(event, &driver);
                driver.step();
            }
        }
        attempt.events.sort_by_key(|event| event.tick);
        attempt
    }

    fn swap(&mut self, voices: [usize; 2], driver: &Follower) {
        let tick = driver.now().saturating_sub(driver.cycles_in(DAMP_MICROS));
        for voice in voices {
            if !std::mem::replace(&mut self.left_behind[voice], true) {
                self.damp(voice, driver, tick);
            }
        }
        self.voices.swap(voices[0], voices[1]);
    }

    /// Takes the write that `driver` is about to make.
    fn write(&mut self, event: Event, driver: &Follower) {
        let Some(voice) = driver.fm_voice_of(event) else { return self.events.push(event) };
        if driver.strikes(event) {
            // What the voice holds depends on swaps and on the pass, so a note brings all its
            // settings. Those that are there already are dropped later.
            let mut settings = driver.settings(voice);
            settings[opl::registers_of(voice).len() - 1] = Some(event.value);
            self.set(self.voices[voice], settings, event.tick);
            self.left_behind[voice] = false;
        } else if !self.left_behind[voice] {
            let [from, to] = [voice, self.voices[voice]].map(opl::registers_of);
            let moved = from.into_iter().zip(to).find(|&(from, _)| from == event.register);
            self.events.extend(moved.map(|(_, register)| Event { register, ..event }));
        }
    }

    fn set(&mut self, chip_voice: usize, settings: Settings, tick: u64) {
        let fields = opl::registers_of(chip_voice).into_iter().zip(settings);
        self.events.extend(fields.filter_map(|(register, value)| {
            Some(Event { tick, to_second_chip: false, register, value: value? })
        }));
    }

    /// Ends the note of one of the driver's voices, unless it is long gone.
    fn damp(&mut self, voice: usize, driver: &Follower, tick: u64) {
        if driver.has_faded(voice, GONE_DECIBELS) {
            return;
        }
        let (registers, settings) = (opl::registers_of(voice), driver.settings(voice));
        let damped = std::array::from_fn(|field| match (registers[field], settings[field]?) {
            (register, value) if opl::is_release_register(register) => {
                Some(value & 0xF0 | DAMP_RATE)
            }
            (register, value) if register & 0xF0 == opl::KEY_BLOCK => Some(value & !opl::KEY),
            _ => None,
        });
        self.set(self.voices[voice], damped, tick);
    }

    /// The notes that end the loop on the voices that they have at its start.
    fn placed<'a>(&'a self, pairs: &'a [Pair]) -> impl Iterator<Item = &'a Pair> {
        pairs.iter().filter(|it| self.voices[it.second] == it.first && !self.left_behind[it.second])
    }

    /// Adds the writes at the seam. A held note that could not be placed is struck again there.
    fn close(mut self, start: &Follower, end: &Follower, pairs: &[Pair]) -> Vec<Event> {
        let placed: Vec<Pair> = self.placed(pairs).copied().collect();
        for voice in 0..VOICES {
            if !self.left_behind[voice] && !placed.iter().any(|pair| pair.second == voice) {
                self.damp(voice, end, end.now());
            }
        }
        for voice in 0..VOICES {
            if start.is_held(voice) || placed.iter().any(|pair| pair.first == voice) {
                self.set(voice, start.settings(voice), end.now());
            }
        }
        self.events
    }
}
