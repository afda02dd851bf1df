//! Closes an endless performance into a loop.
//!
//! A driver's first pass is not its second: nothing rings on into the first, and the same notes may
//! get other voices in each. So the loop starts a little after the music's own, where both passes
//! have the same notes sounding, and its end hands those notes to the voices that its start expects.

mod follower;
mod reassign;

use std::ops::Range;

use self::follower::{Follower, Pairing};
use super::registers::{Address, Card, Registers, cms};
use super::voices::{Kind, Voice};
use crate::log::timeline::{Event, Mark, Timeline};

/// The passes are compared this often. It is a whole number of a VGM's ticks.
const PROBES_PER_SECOND: u64 = 100;
/// The search covers one pass, within these limits. The notes of a short loop may ring for many.
const SEARCH_SECONDS: Range<u64> = 8..60;
/// Passes that differ at more than one probe in so many do not play the same music.
const PROBES_PER_DIFFERENCE: usize = 20;

/// The music's own loop, in cycles.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub(super) start: u64,
    pub(super) length: u64,
    pub(super) clock_hz: u32,
}

/// How a moment compares with the same moment one pass later.
struct Probe {
    cycle: u64,
    splits_a_burst: bool,
    unpaired: usize,
    /// The square waves that would change voices at the seam, and so start again in phase.
    moved: usize,
}

impl Search {
    /// How much of the performance [`close_loop`](Self::close_loop) must be given.
    pub(super) fn cycles_needed(self) -> u64 {
        [self.span(), self.length, self.clock_hz.into()]
            .into_iter()
            .fold(self.start, u64::saturating_add)
    }

    fn span(self) -> u64 {
        let second = u64::from(self.clock_hz);
        self.length.clamp(SEARCH_SECONDS.start * second, SEARCH_SECONDS.end * second)
    }

    pub(super) fn close_loop(self, card: Card, passes: &Timeline) -> Timeline {
        let voices = Voice::all_of(card);
        let unplayed = Follower::new(&voices, &passes.events, self.clock_hz);
        let start = self.best_start(&self.probes(&unplayed));
        let end = start + self.length;

        let (mut first, mut second) = (unplayed.clone(), unplayed);
        first.advance_to(start);
        second.advance_to(end);
        let mut body = if card == Card::AdLib {
            reassign::body(&first, &second)
        } else {
            passes.events[first.played()..second.played()].to_vec()
        };
        body.extend(restoring_writes(card, &voices, [first.registers(), second.registers()], end));

        let intro = &passes.events[..first.played()];
        let body = body.into_iter().map(|it| Event { tick: it.tick.clamp(start, end), ..it });
        Timeline {
            events: intro.iter().copied().chain(body).collect(),
            ticks: end,
            loop_start: Some(Mark { writes_before: intro.len(), tick: start }),
        }
    }

    fn probes(self, unplayed: &Follower) -> Vec<Probe> {
        let (mut first, mut second) = (unplayed.clone(), unplayed.clone());
        let offsets = (0..).map(|probe| probe * u64::from(self.clock_hz) / PROBES_PER_SECOND);
        let probe = |offset| {
            let cycle = self.start + offset;
            first.advance_to(cycle);
            second.advance_to(cycle + self.length);
            let Pairing { pairs, unpaired } = first.pair_with(&second);
            Probe {
                cycle,
                splits_a_burst: first.is_within_burst() || second.is_within_burst(),
                unpaired,
                moved: pairs
                    .iter()
                    .filter(|it| it.first != it.second && it.kind != Kind::Fm)
                    .count(),
            }
        };
        offsets.take_while(|&offset| offset < self.span()).map(probe).collect()
    }

    /// The earliest of the moments at which the passes are most alike, and stay so.
    fn best_start(self, probes: &[Probe]) -> u64 {
        const SECOND: usize = PROBES_PER_SECOND as usize;
        let mut differences_before = vec![0];
        for probe in probes {
            let differs = probe.unpaired > 0 && !probe.splits_a_burst;
            differences_before
                .push(differences_before[differences_before.len() - 1] + usize::from(differs));
        }
        let faults = |index: usize| {
            let within = |count: usize| {
                differences_before[(index + count).min(probes.len())] - differences_before[index]
            };
            let differs_later = within(probes.len()) * PROBES_PER_DIFFERENCE > probes.len();
            (probes[index].unpaired, differs_later, within(SECOND))
        };
        let between_bursts = |&index: &usize| !probes[index].splits_a_burst;
        let Some(earliest) = (0..probes.len()).filter(between_bursts).min_by_key(|&it| faults(it))
        else {
            // A sample is all one burst, and can be cut anywhere once its voices are set up.
            return self.start + u64::from(self.clock_hz / 10);
        };
        let soon_after = (earliest..probes.len().min(earliest + SECOND / 2)).filter(between_bursts);
        let best = soon_after.min_by_key(|&index| (faults(index), probes[index].moved));
        probes[best.unwrap_or(earliest)].cycle
    }
}

/// The writes that put the registers back as they were at the loop's start, but for those of FM
/// voices, which [`reassign`] sees to.
fn restoring_writes(
    card: Card,
    voices: &[Voice],
    [at_start, at_end]: [&Registers; 2],
    tick: u64,
) -> Vec<Event> {
    let is_fm = |address| {
        let mut fields = voices.iter().filter(|it| it.kind == Kind::Fm).flat_map(|it| &it.fields);
        fields.any(|field| field.address == address)
    };
    let is_needed = |address: Address| match card {
        // A tone takes all of its writes or none.
        Card::Speaker => at_start != at_end,
        // An offset is taken up sooner if its octave follows it.
        Card::Cms if (cms::OCTAVES..cms::TONE_ENABLE).contains(&address.register) => true,
        _ => at_start[address] != at_end[address] && !is_fm(address),
    };
    let needed = Address::all().filter(|&address| is_needed(address));
    needed.filter_map(|address| Some(address.set_to(at_start[address]?, tick))).collect()
}
