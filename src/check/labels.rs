//! Labels that are too wide for their button or their place in the inventory.

use super::finding::{Fault, Finding};
use super::flow::{Datum, Flow};
use super::subject::{Sort, Subject};
use rheum_engine::game::layout::{Button, ButtonAction, Interface, Inventory, Panel};
use rheum_engine::game::{Game, Name, Rect};
use rheum_engine::world::Canvas;
use rheum_engine::world::commands::{Attribute, Kind};

/// The panel of an interface, or one that a script shows.
pub(super) struct ShownPanel<'a> {
    pub sort: Sort,
    pub name: Name,
    pub font: Option<&'a Name>,
    pub buttons: &'a [Button],
    pub inventory: Option<Inventory>,
    pub has_sentence_line: bool,
}

pub(super) fn shown_panels<'a>(game: &'a Game, flow: &Flow) -> Vec<ShownPanel<'a>> {
    let of_interfaces = flow.interfaces().into_iter().map(|name| {
        let Interface { font, buttons, inventory, sentence_line, .. } = game.interface(Some(&name));
        let (font, inventory, has_sentence_line) =
            (font.as_ref(), *inventory, sentence_line.is_some());
        ShownPanel { sort: Sort::Interface, name, font, buttons, inventory, has_sentence_line }
    });
    let others = flow.given_as(Kind::Panel).into_iter().filter_map(|name| {
        let Panel { font, buttons, inventory, .. } = game.program.panels.get(&name)?;
        let (font, inventory) = (font.as_ref(), *inventory);
        Some(ShownPanel {
            sort: Sort::Panel,
            name,
            font,
            buttons,
            inventory,
            has_sentence_line: false,
        })
    });
    of_interfaces.chain(others).collect()
}

pub(super) fn check(game: &Game, flow: &Flow) -> Vec<Finding> {
    let mut findings = Vec::new();
    for panel in shown_panels(game, flow) {
        let name = &panel.name;
        let mut report = |text: &str, area: Rect, subject: Subject, place: &str, help: &str| {
            let shown = Canvas::label_within(game.font(panel.font), text, area);
            if shown != text {
                let message = format!("{text:?} is cut to {shown:?} {place} of `{name}`");
                findings.push(Finding::new(Fault::CutLabel, subject, message, help));
            }
        };
        for (text, area, subject) in button_labels(game, &panel) {
            report(text, area, subject, "on its button", "shorten it, or widen the button");
        }
        let Some(cell) =
            game.inventory_grid(panel.inventory, panel.font).and_then(|it| it.cells().next())
        else {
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

fn button_labels<'a>(game: &'a Game, panel: &ShownPanel) -> Vec<(&'a str, Rect, Subject)> {
    let program = &game.program;
    let worded = panel.buttons.iter().filter(|button| button.picture.is_none());
    let labels = worded.filter_map(|button| {
        let (text, subject) = match (button.label, &button.action) {
            (Some(label), _) => (label, panel.sort.named(&panel.name)),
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
