//! Draws everything that has to be seen in a room, each as a frame with it and a frame without.

mod lettering;
mod painted;
mod panel;
mod things;

use std::collections::BTreeSet;
use std::sync::Arc;

use rheum_video::{Frame, Rgb, Rgbi};

use super::metric::Probe;
use crate::check::flow::Flow;
use crate::check::subject::{Part, Sort, Subject, thing_in_words};
use rheum_engine::game::program::{Looks, Thing};
use rheum_engine::game::{ArtKind, Colour, Game, Name, PictureId, Rect};
use rheum_engine::world::tools::StaticRoom;

/// Something that the player must be able to see.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Target {
    /// Where the target is declared, for the finding to point at.
    pub subject: Subject,
    /// What the finding calls the target.
    pub in_words: String,
    pub medium: Medium,
}

/// What a target is seen against, which decides how it is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Medium {
    Room,
    Panel,
    Text,
}

/// The screen with some targets and without them, and where to look for each.
pub(super) struct FramePair {
    pub frames: [Frame; 2],
    pub targets: Vec<(Target, Probe)>,
}

impl FramePair {
    fn new(frames: [Frame; 2], targets: impl IntoIterator<Item = (Target, Rect)>) -> Self {
        let probed = |(target, area)| (target, Probe::new(&frames, area));
        Self { targets: targets.into_iter().map(probed).collect(), frames }
    }
}

/// A picture or an icon of a thing, with a state in which it shows.
struct ThingPicture<'a> {
    picture: PictureId,
    state: Option<&'a Name>,
    target: Target,
}

/// Draws the frame pairs of one room. Each submodule adds one kind of target.
struct SampleBuilder<'a> {
    game: &'a Arc<Game>,
    flow: &'a Flow<'a>,
    room: &'a Name,
    art_kind: Option<ArtKind>,
}

pub(super) fn of_room(
    game: &Arc<Game>,
    flow: &Flow,
    room: &Name,
    art_kind: Option<ArtKind>,
) -> Vec<FramePair> {
    let builder = SampleBuilder { game, flow, room, art_kind };
    let things = game.program.things.iter().flat_map(|(name, thing)| builder.thing(name, thing));
    let panels = flow.interfaces_in(room).into_iter().flatten().flat_map(|it| builder.panel(it));
    things.chain(builder.painted()).chain(panels).chain(builder.lettering()).collect()
}

fn colour_in_words(colour: Colour) -> String {
    Rgbi::recognise(colour.into()).map_or(Rgb::from(colour).to_string(), |it| it.to_string())
}

impl<'a> SampleBuilder<'a> {
    fn interface(&self) -> Option<&'a Name> {
        self.flow.interfaces_in(self.room).first().copied().flatten()
    }

    fn static_room(&self) -> StaticRoom {
        StaticRoom::new(self.game, self.room, self.interface()).in_art(self.art_kind)
    }

    /// The pictures that a thing ever shows in a room, or its icons in the panel.
    fn pictures_of(&self, name: &Name, thing: &Thing, medium: Medium) -> Vec<ThingPicture<'a>> {
        let whose = thing_in_words(&self.game.program, name);
        let (keyword, pick, in_words): (_, fn(&Looks) -> Option<PictureId>, _) = match medium {
            Medium::Panel => ("icon", |it| it.icon, format!("the icon of {whose}")),
            _ => ("picture", |it| it.picture, whose),
        };
        let (states, mut seen) = (self.flow.states_of(name), BTreeSet::new());
        let stateless = states.is_empty().then_some(None);
        let shown_in = |state: Option<&'a Name>| {
            let own = state.and_then(|it| thing.looks_by_state.get(it)).and_then(pick);
            let picture = own.or(pick(&thing.looks)).filter(|&it| seen.insert(it))?;
            let (part, in_words) = match state.filter(|_| own.is_some()) {
                Some(state) => (Part::State(state.clone()), format!("{in_words}, when `{state}`,")),
                None => (Part::Property(keyword), in_words.clone()),
            };
            let target = Target { subject: Sort::Thing.part(name, part), in_words, medium };
            Some(ThingPicture { picture, state, target })
        };
        states.into_iter().map(Some).chain(stateless).filter_map(shown_in).collect()
    }
}
