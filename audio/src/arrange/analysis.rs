//! Reads a score ahead, to learn where its melody is and how loud it plays.

use super::hint::{Hint, Role};
use super::part::{Note, Part};
use super::sound::{Gain, Timbre};
use super::{Layout, Micros};
use crate::score::{Channel, Command, Message, Score};

/// The melody is looked for in stretches of this length, about a bar.
const STRETCH: Micros = 2_000_000;
/// What it costs the melody to change channel, in the points of [`Activity::tunefulness`].
const CHANGE_OF_CHANNEL: i64 = 60;
/// A note held this long over a moving melody is a drone.
const DRONE: Micros = 3_000_000;
/// A gap up to this long between two notes of a line is articulation, not a rest.
const BREATH: Micros = 30_000;
const BASS_PROGRAMS: std::ops::RangeInclusive<u8> = 32..=39;
/// Drums played from a keyboard, and sound effects.
const UNTUNED_PROGRAMS: std::ops::RangeInclusive<u8> = 115..=127;

#[derive(Debug)]
pub(crate) struct Analysis {
    /// One for each note, in the order in which they are struck.
    hints: Vec<Hint>,
    /// For each note, the index of the event that strikes it.
    strikes: Vec<usize>,
    spans: Vec<Span>,
}

/// A note from start to end.
#[derive(Clone, Copy, Debug)]
struct Span {
    start: Micros,
    end: Micros,
    channel: Channel,
    key: u8,
    timbre: Timbre,
    gain: Gain,
    /// Nothing higher is struck with it or held over it on its channel.
    on_top: bool,
}

impl Analysis {
    pub(crate) fn of(score: &Score) -> Self {
        let mut spans = spans(score);
        let mut hints: Vec<_> = spans
            .iter()
            .map(|span| u32::try_from(span.end - span.start).ok())
            .map(|length_micros| Hint { length_micros, ..Hint::default() })
            .collect();
        for channel in Channel::all() {
            trace_line(channel, &mut spans, &mut hints);
        }
        let stretches = stretches(&spans);
        let melody = melody_channels(&stretches);
        for (span, hint) in spans.iter().zip(&mut hints) {
            let stretch = (span.start / STRETCH) as usize;
            hint.role = role(span, melody[stretch], &stretches[stretch][melody[stretch].index()]);
        }
        let is_strike = |&index: &usize| {
            let message = score.events()[index].message;
            matches!(message, Message::Channel(_, Command::NoteOn { velocity: 1.., .. }))
        };
        Self { hints, strikes: (0..score.events().len()).filter(is_strike).collect(), spans }
    }

    /// What is known of the note that the score's event of this index strikes, if it strikes one.
    pub(crate) fn hint(&self, event: usize) -> Hint {
        self.strikes.binary_search(&event).map_or_else(|_| Hint::default(), |it| self.hints[it])
    }

    /// By how much to scale every gain to bring the tune to a device's level.
    pub(crate) fn levelling_percent(&self, layout: &Layout) -> u32 {
        let usual = self.usual_level_percent(layout.tuned.len());
        usual.map_or(100, |usual| (100 * layout.level_percent / usual).clamp(25, 400))
    }

    /// The usual amplitude of the loudest `voices` pitches together, as a percentage of one voice
    /// at full level. `None` if the score is too short to call a tune.
    fn usual_level_percent(&self, voices: usize) -> Option<u32> {
        const SAMPLE_EVERY: usize = 47_000;
        const FEWEST_NOTES: usize = 48;
        if self.spans.len() < FEWEST_NOTES {
            return None;
        }
        let mut coming = self.spans.iter().filter(|span| span.is_tuned()).peekable();
        let mut held: Vec<&Span> = Vec::new();
        let (mut power, mut samples) = (0, 0);
        for now in (0..self.spans.iter().map(|span| span.end).max()?).step_by(SAMPLE_EVERY) {
            held.extend(std::iter::from_fn(|| coming.next_if(|span| span.start <= now)));
            held.retain(|span| now < span.end);
            held.sort_by_key(|span| std::cmp::Reverse(span.gain));
            let mut keys = 0_u128;
            let distinct = held.iter().filter(|span| {
                let before = keys;
                keys |= 1 << span.key;
                keys != before
            });
            power += distinct.take(voices).map(|it| u64::from(it.gain.of(100)).pow(2)).sum::<u64>();
            samples += u64::from(!held.is_empty());
        }
        Some(power.checked_div(samples)?.isqrt().max(1) as u32)
    }
}

impl Span {
    fn is_tuned(&self) -> bool {
        matches!(self.timbre, Timbre::Program(_)) && self.gain > Gain::SILENT
    }

    fn has_program_in(&self, programs: std::ops::RangeInclusive<u8>) -> bool {
        matches!(self.timbre, Timbre::Program(program) if programs.contains(&program))
    }
}

fn spans(score: &Score) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut keep = |Note { serial, start, end, channel, key, timbre, peak_gain, .. }| {
        let end = end.unwrap_or(start);
        let span = Span { start, end, channel, key, timbre, gain: peak_gain, on_top: false };
        spans.resize(spans.len().max(serial as usize + 1), span);
        spans[serial as usize] = span;
    };
    let mut part = Part::new();
    let events = score.events().iter().map(|event| (event.at_micros, event.message));
    for (at, message) in events.chain([(score.length_micros(), Message::Reset)]) {
        let at = at as Micros;
        part.notes.extract_if(.., |note| !note.is_held(at)).for_each(&mut keep);
        part.apply(message, Hint::default(), at).map(&mut keep);
    }
    part.notes.into_iter().for_each(keep);
    spans
}

/// Marks the top line of a channel, and the breaths between its notes.
fn trace_line(channel: Channel, spans: &mut [Span], hints: &mut [Hint]) {
    /// Notes looked at on each side, which is more than two hands play at once.
    const NEIGHBOURS: usize = 16;
    let notes: Vec<usize> =
        (0..spans.len()).filter(|&i| spans[i].channel == channel && spans[i].is_tuned()).collect();
    for (place, &index) in notes.iter().enumerate() {
        let span = spans[index];
        let near = place.saturating_sub(NEIGHBOURS)..notes.len().min(place + NEIGHBOURS + 1);
        let near = notes[near].iter().map(|&other| &spans[other]);
        let middle = span.start.midpoint(span.end);
        let covered = near.clone().any(|other| {
            other.key > span.key && other.start <= span.start + BREATH && middle < other.end
        });
        hints[index].breath_micros = near
            .filter(|next| next.key.abs_diff(span.key) <= 12)
            .map(|next| next.start - span.end)
            .find(|gap| (0..=BREATH).contains(gap))
            .unwrap_or(0) as u16;
        spans[index].on_top = !covered;
    }
}

/// What one channel starts in one stretch. All but `inner_notes` is about its top line.
#[derive(Clone, Copy, Default)]
struct Activity {
    notes: i64,
    inner_notes: i64,
    /// Notes that differ from the one before.
    moves: i64,
    /// Notes of instruments that hardly ever have the tune.
    unlikely_notes: i64,
    key_sum: i64,
    sounding: Micros,
    gain: Gain,
}

impl Activity {
    /// A melody is high, loud, moving and continuous, and comes a note at a time.
    fn tunefulness(&self, loudest: Gain) -> i64 {
        if self.notes == 0 {
            return 0;
        }
        let height = 3 * (self.key_sum / self.notes - 48).clamp(0, 30);
        let loudness = i64::from(self.gain.of(10_000) * 100 / loudest.of(10_000).max(1));
        let motion = 15 * self.moves.min(4);
        let presence = 30 * self.sounding.min(STRETCH) / STRETCH;
        let chords = 40 * self.inner_notes / (self.notes + self.inner_notes);
        height + loudness + motion + presence - chords - 80 * self.unlikely_notes / self.notes
    }
}

type Stretch = [Activity; Channel::COUNT];

fn stretches(spans: &[Span]) -> Vec<Stretch> {
    let count = spans.last().map_or(0, |last| last.start / STRETCH + 1);
    let mut stretches = vec![[Activity::default(); Channel::COUNT]; count as usize];
    let mut last_keys = [None; Channel::COUNT];
    for span in spans.iter().filter(|span| span.is_tuned()) {
        let activity = &mut stretches[(span.start / STRETCH) as usize][span.channel.index()];
        if !span.on_top {
            activity.inner_notes += 1;
            continue;
        }
        let last_key = last_keys[span.channel.index()].replace(span.key);
        let unlikely = span.has_program_in(BASS_PROGRAMS) || span.has_program_in(UNTUNED_PROGRAMS);
        activity.notes += 1;
        activity.moves += i64::from(last_key != Some(span.key));
        activity.unlikely_notes += i64::from(unlikely);
        activity.key_sum += i64::from(span.key);
        activity.sounding += span.end - span.start;
        activity.gain = activity.gain.max(span.gain);
    }
    stretches
}

/// The path through the channels that gathers the most tunefulness: Viterbi's algorithm.
fn melody_channels(stretches: &[Stretch]) -> Vec<Channel> {
    type Totals = [i64; Channel::COUNT];
    let best = |totals: &Totals| {
        Channel::all().min_by_key(|channel| -totals[channel.index()]).unwrap_or(Channel::DRUMS)
    };
    let mut totals = [0; Channel::COUNT];
    let mut history = Vec::with_capacity(stretches.len());
    for stretch in stretches {
        let by_changing = totals[best(&totals).index()] - CHANGE_OF_CHANNEL;
        let loudest = stretch.iter().map(|activity| activity.gain).max().unwrap_or_default();
        for (total, activity) in totals.iter_mut().zip(stretch) {
            *total = by_changing.max(*total) + activity.tunefulness(loudest);
        }
        history.push(totals);
    }
    let mut channel = best(&totals);
    let mut path = vec![channel; stretches.len()];
    for (step, totals) in path.iter_mut().zip(&history).rev() {
        if totals[channel.index()] < totals[best(totals).index()] - CHANGE_OF_CHANNEL {
            channel = best(totals);
        }
        *step = channel;
    }
    path
}

fn role(span: &Span, melody_channel: Channel, melody: &Activity) -> Role {
    if span.channel == melody_channel {
        return if span.on_top { Role::Melody } else { Role::Plain };
    }
    let faint = span.gain < melody.gain.times_percent(40);
    let drone = span.end - span.start >= DRONE && melody.moves >= 2 && span.gain <= melody.gain;
    if faint || drone || span.has_program_in(UNTUNED_PROGRAMS) {
        Role::Backing
    } else {
        Role::Plain
    }
}
