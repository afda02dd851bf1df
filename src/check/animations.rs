//! Animations that a script asks of a costume which lacks them, and those that are never played.

use super::finding::{Fault, Finding, listed};
use super::flow::{Flow, Names};
use super::subject::{Sort, thing_in_words};
use rheum_engine::game::{AUTOMATIC, Game, Name};
use rheum_engine::world::commands::{Attribute, Kind};

/// Every costume that a thing may wear.
fn costumes_of(flow: &Flow, thing: &Name) -> Names {
    let given =
        flow.writes(Attribute::Costume, thing).flat_map(|it| it.argument_of(Kind::Costume).names());
    given
        .chain(flow.program.things.get(thing).and_then(|it| it.costume.as_ref()))
        .cloned()
        .collect()
}

pub(super) fn missing(game: &Game, flow: &Flow) -> Vec<Finding> {
    let mut findings = Vec::new();
    for used in flow.uses() {
        let (things, animations) =
            (used.target(Attribute::Animation), used.argument_of(Kind::Animation));
        // Of several things and several animations, the code may pair each with its own.
        if !things.is_certain() || !animations.is_certain() {
            continue;
        }
        let Some((thing, animation)) = things.names().zip(animations.names()).next() else {
            continue;
        };
        let costumes = costumes_of(flow, thing);
        let can_play = |name| game.media.costumes.get(name).is_none_or(|it| it.can_play(animation));
        if costumes.iter().any(can_play) {
            continue;
        }
        let worn = match listed(costumes.iter().map(|it| format!("`{it}`"))) {
            none if none.is_empty() => "it has no costume".into(),
            names => format!("it wears only {names}"),
        };
        findings.push(Finding::new(
            Fault::MissingAnimation,
            used.line.clone(),
            format!(
                "{} cannot play `{animation}`, since {worn}",
                thing_in_words(flow.program, thing)
            ),
            "add the animation to its costume, or play another",
        ));
    }
    findings
}

pub(super) fn unused(game: &Game, flow: &Flow) -> Vec<Finding> {
    let program = flow.program;
    let worn: Names = program.things.keys().flat_map(|thing| costumes_of(flow, thing)).collect();
    let transitions = program.costumes.values().flat_map(|it| &it.transitions);
    let mut played = flow.given_as(Kind::Animation);
    played.extend(transitions.flat_map(|it| it.names().cloned()).chain(AUTOMATIC.map(Name::from)));

    played.extend(program.costumes.values().flat_map(|it| &it.idles).map(|(name, _)| name.clone()));

    // Costumes that are `like` another repeat its animations, so each name is reported once.
    let (mut findings, mut reported) = (Vec::new(), Names::new());
    for (name, costume) in game.media.costumes.iter().filter(|(name, _)| worn.contains(*name)) {
        let views = played.iter().flat_map(|action| costume.views_of(action));
        let shown: Names = views.map(|view| view.name.clone()).collect();
        for action in costume.repertoire() {
            let is_played = played.contains(&action)
                || costume.views_of(&action).any(|it| shown.contains(&it.name));
            if !is_played && reported.insert(action.clone()) {
                findings.push(Finding::new(
                    Fault::Unused,
                    Sort::Costume.named(name),
                    format!("the animation `{action}` of `{name}` is never played"),
                    "play it with `do-animation`, or remove it",
                ));
            }
        }
    }
    findings
}
