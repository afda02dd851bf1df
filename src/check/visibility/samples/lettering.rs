//! Words, in every colour that they are given in a room.
//!
//! They always have an outline, so it is against that and not the room that they must show.

use std::collections::BTreeSet;

use super::{FramePair, Medium, SampleBuilder, Target, colour_in_words};
use crate::check::subject::{Sort, Subject};
use rheum_engine::game::layout::{Colours, Inventory};
use rheum_engine::game::{Colour, Name, Point, Rect};
use rheum_engine::world::commands::{Attribute, Text};

/// The cells that the samples go in. They lie a multiple of 8 apart, so all meet a dither alike.
const PAGE: Inventory =
    Inventory { area: Rect { end: Point::new(320, 192), ..Rect::SCREEN }, columns: 4, rows: 12 };
const SAMPLE_WORDS: &str = "Pick up rope";

/// A target for words in one colour. `subject` is where the source gives that colour.
fn ink(subject: Subject, whose: &str, colour: Colour) -> (Target, Colour) {
    let in_words = format!("{whose}, in {},", colour_in_words(colour));
    (Target { subject, in_words, medium: Medium::Text }, colour)
}

fn inks_of(sort: Sort, name: &Name, whose: &str, colours: Colours) -> [(Target, Colour); 3] {
    let Colours { text, highlight, sentence, .. } = colours;
    [("text-color", text), ("highlight-color", highlight), ("sentence-color", sentence)].map(
        |(keyword, colour)| {
            ink(sort.property(name, keyword), &format!("the `{keyword}` of {whose}"), colour)
        },
    )
}

impl SampleBuilder<'_> {
    pub(super) fn lettering(&self) -> Vec<FramePair> {
        let grid = Inventory {
            area: Rect { end: PAGE.area.end * self.game.program.zoom(), ..PAGE.area },
            ..PAGE
        };
        let pair = |page: &[(Target, Colour)]| {
            let lines: Vec<_> = page.iter().map(|&(_, colour)| colour).zip(grid.cells()).collect();
            let targets = page.iter().map(|(target, _)| target.clone()).zip(grid.cells());
            FramePair::new(self.static_room().lettering(SAMPLE_WORDS, &lines), targets)
        };
        Vec::from_iter(self.inks()).chunks(grid.cells().count()).map(pair).collect()
    }

    fn inks(&self) -> BTreeSet<(Target, Colour)> {
        let (program, flow) = (&self.game.program, self.flow);
        let here = || flow.uses().filter(|it| it.rooms.contains(self.room));
        let mut inks = BTreeSet::new();
        for name in here().flat_map(|it| flow.speakers(it)).collect::<BTreeSet<_>>() {
            let whose = format!("the speech of `{name}`");
            let declared = program.things.get(name).and_then(|thing| thing.talk_colour);
            inks.extend(
                declared.map(|it| ink(Sort::Thing.property(name, "talk-color"), &whose, it)),
            );
            for change in flow.writes(Attribute::TalkColour, name) {
                inks.extend(
                    change.argument(1).colours().map(|it| ink(change.line.clone(), &whose, it)),
                );
            }
        }
        for line in here().filter(|it| matches!(it.command.text, Text::Narration { .. })) {
            inks.extend(
                line.argument(2).colours().map(|it| ink(line.line.clone(), "this line", it)),
            );
        }
        for name in flow.interfaces_in(self.room).into_iter().flatten() {
            let colours = self.game.interface(Some(name)).colours;
            inks.extend(inks_of(Sort::Interface, name, &format!("`{name}`"), colours));
        }
        let [own, rheums] = [program.menu.colours, Colours::default()]
            .map(|colours| inks_of(Sort::Menu, &Name::default(), "the menu", colours));
        inks.extend(own.into_iter().filter(|ink| !rheums.contains(ink)));
        inks
    }
}
