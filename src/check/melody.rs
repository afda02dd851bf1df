//! Tunes whose melody a device does not play. The melody is the one that the arranger finds.

use std::sync::Arc;

use rayon::prelude::*;
use rheum_audio::{Device, MelodyLoss, Report, Role};

use super::finding::{Fault, Finding};
use super::flow::Flow;
use super::subject::Sort;
use rheum_engine::game::{Audio, Game, Name, Sound};
use rheum_engine::sound::SoundSetup;
use rheum_engine::world::commands::Kind;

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
            finding(name, device, &device.report(score, &setup.options, &playback))
        };
        devices.par_iter().filter_map(on_device).collect::<Vec<_>>()
    };
    sounds.flat_map(findings).collect()
}

fn finding(name: &Name, device: &Device, report: &Report) -> Option<Finding> {
    let (total, device) = (report.total(), device.name());
    let (message, help) = if total.lost > 0 && total.lost == total.notes() {
        (format!("the sound `{name}` is silent on {device}"), "give it other instruments or keys")
    } else {
        let MelodyLoss { percent, channel, start, .. } = report.melody_loss()?;
        let (minutes, seconds) = (start.as_secs() / 60, start.as_secs() % 60);
        let message = format!(
            "the sound `{name}` loses its melody on {device} for {percent}% of the time, \
             first on channel {channel} at {minutes}:{seconds:02}"
        );
        (message, "give its channel a priority as high as that of any other")
    };
    let finding = Finding::new(Fault::LostMelody, Sort::Sound.named(name), message, help);
    Some(Finding { devices: vec![device], ..finding })
}
