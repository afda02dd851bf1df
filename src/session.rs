//! One sitting at a game: the world, with the pause, the menu and the saves around it.

mod menu;
mod shelf;

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use rheum_video::{Backend, Converter, Fade, Frame, Screen, Settings};
pub(crate) use shelf::Shelf;

use self::menu::{Menu, Order};
use self::shelf::Options;
use crate::game::{Game, Name};
use crate::walk::{Beat, Recorder};
use crate::world::{Canvas, Input, Output, World};

/// What the player can ask for, by any device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Input(Input),
    Pause,
    Menu,
    /// Leaves a page of the menu, or skips a cut-scene, or else opens the menu.
    Escape,
}

pub(crate) struct Session {
    world: World,
    shelf: Shelf,
    options: Options,
    menu: Option<Menu>,
    is_paused: bool,
    /// Waiting for the world's next ticks.
    inputs: Vec<Input>,
    /// What is left of a replay. The player takes over where it ends.
    replay: VecDeque<Beat>,
    recorder: Option<Recorder>,
    /// Goes up whenever the world is replaced by another.
    generation: u32,
    has_quit: bool,
    notes: Vec<String>,
    canvas: Canvas,
    frame: Frame,
}

impl Session {
    pub(crate) fn new(world: World, shelf: Shelf) -> Self {
        let options = shelf.options();
        Self {
            frame: Frame::new(world.palette()),
            world,
            shelf,
            inputs: options.text_speed.map(Input::TextSpeed).into_iter().collect(),
            options,
            replay: VecDeque::new(),
            recorder: None,
            menu: None,
            is_paused: false,
            generation: 0,
            has_quit: false,
            notes: Vec::new(),
            canvas: Canvas::new(),
        }
    }

    pub(crate) fn record_with(&mut self, recorder: Recorder) {
        self.recorder = Some(recorder);
    }

    pub(crate) fn replay(&mut self, beats: impl IntoIterator<Item = Beat>) {
        self.replay = beats.into_iter().collect();
    }

    pub(crate) fn is_replaying(&self) -> bool {
        !self.replay.is_empty()
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn generation(&self) -> u32 {
        self.generation
    }

    pub(crate) fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// From 0 to 1.
    pub(crate) fn volume(&self) -> f32 {
        (self.options.volume as f32 / Options::LOUDEST as f32).powi(2)
    }

    pub(crate) fn request(&mut self, request: Request) {
        match (request, &mut self.menu) {
            (Request::Input(input), Some(menu)) => {
                if let Some(order) = menu.take(input, &self.world, self.options) {
                    self.obey(order);
                }
            }
            (Request::Escape, Some(menu)) if !menu.is_on_first_page() => {
                menu.go_back(&self.world, self.options);
            }
            (Request::Escape | Request::Menu, Some(_)) => self.obey(Order::Resume),
            (Request::Pause, None) => self.is_paused = !self.is_paused,
            (Request::Escape | Request::Input(Input::Click), None) if self.is_paused => {
                self.is_paused = false;
            }
            (Request::Escape, None) if self.world.is_watching() => self.inputs.push(Input::Skip),
            (Request::Escape | Request::Menu, None) => self.open_menu(),
            (Request::Input(input), None)
                if !self.is_paused || matches!(input, Input::PointAt(_)) =>
            {
                self.inputs.push(input);
            }
            (Request::Input(_), None) | (Request::Pause, Some(_)) => {}
        }
    }

    fn open_menu(&mut self) {
        self.is_paused = false;
        self.menu = Some(Menu::new(&self.world, self.options, self.shelf.slots()));
    }

    fn obey(&mut self, order: Order) {
        let outcome = match order {
            Order::Resume => Ok(()),
            Order::Save(slot) => self.shelf.save(slot, &self.world),
            Order::Load(slot) => {
                self.shelf.load(slot, self.game()).map(|world| self.replace_world(world))
            }
            Order::Restart => {
                self.replace_world(World::new(self.game()));
                Ok(())
            }
            Order::Quit => {
                self.has_quit = true;
                Ok(())
            }
            Order::Set(options) => {
                self.options = options;
                self.inputs.extend(options.text_speed.map(Input::TextSpeed));
                return self.notes.extend(
                    self.shelf.keep_options(options).err().map(|error| format!("{error:#}")),
                );
            }
        };
        match (outcome, &mut self.menu) {
            (Err(error), Some(menu)) => {
                menu.report_failure();
                self.notes.push(format!("{error:#}"));
            }
            _ => self.menu = None,
        }
    }

    fn game(&self) -> Arc<Game> {
        self.world.game().clone()
    }

    fn replace_world(&mut self, world: World) {
        let recorded = self.recorder.as_mut().map(|recorder| recorder.take_up(&world));
        self.notes.extend(recorded.and_then(Result::err).map(|error| format!("{error:#}")));
        self.replay.clear();
        self.world = world;
        self.generation += 1;
        self.inputs = self.options.text_speed.map(Input::TextSpeed).into_iter().collect();
    }

    /// Lets 1/60 s go by. Gives whatever there is to say on the terminal.
    pub(crate) fn tick(&mut self) -> Vec<String> {
        if !self.is_paused && self.menu.is_none() {
            let output = if self.is_replaying() { self.tick_replay() } else { self.tick_inputs() };
            self.notes.extend(output.notes.iter().map(ToString::to_string));
            if output.wants_menu {
                self.open_menu();
            }
        }
        std::mem::take(&mut self.notes)
    }

    /// A tick takes one input that acts, however many a stall has piled up, so each is one step.
    fn tick_inputs(&mut self) -> Output {
        let acting = self.inputs.iter().position(|input| !input.only_points());
        let later = self.inputs.split_off(acting.map_or(self.inputs.len(), |place| place + 1));
        let inputs = std::mem::replace(&mut self.inputs, later);
        match &mut self.recorder {
            Some(recorder) => recorder.tick(&mut self.world, &inputs),
            None => self.world.tick(&inputs),
        }
    }

    fn tick_replay(&mut self) -> Output {
        self.inputs.retain(|input| matches!(input, Input::TextSpeed(_)));
        while let Some(beat) = self.replay.pop_front() {
            match beat {
                Beat::Tick(inputs) => {
                    return Output { wants_menu: false, ..self.world.tick(&inputs) };
                }
                Beat::Become(world) => {
                    (self.world, self.generation) = (*world, self.generation + 1);
                }
            }
        }
        Output::default()
    }

    /// Draws the frame, whose dirty strips are then the changes since it was last drawn.
    fn draw(&mut self) {
        let Self { world, canvas, frame, .. } = self;
        let mut palette = world.palette();
        world.draw(canvas);
        if self.is_paused || self.menu.is_some() {
            menu::draw(self.menu.as_ref(), world, self.options, canvas);
            palette.fade = Fade::LIT;
        } else {
            world.draw_cursor(canvas, None);
        }
        frame.mark_clean();
        canvas.commit(frame, palette);
    }
}

/// The card that a session is shown on. Its dither and colours are chosen afresh for each room.
pub(crate) struct Projector {
    pub backend: &'static dyn Backend,
    pub settings: Settings,
    room: Option<Name>,
    converter: Converter,
    is_blank: bool,
}

impl Projector {
    pub(crate) fn new(
        backend: &'static dyn Backend,
        settings: Settings,
        session: &Session,
    ) -> Result<Self> {
        let converter = Converter::new(backend, &session.world.scenery().palette.scene, &settings)?;
        Ok(Self {
            backend,
            settings,
            room: session.world.story().room.clone(),
            converter,
            is_blank: true,
        })
    }

    pub(crate) fn converter(&self) -> &Converter {
        &self.converter
    }

    pub(crate) fn screen(&self) -> &Screen {
        self.converter.screen()
    }

    /// Draws the session and brings the card up to date. Says whether it looks any different.
    pub(crate) fn update(&mut self, session: &mut Session) -> Result<bool> {
        if self.room != session.world.story().room {
            *self = Self::new(self.backend, self.settings, session)?;
        }
        let light = |frame: &Frame| (frame.palette().cycled(), frame.palette().fade);
        let before = light(&session.frame);
        session.draw();
        let bytes_written = self.converter.draw(&session.frame)?;
        Ok(std::mem::take(&mut self.is_blank)
            || bytes_written > 0
            || before != light(&session.frame))
    }
}

#[cfg(test)]
mod tests;
