//! Looks over a game for what would go wrong in play, on some card or on some device.
//!
//! ```text
//! bytecode and Lua ─▶ Flow: what may happen ─▶ the checks ─▶ findings ─▶ placed, filtered ─▶ warnings
//! ```
//!
//! The checks go by the compiled game, so a built one gets nearly all of them. The source adds
//! the places of findings, and the comments with which an author allows one.

mod animations;
mod conditions;
mod finding;
mod floor;
mod flow;
mod glyphs;
mod handlers;
mod labels;
mod lua_state;
mod melody;
mod reach;
mod screen;
mod subject;
mod unused;
mod visibility;

use std::sync::Arc;

use anyhow::Result;
pub(crate) use finding::{Fault, Warning};

use self::finding::Finding;
use self::flow::{Flow, Scope};
use crate::Plugs;
use crate::golden::HardwareSelection;
use rheum_engine::game::Game;
use rheum_script::{Outline, Place, Sources};

/// The warnings in the order of the source, without those whose faults are `allowed`.
pub(crate) fn check(
    game: &Arc<Game>,
    sources: &Sources,
    hardware_selection: &HardwareSelection,
    plugs: &Plugs,
    allowed: &[Fault],
) -> Result<Vec<Warning>> {
    let (outline, flow) = (Outline::of(sources), Flow::of(&game.program, Scope::Playable));
    // A room that is never entered is one fault, and not one for all that is only used there.
    let written = &Flow::of(&game.program, Scope::Written);
    let HardwareSelection { video, sound } = hardware_selection;
    let (settings, setup) = (video.flags.look()?.settings, sound.flags.setup()?);
    let (seen, heard) = rayon::join(
        || visibility::check(game, &flow, &video.backends(plugs), settings),
        || melody::check(game, &flow, &sound.devices(plugs), &setup),
    );
    let findings = [
        floor::check(game, &flow),
        reach::check(game, &flow),
        unused::check(&flow, written, &outline),
        conditions::check(&game.program),
        animations::missing(game, &flow),
        animations::unused(game, written),
        handlers::check(&flow),
        labels::check(game, &flow),
        glyphs::check(game, &flow),
        lua_state::check(&game.program),
        Vec::from_iter(screen::check(&game.program, &video.backends(plugs))),
        seen?,
        heard,
    ];

    let placed = |finding: Finding| {
        let place = finding.subject.place(&game.program, &outline);
        let is_meant = |place: &Place| {
            let mut by_comment = outline.comments_on(place).flat_map(Fault::allowed_by);
            place.is_in_library || by_comment.any(|fault| fault == finding.fault)
        };
        let is_allowed = allowed.contains(&finding.fault) || place.as_ref().is_some_and(is_meant);
        (!is_allowed || !finding.fault.can_be_allowed()).then_some(Warning { place, finding })
    };
    let findings = findings.into_iter().flatten();
    let findings = findings.chain(unused::lua_files(sources, game.program.lua.is_some()));
    let mut warnings: Vec<_> = findings.filter_map(placed).collect();
    warnings.sort();
    warnings.dedup();
    Ok(warnings)
}
