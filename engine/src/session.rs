//! A session of play: the world, with the pause, the menu and the saves around it.

mod aids;
mod autosave;
mod display;
mod hardware;
mod history;
mod hosting;
mod menu;
mod options;
mod replay;
mod requests;
mod rewinding;
mod saves;

use std::borrow::Cow;
use std::sync::Arc;

pub use display::SessionDisplay;
pub use hardware::{HardwareOptions, HardwarePart, HardwareRequest};
pub use replay::{Recorder, ReplayEvent};
pub use requests::Request;
use rheum_video::{Fade, Frame};
pub use saves::{SaveStore, Saves, Served, SlotId};

use self::aids::Aids;
use self::autosave::Autosave;
use self::history::History;
use self::menu::{Menu, MenuCommand};
use self::options::Options;
use self::replay::Replay;
use crate::game::layout::MenuWord;
use crate::game::{Game, Name, Point};
use crate::translation::Code;
use crate::world::{
    Canvas, HostRequest, Input, Loaded, Locale, MouseButton, Observer, Output, Rendition,
    Unobserved, World,
};

/// A world with the pause, the menu, the saves and the options around it. A host passes on the
/// player's requests, ticks it 60 times a second, and shows its frame.
pub struct Session {
    world: World,
    saves: Saves,
    options: Options,
    locale: Locale,
    hardware_options: HardwareOptions,
    /// What the menu's rows for the hardware say, if the host offers them.
    hardware_labels: Option<[String; 3]>,
    hardware_requests: Vec<HardwareRequest>,
    aids: Option<Aids>,
    autosave: Option<Autosave>,
    /// The thing that the keyboard has put the pointer on. The pointer goes with it if it moves.
    followed: Option<Name>,
    /// Where the mouse is, unless keys or a gamepad have since taken over the pointer.
    mouse: Option<Point>,
    /// How the world is drawn for the card in use.
    rendition: Rendition,
    menu: Option<Menu>,
    is_paused: bool,
    /// The inputs that are queued for the world's next ticks.
    inputs: Vec<Input>,
    /// The player takes over where this ends.
    replay: Replay,
    /// What scripts have asked for in a tick that is halted, to be served when that ends.
    unserved: Vec<HostRequest>,
    recorder: Option<Box<dyn Recorder>>,
    history: Option<History>,
    /// The pixel of the room that is drawn at the top left of the view, wherever the camera is.
    pub viewpoint: Option<Point>,
    /// Goes up whenever the world is replaced by another.
    generation: u32,
    has_quit: bool,
    warnings: Vec<String>,
    canvas: Canvas,
}

impl Session {
    /// Starts a session in `world`, with the options that `saves` holds.
    pub fn new(mut world: World, saves: Saves) -> Self {
        saves.describe_to(&mut world);
        let ((options, hardware_options), warnings) = match saves.options() {
            Ok(options) => (options, Vec::new()),
            Err(error) => (Default::default(), vec![format!("{error:#}")]),
        };
        Self {
            world,
            saves,
            inputs: options.text_speed.map(Input::TextSpeed).into_iter().collect(),
            options,
            locale: Locale::of(options.language),
            hardware_options,
            hardware_labels: None,
            hardware_requests: Vec::new(),
            aids: None,
            autosave: None,
            followed: None,
            mouse: None,
            rendition: Rendition::default(),
            replay: Replay::default(),
            unserved: Vec::new(),
            recorder: None,
            history: None,
            viewpoint: None,
            menu: None,
            is_paused: false,
            generation: 0,
            has_quit: false,
            warnings,
            canvas: Canvas::new(),
        }
    }

    /// Shows the game in a language. `None` keeps the language that the player last chose.
    #[must_use]
    pub fn in_language(mut self, language: Option<Code>) -> Self {
        self.options.language = language.or(self.options.language);
        Self { locale: Locale::of(self.options.language), ..self }
    }

    /// Has a recorder run every tick from now on.
    pub fn record_with(&mut self, recorder: impl Recorder + 'static) {
        self.recorder = Some(Box::new(recorder));
    }

    /// Plays recorded events in place of the player's input, until they run out.
    pub fn replay(&mut self, events: impl IntoIterator<Item = ReplayEvent>) {
        self.replay = Replay::of(events.into_iter().collect());
    }

    /// Whether any of a replay is left.
    pub fn is_replaying(&self) -> bool {
        !self.replay.is_over()
    }

    /// How many events of the replay have been played. `None` once the player has taken over.
    pub fn events_replayed(&self) -> Option<usize> {
        self.replay.is_in_charge().then_some(self.replay.played)
    }

    /// The world that is being played.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, for changes that do not come from the player, such as a console's.
    pub fn world_mut(&mut self) -> &mut World {
        self.history.iter_mut().for_each(History::disturb);
        &mut self.world
    }

    /// Goes back to `plain`, the game without the console's lines, if none of those is still
    /// running. The world goes on alike, so the history is not disturbed.
    pub fn drop_console_code(&mut self, plain: &Arc<Game>) {
        self.world.drop_console_code(plain);
    }

    /// Asks the host to end the session.
    pub fn quit(&mut self) {
        self.has_quit = true;
    }

    /// Clears the request to quit, and says whether there was one.
    pub fn take_quit(&mut self) -> bool {
        std::mem::take(&mut self.has_quit)
    }

    /// The world as [`Self::draw`] shows it, with the camera at any `viewpoint`.
    pub fn as_drawn(&self) -> Cow<'_, World> {
        self.viewpoint.map_or(Cow::Borrowed(&self.world), |it| Cow::Owned(self.world.seen_from(it)))
    }

    /// The frame as it was last drawn.
    pub fn frame(&self) -> &Frame {
        self.canvas.frame()
    }

    /// Whether the menu is open, in which case the world stands still.
    pub fn is_in_menu(&self) -> bool {
        self.menu.is_some()
    }

    /// A count that goes up whenever the world is replaced, as by loading or restarting.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// Whether the player has asked to quit.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Whether the game is paused, outside the menu.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// The gain that the player has chosen, from 0 to 1.
    pub fn volume(&self) -> f32 {
        (self.options.volume as f32 / Options::LOUDEST as f32).powi(2)
    }

    /// Gives the menu the picture of the save that it is showing, if it has yet to get that.
    fn fetch_picture(&mut self) {
        let (game, Some(menu)) = (self.game(), &mut self.menu) else { return };
        let slot = self.world.read_as(&mut self.locale, |it| menu.shown_slot(it, self.options));
        if let Some(slot) = slot {
            let draw = || menu::picture_of(&self.saves.load(slot, game).ok()?.world);
            menu.pictures.entry(slot).or_insert_with(draw);
        }
    }

    fn open_menu(&mut self) {
        self.is_paused = false;
        let open = |world: &World| {
            Menu::new(world, self.options, self.saves.slots(), self.hardware_labels.clone())
        };
        self.menu = Some(self.world.read_as(&mut self.locale, open));
        self.point_at_mouse();
    }

    fn carry_out(&mut self, command: MenuCommand) {
        let outcome = match command {
            MenuCommand::Resume => Ok(()),
            MenuCommand::Save(slot) => self.saves.save(slot, &self.world).map(|()| {
                self.describe_saves();
                self.announce(MenuWord::Saved);
            }),
            MenuCommand::Load(slot) => match self.saves.load(slot, self.game()) {
                Ok(loaded) => {
                    self.resume_loaded(loaded);
                    return self
                        .autosave
                        .iter_mut()
                        .for_each(|it| *it = Autosave::from(Some(slot), &self.saves));
                }
                Err(error) => Err(error),
            },
            MenuCommand::Restart => {
                self.replace_world(World::new(self.game()));
                Ok(())
            }
            MenuCommand::Quit => {
                self.has_quit = true;
                Ok(())
            }
            MenuCommand::Switch(request) => return self.hardware_requests.push(request),
            MenuCommand::Set(options) => {
                if options.language != self.options.language {
                    self.locale = Locale::of(options.language);
                }
                self.options = options;
                self.inputs.extend(options.text_speed.map(Input::TextSpeed));
                return self.warnings.extend(
                    self.saves.keep_options(options).err().map(|error| format!("{error:#}")),
                );
            }
        };
        match (outcome, &mut self.menu) {
            (Err(error), Some(menu)) => {
                menu.report_failure();
                self.warnings.push(format!("{error:#}"));
            }
            _ => self.menu = None,
        }
    }

    /// Goes on in a loaded world. The menu stays open to tell of whatever the load could not keep.
    fn resume_loaded(&mut self, Loaded { world, changes }: Loaded) {
        self.replace_world(world);
        let changes: Vec<_> = changes.iter().map(ToString::to_string).collect();
        self.menu.take_if(|_| changes.is_empty());
        if let Some(menu) = &mut self.menu {
            let tell = |world: &World| menu.tell_of_changes(&changes, world, self.options);
            self.world.read_as(&mut self.locale, tell);
        }
        self.warnings.extend(changes);
    }

    fn announce(&mut self, word: MenuWord) {
        self.aids.iter_mut().for_each(|it| it.announce(word));
    }

    fn describe_saves(&mut self) {
        self.history.iter_mut().for_each(History::disturb);
        self.saves.describe_to(&mut self.world);
    }

    fn serve(&mut self, requests: &[HostRequest]) {
        let Served { next, quits, failures } = self.saves.serve(&self.world, requests);
        self.has_quit |= quits;
        if !failures.is_empty() {
            self.describe_saves();
        }
        self.warnings.extend(failures);
        if let Some(loaded) = next {
            // A checkpoint from before a patch has had its changes told when its save was loaded.
            let is_retry = matches!(requests.last(), Some(HostRequest::Retry(_)));
            if !loaded.changes.is_empty() && !is_retry {
                self.open_menu();
            }
            // A retry goes on with the same play.
            let autosave = self.autosave.take_if(|_| is_retry);
            self.resume_loaded(loaded);
            self.autosave = autosave.or(self.autosave.take());
            self.point_at_mouse();
        }
    }

    fn game(&self) -> Arc<Game> {
        self.world.game().clone()
    }

    /// Goes on in another world, and drops any replay and queued inputs.
    pub fn replace_world(&mut self, mut world: World) {
        self.saves.describe_to(&mut world);
        let recorded = self.recorder.as_mut().map(|recorder| recorder.restart_from(&world));
        self.warnings.extend(recorded.and_then(Result::err).map(|error| format!("{error:#}")));
        (self.replay, self.unserved) = Default::default();
        self.autosave.iter_mut().for_each(|it| *it = Autosave::default());
        *self.world_mut() = world;
        self.generation += 1;
        self.inputs = self.options.text_speed.map(Input::TextSpeed).into_iter().collect();
        if self.world.game().watches_pointer() {
            self.inputs.extend([MouseButton::Left, MouseButton::Right].map(Input::Release));
        }
    }

    /// Lets 1/60 s go by. Gives whatever there is to say on the terminal.
    pub fn tick(&mut self) -> Vec<String> {
        let output = self.tick_observed(&mut Unobserved);
        self.take_warnings()
            .into_iter()
            .chain(output.messages.iter().map(ToString::to_string))
            .collect()
    }

    /// Takes the warnings about saves and options that have built up.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Like [`Self::tick`], but a debugger may halt the tick, and the world's whole output is
    /// given.
    pub fn tick_observed(&mut self, observer: &mut dyn Observer) -> Output {
        self.aids.iter_mut().for_each(Aids::count_tick);
        if self.is_paused || self.menu.is_some() {
            return Output::default();
        }
        if self.world.is_halted() {
            let output = self.world.tick_observed(&[], observer);
            self.serve_after_tick(&output);
            return output;
        }
        let is_replaying = self.is_replaying();
        if !is_replaying {
            self.replay = Replay::default();
        }
        let Some(inputs) =
            (if is_replaying { self.next_replayed() } else { Some(self.next_inputs()) })
        else {
            return Output::default();
        };
        self.history.iter_mut().for_each(|history| history.record(&self.world, &inputs));
        let output = match &mut self.recorder {
            Some(recorder) => recorder.tick(&mut self.world, &inputs),
            None => self.world.tick_observed(&inputs, observer),
        };
        if !is_replaying {
            if matches!(inputs.last(), Some(Input::Cycle(_) | Input::Step(_))) {
                self.followed = self.world.thing_under_pointer();
            }
            self.autosave_if_due(&inputs);
            if output.wants_menu {
                self.open_menu();
            }
        }
        self.serve_after_tick(&output);
        output
    }

    /// Serves the requests of a tick, unless more of it is to come.
    fn serve_after_tick(&mut self, output: &Output) {
        // A replay holds the worlds that its loads led to, and must not touch the player's saves.
        if self.replay.is_in_charge() {
            return;
        }
        self.unserved.extend_from_slice(&output.requests);
        if !self.world.is_halted() {
            let requests = std::mem::take(&mut self.unserved);
            self.serve(&requests);
        }
    }

    /// Has the requests of code that was run between ticks served at the end of the next.
    pub fn serve_later(&mut self, requests: &[HostRequest]) {
        self.unserved.extend_from_slice(requests);
    }

    fn next_replayed(&mut self) -> Option<Vec<Input>> {
        self.inputs.retain(|input| matches!(input, Input::TextSpeed(_)));
        loop {
            match self.replay.next()? {
                ReplayEvent::Tick(inputs) => return Some(inputs),
                ReplayEvent::Replace(world) => {
                    *self.world_mut() = *world;
                    self.generation += 1;
                }
            }
        }
    }

    /// Draws the frame, whose dirty strips are then the changes since it was last drawn. Says
    /// whether its palette or fade has changed.
    pub fn draw(&mut self) -> bool {
        let mut moved = self.viewpoint.map(|corner| self.world.seen_from(corner));
        let (world, canvas) = (moved.as_mut().unwrap_or(&mut self.world), &mut self.canvas);
        let palette = world.seen_as(&mut self.locale, self.rendition, |world| {
            let mut palette = world.palette();
            world.draw(canvas);
            if self.is_paused || self.menu.is_some() {
                menu::draw(self.menu.as_ref(), world, self.options, canvas);
                palette.fade = Fade::LIT;
            } else if self.viewpoint.is_none() {
                self.aids.iter().for_each(|it| it.draw(world, canvas));
                // Without a cursor, nobody could find the menu's button in a cut-scene.
                let is_on_button =
                    self.aids.is_some() && Aids::button_at(world, world.pointer()).is_some();
                world.draw_cursor(canvas, is_on_button.then(|| world.pointer()));
            }
            palette
        });
        canvas.commit(palette)
    }
}

#[cfg(test)]
mod tests;
