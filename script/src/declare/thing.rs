//! Actors and objects, and what they do for verbs.

use super::{Arguments, Declarer, Given, unknown_property};
use crate::diagnostic::{Checked, Diagnostic};
use crate::syntax::{Entry, Word};
use rheum_engine::game::program::{Handler, Looks, Partner, Thing};
use rheum_engine::game::{Name, Program, RoutineId};
use rheum_engine::world::commands::Kind;

const PROPERTIES: [&str; 21] = [
    "in",
    "at",
    "facing",
    "carried-by",
    "area",
    "stand-at",
    "from-afar",
    "untouchable",
    "baseline",
    "class",
    "states",
    "state",
    "picture",
    "icon",
    "costume",
    "talk-color",
    "font",
    "speed",
    "ignore-boxes",
    "default-verb",
    "verb",
];

/// The properties that take one value, apart from `at` and `facing`, which other lines can give too.
const SINGLE_PROPERTIES: [&str; 12] = [
    "in",
    "carried-by",
    "area",
    "stand-at",
    "baseline",
    "picture",
    "icon",
    "costume",
    "talk-color",
    "font",
    "speed",
    "default-verb",
];

/// A handler's name for the thing that it belongs to.
pub(crate) const ME: &str = "me";
const HANDLER_PARAMETERS: [&str; 3] = [ME, "other", "the-verb"];

impl<'a> Declarer<'a, '_> {
    pub(super) fn thing(
        &mut self,
        arguments: &mut Arguments<'a>,
        is_actor: bool,
        room: Option<&Name>,
    ) -> Checked<()> {
        let word = self.new_name(arguments, "an actor or an object")?;
        let label = arguments.is_at_text().then(|| self.shown_text(arguments)).transpose()?;
        let order = self.out.program.things.len() as u32;
        let mut thing = Thing { is_actor, order, label, room: room.cloned(), ..Thing::default() };
        let (mut given, earlier_errors) = (Given::new(self.sources), self.errors.len());
        self.each(arguments.entries(), |this, entry, arguments| {
            this.thing_property(&mut thing, &mut given, entry, arguments)
        });

        // A faulty property may be the one that was to say where the thing is.
        let is_placed = self.errors.len() > earlier_errors
            || thing.room.is_none()
            || thing.at.is_some()
            || thing.area.is_some()
            || thing.looks_by_state.values().any(|looks| looks.corner.is_some())
            || thing.carried_by.is_some();
        let actors = &mut self.out.program.actors;
        actors.extend(is_actor.then(|| word.name.clone()));
        let is_one_too_many = is_actor && actors.len() == Program::MAX_ACTORS + 1;
        self.out.program.things.insert(word.name.clone(), thing);
        if is_one_too_many {
            return Err(Diagnostic::new(
                word.span,
                format!("a game may have {} actors", Program::MAX_ACTORS),
            ));
        }
        is_placed.then_some(()).ok_or_else(|| {
            Diagnostic::new(
                word.span,
                format!("`{}` is in a room, and needs `at` or `area` to say where", word.name),
            )
        })
    }

    fn thing_property(
        &mut self,
        thing: &mut Thing,
        given: &mut Given,
        entry: &'a Entry,
        arguments: &mut Arguments<'a>,
    ) -> Checked<()> {
        given.among(&SINGLE_PROPERTIES, entry)?;
        let span = entry.keyword.span;
        match entry.keyword.as_str() {
            // These three may share a line, in this order.
            first @ ("in" | "at" | "facing") => {
                if first == "in" {
                    thing.room = Some(self.reference(arguments, Kind::Room)?);
                }
                if first == "at" || arguments.take("at") {
                    given.once("at", span)?;
                    thing.at = Some(arguments.point()?);
                }
                if first == "facing" || arguments.take("facing") {
                    given.once("facing", span)?;
                    thing.facing = arguments.one_of()?;
                }
            }
            "carried-by" => thing.carried_by = Some(self.reference(arguments, Kind::Actor)?),
            "area" => thing.area = Some(arguments.rect()?),
            "stand-at" => {
                thing.stand_at = Some(arguments.point()?);
                thing.stand_facing =
                    arguments.take("facing").then(|| arguments.one_of()).transpose()?;
            }
            "from-afar" => thing.is_used_from_afar = true,
            "untouchable" => thing.is_untouchable = true,
            "ignore-boxes" => thing.ignores_boxes = true,
            "baseline" => thing.baseline = Some(arguments.coordinate()?),
            "class" => self.join_classes(arguments)?,
            "states" => {
                while thing.states.is_empty() || !arguments.is_done() {
                    state(&mut thing.states, arguments)?;
                    arguments.take(",");
                }
            }
            "state" => {
                let name = state(&mut thing.states, arguments)?;
                let looks = thing.looks_by_state.entry(name.clone()).or_default();
                while !arguments.is_done() {
                    let word = arguments.word("`picture` or `icon`")?;
                    given.once(&format!("state {name} {}", word.name), word.span)?;
                    self.looks(looks, &word, arguments)?;
                    if word.as_str() == "picture" && arguments.take("at") {
                        looks.corner = Some(arguments.point()?);
                    }
                }
            }
            "picture" | "icon" => {
                self.looks(&mut thing.looks, &entry.keyword, arguments)?;
                if entry.keyword.as_str() == "picture" && arguments.take("at") {
                    given.once("at", span)?;
                    thing.at = Some(arguments.point()?);
                }
            }
            "costume" if arguments.is_at_text() => {
                thing.costume = Some(self.own_costume(arguments)?);
            }
            "costume" => thing.costume = Some(self.reference(arguments, Kind::Costume)?),
            "talk-color" => thing.talk_colour = Some(self.colour(arguments)?),
            "font" => thing.font = Some(self.reference(arguments, Kind::Font)?),
            "speed" => thing.pixels_per_second = Some(arguments.number(1..=10_000)?),
            "default-verb" => thing.default_verb = Some(self.reference(arguments, Kind::Verb)?),
            "verb" => self.handlers(thing, arguments)?,
            _ => return Err(unknown_property(entry, &PROPERTIES)),
        }
        Ok(())
    }

    fn looks(&mut self, looks: &mut Looks, which: &Word, arguments: &mut Arguments) -> Checked<()> {
        match which.as_str() {
            "picture" => looks.picture = Some(self.picture(arguments)?),
            "icon" => looks.icon = Some(self.picture(arguments)?),
            other => {
                return Err(Diagnostic::new(which.span, format!("a state has no `{other}`"))
                    .listing(other, &["picture", "icon"]));
            }
        }
        Ok(())
    }

    /// `verb open, push { }`, or `verb use with key, anything { }` with any linking word.
    pub(super) fn handlers(
        &mut self,
        thing: &mut Thing,
        arguments: &mut Arguments<'a>,
    ) -> Checked<()> {
        let verbs = self.names_or_anything(arguments, Kind::Verb)?;
        let partners = if arguments.is_done() {
            vec![Partner::Alone]
        } else {
            arguments.word("a linking word such as `with`")?;
            self.names_or_anything(arguments, Kind::Thing)?
                .into_iter()
                .map(|it| it.map_or(Partner::Anything, Partner::Named))
                .collect()
        };
        let routine = self.handler_routine(arguments)?;
        for (verb, partner) in
            verbs.iter().flat_map(|verb| partners.iter().map(move |partner| (verb, partner)))
        {
            if thing.handlers.iter().any(|it| (&it.verb, &it.partner) == (verb, partner)) {
                return Err(Diagnostic::new(
                    arguments.whole_line(),
                    format!("`{}` has an answer to this already", self.owner),
                ));
            }
            thing.handlers.push(Handler { verb: verb.clone(), partner: partner.clone(), routine });
        }
        Ok(())
    }

    pub(super) fn handler_routine(&mut self, arguments: &mut Arguments<'a>) -> Checked<RoutineId> {
        let span = arguments.whole_line();
        self.routine(
            arguments,
            HANDLER_PARAMETERS.map(|name| Word { name: name.into(), span }).into(),
        )
    }

    fn names_or_anything(
        &mut self,
        arguments: &mut Arguments,
        kind: Kind,
    ) -> Checked<Vec<Option<Name>>> {
        let mut names = Vec::new();
        while names.is_empty() || arguments.take(",") {
            names.push(
                (!arguments.take("anything"))
                    .then(|| self.reference(arguments, kind))
                    .transpose()?,
            );
        }
        Ok(names)
    }
}

/// Takes the name of a state, and adds it to `states` if it is new.
fn state(states: &mut Vec<Name>, arguments: &mut Arguments) -> Checked<Name> {
    let word = arguments.word("the name of a state")?;
    super::check_name(&word)?;
    if !states.contains(&word.name) {
        states.push(word.name.clone());
    }
    Ok(word.name)
}
