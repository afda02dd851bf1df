//! Labels that are too wide for their button or their place in the inventory.

use super::finding::{Fault, Finding};
use super::flow::{Datum, Flow};
use super::subject::{Sort, Subject};
use rheum_engine::game::layout::{ButtonAction, Interface};
use rheum_engine::game::{Game, Name, Rect};
use rheum_engine::world::Canvas;
use rheum_engine::world::commands::Attribute;

pub(super) fn check(game: &Game, flow: &Flow) -> Vec<Finding> {
    let mut findings = Vec::new();
    for name in flow.interfaces() {
        let interface = game.interface(Some(&name));
        let mut report = |text: &str, area: Rect, subject: Subject, place: &str, help: &str| {
            let shown = Canvas::label_within(game.font(interface.font.as_ref()), text, area);
            if shown != text {
                let message = format!("{text:?} is cut to {shown:?} {place} of `{name}`");
                findings.push(Finding::new(Fault::CutLabel, subject, message, help));
            }
        };
        for (text, area, subject) in button_labels(game, &name, interface) {
            report(text, area, subject, "on its button", "shorten it, or widen the button");
        }
        let Some(cell) = game.inventory_grid(interface).and_then(|it| it.cells().next()) else {
            continue;
        };
        for (text, subject) in flow.carried().iter().flat_map(|thing| item_labels(flow, thing)) {
            report(
                &text,
                cell,
                subject,
                "in the inventory",
                "shorten it, or give the thing an `icon`",
            );
        }
    }
    findings
}

fn button_labels<'a>(
    game: &'a Game,
    name: &Name,
    interface: &Interface,
) -> Vec<(&'a str, Rect, Subject)> {
    let program = &game.program;
    let worded = interface.buttons.iter().filter(|button| button.picture.is_none());
    let labels = worded.filter_map(|button| {
        let (text, subject) = match (button.label, &button.action) {
            (Some(label), _) => (label, Sort::Interface.named(name)),
            (None, ButtonAction::Verb(verb)) => {
                (program.verbs.get(verb)?.label, Sort::Verb.named(verb))
            }
            (None, _) => return None,
        };
        Some((program.text(text), button.area, subject))
    });
    labels.collect()
}

/// The labels that stand for a thing in the inventory. One with an icon in any state has none.
fn item_labels(flow: &Flow, name: &Name) -> Vec<(String, Subject)> {
    let Some(thing) = flow.program.things.get(name) else { return Vec::new() };
    if thing.has_icon() {
        return Vec::new();
    }
    let declared = flow.program.label_of(name).into_owned();
    let given = flow.writes(Attribute::Label, name).flat_map(|it| it.text().data());
    let given = given.filter_map(|datum| match datum {
        Datum::Words(text, subject) => Some((text.to_string(), subject.clone())),
        _ => None,
    });
    given.chain([(declared, Sort::Thing.named(name))]).collect()
}
