//! A session of play: the world, with the pause, the menu and the saves around it.

mod display;
mod history;
mod menu;
mod options;
mod replay;
mod saves;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

pub use display::SessionDisplay;
pub use replay::{Recorder, ReplayEvent};
use rheum_video::{Fade, Frame};
pub use saves::{SaveStore, Saves, Served};

use self::history::History;
use self::menu::{Menu, MenuCommand};
use self::options::Options;
use crate::game::{ArtKind, Game, Point};
use crate::translation::Code;
use crate::world::{
    Canvas, HostRequest, Input, Loaded, Locale, MouseButton, Observer, Output, Unobserved, World,
};

/// What the player can ask for, by any device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// An input for the menu if that is open, and otherwise for the world.
    Input(Input),
    /// Pauses the game, or lets it go on.
    Pause,
    /// Opens or closes the menu.
    Menu,
    /// Leaves a page of the menu, skips a cut-scene or closes a pop-up, or else opens the menu.
    Escape,
}

/// A world with the pause, the menu, the saves and the options around it. A host passes on the
/// player's requests, ticks it 60 times a second, and shows its frame.
pub struct Session {
    world: World,
    saves: Saves,
    options: Options,
    locale: Locale,
    /// The version of the art that the card in use shows.
    art_kind: Option<ArtKind>,
    menu: Option<Menu>,
    is_paused: bool,
    /// The inputs that are queued for the world's next ticks.
    inputs: Vec<Input>,
    /// What is left of a replay. The player takes over where it ends.
    replay: VecDeque<ReplayEvent>,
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
        let (options, warnings) = match saves.options() {
            Ok(options) => (options, Vec::new()),
            Err(error) => (Options::default(), vec![format!("{error:#}")]),
        };
        Self {
            world,
            saves,
            inputs: options.text_speed.map(Input::TextSpeed).into_iter().collect(),
            options,
            locale: Locale::of(options.language),
            art_kind: None,
            replay: VecDeque::new(),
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
        self.replay = events.into_iter().collect();
    }

    /// Whether any of a replay is left.
    pub fn is_replaying(&self) -> bool {
        !self.replay.is_empty()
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

    /// Starts remembering the last minutes of play, for [`Self::rewind`].
    pub fn keep_history(&mut self) {
        self.history = Some(History::default());
    }

    /// Goes back as far as the history allows, and says whether there was any.
    pub fn rewind(&mut self, ticks: usize) -> bool {
        let earlier = self.history.as_mut().and_then(|history| history.rewind(ticks));
        earlier.map(|world| self.replace_world(world)).is_some()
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

    /// Acts on a request. Inputs for the world are queued for its next ticks.
    pub fn request(&mut self, request: Request) {
        let Some(request) = self.simplified(request) else { return };
        match (request, &mut self.menu) {
            (Request::Input(input), Some(menu)) => {
                let take = |world: &World| menu.take(input, world, self.options);
                if let Some(command) = self.world.read_as(&mut self.locale, take) {
                    self.carry_out(command);
                }
            }
            (Request::Escape, Some(menu)) if !menu.is_on_first_page() => {
                self.world.read_as(&mut self.locale, |world| menu.go_back(world, self.options));
            }
            (Request::Escape | Request::Menu, Some(_)) => self.carry_out(MenuCommand::Resume),
            (Request::Pause, None) => self.is_paused = !self.is_paused,
            (Request::Escape | Request::Input(Input::Click), None) if self.is_paused => {
                self.is_paused = false;
            }
            (Request::Escape, None) if self.world.is_watching() || self.world.has_pop_up() => {
                self.inputs.push(Input::Skip);
            }
            (Request::Escape | Request::Menu, None) => self.open_menu(),
            (Request::Input(input), None)
                if !self.is_paused || matches!(input, Input::PointAt(_)) =>
            {
                self.inputs.push(input);
            }
            (Request::Input(_), None) | (Request::Pause, Some(_)) => {}
        }
    }

    /// A request in which a button of the mouse is only clicked, unless a script can tell that it is
    /// held. `None` if nothing is left of it.
    fn simplified(&mut self, request: Request) -> Option<Request> {
        let is_watched = self.world.game().watches_pointer();
        match request {
            // The world must not go on holding a button that comes up in the menu.
            Request::Input(input @ Input::Release(_)) => {
                self.inputs.extend(is_watched.then_some(input));
                None
            }
            Request::Input(input) if self.is_paused || !is_watched => {
                Some(Request::Input(input.as_click()))
            }
            _ => Some(request),
        }
    }

    fn open_menu(&mut self) {
        self.is_paused = false;
        let open = |world: &World| Menu::new(world, self.options, self.saves.slots());
        self.menu = Some(self.world.read_as(&mut self.locale, open));
    }

    fn carry_out(&mut self, command: MenuCommand) {
        let outcome = match command {
            MenuCommand::Resume => Ok(()),
            MenuCommand::Save(slot) => {
                self.saves.save(slot, &self.world).map(|()| self.describe_saves())
            }
            MenuCommand::Load(slot) => match self.saves.load(slot, self.game()) {
                Ok(loaded) => return self.resume_loaded(loaded),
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
            self.resume_loaded(loaded);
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
        self.replay.clear();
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
        if self.is_paused || self.menu.is_some() {
            return Output::default();
        }
        if self.world.is_halted() {
            let output = self.world_mut().tick_observed(&[], observer);
            self.serve(&output.requests);
            return output;
        }
        let is_replaying = self.is_replaying();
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
        // A replay holds the worlds that its loads led to, and must not touch the player's saves.
        if !is_replaying {
            if output.wants_menu {
                self.open_menu();
            }
            self.serve(&output.requests);
        }
        output
    }

    /// The inputs for the next tick. At most one does more than point, however many have piled up
    /// in a stall, so that each is one step of a recording.
    fn next_inputs(&mut self) -> Vec<Input> {
        let acting = self.inputs.iter().position(|input| !input.only_points());
        let later = self.inputs.split_off(acting.map_or(self.inputs.len(), |index| index + 1));
        let mut inputs = std::mem::replace(&mut self.inputs, later);
        let mut pointer = self.world.pointer();
        for input in &mut inputs {
            *input = self.world.interpret(&mut self.locale, *input, pointer);
            if let Input::PointAt(point) = *input {
                pointer = point;
            }
        }
        inputs
    }

    fn next_replayed(&mut self) -> Option<Vec<Input>> {
        self.inputs.retain(|input| matches!(input, Input::TextSpeed(_)));
        loop {
            match self.replay.pop_front()? {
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
        let palette = world.seen_as(&mut self.locale, self.art_kind, |world| {
            let mut palette = world.palette();
            world.draw(canvas);
            if self.is_paused || self.menu.is_some() {
                menu::draw(self.menu.as_ref(), world, self.options, canvas);
                palette.fade = Fade::LIT;
            } else if self.viewpoint.is_none() {
                world.draw_cursor(canvas, None);
            }
            palette
        });
        canvas.commit(palette)
    }
}

#[cfg(test)]
mod tests;
