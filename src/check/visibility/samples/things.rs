//! Things that have a picture or a costume.

use super::{FramePair, Medium, SampleBuilder, Target, ThingPicture, colour_in_words};
use crate::check::flow::Spot;
use crate::check::subject::{Sort, Subject, thing_in_words};
use rheum_engine::game::program::Thing;
use rheum_engine::game::{BoxSet, Name, Point};
use rheum_engine::world::commands::Attribute;
use rheum_engine::world::tools::Appearance;

/// An actor who walks about is tried in at most this many places of a room.
const MAX_SPOTS: usize = 5;

impl SampleBuilder<'_> {
    pub(super) fn thing(&self, name: &Name, thing: &Thing) -> Vec<FramePair> {
        let spots = self.spots(name, thing);
        if spots.is_empty() {
            return Vec::new();
        }
        let pairs = |appearance: &Appearance, target: &Target| {
            let drawn = |&at| self.static_room().with(name, at, appearance).with_and_without(name);
            let pair = |(frames, area)| FramePair::new(frames, [(target.clone(), area)]);
            spots.iter().filter_map(drawn).map(pair).collect::<Vec<_>>()
        };
        // A picture that changes no pixel was cut from the background or is behind a z-plane, and
        // is not meant to stand out.
        let is_drawn = |pair: &FramePair| pair.frames[0].indices() != pair.frames[1].indices();

        let mut all = Vec::new();
        for ThingPicture { picture, state, target } in self.pictures_of(name, thing, Medium::Room) {
            // A picture of one plain colour is checked even so: nobody would cut that from the
            // background, except as one state of several.
            let colours = self
                .game
                .media
                .picture(picture)
                .pixel_counts()
                .into_iter()
                .filter(|&count| count > 0)
                .count();
            let is_plain = colours == 1 && thing.states.len() < 2;
            let pairs =
                pairs(&Appearance { state: state.cloned(), ..Appearance::default() }, &target);
            all.extend(pairs.into_iter().filter(|pair| is_plain || is_drawn(pair)));
        }
        for (appearance, target) in self.costumes(name, thing) {
            all.extend(pairs(&appearance, &target).into_iter().filter(is_drawn));
        }
        all
    }

    /// The costume that a thing is declared with, and each that scripts give it or recolour.
    fn costumes(&self, name: &Name, thing: &Thing) -> Vec<(Appearance, Target)> {
        let whose = thing_in_words(&self.game.program, name);
        let target = |subject: &Subject, how: &str| Target {
            subject: subject.clone(),
            in_words: format!("{whose}{how}"),
            medium: Medium::Room,
        };
        let certain = |attribute| {
            self.flow.writes(attribute, name).filter(move |it| it.target(attribute).is_certain())
        };
        let mut appearances = Vec::new();
        if thing.costume.is_some() {
            appearances
                .push((Appearance::default(), target(&Sort::Thing.property(name, "costume"), "")));
        }
        for change in certain(Attribute::Costume) {
            for costume in
                change.argument(1).names().filter(|&it| Some(it) != thing.costume.as_ref())
            {
                let appearance =
                    Appearance { costume: Some(costume.clone()), ..Appearance::default() };
                appearances.push((appearance, target(&change.line, &format!(", as `{costume}`,"))));
            }
        }
        for change in certain(Attribute::Colours) {
            let pairs = change.argument(1).colours().zip(change.argument(2).colours());
            for (from, to) in pairs.filter(|(from, to)| from != to) {
                let appearance =
                    Appearance { recolours: vec![(from, to)], ..Appearance::default() };
                appearances.push((
                    appearance,
                    target(&change.line, &format!(", in {},", colour_in_words(to))),
                ));
            }
        }
        appearances
    }

    /// Where a thing is known to stand in this room. `None` stands for its declared position.
    fn spots(&self, name: &Name, thing: &Thing) -> Vec<Option<Point>> {
        let placings =
            self.flow.placings_of(name).filter(|it| it.room == *self.room && it.is_certain);
        let spots = placings.filter_map(|placing| match placing.spot {
            Spot::Declared => Some(None),
            _ => self.flow.point_of(self.game, name, placing).map(Some),
        });
        let mut spots: Vec<_> = spots.collect();
        if !spots.is_empty() && self.flow.wanders(name) && !thing.ignores_boxes {
            spots.extend(self.game.scenery(Some(self.room)).floor.middles(BoxSet::ALL).map(Some));
        }
        spots.truncate(MAX_SPOTS);
        spots
    }
}
