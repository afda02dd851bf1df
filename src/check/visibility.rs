//! Finds things and words that vanish in some video mode.
//!
//! The engine draws the screen with each target and without it. Both frames go through the real card,
//! and the target vanishes if the monitor's two pictures are too much alike.

mod display;
mod metric;
mod samples;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rheum_video::{Backend, Settings};

use self::display::SampleDisplay;
use self::samples::{FramePair, Medium, Target};
use super::finding::{Fault, Finding, listed};
use super::flow::Flow;
use rheum_engine::game::{Game, Name};
use rheum_engine::world::tools::StaticRoom;

/// The least difference in Oklab, where black to white is 1, at which a shape can be made out.
/// Both limits were set by looking at enlarged pictures on either side of them.
const MIN_DIFFERENCE: f32 = 0.06;
/// The least ratio of light between letters and their outline.
const MIN_CONTRAST: f32 = 1.75;

pub(super) fn check(
    game: &Arc<Game>,
    flow: &Flow,
    backends: &[&'static dyn Backend],
    settings: Settings,
) -> Result<Vec<Finding>> {
    let kinds = [None].into_iter().chain(game.art_kinds().map(Some));
    let views: Vec<_> =
        kinds.flat_map(|kind| flow.entered().iter().map(move |room| (room, kind))).collect();
    let in_room = |(room, kind): (&Name, _)| {
        let backends: Vec<_> =
            backends.iter().filter(|&&it| game.art_kind_for(it) == kind).collect();
        let pairs =
            if backends.is_empty() { Vec::new() } else { samples::of_room(game, flow, room, kind) };
        let scene = StaticRoom::new(game, room, None).in_art(kind).scene().into_owned();
        let in_mode = |&backend: &&'static dyn Backend| {
            let display = SampleDisplay::new(backend, &scene, settings)?;
            let unseen = vanishing(&pairs, display)?.into_iter();
            Ok(unseen.map(|it| (it.clone(), room.clone(), backend.mode().name)).collect())
        };
        let backends = backends.into_par_iter().filter(|_| !pairs.is_empty());
        backends.map(in_mode).collect::<Result<Vec<Vec<_>>>>()
    };
    let unseen = views.into_par_iter().map(in_room).collect::<Result<Vec<_>>>()?;

    let mut cases: BTreeMap<Target, (BTreeSet<Name>, BTreeSet<&str>)> = BTreeMap::new();
    for (target, room, mode) in unseen.into_iter().flatten().flatten() {
        let (rooms, modes) = cases.entry(target).or_default();
        rooms.insert(room);
        modes.insert(mode);
    }
    let finding = |(target, (rooms, modes)): (Target, (BTreeSet<_>, BTreeSet<_>))| {
        let modes = backends.iter().map(|it| it.mode().name).filter(|it| modes.contains(it));
        finding(target, &rooms, modes.collect())
    };
    Ok(cases.into_iter().map(finding).collect())
}

/// The targets that vanish on `display`. A target that is tried in several places vanishes if it
/// does so in most of them.
fn vanishing(pairs: &[FramePair], mut display: SampleDisplay) -> Result<Vec<&Target>> {
    let mut votes: BTreeMap<&Target, i32> = BTreeMap::new();
    for FramePair { frames, targets } in pairs {
        let views = [display.show(&frames[0])?, display.show(&frames[1])?];
        for (target, probe) in targets {
            let is_seen = match target.medium {
                Medium::Room | Medium::Panel => probe.difference(&views) >= MIN_DIFFERENCE,
                Medium::Text => probe.contrast(&views) >= MIN_CONTRAST,
            };
            *votes.entry(target).or_default() += if is_seen { 1 } else { -1 };
        }
    }
    Ok(votes.into_iter().filter(|&(_, votes)| votes < 0).map(|(target, _)| target).collect())
}

fn finding(target: Target, rooms: &BTreeSet<Name>, modes: Vec<&'static str>) -> Finding {
    let Target { subject, in_words, medium } = target;
    let recolour = "make it lighter or darker, or give it an outline";
    let (fault, what, help) = match medium {
        Medium::Room => (Fault::VanishingObject, "vanishes against its background", recolour),
        Medium::Panel => (Fault::VanishingObject, "vanishes against the panel", recolour),
        Medium::Text => {
            (Fault::VanishingText, "is too faint to read well", "choose a lighter colour")
        }
    };
    let rooms = listed(rooms.iter().map(|room| format!("`{room}`")));
    let message = format!("{in_words} {what} in {rooms}, on {}", listed(&modes));
    Finding { modes, ..Finding::new(fault, subject, message, help) }
}
