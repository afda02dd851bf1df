//! Changing one property of what is selected.

use anyhow::{Context, Result, bail, ensure};

use super::scene::{Revision, Scene, area_line};
use super::shape::{Shape, corners_of};
use super::terms::{Part, Selection, Setting};
use rheum_engine::game::program::Partner;
use rheum_engine::game::{Name, Point, Rect, RoutineId, WalkBox};
use rheum_script::{Answer, Declaration, Property, SourceEdit, quoted};

pub(super) const ANY_VERB: &str = "anything";
const Z_PLANES: std::ops::RangeInclusive<u8> = 1..=3;
const MAX_SCALE_PERCENT: i32 = 3000;

pub(super) fn with_scale(walk_box: &Property, scale: [i32; 2]) -> Property {
    let words = match scale.map(|it| it.clamp(1, MAX_SCALE_PERCENT)) {
        [100, 100] => None,
        [top, bottom] if top == bottom => Some(format!("{top}%")),
        [top, bottom] => Some(format!("{top}% to {bottom}%")),
    };
    walk_box.with_clause("scale", words.as_deref())
}

/// The scales at the top and the bottom of `area`, if actors grow there as they do in `model`.
pub(super) fn scale_along(model: &WalkBox, area: Rect) -> [i32; 2] {
    let ([top, bottom], bounds) = (model.scale_percent.unwrap_or([100; 2]), model.bounds());
    let [from, to] = [top, bottom].map(|it| Point::new(it, 0));
    let depth = i64::from(bounds.size().y - 1).max(1);
    [area.start.y, area.end.y - 1].map(|y| from.towards(to, (y - bounds.start.y).into(), depth).x)
}

impl Scene<'_> {
    /// The property that runs when a verb is used on a thing alone, if the script language has it.
    pub(super) fn handler(&self, thing: &Name, verb: &Name) -> Option<Property> {
        let properties = self.properties(&Declaration::Thing(thing.clone())).ok()?;
        let is_replaced = self.routine_for(thing, verb).is_some_and(|it| self.program.is_lua(it));
        properties.into_iter().find(|it| it.verbs().contains(verb)).filter(|_| !is_replaced)
    }

    /// The code that a thing has for a verb alone, in either language or in a patch.
    pub(super) fn routine_for(&self, thing: &Name, verb: &Name) -> Option<RoutineId> {
        let verb = Some(verb).filter(|it| it.as_str() != ANY_VERB);
        let mut handlers = self.program.things.get(thing)?.handlers.iter();
        handlers
            .find(|it| it.verb.as_ref() == verb && it.partner == Partner::Alone)
            .map(|it| it.routine)
    }

    /// The property that gives a thing's picture: its own, or else that of its first state with one.
    pub(super) fn picture_of(&self, thing: &Name) -> Option<Property> {
        let declaration = Declaration::Thing(thing.clone());
        let has_picture = |it: &Property| it.keyword() == "state" && it.word(2) == "picture";
        self.property(&declaration, "picture")
            .or_else(|| self.properties(&declaration).ok()?.into_iter().find(has_picture))
    }

    pub(super) fn set(
        &self,
        selection: Option<&Selection>,
        verb: &Name,
        setting: Setting,
    ) -> Result<Revision> {
        let (thing, part) =
            (selection.and_then(Selection::thing), selection.and_then(Selection::part));
        let kept = |edit| Revision::of(edit, selection.cloned());
        Ok(match (setting, thing, part) {
            (Setting::Name(words), ..) => self.rename(selection, &words)?,
            (Setting::Label(words), ..) => kept(self.labelling(thing, &words)),
            (Setting::Start(name, point), ..) => {
                Revision::of(self.starting(&name, point)?, Some(Selection::Thing(name)))
            }
            (Setting::AddZPlane(file), ..) => {
                let number = Z_PLANES.into_iter().find(|it| !self.room.z_planes.contains_key(it));
                let number = number
                    .with_context(|| format!("a room may have {} z-planes", Z_PLANES.end()))?;
                let edit = SourceEdit::add(
                    self.declaration(),
                    Property::new(format!("z-plane {number} {}", quoted(&file))),
                );
                Revision::of(edit, Some(Selection::Shape(Part::ZPlane(number))))
            }
            (Setting::Remove(part), ..) => {
                let rest = thing.map(|it| {
                    if let Part::Area(_) = part {
                        Selection::Thing(it.clone())
                    } else {
                        self.selection_of(it)
                    }
                });
                Revision::of(self.removing_part(&part)?, rest.or(selection.cloned()))
            }
            (Setting::RemoveAll, Some(thing), _) => Revision::of(self.removing_thing(thing)?, None),
            (Setting::RemoveAll, _, Some(part)) => {
                let (declaration, old) = self.written(part)?;
                Revision::of(self.removing(declaration, old)?, None)
            }
            (setting, Some(thing), _) => {
                let by_area = matches!(setting, Setting::Area(_))
                    .then(|| Selection::Shape(Part::Area(thing.clone())));
                Revision::of(
                    self.setting_of_thing(thing, verb, setting)?,
                    by_area.or(selection.cloned()),
                )
            }
            (setting, _, Some(part)) => kept(self.setting_of_part(part, setting)?),
            (Setting::Picture(file), ..) => {
                let line = format!("background {}", quoted(&file));
                kept(self.putting(self.declaration(), line, |it| it.with_picture(&file)))
            }
            _ => bail!("click a thing or a box first"),
        })
    }

    fn setting_of_part(&self, part: &Part, setting: Setting) -> Result<SourceEdit> {
        let clause =
            |word, values: Option<&str>| self.rewriting(part, |it| it.with_clause(word, values));
        match (setting, part) {
            (Setting::Picture(file), _) => self.rewriting(part, |it| it.with_picture(&file)),
            (Setting::Baseline(y), _) => clause("baseline", Some(&y.to_string())),
            (Setting::Scale(scale), _) => self.rewriting(part, |it| with_scale(it, scale)),
            (Setting::StartsOff(is_off), _) => clause("off", is_off.then_some("")),
            (Setting::Behind(planes), _) => {
                let numbers =
                    planes.map(|it| it.iter().map(u8::to_string).collect::<Vec<_>>().join(" "));
                clause(
                    "behind",
                    numbers.as_deref().map(|it| if it.is_empty() { "nothing" } else { it }),
                )
            }
            (Setting::SpreadScale, Part::Box(index) | Part::Scale(index, _)) => {
                let model = self.room.boxes.get(*index).context("click a box first")?;
                let spread = |(index, other): (usize, &WalkBox)| {
                    self.rewriting(&Part::Box(index), |it| {
                        with_scale(it, scale_along(model, other.bounds()))
                    })
                };
                self.room.boxes.iter().enumerate().map(spread).collect()
            }
            _ => bail!("click a thing first"),
        }
    }

    fn setting_of_thing(&self, name: &Name, verb: &Name, setting: Setting) -> Result<SourceEdit> {
        self.thing(name)?;
        let declaration = || Declaration::Thing(name.clone());
        let with_word = |keyword, word: String| {
            self.putting(declaration(), format!("{keyword} {word}"), |it| it.with_name(&word))
        };
        Ok(match setting {
            Setting::Picture(file) => match self.picture_of(name) {
                Some(old) => {
                    SourceEdit::change(declaration(), old.clone(), old.with_picture(&file))
                }
                None => SourceEdit::add(
                    declaration(),
                    Property::new(format!("picture {}", quoted(&file))),
                ),
            },
            Setting::Costume(costume) => {
                let line = format!("costume {costume}");
                self.putting(declaration(), line.clone(), |_| Property::new(line))
            }
            Setting::Baseline(y) => with_word("baseline", y.to_string()),
            Setting::Facing(facing) => {
                let lines =
                    ["in", "at"].into_iter().filter_map(|it| self.property(&declaration(), it));
                match lines.into_iter().find(|it| it.with_clause("facing", None) != *it) {
                    Some(old) => SourceEdit::change(
                        declaration(),
                        old.clone(),
                        old.with_clause("facing", Some(&facing.to_string())),
                    ),
                    None => with_word("facing", facing.to_string()),
                }
            }
            Setting::StandFacing(facing) => {
                let word = facing.map(|it| it.to_string());
                self.rewriting(&Part::StandAt(name.clone()), |it| {
                    it.with_clause("facing", word.as_deref())
                })?
            }
            Setting::StandAt(point) => {
                self.putting(declaration(), format!("stand-at {point}"), |it| {
                    it.with_points(&[point])
                })
            }
            Setting::Area(area) => {
                let shape = Shape { part: Part::Area(name.clone()), corners: corners_of(area) };
                self.putting(declaration(), area_line(area), |it| {
                    it.with_points(&shape.written_like(&it.points()))
                })
            }
            Setting::FromAfar(is_on) => match self.property(&declaration(), "from-afar") {
                Some(old) if !is_on => self.removing(declaration(), old)?,
                _ => self.putting(declaration(), "from-afar".into(), Property::clone),
            },
            Setting::Line(text) => self.saying(name, verb, Some(text.trim().into()), None)?,
            Setting::SpeaksItself(is_its_own) => self.saying(name, verb, None, Some(is_its_own))?,
            Setting::Unlink => self.unlinking(name)?,
            _ => bail!("click a box first"),
        })
    }

    /// The edit that changes the words of a thing's answer to a verb, or who says them. Other verbs that
    /// share the answer keep it.
    fn saying(
        &self,
        thing: &Name,
        verb: &Name,
        words: Option<String>,
        speaker: Option<bool>,
    ) -> Result<SourceEdit> {
        let (declaration, old) = (Declaration::Thing(thing.clone()), self.handler(thing, verb));
        let (text, is_its_own) = match old.as_ref().and_then(Property::answer) {
            Some(Answer::Say { text, is_its_own }) => (text, is_its_own),
            None if self.routine_for(thing, verb).is_none() => (String::new(), false),
            _ => bail!("{thing} has code for {verb}; change that in your text editor"),
        };
        let new = (words.unwrap_or(text.clone()), speaker.unwrap_or(is_its_own));
        if new == (text, is_its_own) {
            return Ok(SourceEdit::default());
        }
        let say = (!new.0.is_empty()).then_some(Answer::Say { text: new.0, is_its_own: new.1 });
        let rest = old.as_ref().and_then(|it| it.without_verb(verb));
        match (old, rest, say) {
            (Some(old), None, None) => self.removing(declaration, old),
            (Some(old), None, Some(say)) => {
                Ok(SourceEdit::change(declaration, old.clone(), old.with_answer(&say)))
            }
            (old, rest, say) => {
                let parted = old
                    .zip(rest)
                    .map(|(old, rest)| SourceEdit::change(declaration.clone(), old, rest));
                let own = say.map(|it| {
                    SourceEdit::add(declaration, Property::of_handler(verb.as_str(), &it))
                });
                Ok(parted.into_iter().chain(own).collect())
            }
        }
    }

    /// The edit that has a thing start at a point of this room, with all its other points.
    fn starting(&self, name: &Name, point: Point) -> Result<SourceEdit> {
        let thing = self.program.things.get(name).with_context(|| format!("there is no {name}"))?;
        ensure!(thing.carried_by.is_none(), "{name} is carried at the start");
        let declaration = Declaration::Thing(name.clone());
        let is_placed = self.written(&Part::At(name.clone())).is_ok();
        let by = thing.at.filter(|_| is_placed).map(|old| point - old).unwrap_or_default();
        let moved = self.moving_thing(name, by, |it| {
            if it.keyword() == "in" { it.with_name(self.name.as_str()) } else { it }
        })?;
        let is_held = Declaration::Thing(name.clone()).holder(&self.workshop.sources)?.0
            == self.declaration();
        let room = (!is_held && self.property(&declaration, "in").is_none())
            .then(|| format!("in {}", self.name));
        let lines = room.into_iter().chain((!is_placed).then(|| format!("at {point}")));
        Ok([moved]
            .into_iter()
            .chain(lines.map(|it| SourceEdit::add(declaration.clone(), Property::new(it))))
            .collect())
    }
}
