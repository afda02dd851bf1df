//! Tunes whose melody a device does not play.
//!
//! Where voices are short the highest note gets one, so a melody under a descant is lost. Which
//! line is the melody is a guess, so every line that comes near the likeliest counts as one.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use rheum_audio::{Channel, Command, Device, Fate, Message, NoteFate, Report, Role, Score};

use super::finding::{Fault, Finding};
use super::flow::Flow;
use super::subject::Sort;
use rheum_engine::game::{Audio, Game, Name, Sound};
use rheum_engine::sound::SoundSetup;
use rheum_engine::world::commands::Kind;

/// The melody is looked for in each stretch of this length, about two bars.
const PASSAGE_SECONDS: u64 = 4;
/// A line with this share of the best line's claim may be the melody too.
const RIVAL_SHARE: f32 = 0.85;
/// A passage is spoilt if more than this share of its melody's notes is not heard.
const MAX_LOST_NOTES: f32 = 0.5;
const MAX_SPOILT_PASSAGES: f32 = 0.25;
/// Notes that are struck this close together are a chord.
const TOGETHER: Duration = Duration::from_millis(30);

/// A passage, counted from 0, and a channel.
type Part = (u64, Channel);

/// The top notes of one channel in one passage.
#[derive(Default)]
struct Line<'a> {
    notes: Vec<&'a NoteFate>,
    inner_notes: usize,
}

pub(super) fn check(
    game: &Game,
    flow: &Flow,
    devices: &[Device],
    setup: &SoundSetup,
) -> Vec<Finding> {
    let played = flow.given_as(Kind::Sound);
    let sounds = game.media.sounds.par_iter().filter(|(name, _)| played.contains(*name));
    // A card plays the same notes with a DAC beside it, and need not be heard twice.
    let is_double = |it: &Device| {
        devices.iter().any(|card| it.name().strip_suffix("+dac") == Some(card.name()))
    };
    let devices: Vec<_> = devices.iter().filter(|it| it.plays_notes() && !is_double(it)).collect();
    let findings = |(name, sound): (&Name, &Arc<Sound>)| {
        let playback = setup.playback_of(sound, Role::Music);
        let on_device = |device: &&Device| {
            let Audio::Score(score) = sound.audio_on(device.hardware(&setup.options))? else {
                return None;
            };
            finding(name, score, device, &device.report(score, &setup.options, &playback))
        };
        devices.par_iter().filter_map(on_device).collect::<Vec<_>>()
    };
    sounds.flat_map(findings).collect()
}

fn finding(name: &Name, score: &Score, device: &Device, report: &Report) -> Option<Finding> {
    let (total, device) = (report.total(), device.name());
    let (message, help) = if total.lost > 0 && total.lost == total.notes() {
        (format!("the sound `{name}` is silent on {device}"), "give it other instruments or keys")
    } else {
        let melody = melody(score, report);
        let spoilt: Vec<_> =
            melody.iter().filter(|it| it.1.lost_share() > MAX_LOST_NOTES).collect();
        let share = spoilt.len() as f32 / melody.len().max(1) as f32;
        let (channel, line) = spoilt.first().filter(|_| share >= MAX_SPOILT_PASSAGES)?;
        let (percent, start) = (100.0 * share, line.notes.first()?.start.as_secs());
        let (minutes, seconds) = (start / 60, start % 60);
        let message = format!(
            "the sound `{name}` loses its melody on {device} for {percent:.0}% of the time, \
             first on channel {channel} at {minutes}:{seconds:02}"
        );
        (message, "make it the highest part, or make what lies above it much softer")
    };
    let finding = Finding::new(Fault::LostMelody, Sort::Sound.named(name), message, help);
    Some(Finding { devices: vec![device], ..finding })
}

/// For each passage that has a melody, the best-heard of the lines that may be that melody.
fn melody<'a>(score: &Score, report: &'a Report) -> Vec<(Channel, Line<'a>)> {
    let loudness = loudness(score);
    let mut passages: BTreeMap<u64, Vec<_>> = BTreeMap::new();
    for (part, line) in lines(report) {
        let claim = line.tunefulness() * loudness.get(&part).unwrap_or(&0.0);
        passages.entry(part.0).or_default().push((claim, part.1, line));
    }
    let best_heard = |lines: Vec<(f32, Channel, Line<'a>)>| {
        let best = lines.iter().map(|it| it.0).fold(0.0, f32::max);
        let rivals = lines.into_iter().filter(|it| it.0 > 0.0 && it.0 >= RIVAL_SHARE * best);
        let rivals = rivals.map(|(_, channel, line)| (channel, line));
        rivals.min_by(|a, b| a.1.lost_share().total_cmp(&b.1.lost_share()))
    };
    passages.into_values().filter_map(best_heard).collect()
}

fn lines(report: &Report) -> BTreeMap<Part, Line<'_>> {
    let mut lines: BTreeMap<_, Line> = BTreeMap::new();
    for note in report.notes().iter().filter(|note| !note.is_drum) {
        let line = lines.entry((note.start.as_secs() / PASSAGE_SECONDS, note.channel)).or_default();
        let is_under = |top: &NoteFate| {
            top.key >= note.key && note.start + note.length / 2 < top.start + top.length
        };
        match line.notes.last_mut() {
            Some(top) if is_under(top) => line.inner_notes += 1,
            Some(top) if note.start < top.start + TOGETHER => {
                *top = if note.key > top.key { note } else { top };
                line.inner_notes += 1;
            }
            _ => line.notes.push(note),
        }
    }
    lines
}

/// The mean amplitude with which each part's notes are struck, in no particular unit.
fn loudness(score: &Score) -> BTreeMap<Part, f32> {
    const VOLUME: u8 = 7;
    const EXPRESSION: u8 = 11;
    let mut levels: BTreeMap<(Channel, u8), u8> = BTreeMap::new();
    let mut sums: BTreeMap<Part, (f32, f32)> = BTreeMap::new();
    for (at, message) in score.messages() {
        match message {
            Message::Reset | Message::SystemOn { .. } => levels.clear(),
            Message::Channel(channel, Command::Control { number, value }) => {
                levels.insert((channel, number), value);
            }
            Message::Channel(channel, Command::NoteOn { velocity: velocity @ 1.., .. }) => {
                let level = |controller, at_first| {
                    f32::from(levels.get(&(channel, controller)).copied().unwrap_or(at_first))
                };
                let (sum, count) =
                    sums.entry((at.as_secs() / PASSAGE_SECONDS, channel)).or_default();
                *sum += f32::from(velocity) * level(VOLUME, 100) * level(EXPRESSION, 127);
                *count += 1.0;
            }
            _ => {}
        }
    }
    sums.into_iter().map(|(part, (sum, count))| (part, sum / count)).collect()
}

impl Line<'_> {
    /// How like a melody the line is, from 0 to 1. A melody moves, comes a note at a time, and lies
    /// no lower than middle C.
    fn tunefulness(&self) -> f32 {
        let count = self.notes.len() as f32;
        let moves = self.notes.windows(2).filter(|pair| pair[0].key != pair[1].key).count();
        let motion = if moves < 2 { 0.0 } else { moves.min(4) as f32 / 4.0 };
        let mean_key = self.notes.iter().map(|note| f32::from(note.key)).sum::<f32>() / count;
        let height = ((mean_key - 48.0) / 12.0).clamp(0.1, 1.0);
        motion * height * f32::midpoint(1.0, count / (count + self.inner_notes as f32))
    }

    /// The share of the line's notes that is not heard. A note that is cut short counts as half.
    fn lost_share(&self) -> f32 {
        let loss = |note: &&NoteFate| match note.fate {
            Fate::Played | Fate::Moved => 0.0,
            Fate::Cut => 0.5,
            Fate::Lost => 1.0,
        };
        self.notes.iter().map(loss).sum::<f32>() / self.notes.len() as f32
    }
}
