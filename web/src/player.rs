//! A game on a page: what its window is to the program.

mod actions;
mod flags;
mod sound;
mod store;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rheum_engine::game::Game;
use rheum_engine::session::{SaveStore, Saves, Session};
use rheum_engine::world::{Loaded, Save, Unobserved, World};
use rheum_frontend::Plugs;
use rheum_frontend::controls::{
    Cards, DeviceChoice, GAME_CATCH_UP, GAME_HELP, GameHardware, Ticker, request_of_stick,
};
use rheum_frontend::export::DisplayStyle;
use rheum_frontend::files::{self, InFile};
use rheum_frontend::tape::Tape;
use rheum_video::TubeSize;
use serde::Deserialize;
use serde_json::json;

use self::actions::Action;
pub(crate) use self::flags::PageFlags;
use self::sound::{Progress, SoundFollower};
use self::store::PageStore;
use crate::answer::{Answer, Attachments};
use crate::command_line::Flag;

const OPTIONS_FILE: &str = "options.json";

/// A time is in milliseconds by the page's clock.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Call {
    /// Reads the built game that comes with it.
    Open {
        name: String,
    },
    /// Puts a file that the browser has kept into the store, or with no bytes takes it out.
    Restore {
        name: String,
        date: Option<String>,
    },
    /// Begins to play. A tape to replay may come with it.
    Start {
        flags: Vec<Flag>,
        now: f64,
    },
    Act {
        action: Action,
    },
    /// Runs the ticks that are due. `sound` is absent until the page can be heard.
    Advance {
        now: f64,
        stick: [f32; 2],
        sound: Option<Progress>,
    },
    /// Forgets the ticks that were missed while the page was hidden.
    Resume {
        now: f64,
    },
    /// What the monitor shows, for a tube that is so many pixels wide.
    Draw {
        width: usize,
    },
    Autosave,
    /// This moment of the game, as a save.
    Save,
    /// Goes on from the save that comes with it, or with the options in it.
    Load {
        name: String,
    },
}

#[derive(Default)]
pub(crate) struct State {
    game: Option<Arc<Game>>,
    store: PageStore,
    player: Option<Player>,
}

struct Player {
    session: Session,
    cards: Cards,
    devices: DeviceChoice,
    flags: PageFlags,
    ticker: Ticker<Duration>,
    sound: SoundFollower,
    /// Whether the picture has changed other than by a tick.
    is_stale: bool,
    notice: Option<String>,
    warnings: Vec<String>,
}

fn moment(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}

impl State {
    pub(crate) fn answer(&mut self, call: Call, mut attachments: Attachments) -> Result<Answer> {
        let player = self.player.as_mut().context("no game has been started");
        match call {
            Call::Open { name } => {
                let game = Game::from_package(&attachments.take()?).in_file(Path::new(&name))?;
                let program = &game.program;
                let facts = json!({
                    "id": program.id_or_title(),
                    "title": program.title,
                    "watchesPointer": game.watches_pointer(),
                    "keys": GAME_HELP,
                });
                *self = Self { game: Some(game.into()), ..Self::default() };
                return Ok(Answer::of(facts));
            }
            Call::Restore { name, date } => self.store.restore(name, attachments.take().ok(), date),
            Call::Start { flags, now } => {
                self.start(&flags, attachments.take().ok(), moment(now))?;
            }
            Call::Act { action } => return Ok(Answer::of(player?.act(action)?.into())),
            Call::Advance { now, stick, sound } => {
                let mut answer = player?.advance(moment(now), stick, sound)?;
                self.store.report_changes(&mut answer);
                return Ok(answer);
            }
            Call::Resume { now } => player?.ticker.restart(moment(now)),
            Call::Draw { width } => return player?.draw(width),
            Call::Autosave => {
                player?.session.autosave()?;
                let mut answer = Answer::default();
                self.store.report_changes(&mut answer);
                return Ok(answer);
            }
            Call::Save => return Ok(Answer::default().with(player?.session.world().save()?)),
            Call::Load { name } => {
                let path = Path::new(&name);
                player?.load(path, &attachments.take()?, &self.store).in_file(path)?;
            }
        }
        Ok(Answer::default())
    }

    fn start(&mut self, flags: &[Flag], tape: Option<Vec<u8>>, now: Duration) -> Result<()> {
        let (game, plugs) = (self.game.clone().context("no game is open")?, Plugs::default());
        let mut warnings = Vec::new();
        let mut flags = PageFlags::read(flags, &mut warnings)?;
        if let Some(error) = flags.language.and_then(|code| game.ensure_language(code).err()) {
            warnings.push(format!("{error:#}"));
            flags.language = None;
        }
        let mut session = session_in(World::new(game.clone()), &self.store, &flags);
        if let Some(tape) = tape {
            session.replay(Tape::read(&tape)?.events(&game)?);
        } else {
            session.offer_to_continue();
        }
        let device = GameHardware::first_device(flags.sound.as_deref(), &session, &plugs)?;
        let mut sound = self.player.take().map(|it| it.sound).unwrap_or_default();
        sound.restart();
        let player = self.player.insert(Player {
            cards: Cards::new(flags.video.as_deref(), &flags.picture, &mut session, &plugs)?,
            devices: DeviceChoice::new(plugs.devices(), device),
            session,
            flags,
            ticker: Ticker::new(GAME_CATCH_UP, now),
            sound,
            is_stale: true,
            notice: None,
            warnings,
        });
        player.hardware().label_menu();
        Ok(())
    }
}

fn session_in(world: World, store: &PageStore, flags: &PageFlags) -> Session {
    let mut session = Session::new(world, Saves::new(store.clone())).in_language(flags.language);
    session.show_aids();
    session.keep_autosave(None);
    session
}

impl Player {
    fn hardware(&mut self) -> GameHardware<'_> {
        let Self { session, cards, devices, .. } = self;
        GameHardware { session, cards, devices }
    }

    fn advance(
        &mut self,
        now: Duration,
        stick: [f32; 2],
        heard: Option<Progress>,
    ) -> Result<Answer> {
        let (count, mut messages) = (self.ticker.take_due(now), Vec::new());
        for _ in 0..count {
            if let Some(request) = request_of_stick(stick) {
                self.session.request(request);
            }
            let output = self.session.tick_observed(&mut Unobserved);
            messages.extend(output.messages.iter().map(ToString::to_string));
            self.sound.follow(&self.session, heard.and(self.devices.device()), heard);
        }
        for request in self.session.take_hardware_requests() {
            self.notice = self.hardware().serve(request)?;
            self.is_stale = true;
        }
        self.sound.keep_in_step(&mut self.ticker, heard, now);
        let mut has_changed = std::mem::take(&mut self.is_stale);
        if has_changed || count > 0 {
            has_changed |= self.cards.update(&mut self.session)?;
        }
        self.warnings.extend(self.session.take_warnings());
        let (session, world) = (&self.session, self.session.world());
        let is_at_rest = session.is_paused() || session.is_in_menu();
        Ok(Answer::of(json!({
            "hasChanged": has_changed,
            "ticksPlayed": world.ticks_played(),
            "mode": self.cards.main.backend.mode().name,
            "device": self.devices.name(),
            "volume": session.volume(),
            "isAtRest": is_at_rest,
            // The music goes on under the menu, so that the volume can be set by ear.
            "isSilent": session.is_paused() || SoundFollower::is_held(session),
            "isTyping": world.is_typing() && !is_at_rest,
            "hasQuit": session.has_quit(),
            "placeOfFilm": self.sound.place_of_film().filter(|_| !is_at_rest).map(|it| it.as_secs_f64()),
            // As text, since a page's numbers would round the larger ones.
            "soundOrders": self.sound.take_orders().map(|it| serde_json::to_string(&it)).transpose()?,
            "notice": self.notice.take(),
            "messages": messages,
            "warnings": std::mem::take(&mut self.warnings),
        })))
    }

    /// The monitor's own dots, which the page enlarges, unless more than that must be done to them.
    fn draw(&self, width: usize) -> Result<Answer> {
        let pictures = self.cards.show()?;
        let (dots, size) = (&pictures.0.picture, TubeSize::within(width, width));
        let is_enlarged = dots.width() <= size.width() && dots.height() <= size.height();
        if is_enlarged && pictures.1.is_none() && self.cards.style == DisplayStyle::Plain {
            return Ok(Answer::of_picture(dots));
        }
        // A tube of more pixels than this takes longer to draw than a tick lasts.
        let size = TubeSize::within(width.min(1280), width);
        Ok(Answer::of_picture(&self.cards.tube(&pictures, size)?))
    }

    /// The play so far goes into the automatic save first, so that nothing is lost.
    fn load(&mut self, path: &Path, file: &[u8], store: &PageStore) -> Result<()> {
        let are_options = files::extension_of(path) == "json";
        let Loaded { world, changes } = if are_options {
            let (trial, world) = (PageStore::default(), self.session.world().clone());
            trial.write(OPTIONS_FILE, file)?;
            if !Session::new(world.clone(), Saves::new(trial)).take_warnings().is_empty() {
                bail!("this is not a game's {OPTIONS_FILE}");
            }
            store.write(OPTIONS_FILE, file)?;
            self.flags = PageFlags { music: self.flags.music.clone(), ..PageFlags::default() };
            Loaded { world, changes: Vec::new() }
        } else {
            World::load(self.session.world().game().clone(), &Save::read(file)?)?
        };
        self.session.autosave()?;
        self.warnings.extend(changes.iter().map(|change| format!("{}: {change}", path.display())));
        let (mut session, plugs) = (session_in(world, store, &self.flags), Plugs::default());
        let mode = Some(self.cards.main.backend.mode().name).filter(|_| !are_options);
        self.cards = Cards::new(mode, &self.flags.picture, &mut session, &plugs)?;
        if are_options {
            let device = GameHardware::first_device(None, &session, &plugs)?;
            self.devices = DeviceChoice::new(plugs.devices(), device);
        }
        (self.session, self.is_stale) = (session, true);
        self.sound.restart();
        self.hardware().label_menu();
        Ok(())
    }
}
