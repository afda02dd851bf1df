//! What the engine itself reads and does, whatever the scripts say.

use std::collections::BTreeSet;
use std::sync::Arc;

use strum::VariantArray;

use super::graph::{Input, Node, of};
use super::survey::Findings;
use super::suspects::{Doubt, Suspect};
use rheum_engine::game::lua::tokens::{Token, tokens};
use rheum_engine::game::program::{Event, Looks, Thing};
use rheum_engine::game::sound_source::Looping;
use rheum_engine::game::{BoxSet, Game, Name, Program, Rect, RoutineId};
use rheum_engine::world::World;
use rheum_engine::world::bytecode::Instruction;
use rheum_engine::world::commands::{Command, Effect, StatePart};
use rheum_engine::world::lua::lua_name;
use rheum_engine::world::tools::{Aspect, Fact};

pub(super) fn possible_players(game: &Game) -> BTreeSet<Name> {
    let program = &game.program;
    let code = program.routines.iter().flat_map(|it| Instruction::all_in(&it.code));
    let mut commands = code.filter_map(|(_, instruction)| match instruction {
        Instruction::Command(command, _) => Some(command),
        _ => None,
    });
    let switching = Command::all().filter(|it| it.effect() == Effect::SwitchTo);
    let words: Vec<_> = switching.map(|it| lua_name(it.name())).collect();
    let mut lua = program.lua.iter().flat_map(|it| it.files.values()).flat_map(|it| tokens(it));
    let switches = commands.any(|it| it.effect() == Effect::SwitchTo)
        || lua.any(|(_, token)| words.iter().any(|it| token == Token::Word(it)));
    program
        .actors
        .iter()
        .filter(|&it| switches || program.player.as_ref() == Some(it))
        .cloned()
        .collect()
}

/// The panels that do nothing, and are too small to hide all of a button or a thing.
pub(super) fn decorations(game: &Game) -> BTreeSet<Name> {
    let program = &game.program;
    let idle = |it: &&(&Name, &rheum_engine::game::layout::Panel)| {
        it.1.stays && it.1.buttons.is_empty() && it.1.inventory.is_none()
    };
    let panels: Vec<_> = program.panels.iter().collect();
    if !panels.iter().any(|it| idle(&it)) {
        return BTreeSet::new();
    }
    let world = World::new(Arc::new(game.clone()));
    let things = program.things.keys().filter_map(|it| world.click_area_of(it));
    let sizes: Vec<_> = program.buttons().map(|it| it.area).chain(things).map(Rect::size).collect();
    let hides_none =
        |area: Rect| sizes.iter().all(|it| it.x > area.size().x || it.y > area.size().y);
    panels.iter().filter(idle).filter(|it| hides_none(it.1.area)).map(|it| it.0.clone()).collect()
}

/// The aspects of a thing that the engine itself reads when the player tries to use it.
fn aspects_that_count(thing: &Thing, can_be_touched: bool, has_islands: bool) -> Vec<Aspect> {
    let mut aspects = vec![Aspect::Owner, Aspect::Touchable];
    if can_be_touched {
        aspects.extend([Aspect::Room, Aspect::Leader]);
        aspects.extend(has_islands.then_some(Aspect::Region));
        // An object may be put over another. Whether an actor ever hides one is left to the search.
        aspects.extend((!thing.is_actor).then_some(Aspect::Position));
    }
    let has_own_picture = |looks: &Looks| looks.picture.is_some();
    if can_be_touched && thing.area.is_none() && thing.looks_by_state.values().any(has_own_picture)
    {
        aspects.push(Aspect::State);
    }
    aspects
}

/// Whether the floor of some room may ever be in parts that do not join.
fn has_islands(game: &Game) -> bool {
    game.program.rooms.iter().any(|(name, room)| {
        let floor = &game.scenery(Some(name)).floor;
        let mut parts = floor.middles(BoxSet::ALL).map(|it| floor.region_of(it, BoxSet::ALL));
        let first = parts.next();
        room.boxes.len() > 1 && game.uses(StatePart::Boxes) || parts.any(|it| Some(it) != first)
    })
}

pub(super) fn can_be_carried(thing: &Name, findings: &Findings, program: &Program) -> bool {
    program.things.get(thing).is_some_and(|it| it.carried_by.is_some())
        || program.lua.is_some()
        || findings.is_set(thing, Aspect::Owner)
}

fn add_things(findings: &mut Findings, game: &Game) {
    let (program, has_islands) = (&game.program, has_islands(game));
    for (name, thing) in &program.things {
        let can_be_touched = !thing.is_untouchable
            || findings.is_set(name, Aspect::Touchable)
            || program.player.as_ref() == Some(name)
            || program.lua.is_some();
        let can_be_carried = can_be_carried(name, findings, program);
        let has_own_pace = thing.is_actor && findings.is_set(name, Aspect::Speed);
        let graph = &mut findings.graph;
        let aspects = aspects_that_count(thing, can_be_touched, has_islands);
        graph.depend(Node::Puzzle, aspects.into_iter().map(|aspect| of(name, aspect)));
        if can_be_carried {
            graph.depend(of(name, Aspect::Owner), [Some(name.clone()), None].map(Node::SetDown));
        }
        // An object with no area stands at the foot of its picture, which its state chooses.
        if thing.area.is_none() && !thing.looks_by_state.is_empty() {
            graph.depend(of(name, Aspect::Position), [of(name, Aspect::State)]);
        }
        graph.depend(of(name, Aspect::Position), [of(name, Aspect::Costume)]);
        graph.depend(Node::Pace, has_own_pace.then(|| of(name, Aspect::Speed)));
        for &aspect in Aspect::VARIANTS {
            graph.depend(of(name, aspect), [Node::OfSomething(aspect)]);
        }
    }
}

fn add_listeners(findings: &mut Findings, program: &Program, players: &BTreeSet<Name>) {
    for listener in &program.listeners {
        let (runs, event) = (Node::Runs(listener.routine), listener.event);
        if matches!(event, Event::Collide | Event::StepIn | Event::StepOut) {
            let actors = program.actors.iter();
            let actors = actors.filter(|&it| listener.region.is_none() || players.contains(it));
            let places = actors.flat_map(|it| {
                [of(it, Aspect::Position), of(it, Aspect::Room), Node::Led(it.clone())]
            });
            findings.graph.depend(runs.clone(), places);
        }
        let what = match event {
            Event::Collide => "`on collide` depends on just when and where actors meet",
            Event::Hover => "`on hover` depends on every way that the pointer may take",
            Event::Press | Event::Release => {
                "a button of the mouse may be held and dragged anywhere"
            }
            // No search loads a patched game, so the lines of this one cannot be judged.
            Event::Load => {
                findings.graph.depend(runs, [Node::Alive(listener.routine)]);
                continue;
            }
            Event::Click => {
                findings.graph.depend(runs, [Node::Input(Input::Point)]);
                continue;
            }
            _ => continue,
        };
        suspect_routine(findings, program, listener.routine, what);
    }
    for cue in program.costumes.values().flat_map(|it| &it.cues) {
        suspect_routine(
            findings,
            program,
            cue.routine,
            "this runs whenever a frame of an animation is shown",
        );
    }
}

/// A follower stops wherever they come near enough, and so depends on every step of the player.
fn add_followers(findings: &mut Findings) {
    for (actor, doubt) in findings.followers.clone() {
        let suspect = findings.suspect(Suspect::certain(doubt));
        findings.graph.depend(Node::Led(actor), [suspect]);
    }
}

fn suspect_routine(findings: &mut Findings, program: &Program, routine: RoutineId, what: &str) {
    let line = (routine, program.routine(routine).map_or(0, |it| it.line_at(0)));
    let suspect = findings.suspect(Suspect::certain(Doubt::at(program, line, what)));
    findings.graph.depend(Node::Runs(routine), [suspect]);
}

pub(super) fn add(
    findings: &mut Findings,
    game: &Game,
    players: &BTreeSet<Name>,
    decorations: &BTreeSet<Name>,
) {
    let program = &game.program;
    add_things(findings, game);
    add_listeners(findings, program, players);
    add_followers(findings);
    let played_once = program.sounds.iter().filter(|it| it.1.looping == Some(Looping::Off));
    findings.effects.extend(played_once.map(|it| Some(it.0.clone())));
    let views =
        program.interfaces.keys().map(Some).chain([None]).map(|it| game.interface(it).view.size());
    let views: Vec<_> = views.collect();
    let can_scroll = program.rooms.iter().any(|(name, room)| {
        let own = room.interface.as_ref().map(|it| [game.interface(Some(it)).view.size()]);
        let size = game.scenery(Some(name)).size;
        own.as_ref()
            .map_or(&views[..], |it| it)
            .iter()
            .any(|view| size.x > view.x || size.y > view.y)
    });
    let panels =
        program.panels.keys().filter(|&it| !decorations.contains(it)).cloned().map(Fact::Panel);
    let facts = [Fact::Room, Fact::Player, Fact::Interface, Fact::IsOver].into_iter().chain(panels);
    let facts = facts.chain(program.rooms.keys().cloned().map(Fact::Boxes));
    findings
        .graph
        .depend(Node::Puzzle, facts.chain(can_scroll.then_some(Fact::Camera)).map(Node::Fact));
}
