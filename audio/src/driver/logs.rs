//! Plays register logs beside the synth, on one card.
//!
//! The synth and each log write to a copy of the registers that is their own. Every voice of the
//! card has one owner at a time, and holds what its owner's copy does, turned down by that owner's
//! gain. So a voice that an effect has borrowed is given back as the tune would have had it.

mod adlib;
mod cms;
mod registers;
mod replay;
mod tandy;

use self::registers::{Adjustment, Card, RegisterMap, Registers};
use self::replay::{Change, Replay};
use super::{Playback, Role};
use crate::arrange::{Gain, Layout, Priority, Sound, Source};
use crate::{Hardware, Log, PortWrite, SoundCard};

#[derive(Debug)]
pub(super) struct LogMixer {
    hardware: Hardware,
    map: &'static dyn RegisterMap,
    /// The card's number for each of the synth's voices.
    card_voices: Vec<usize>,
    synth: Registers,
    /// The best claim first.
    replays: Vec<Replay>,
    /// For each of the card's voices, the index of the replay that has it. `None` is the synth.
    owners: Vec<Option<usize>>,
    card: Card,
    /// Until a log starts, the synth's writes go straight to the card.
    is_mixing: bool,
}

fn map_of(card: SoundCard) -> Option<&'static dyn RegisterMap> {
    match card {
        SoundCard::AdLib => Some(&adlib::AdLib),
        SoundCard::Cms => Some(&cms::Cms),
        SoundCard::Tandy(_) => Some(&tandy::Tandy),
        SoundCard::Speaker | SoundCard::Dac | SoundCard::Custom(_) => None,
    }
}

/// Whether a log is for the card of `hardware`, and has no more chips than that.
pub(super) fn can_mix(hardware: Hardware, log: &Log) -> bool {
    let (ours, theirs) = (hardware.card(), log.hardware().card());
    map_of(ours).is_some()
        && ours.name() == theirs.name()
        && log.hardware().chips().count() <= hardware.chips().count()
}

impl LogMixer {
    /// `None` for a card that no log is for.
    pub(super) fn new(hardware: Hardware, card_voices: Vec<usize>) -> Option<Self> {
        let map = map_of(hardware.card())?;
        card_voices.iter().all(|&voice| voice < map.voices()).then(|| Self {
            hardware,
            map,
            card_voices,
            synth: map.at_power_on(),
            replays: Vec::new(),
            owners: vec![None; map.voices()],
            card: Card::new(map.at_power_on()),
            is_mixing: false,
        })
    }

    pub(super) fn start(&mut self, source: Source, log: &Log, playback: &Playback, cycle: u64) {
        self.replays.push(Replay::new(source, log, playback, self.map, self.hardware, cycle));
        self.is_mixing = true;
    }

    pub(super) fn stop(&mut self, source: Source, cycle: u64) {
        if let Some(replay) = self.replays.iter_mut().find(|it| it.source == source) {
            replay.stop(cycle);
        }
    }

    pub(super) fn is_playing(&self, source: Source) -> bool {
        self.replays.iter().any(|replay| replay.source == source)
    }

    pub(super) fn is_idle(&self) -> bool {
        !self.is_mixing
    }

    /// `is_in_front` is false for a log that has faded so far that it gives up its voices.
    pub(super) fn set_gain(&mut self, source: Source, gain: Gain, is_in_front: bool) {
        if let Some(replay) = self.replays.iter_mut().find(|it| it.source == source) {
            (replay.adjustment.gain, replay.is_in_front) = (gain * replay.volume, is_in_front);
        }
    }

    pub(super) fn set_muted(&mut self, source: Source, is_muted: bool) {
        if let Some(replay) = self.replays.iter_mut().find(|it| it.source == source) {
            replay.is_muted = is_muted;
        }
    }

    /// How loud each voice of a log is, before any gain from the mix.
    pub(super) fn voice_gains(&self, source: Source) -> impl Iterator<Item = Gain> {
        self.replays.iter().filter(move |it| it.source == source).flat_map(|replay| {
            let voices = 0..self.map.voices();
            voices.map(|voice| self.map.gain_of(&replay.registers, voice) * replay.volume)
        })
    }

    /// Takes note of the logs that have started or ended by `cycle`. While the synth
    /// `is_converting`, it may be between an address and its data, so the mixing goes on.
    pub(super) fn follow_clock(&mut self, cycle: u64, is_converting: bool) {
        self.is_mixing &=
            is_converting || !self.replays.is_empty() || !self.card.pending.is_empty();
        for replay in &mut self.replays {
            replay.follow_clock(cycle);
        }
    }

    /// The next cycle at which a log starts or ends.
    pub(super) fn next_change_cycle(&self) -> Option<u64> {
        self.replays.iter().filter_map(Replay::next_change_cycle).min()
    }

    /// Adds the synth's voices that notes may not have. A log that `is_outranked` by notes gives up
    /// all of its voices, or if it is the music, those that it uses least.
    pub(super) fn withhold(
        &self,
        layout: &Layout,
        is_outranked: impl Fn(Priority) -> bool,
        withheld: &mut Vec<usize>,
    ) {
        for replay in self.replays.iter().filter(|it| it.is_in_front && it.is_running()) {
            let uses = |&voice: &usize| replay.uses[self.card_voices[voice]];
            let mut spared = Vec::new();
            if is_outranked(replay.priority) {
                if replay.role != Role::Music {
                    continue;
                }
                spared.extend(layout.tuned.clone().filter(|voice| !withheld.contains(voice)));
                spared.sort_by_key(uses);
                spared.truncate(layout.tuned.len() / 3);
                spared.extend(layout.drums.clone().min_by_key(uses));
            }
            let voices = 0..self.card_voices.len();
            withheld.extend(voices.filter(|voice| uses(voice) > 0 && !spared.contains(voice)));
        }
    }

    /// Shares out the voices from `cycle` on. The synth has those that it has notes for or has
    /// `lent` to samples, and those that no log wants.
    pub(super) fn share_voices(&mut self, notes: &[Option<Sound>], lent: &[usize], cycle: u64) {
        if self.replays.is_empty() {
            return;
        }
        self.replays.retain(|replay| !replay.has_died_away(cycle));
        self.replays.sort_by_key(|it| std::cmp::Reverse(it.claim()));
        for (voice, &card_voice) in self.card_voices.iter().enumerate() {
            let is_taken = notes.get(voice).is_some_and(Option::is_some) || lent.contains(&voice);
            // A muted log keeps only the voices that would be idle, to let its notes go.
            let wants = |replay: &Replay| replay.has_started && replay.uses[card_voice] > 0;
            // Music has the idle voices too, so that what it sets for the whole chip takes effect.
            let is_music =
                |it: &Replay| it.role == Role::Music && it.is_running() && it.is_in_front;
            let owner = self.replays.iter().position(wants);
            let owner = owner.or_else(|| self.replays.iter().position(is_music));
            self.owners[card_voice] = owner.filter(|_| !is_taken);
        }
        self.refresh(None, cycle);
    }

    /// Merges the synth's writes with the logs', and gives those that come before `cycle`.
    pub(super) fn mix(
        &mut self,
        synth: impl Iterator<Item = PortWrite>,
        cycle: u64,
        writes: &mut Vec<PortWrite>,
    ) {
        if self.is_idle() {
            for write in synth {
                self.map.store(&mut self.synth, write);
                self.map.store(&mut self.card.registers, write);
                writes.push(write);
            }
            return;
        }
        let mut inputs: Vec<_> = synth.map(|it| (it.cycle, None, Change::Write(it))).collect();
        for (index, replay) in self.replays.iter_mut().enumerate() {
            replay.changes_before(cycle, |cycle, change| inputs.push((cycle, Some(index), change)));
        }
        inputs.sort_by_key(|(cycle, ..)| *cycle);
        for (cycle, from, change) in inputs {
            self.take(from, change, cycle);
        }
        let due = self.card.pending.partition_point(|write| write.cycle < cycle);
        writes.extend(self.card.pending.drain(..due));
    }

    fn take(&mut self, from: Option<usize>, change: Change, cycle: u64) {
        let registers = from.map_or(&mut self.synth, |index| &mut self.replays[index].registers);
        let write = match change {
            Change::Write(write) => write,
            Change::Jump(to) => {
                *registers = *to;
                return self.refresh(None, cycle);
            }
        };
        let Some(register) = self.map.store(registers, write) else { return };
        if self.map.bears_on_others(register) {
            self.refresh(Some(register), cycle);
        }
        let value = self.compose(register);
        // A write that changes nothing may still restart a noise or an envelope.
        let is_owner = self.fields(register).any(|(_, voice)| self.owners[voice] == from);
        if is_owner || value != self.card.registers.values[register] {
            self.map.write(&mut self.card, register, value, cycle);
        }
    }

    /// Writes each register, but for one, that does not hold what it should.
    fn refresh(&mut self, except: Option<usize>, cycle: u64) {
        let registers = self.map.registers().iter().map(|&register| usize::from(register));
        for register in registers.filter(|&register| Some(register) != except) {
            let value = self.compose(register);
            if value != self.card.registers.values[register] {
                self.map.write(&mut self.card, register, value, cycle);
            }
        }
    }

    fn compose(&self, register: usize) -> u16 {
        let field = |(mask, voice): (u16, usize)| {
            let (registers, adjustment) = match self.owners[voice] {
                Some(index) => (&self.replays[index].registers, &self.replays[index].adjustment),
                None => (&self.synth, &Adjustment::NONE),
            };
            let is_ours = |other: usize| self.owners[other] == self.owners[voice];
            self.map.adjusted(registers, register, adjustment, &is_ours) & mask
        };
        self.fields(register).map(field).fold(0, |value, field| value | field)
    }

    fn fields(&self, register: usize) -> impl Iterator<Item = (u16, usize)> {
        self.map.fields(register).into_iter().take_while(|&(mask, _)| mask != 0)
    }
}
