//! The story as a list of separate facts, for a search: their values, and how to put them together.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::game::{BoxSet, Name, OnceChoice, Value};
use crate::world::sim::story::Manner;
use crate::world::sim::things::ThingView;
use crate::world::sim::tween::Quantity;
use crate::world::{Changes, World};

/// One separate part of the story, whose value a search compares from state to state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    /// Which room is on show.
    Room,
    /// Which actor the player controls.
    Player,
    /// The interface that the story has chosen, and whether a text is being typed.
    Interface,
    /// Whether a panel is on show, where, and what lies over it.
    Panel(Name),
    /// What the camera shows of a room that does not fit the view, unless it follows the player.
    Camera,
    /// Which slots hold a save.
    Saves,
    /// Whether there is a checkpoint.
    Checkpoint,
    /// Whether the story has ended, and whether in a loss.
    IsOver,
    /// How far each list has got that is taken in turn.
    Turns,
    /// The tune that is looping.
    Music,
    /// The words of a caption.
    Caption(Name),
    /// Which of a room's boxes are open.
    Boxes(Name),
    /// A variable's value.
    Variable(Name),
    /// Whether a once-only choice has been made.
    Spent(Name),
    /// One aspect of an actor or an object.
    Of(Name, Aspect),
}

/// What a search can tell apart about one actor or object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Aspect {
    /// The room that the thing is in.
    Room,
    /// The actor who carries the thing.
    Owner,
    /// Which of its declared states the thing is in.
    State,
    /// Whether the thing can be clicked.
    Touchable,
    /// The actor whom this one follows.
    Leader,
    /// The connected part of the floor that an actor is on, or the box that an object was put in.
    Region,
    /// The exact point at the thing's feet, and what decides the area that it covers there.
    Position,
    /// How far the thing is lifted.
    Elevation,
    /// How fast the thing walks.
    Speed,
    /// The way that the thing faces.
    Facing,
    /// The words by which the player knows the thing.
    Label,
    /// The costume that a script has given the thing.
    Costume,
}

impl Fact {
    /// The thing, room, variable, caption or choice that the fact is about.
    pub fn subject(&self) -> Option<&Name> {
        match self {
            Self::Boxes(name)
            | Self::Caption(name)
            | Self::Variable(name)
            | Self::Spent(name)
            | Self::Of(name, _) => Some(name),
            _ => None,
        }
    }
}

/// Where a thing is, as far as using it goes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// The thing is in the inventory of this actor.
    CarriedBy(Name),
    /// The thing can be clicked in this room.
    TouchableIn(Name),
}

/// The part of a story that a fact with a subject is read from. It can be put into another world.
#[derive(Clone, Debug)]
pub struct Piece(Name, Contents);

#[derive(Clone, Debug)]
enum Contents {
    Thing(Box<Changes>),
    Variable(Value),
    Boxes(BTreeMap<Name, bool>),
    Caption(Arc<str>),
    Spent(Vec<Name>),
}

/// A digest of a fact's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FactHash(u64);

impl FactHash {
    /// The hash of a fact that is absent or false.
    const NONE: Self = Self(0);

    /// The hash of a value, if there is one.
    pub fn of(value: Option<impl Hash>) -> Self {
        value.map_or(Self::NONE, |value| {
            let mut hasher = DefaultHasher::new();
            value.hash(&mut hasher);
            Self(hasher.finish())
        })
    }

    fn if_so(is_so: bool) -> Self {
        Self(is_so.into())
    }
}

/// The keys whose values differ between two maps.
fn keys_changed<'a, T: PartialEq>(
    ours: &'a BTreeMap<Name, T>,
    theirs: &'a BTreeMap<Name, T>,
) -> Vec<&'a Name> {
    if ours.keys().eq(theirs.keys()) {
        return ours
            .iter()
            .zip(theirs.values())
            .filter(|(a, b)| a.1 != *b)
            .map(|it| it.0.0)
            .collect();
    }
    ours.keys().chain(theirs.keys()).filter(|&key| ours.get(key) != theirs.get(key)).collect()
}

impl World {
    /// The hash of the value that a fact has now.
    pub fn read(&self, fact: &Fact) -> FactHash {
        let story = &self.story;
        match fact {
            Fact::Room => FactHash::of(story.room.as_ref()),
            Fact::Player => FactHash::of(story.player.as_ref()),
            Fact::Interface => FactHash::of(Some((&story.interface, self.is_typing()))),
            Fact::Panel(name) => {
                let mut upward = story.panels.iter().skip_while(|(other, _)| other != name);
                let takes_clicks = |(name, _): &&(Name, _)| {
                    self.game
                        .program
                        .panels
                        .get(name)
                        .is_some_and(|it| !it.stays || !it.buttons.is_empty())
                };
                FactHash::of(
                    upward.next().map(|own| (own, upward.filter(takes_clicks).collect::<Vec<_>>())),
                )
            }
            Fact::Camera => FactHash::of(self.held_view()),
            Fact::Saves => FactHash::of(Some(self.saved_slots())),
            Fact::Checkpoint => FactHash::if_so(self.checkpoint.is_some()),
            Fact::Turns => FactHash::of(Some(&story.turns)),
            Fact::IsOver => FactHash::of(story.is_over.then_some(story.is_lost)),
            Fact::Music => FactHash::of(story.music.as_ref()),
            Fact::Boxes(room) => FactHash::of(Some(self.open_boxes(Some(room)))),
            Fact::Caption(name) => FactHash::of(Some(self.caption_text(name))),
            Fact::Variable(name) => FactHash::of(story.variables.get(name)),
            Fact::Spent(choice) => FactHash::of(Some(self.spent_ids(choice))),
            Fact::Of(name, aspect) => self.thing(name).read(*aspect),
        }
    }

    fn spent_ids(&self, choice: &Name) -> Vec<Name> {
        let from = self.story.spent_choices.range(choice.clone()..);
        from.take_while(|it| OnceChoice::is_id_of(it, choice)).cloned().collect()
    }

    /// The piece that a fact is read from, if it has a subject.
    pub fn piece(&self, fact: &Fact) -> Option<Piece> {
        let (story, name) = (&self.story, fact.subject()?);
        let contents = match fact {
            Fact::Boxes(_) => Contents::Boxes(story.boxes.get(name).cloned().unwrap_or_default()),
            Fact::Caption(_) => Contents::Caption(self.caption_text(name)),
            Fact::Variable(_) => Contents::Variable(story.variables.get(name)?.clone()),
            Fact::Spent(_) => Contents::Spent(self.spent_ids(name)),
            _ => Contents::Thing(self.thing(name).changes.clone().into()),
        };
        Some(Piece(name.clone(), contents))
    }

    /// Puts a piece of another world in the place of this one's.
    pub fn put_piece(&mut self, Piece(name, contents): &Piece) {
        match contents.clone() {
            Contents::Thing(changes) => {
                self.activity.walks.remove(name);
                self.end_tween(&Quantity::Position(name.clone()));
                self.end_tween(&Quantity::Elevation(name.clone()));
                *self.story.change(name) = *changes;
            }
            Contents::Variable(value) => _ = self.story.variables.insert(name.clone(), value),
            Contents::Boxes(boxes) => _ = self.story.boxes.insert(name.clone(), boxes),
            Contents::Caption(text) => self.story.change_caption(name).text = Some(text),
            Contents::Spent(ids) => {
                self.story.spent_choices.retain(|it| !OnceChoice::is_id_of(it, name));
                self.story.spent_choices.extend(ids);
            }
        }
    }

    /// Forgets the sentence so far, and with `choices`, every choice that has been spent.
    pub fn forget_input(&mut self, choices: bool) {
        self.activity.controls.forget_sentence();
        self.story.spent_choices.retain(|_| !choices);
    }

    /// The subjects whose facts may differ from those in another world. `None` if any may.
    pub fn subjects_changed<'a>(&'a self, other: &'a Self) -> Option<Vec<&'a Name>> {
        let (ours, theirs) = (&self.story, &other.story);
        let is_local = ours.boxes == theirs.boxes
            && ours.spent_choices == theirs.spent_choices
            && ours.player == theirs.player;
        is_local.then(|| {
            let things = keys_changed(&ours.things, &theirs.things);
            let variables = keys_changed(&ours.variables, &theirs.variables);
            [things, variables, keys_changed(&ours.captions, &theirs.captions)].concat()
        })
    }

    /// Where the player could use a thing, or `None` if it is nowhere or cannot be clicked.
    pub fn access_to(&self, name: &Name) -> Option<Access> {
        let thing = self.thing(name);
        let room = thing.room().filter(|_| thing.is_touchable()).cloned();
        thing.carrier().cloned().map(Access::CarriedBy).or(room.map(Access::TouchableIn))
    }
}

impl ThingView<'_> {
    fn read(self, aspect: Aspect) -> FactHash {
        match aspect {
            Aspect::Room => FactHash::of(self.room()),
            Aspect::Owner => FactHash::of(self.carrier()),
            Aspect::State => FactHash::of(self.state()),
            Aspect::Touchable => FactHash::if_so(self.is_touchable()),
            Aspect::Leader => FactHash::of(self.changes.leader.as_ref().map(|(leader, _)| leader)),
            Aspect::Region if self.declared.is_actor => {
                let open = self.world.open_boxes(self.room());
                FactHash::of(self.floor().map(|floor| floor.region_of(self.position(), open)))
            }
            Aspect::Region => {
                let put = self.floor().zip(self.changes.position);
                let nearest = put.and_then(|(floor, at)| floor.nearest(at, BoxSet::ALL));
                FactHash::of(nearest.map(|(_, index)| index))
            }
            Aspect::Position => {
                let Changes { elevation, scale_percent, costume, pose, .. } = self.changes;
                let pose = pose.as_ref().filter(|it| it.manner != Manner::Once);
                let shape = (elevation, scale_percent, costume, pose.map(|it| &it.animation));
                FactHash::of(self.room().map(|_| (self.position(), shape)))
            }
            Aspect::Elevation => FactHash::of(Some(self.elevation())),
            Aspect::Speed => {
                FactHash::of(Some((self.changes.pixels_per_second, self.changes.scale_percent)))
            }
            Aspect::Facing => FactHash::of(Some(self.facing())),
            Aspect::Label => FactHash::of(Some(self.label())),
            Aspect::Costume => FactHash::of(self.changes.costume.as_ref()),
        }
    }
}
