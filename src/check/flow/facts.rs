//! What the analysis has found to be possible so far, and how commands and the engine add to that.

use std::collections::BTreeMap;

use super::{Datum, Names, Scope, Use, Values};
use crate::check::subject::Sort;
use rheum_engine::game::layout::{Button, ButtonAction};
use rheum_engine::game::program::{Event, Partner};
use rheum_engine::game::{Name, Program, RoutineId};
use rheum_engine::world::commands::{Answer, Attribute, Effect, Kind, StatePart};

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Facts {
    pub running: BTreeMap<RoutineId, Run>,
    pub variables: BTreeMap<Name, Values>,
    /// The variables whose values go anywhere but back into themselves.
    pub read: Names,
    pub entered: Names,
    pub players: Names,
    pub carried: Names,
    /// The rooms that each thing may be in.
    pub rooms: BTreeMap<Name, Names>,
    /// The interfaces that the story chooses, without those that belong to a room.
    pub interfaces: Names,
    /// The panels that are ever shown.
    pub panels: Names,
}

/// All the runs of one routine together.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Run {
    /// The rooms that may be on show when the routine begins.
    pub begins_in: Names,
    /// The rooms that the routine may change to.
    pub goes_to: Names,
    pub locals: BTreeMap<u8, Values>,
    pub result: Values,
    /// The things of the sentences that the routine answers, which the player has had to get to.
    pub met: Names,
}

fn value_of(button: &Button) -> Option<Values> {
    let ButtonAction::Script(script) = &button.action else { return None };
    Some(Values::of(button.value.as_ref()?, &Sort::Script.named(script)))
}

/// All that scripts may know a button by.
fn button_values(program: &Program) -> Values {
    let mut values = Values::of_names(program.verbs.keys(), Datum::Name);
    for button in program.buttons() {
        values.add(&value_of(button).unwrap_or_default());
    }
    values
}

impl Facts {
    pub(super) fn at_start(program: &Program, scope: Scope) -> Self {
        let mut facts = Self::default();
        for (name, value) in &program.variables {
            facts.variables.insert(name.clone(), Values::of(value, &Sort::Variable.named(name)));
        }
        for (name, thing) in &program.things {
            if thing.carried_by.is_some() {
                facts.carried.insert(name.clone());
            } else {
                facts.rooms.insert(name.clone(), thing.room.iter().cloned().collect());
            }
        }
        facts.players.extend(program.player.clone());
        facts.interfaces.extend(program.first_interface.clone());
        facts.entered = match scope {
            Scope::Playable => program.starting_room().into_iter().cloned().collect(),
            Scope::Written => program.rooms.keys().cloned().collect(),
        };
        facts
    }

    pub(super) fn begin(
        &mut self,
        routine: RoutineId,
        rooms: &Names,
        values: &[Values],
    ) -> &mut Run {
        let run = self.running.entry(routine).or_default();
        run.begins_in.extend(rooms.iter().cloned());
        for (slot, values) in (0..=u8::MAX).zip(values) {
            run.locals.entry(slot).or_default().add(values);
        }
        run
    }

    pub(super) fn rooms_of<'a>(&self, things: impl IntoIterator<Item = &'a Name>) -> Names {
        things.into_iter().filter_map(|it| self.rooms.get(it)).flatten().cloned().collect()
    }

    /// The rooms in which a thing may be on the screen.
    pub(super) fn rooms_to_meet(&self, thing: &Name) -> Names {
        if self.carried.contains(thing) {
            self.entered.clone()
        } else {
            &self.rooms_of([thing]) & &self.entered
        }
    }

    pub(super) fn all_interfaces(&self, program: &Program) -> Names {
        let rooms = self.entered.iter().filter_map(|room| program.rooms.get(room));
        rooms.flat_map(|room| &room.interface).chain(&self.interfaces).cloned().collect()
    }

    /// Begins every routine that the engine itself would: handlers, listeners, cues and buttons'
    /// scripts.
    pub(super) fn open_ways_in(&mut self, program: &Program, scope: Scope) {
        let anywhere = self.entered.clone();
        let about: Vec<_> =
            program.things.keys().filter(|it| !self.rooms_to_meet(it).is_empty()).collect();
        let met = Values::of_names(about.iter().copied(), Datum::Met);
        let sentence = [met.clone(), met, Values::of_names(program.verbs.keys(), Datum::Name)];
        self.open_handlers(program, scope, &sentence);
        for routine in program.verbs.values().filter_map(|verb| verb.fallback) {
            self.begin(routine, &anywhere, &sentence);
        }

        let any_room = Values::of_names(&anywhere, Datum::Name);
        let any_thing = Values::of_names(about, Datum::Name);
        let any_actor = Values::of_names(&program.actors, Datum::Name);
        for listener in &program.listeners {
            let rooms: Names = match &listener.room {
                Some(room) if !anywhere.contains(room) => continue,
                Some(room) => [room.clone()].into(),
                None if listener.event == Event::Start => {
                    program.starting_room().into_iter().cloned().collect()
                }
                None => anywhere.clone(),
            };
            let values = match listener.event {
                Event::Enter | Event::Exit => vec![any_room.clone()],
                Event::Collide => vec![any_actor.clone(); 2],
                Event::Unanswered => sentence.to_vec(),
                Event::Unreachable => {
                    vec![any_thing.clone(), any_thing.clone(), sentence[2].clone()]
                }
                Event::Click | Event::Press | Event::Release => {
                    vec![Datum::AnyPoint.into(), any_thing.clone()]
                }
                Event::Hover => vec![any_thing.clone(), button_values(program)],
                Event::StepIn | Event::StepOut => {
                    vec![
                        any_actor.clone(),
                        Values::of_names(&Kind::Region.names(program), Datum::Name),
                    ]
                }
                Event::Start | Event::Load | Event::Key => Vec::new(),
            };
            self.begin(listener.routine, &rooms, &values);
        }

        for (name, thing) in &program.things {
            self.wear(program, &Datum::Name(name.clone()).into(), thing.costume.as_ref());
        }
        let interfaces = self.all_interfaces(program);
        let interfaces = interfaces.iter().filter_map(|name| program.interfaces.get(name));
        let panels = self.panels.iter().filter_map(|name| program.panels.get(name));
        let buttons =
            interfaces.flat_map(|it| &it.buttons).chain(panels.flat_map(|it| &it.buttons));
        for button in buttons.collect::<Vec<_>>() {
            if let ButtonAction::Script(script) = &button.action
                && let Some(script) = program.scripts.get(script)
            {
                self.begin(script.routine, &anywhere, &Vec::from_iter(value_of(button)));
            }
        }
    }

    fn open_handlers(&mut self, program: &Program, scope: Scope, sentence: &[Values; 3]) {
        let [anything, _, any_verb] = sentence;
        let in_hand = Values::of_names(&self.carried, Datum::Met);
        for (name, thing) in &program.things {
            for handler in &thing.handlers {
                let (mut rooms, mut met) = (self.rooms_to_meet(name), vec![name.clone()]);
                let other = match &handler.partner {
                    Partner::Alone => Datum::Nothing.into(),
                    Partner::Named(other) => {
                        rooms = &rooms & &self.rooms_to_meet(other);
                        met.push(other.clone());
                        Datum::Met(other.clone()).into()
                    }
                    // Of two things, one is always in the player's hand.
                    Partner::Anything if self.carried.contains(name) => anything.clone(),
                    Partner::Anything => in_hand.clone(),
                };
                if scope == Scope::Written || !rooms.is_empty() {
                    let values = [Datum::Met(name.clone()).into(), other, any_verb.clone()];
                    self.begin(handler.routine, &rooms, &values).met.extend(met);
                }
            }
        }
    }

    /// Begins the cues of costumes, for the things that may wear them.
    fn wear<'a>(
        &mut self,
        program: &Program,
        wearers: &Values,
        costumes: impl IntoIterator<Item = &'a Name>,
    ) {
        let rooms = self.rooms_of(wearers.names());
        let costumes = costumes.into_iter().filter_map(|name| program.costumes.get(name));
        for cue in costumes.flat_map(|costume| &costume.cues) {
            self.begin(cue.routine, &rooms, std::slice::from_ref(wearers));
        }
    }

    fn bring<'a>(&mut self, things: impl IntoIterator<Item = &'a Name>, rooms: &Names) {
        for thing in things {
            self.rooms.entry(thing.clone()).or_default().extend(rooms.iter().cloned());
        }
    }

    /// The rooms that a `put` may put its thing in, when its second argument is `place`.
    pub(super) fn destinations(&self, put: &Use, place: &Datum) -> Names {
        let unnamed = match place {
            _ if !put.argument(2).may_be_absent() => Names::new(),
            Datum::Name(other) | Datum::Met(other) => self.rooms_of([other]),
            _ => put.rooms.clone(),
        };
        put.argument(2).names().cloned().chain(unnamed).collect()
    }

    /// Notes what an action does. If it changes the room on show, gives the rooms that it may show.
    pub(super) fn act(&mut self, program: &Program, action: &Use) -> Option<Names> {
        let (first, second) = (action.argument(0), action.argument(1));
        self.wear(
            program,
            action.target(Attribute::Costume),
            action.argument_of(Kind::Costume).names(),
        );
        if action.command.writes.contains(&StatePart::Interface) {
            self.interfaces.extend(action.argument_of(Kind::Interface).names().cloned());
        }
        if action.command.effect() != Effect::Stop {
            self.panels.extend(action.argument_of(Kind::Panel).names().cloned());
        }
        match action.command.effect() {
            Effect::ShowRoom => return Some(first.names().cloned().collect()),
            Effect::ComeOut => {
                let rooms = self.rooms_of(first.names());
                self.bring(&self.players.clone(), &rooms);
                return Some(rooms);
            }
            Effect::SwitchTo => {
                self.players.extend(first.names().cloned());
                return Some(self.rooms_of(first.names()));
            }
            Effect::Put => {
                for place in second.data() {
                    self.bring(first.names(), &self.destinations(action, place));
                }
            }
            Effect::Follow => self.bring(first.names(), &self.rooms_of(second.names())),
            Effect::Give => self.carried.extend(first.names().cloned()),
            Effect::StartScript => {
                for script in first.names().filter_map(|name| program.scripts.get(name)) {
                    // The values come as one list, so any of them may be any parameter.
                    let values = vec![second.clone(); script.parameters.into()];
                    self.begin(script.routine, &action.rooms, &values);
                }
            }
            Effect::Plain | Effect::Stop | Effect::Poll | Effect::Walk | Effect::Remove => {}
        }
        None
    }

    /// The values that a query may give.
    pub(super) fn answer(&self, program: &Program, query: &Use, answer: Answer) -> Values {
        let first = query.argument(0);
        let boxes = || program.rooms.values().flat_map(|room| &room.boxes);
        let things = first.names().filter_map(|name| program.things.get(name));
        match answer {
            Answer::Truth => Values::default(),
            Answer::ItemOf(list) => query.argument(list).clone(),
            Answer::MadeOfArguments => Values::union(&query.arguments),
            Answer::Player => Values::of_names(&self.players, Datum::Name),
            Answer::Inventory => Values::of_names(&self.carried, Datum::Met),
            Answer::CurrentRoom => Values::of_names(&self.entered, Datum::Name),
            Answer::RoomOf => Values::of_names(&self.rooms_of(first.names()), Datum::Name),
            Answer::StateOf => Values::of_names(things.flat_map(|it| &it.states), Datum::Name),
            Answer::LabelOf => Values::of_names(first.names(), Datum::Label),
            Answer::Footstep => Values::of_names(boxes().flat_map(|it| &it.footstep), Datum::Name),
            Answer::Always(kind) | Answer::Maybe(kind) => match kind {
                Kind::Number | Kind::Duration => Datum::AnyNumber.into(),
                Kind::Value => button_values(program),
                Kind::Point => Datum::AnyPoint.into(),
                _ => Values::of_names(&kind.names(program), Datum::Name),
            },
        }
    }
}
