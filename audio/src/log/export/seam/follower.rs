//! Follows register writes, to tell which notes are sounding at a moment.

use crate::log::export::registers::{Address, Registers};
use crate::log::export::voices::{Kind, Settings, Voice};
use crate::log::opl;
use crate::log::timeline::{Event, Timeline};

/// A note that has fallen by this much no longer counts as sounding.
pub(super) const FADED_DECIBELS: u64 = 48;
/// The time in which an envelope at rate 0 would fall by 1 dB, if it fell. Each rate halves it.
/// High notes fall faster, so a note is never taken for quieter than it is.
const MICROS_PER_DECIBEL: u64 = 818_000;
/// Two notes whose ages differ by less than a hundredth of a second have the same envelope.
const AGES_PER_SECOND: u64 = 100;
/// Older notes than this are taken to be alike.
const OLDEST_SECONDS: u64 = 3;

/// The envelopes of one FM voice.
#[derive(Clone, Copy, Default)]
struct Envelopes {
    struck_at: Option<u64>,
    /// When a register of the voice was last written.
    written_at: u64,
    /// How far the modulator and the carrier had fallen by then, since the key was lifted.
    fallen_microdecibels: [u64; 2],
}

#[derive(Clone)]
pub(super) struct Follower<'a> {
    voices: &'a [Voice],
    events: &'a [Event],
    clock_hz: u64,
    played: usize,
    now: u64,
    registers: Registers,
    envelopes: [Envelopes; opl::VOICES],
}

/// A note that sounds at two moments, and its voice at each.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) kind: Kind,
    pub(super) first: usize,
    pub(super) second: usize,
}

pub(super) struct Pairing {
    pub(super) pairs: Vec<Pair>,
    /// The notes that sound at only one of the moments.
    pub(super) unpaired: usize,
}

impl<'a> Follower<'a> {
    pub(super) fn new(voices: &'a [Voice], events: &'a [Event], clock_hz: u32) -> Self {
        Self {
            voices,
            events,
            clock_hz: clock_hz.into(),
            played: 0,
            now: 0,
            registers: Registers::default(),
            envelopes: Default::default(),
        }
    }

    pub(super) fn registers(&self) -> &Registers {
        &self.registers
    }

    pub(super) fn now(&self) -> u64 {
        self.now
    }

    pub(super) fn cycles_in(&self, micros: u64) -> u64 {
        micros * self.clock_hz / 1_000_000
    }

    /// The number of writes that have been made.
    pub(super) fn played(&self) -> usize {
        self.played
    }

    /// The writes from here to where `later` has got.
    pub(super) fn events_until(&self, later: &Self) -> &'a [Event] {
        &self.events[self.played..later.played]
    }

    /// The most cycles between two writes of one burst.
    pub(super) fn burst_gap(&self) -> u64 {
        self.clock_hz / u64::from(Timeline::BURST_GAPS_PER_SECOND)
    }

    pub(super) fn is_within_burst(&self) -> bool {
        let last = self.played.checked_sub(1).map(|last| self.events[last]);
        let around = last.zip(self.events.get(self.played));
        around.is_some_and(|(last, next)| next.tick - last.tick <= self.burst_gap())
    }

    /// Makes the writes before `cycle`. Those that only rounding has put before it are left.
    pub(super) fn advance_to(&mut self, cycle: u64) {
        let slack = self.burst_gap() / 4;
        while self.events.get(self.played).is_some_and(|event| event.tick + slack < cycle) {
            self.step();
        }
        self.now = cycle;
    }

    /// Makes the next write.
    pub(super) fn step(&mut self) {
        let event = self.events[self.played];
        (self.played, self.now) = (self.played + 1, event.tick);
        if let Some(voice) = self.fm_voice_of(event) {
            let is_struck = self.strikes(event);
            self.envelopes[voice] = Envelopes {
                struck_at: is_struck.then_some(event.tick).or(self.envelopes[voice].struck_at),
                written_at: event.tick,
                fallen_microdecibels: self.fallen_microdecibels(voice),
            };
        }
        self.registers.write(event);
    }

    /// Which of the first nine FM voices a write is for, if any.
    pub(super) fn fm_voice_of(&self, event: Event) -> Option<usize> {
        let is_fm = self.voices[0].kind == Kind::Fm && !event.to_second_chip;
        opl::voice_of(event.register).filter(|_| is_fm)
    }

    /// Whether a write that was made now would strike the key of one of those voices.
    pub(super) fn strikes(&self, event: Event) -> bool {
        let held = self.registers[Address::of(event)].unwrap_or(0);
        self.fm_voice_of(event).is_some() && opl::keys(event.register, event.value & !held) != 0
    }

    pub(super) fn settings(&self, voice: usize) -> Settings {
        self.voices[voice].settings(&self.registers)
    }

    pub(super) fn is_held(&self, voice: usize) -> bool {
        self.voices[voice].level(&self.settings(voice)) > 0
    }

    /// Whether an FM voice has been let go, and is at least so far below full level.
    pub(super) fn has_faded(&self, voice: usize, decibels: u64) -> bool {
        let is_additive = self.register(opl::FEEDBACK + voice as u8) & opl::ADDITIVE != 0;
        let operators = opl::operators_of(voice).into_iter().zip(self.fallen_microdecibels(voice));
        let mut heard = operators.skip(usize::from(!is_additive));
        let are_faint = heard.all(|(offset, fallen)| {
            let attenuation = u64::from(self.register(opl::LEVEL + offset) & 0x3F) * 3 / 4;
            attenuation + fallen / 1_000_000 >= decibels
        });
        self.envelopes[voice].struck_at.is_none() || !self.is_held(voice) && are_faint
    }

    fn register(&self, register: u8) -> u8 {
        self.registers[Address { on_second_chip: false, register }].unwrap_or(0)
    }

    fn fallen_microdecibels(&self, voice: usize) -> [u64; 2] {
        if self.register(opl::KEY_BLOCK + voice as u8) & opl::KEY != 0 {
            return [0; 2];
        }
        let Envelopes { written_at, fallen_microdecibels, .. } = self.envelopes[voice];
        let micros = (self.now.saturating_sub(written_at) * 1_000_000 / self.clock_hz).min(1 << 26);
        [0, 1].map(|operator| {
            let rate =
                self.register(opl::SUSTAIN_RELEASE + opl::operators_of(voice)[operator]) & 15;
            let more =
                if rate == 0 { 0 } else { (micros << rate) * 1_000_000 / MICROS_PER_DECIBEL };
            fallen_microdecibels[operator].saturating_add(more)
        })
    }

    fn envelopes(&self, voice: usize) -> Option<&Envelopes> {
        self.envelopes.get(voice).filter(|_| self.voices[voice].kind == Kind::Fm)
    }

    fn sounding(&self) -> Vec<(usize, Settings)> {
        let is_sounding = |&voice: &usize| match self.envelopes(voice) {
            Some(_) => !self.has_faded(voice, FADED_DECIBELS),
            None => self.is_held(voice),
        };
        (0..self.voices.len()).filter(is_sounding).map(|it| (it, self.settings(it))).collect()
    }

    /// Pairs the notes that sound now with those that sound the same in `later`.
    pub(super) fn pair_with(&self, later: &Self) -> Pairing {
        let age = |follower: &Self, voice| {
            let struck_at = follower.envelopes(voice).and_then(|it| it.struck_at);
            struck_at.map_or(0, |at| (follower.now - at).min(OLDEST_SECONDS * self.clock_hz))
        };
        let is_one_note = |voice| {
            let strikes = [self, later].map(|it| it.envelopes(voice).and_then(|it| it.struck_at));
            strikes[0].is_some() && strikes[0] == strikes[1] && later.is_held(voice)
        };
        let (mut firsts, mut seconds, mut pairs) = (self.sounding(), later.sounding(), Vec::new());
        // Notes that can keep their voices are paired before any that cannot.
        for may_move in [false, true] {
            firsts.retain(|&(first, settings)| {
                let kind = self.voices[first].kind;
                let place = seconds.iter().position(|&(second, other)| {
                    let ages_apart = age(self, first).abs_diff(age(later, second));
                    let is_alike = (kind, settings) == (self.voices[second].kind, other)
                        && ages_apart * AGES_PER_SECOND < self.clock_hz;
                    if first == second {
                        is_alike || is_one_note(first)
                    } else {
                        is_alike && may_move
                    }
                });
                pairs.extend(place.map(|it| Pair { kind, first, second: seconds.remove(it).0 }));
                place.is_none()
            });
        }
        Pairing { pairs, unpaired: firsts.len() + seconds.len() }
    }
}
