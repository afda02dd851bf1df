//! Things that have a picture or a costume.

use super::{Look, Medium, Plate, Specimen, Studio, colour_in_words};
use crate::check::flow::Spot;
use crate::check::subject::{Sort, Subject, thing_in_words};
use rheum_engine::game::program::Thing;
use rheum_engine::game::{BoxSet, Name, Point};
use rheum_engine::world::Appearance;
use rheum_engine::world::commands::Attribute;

/// One who walks about is tried in at most this many places of a room.
const MAX_SPOTS: usize = 5;

impl Studio<'_> {
    pub(super) fn thing(&self, name: &Name, thing: &Thing) -> Vec<Plate> {
        let spots = self.spots(name, thing);
        let plates = |guise: &Appearance, specimen: &Specimen| {
            let drawn = |&at| self.mockup().with(name, at, guise).with_and_without(name);
            let plate = |(frames, area)| Plate::new(frames, [(specimen.clone(), area)]);
            spots.iter().filter_map(drawn).map(plate).collect::<Vec<_>>()
        };
        // What changes no pixel at all was cut from the background, or is hiding behind a z-plane.
        let is_drawn = |plate: &Plate| plate.frames[0].indices() != plate.frames[1].indices();

        let mut all = Vec::new();
        for Look { bitmap, state, specimen } in self.looks(name, thing, Medium::Room) {
            // But nobody would cut out one plain colour, unless to have another state over it.
            let colours = bitmap.pixel_counts().into_iter().filter(|&count| count > 0).count();
            let is_plain = colours == 1 && thing.states.len() < 2;
            let plates =
                plates(&Appearance { state: state.cloned(), ..Appearance::default() }, &specimen);
            all.extend(plates.into_iter().filter(|plate| is_plain || is_drawn(plate)));
        }
        for (guise, specimen) in self.costumes(name, thing) {
            all.extend(plates(&guise, &specimen).into_iter().filter(is_drawn));
        }
        all
    }

    /// The costume that a thing is declared with, and each that scripts give it or recolour.
    fn costumes(&self, name: &Name, thing: &Thing) -> Vec<(Appearance, Specimen)> {
        let whose = thing_in_words(&self.game.program, name);
        let specimen = |subject: &Subject, how: &str| Specimen {
            subject: subject.clone(),
            in_words: format!("{whose}{how}"),
            medium: Medium::Room,
        };
        let certain = |attribute| {
            self.flow.writes(attribute, name).filter(move |it| it.target(attribute).is_certain())
        };
        let mut guises = Vec::new();
        if thing.costume.is_some() {
            guises.push((
                Appearance::default(),
                specimen(&Sort::Thing.property(name, "costume"), ""),
            ));
        }
        for change in certain(Attribute::Costume) {
            for costume in
                change.argument(1).names().filter(|&it| Some(it) != thing.costume.as_ref())
            {
                let guise = Appearance { costume: Some(costume.clone()), ..Appearance::default() };
                guises.push((guise, specimen(&change.line, &format!(", as `{costume}`,"))));
            }
        }
        for change in certain(Attribute::Colours) {
            let pairs = change.argument(1).colours().zip(change.argument(2).colours());
            for (from, to) in pairs.filter(|(from, to)| from != to) {
                let guise = Appearance { recolours: vec![(from, to)], ..Appearance::default() };
                guises.push((
                    guise,
                    specimen(&change.line, &format!(", in {},", colour_in_words(to))),
                ));
            }
        }
        guises
    }

    /// Where a thing is known to stand in this room. `None` is where it is declared.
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
