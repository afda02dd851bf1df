//! What is declared and never used.

use super::finding::{Fault, Finding};
use super::flow::{Flow, Names};
use super::subject::{Part, Sort, Subject, thing_in_words};
use rheum_engine::game::layout::ButtonAction;
use rheum_engine::game::{Name, Program};
use rheum_engine::world::commands::Kind;
use rheum_script::{Outline, Sources, lua};

/// `flow` has all the code that is written, and `playable` only what a new game can come to.
pub(super) fn check(playable: &Flow, flow: &Flow, outline: &Outline) -> Vec<Finding> {
    let program = playable.program;
    let mut findings = things(flow);
    let mut report = |sort: Sort, names: Vec<&Name>, what: &str, help: &str| {
        findings.extend(names.into_iter().map(|name| {
            let (message, help) =
                (format!("the {sort} `{name}` {what}"), format!("{help}, or remove it"));
            Finding::new(Fault::Unused, sort.named(name), message, &help)
        }));
    };

    let rooms = outside(program.rooms.keys(), playable.entered());
    report(Sort::Room, rooms, "is never entered", "lead there with `come-out` or `change-room`");
    let scripts = program.scripts.iter().filter(|(_, script)| !flow.runs(script.routine));
    report(Sort::Script, scripts.map(|it| it.0).collect(), "is never run", "call it");
    let variables = program.variables.keys().filter(|name| !flow.is_read(name));
    report(Sort::Variable, variables.collect(), "is never read", "test it somewhere");
    let films = outside(program.films.keys(), &flow.given_as(Kind::Film));
    report(Sort::Film, films, "is never played", "play it with `play-film`");
    let mut heard = flow.given_as(Kind::Sound);
    heard.extend(flow.given_as(Kind::Bridge));
    heard.extend(program.films.values().filter_map(|film| film.sound.clone()));
    let sounds = outside(program.sounds.keys(), &heard);
    report(Sort::Sound, sounds, "is never played", "play it with `start-sound` or `start-music`");
    let fonts = outside(program.fonts.keys(), &fonts_in_use(flow));
    report(Sort::Font, fonts, "is never used", "give it to an actor, an interface or the menu");

    // The checks below need the source, which tells the libraries' declarations from the game's,
    // and which are copied with `like`. A built game has none.
    if outline.items.is_empty() {
        return findings;
    }
    // A class is a constant that has no declaration.
    let is_declared = |name: &&Name| Sort::Constant.named(name).place(program, outline).is_some();
    let constants = program
        .constants
        .keys()
        .filter(|name| outline.mentions_of(name) < 2)
        .filter(is_declared)
        .filter(|name| !flow.is_in_lua(name));
    report(Sort::Constant, constants.collect(), "is never used", "use it");
    let mut worn = &flow.given_as(Kind::Costume) | &models(Sort::Costume, outline);
    worn.extend(program.things.values().filter_map(|thing| thing.costume.clone()));
    worn.extend(program.costumes.values().filter_map(|costume| costume.head.clone()));
    report(
        Sort::Costume,
        outside(program.costumes.keys(), &worn),
        "is never worn",
        "put it on someone",
    );
    let shown = &flow.interfaces() | &models(Sort::Interface, outline);
    let interfaces = outside(program.interfaces.keys(), &shown);
    report(
        Sort::Interface,
        interfaces,
        "is never shown",
        "name it in `game`, in a room or in `set-interface`",
    );
    let cursors = outside(program.cursors.keys(), &cursors_in_use(flow));
    report(Sort::Cursor, cursors, "is never shown", "give it to an interface or a verb");
    let panels = outside(program.panels.keys(), &flow.given_as(Kind::Panel));
    report(Sort::Panel, panels, "is never shown", "show it with `show-panel`");
    let blank = program.captions.iter().filter(|(_, caption)| caption.text.is_none());
    let captions = outside(blank.map(|(name, _)| name), &flow.given_as(Kind::Caption));
    report(Sort::Caption, captions, "is never shown", "give it words with `show-caption`");
    let verbs =
        outside(program.verbs.keys(), &(&verbs_on_offer(program) | &flow.given_as(Kind::Verb)));
    report(Sort::Verb, verbs, "cannot be chosen", "give it a button or a key");
    findings
}

pub(super) fn lua_files(sources: &Sources, has_lua: bool) -> impl Iterator<Item = Finding> {
    let (cause, help) = if has_lua {
        ("nothing requires it".into(), "`require` it, or remove it")
    } else {
        (format!("the game has no {}", lua::SYSTEM_FILE), "add one that has `require` for it")
    };
    lua::idle_files(sources).into_iter().map(move |path| {
        let message = format!("this file never runs, as {cause}");
        Finding::new(Fault::Unused, Subject::InFile(path.into(), 1), message, help)
    })
}

fn outside<'a>(names: impl Iterator<Item = &'a Name>, used: &Names) -> Vec<&'a Name> {
    names.filter(|&name| !used.contains(name)).collect()
}

fn things(flow: &Flow) -> Vec<Finding> {
    let voices: Names = flow.uses().flat_map(|it| flow.speakers(it)).cloned().collect();
    let mut findings = Vec::new();
    for (name, thing) in &flow.program.things {
        let in_words = thing_in_words(flow.program, name);
        if !(flow.appears(name) || voices.contains(name) || flow.players().contains(name)) {
            let help = "put it in a room, give it to someone, or remove it";
            let message = format!("{in_words} never appears");
            findings.push(Finding::new(Fault::Unused, Sort::Thing.named(name), message, help));
            continue;
        }
        let taken = flow.states_of(name);
        for state in thing.states.iter().filter(|state| !taken.contains(state)) {
            findings.push(Finding::new(
                Fault::Unused,
                Sort::Thing.part(name, Part::State(state.clone())),
                format!("{in_words} is never in the state `{state}`"),
                &format!("write `state-of {name} is {state}` somewhere, or remove the state"),
            ));
        }
    }
    findings
}

/// The declarations of a sort that others copy with `like`.
fn models(sort: Sort, outline: &Outline) -> Names {
    let items = outline.items.iter().filter(|item| sort.is_sort_of(item));
    items.flat_map(|item| item.properties("like")).filter_map(|it| it.name().cloned()).collect()
}

fn fonts_in_use(flow: &Flow) -> Names {
    let Program { things, interfaces, menu, panels, captions, .. } = flow.program;
    let named = things.values().map(|it| &it.font).chain(interfaces.values().map(|it| &it.font));
    let named =
        named.chain(panels.values().map(|it| &it.font)).chain(captions.values().map(|it| &it.font));
    named.chain([&menu.font]).flatten().cloned().chain(flow.given_as(Kind::Font)).collect()
}

fn cursors_in_use(flow: &Flow) -> Names {
    let Program { verbs, interfaces, .. } = flow.program;
    let named = verbs.values().map(|it| &it.cursor).chain(interfaces.values().map(|it| &it.cursor));
    named.flatten().cloned().chain(flow.given_as(Kind::Cursor)).collect()
}

fn verbs_on_offer(program: &Program) -> Names {
    let mut offered = Names::new();
    offered.extend(program.verbs.iter().filter(|it| it.1.key.is_some()).map(|it| it.0.clone()));
    offered.extend(program.things.values().filter_map(|thing| thing.default_verb.clone()));
    for interface in program.interfaces.values() {
        let clicks = [&interface.click, &interface.right_click, &interface.item_click];
        offered.extend(clicks.into_iter().filter_map(|click| click.verb.clone()));
    }
    offered.extend(program.buttons().filter_map(|button| match &button.action {
        ButtonAction::Verb(verb) => Some(verb.clone()),
        _ => None,
    }));
    offered
}
