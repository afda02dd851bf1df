//! A room set up by hand and never played, to see where things would be and how they would look.

use std::borrow::Cow;
use std::sync::Arc;

use rheum_video::{Frame, Marking, Scene};

use crate::game::{ArtKind, Colour, Game, Name, PictureId, Point, Rect};
use crate::world::render::canvas::{Canvas, Ink, Sprite};
use crate::world::sim::story::Location;
use crate::world::ui::sentence::NEAR_ENOUGH;
use crate::world::{Story, World};

/// A room in which things are put by hand. No script runs and no tick passes.
#[derive(Clone)]
pub struct StaticRoom(World);

/// One of the ways that a thing can look. What is `None` is as it is declared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Appearance {
    /// The state that the thing is in.
    pub state: Option<Name>,
    /// The costume that it wears.
    pub costume: Option<Name>,
    /// Each colour of the costume that is shown as another.
    pub recolours: Vec<(Colour, Colour)>,
}

impl StaticRoom {
    /// How near the player must come to the place where a thing is used from.
    pub const NEAR_ENOUGH: i32 = NEAR_ENOUGH;

    /// The room with all that starts in it.
    pub fn new(game: &Arc<Game>, room: &Name, interface: Option<&Name>) -> Self {
        let story = Story {
            room: Some(room.clone()),
            interface: interface.cloned(),
            // A game that is over has no panel, and nothing answers to the pointer.
            is_over: true,
            ..Story::new(&game.program)
        };
        Self(World::with_story(story, game.clone()))
    }

    /// The same room, drawn in a version of the art.
    #[must_use]
    pub fn in_art(mut self, kind: Option<ArtKind>) -> Self {
        self.0.art_kind = kind;
        self
    }

    /// The same room with a thing in the room: at a point, or else at the one that it is declared
    /// with.
    #[must_use]
    pub fn with(mut self, thing: &Name, at: Option<Point>, appearance: &Appearance) -> Self {
        let room = self.0.story.room.clone().map_or(Location::Nowhere, Location::Room);
        self.0.relocate(thing, room, at);
        let changes = self.0.story.change(thing);
        Appearance {
            state: changes.state,
            costume: changes.costume,
            recolours: changes.recolours,
        } = appearance.clone();
        self
    }

    /// The colours for which a card chooses its palette and dither.
    pub fn scene(&self) -> Cow<'_, Scene> {
        self.0.scene(self.0.art_kind)
    }

    /// Where a thing stands, in the room.
    pub fn position_of(&self, thing: &Name) -> Point {
        self.0.thing(thing).position()
    }

    /// Where a thing is used from by one who comes from the left, and by one from the right.
    pub fn stand_points_of(&self, thing: &Name) -> [Point; 2] {
        let thing = self.0.thing(thing);
        [0, 1].map(|by| thing.stand_point(thing.position() + Point::new(by, 0)).0)
    }

    /// Where a thing can be clicked, in the room.
    pub fn area_of(&self, thing: &Name) -> Option<Rect> {
        self.0.thing(thing).area()
    }

    /// Whether the camera can bring any of an area of the room into view.
    pub fn can_show(&self, area: Rect) -> bool {
        self.clone().turn_to(area).is_some()
    }

    /// The things that are drawn after this one, whether they overlap it or not.
    pub fn things_in_front_of(&self, thing: &Name) -> Vec<Name> {
        let back_to_front = self.0.things_on_show().into_iter().map(|it| it.name.clone());
        back_to_front.skip_while(|it| it != thing).skip(1).collect()
    }

    /// The screen with a thing and without it, and the part of the screen that it is drawn in.
    pub fn with_and_without(mut self, thing: &Name) -> Option<([Frame; 2], Rect)> {
        let area = self.drawn_area_of(thing)?;
        let area = self.look_at(thing, area)?;
        let with = self.frame(|canvas| self.0.draw(canvas));
        self.0.relocate(thing, Location::Nowhere, None);
        Some(([with, self.frame(|canvas| self.0.draw(canvas))], area))
    }

    /// For a thing that has an area and draws nothing: the screen, and that part of it.
    pub fn background_at(mut self, thing: &Name) -> Option<(Frame, Rect)> {
        let area = self.area_of(thing).filter(|_| self.drawn_area_of(thing).is_none())?;
        let area = self.look_at(thing, area)?;
        Some((self.frame(|canvas| self.0.draw(canvas)), area))
    }

    fn drawn_area_of(&self, thing: &Name) -> Option<Rect> {
        let thing = self.0.thing(thing);
        thing.figure_area().or(thing.picture_area())
    }

    /// Takes away the other actors and all that is in front of a thing, and turns the camera to it.
    fn look_at(&mut self, thing: &Name, area: Rect) -> Option<Rect> {
        let others = self.0.game.program.actors.iter().filter(|&actor| actor != thing).cloned();
        for other in others.chain(self.things_in_front_of(thing)).collect::<Vec<_>>() {
            self.0.relocate(&other, Location::Nowhere, None);
        }
        self.turn_to(area)
    }

    /// Gives the part of the screen that then shows the area, if any does.
    fn turn_to(&mut self, area: Rect) -> Option<Rect> {
        self.0.cut_camera_to(area.centre());
        let on_screen = area.moved(self.0.room_offset()).within(self.0.interface().view);
        (!on_screen.is_empty()).then_some(on_screen)
    }

    /// The bare panel with each picture in the middle of its area, and with none of them.
    pub fn panel(&self, pictures: &[(PictureId, Rect)]) -> [Frame; 2] {
        let (world, interface) = (&self.0, self.0.interface());
        [pictures, &[]].map(|shown| {
            let backdrop = interface.backdrop.map(|(picture, corner)| {
                Sprite::new(
                    world.shown_media().picture(picture),
                    corner,
                    world.game.program.screen(),
                )
            });
            let sprites = shown.iter().map(|&(picture, area)| {
                Sprite::centred(world.shown_media().picture(picture), area)
            });
            self.frame(|canvas| {
                world.draw(canvas);
                let paper = world.entry(interface.colours.paper);
                for &(_, area) in
                    pictures.iter().filter(|it| it.1.within(interface.view).is_empty())
                {
                    canvas.fill(area, paper, Marking::Art);
                }
                for sprite in backdrop.into_iter().chain(sprites) {
                    canvas.draw_sprite(sprite, world.shown_scenery());
                }
            })
        })
    }

    /// Some words in each colour and its area; and the same with nothing left but their outlines.
    pub fn lettering(&self, words: &str, lines: &[(Colour, Rect)]) -> [Frame; 2] {
        [true, false].map(|is_inked| {
            self.frame(|canvas| {
                for &(colour, area) in lines {
                    let ink = self.0.ink(colour);
                    let ink = if is_inked { ink } else { Ink { entry: ink.outline, ..ink } };
                    canvas.label(self.0.game.font(None), words, area, ink, false);
                }
            })
        })
    }

    fn frame(&self, draw: impl FnOnce(&mut Canvas)) -> Frame {
        Canvas::picture(self.0.palette(), |canvas| {
            canvas.resize(self.0.game.program.screen().end);
            draw(canvas);
        })
    }
}
