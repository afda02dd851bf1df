//! The window of `rheum preview`: a costume, a font or a room, above a panel of facts.

mod commands;
mod keys;
mod panel;
mod picker;

use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_frontend::controls::{Key, NamedKey};
use rheum_video::{Backend, Picture, Rgb};

use self::keys::{Command, command_of, help_for};
use self::panel::Panel;
use self::picker::Picker;
use super::Loudspeakers;
use super::decoration::{FAULT, draw_band, draw_help, framed};
use super::game_sound::GameSound;
use super::window::{Event, Reply, WindowApp};
use crate::preview::{
    AssetId, AssetPreview, DisplayOptions, Opened, Origin, PreviewDisplay, PreviewOptions,
};
use crate::project::Project;
use crate::terminal;
use rheum_engine::game::Game;
use rheum_engine::sound::SoundSetup;
use rheum_frontend::controls::KeyPress;
use rheum_frontend::controls::Ticker;
use rheum_frontend::export::RgbCanvas;
use rheum_frontend::export::text_scale;
use rheum_frontend::input::describe_conversion;
use rheum_script as script;

/// After a longer stall than this, the preview goes on from where it was and does not catch up.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

/// Which part of the window gets the keys.
#[derive(Default)]
enum Focus {
    #[default]
    Preview,
    /// The list of keys is open. Keys still go to the preview.
    Help,
    Menu(Picker),
    /// A font's sample is being typed. The first character replaces the old sample, and sets
    /// `is_begun`.
    Sample {
        is_begun: bool,
    },
    /// The user has been warned of unsaved changes, and quitting once more loses them. Keys still
    /// go to the preview.
    Warning,
}

pub(crate) struct PreviewWindow {
    origin: Origin,
    /// The last version of the game that built without errors.
    game: Game,
    asset_id: AssetId,
    options: PreviewOptions,
    preview: AssetPreview,
    display: PreviewDisplay,
    backends: Vec<&'static dyn Backend>,
    loudspeakers: Loudspeakers,
    sound: GameSound,
    ticker: Ticker,
    is_paused: bool,
    focus: Focus,
    /// The build error that is keeping the preview out of date.
    fault: Option<String>,
    /// The error that the last key met, or what the last reload had to report.
    refusal: Option<String>,
    /// What the last key did, for the bottom line of the panel.
    message: Option<String>,
}

impl PreviewWindow {
    /// The key for the video mode cycles through `backends`.
    pub(crate) fn new(
        Opened { origin, game, .. }: Opened,
        asset_id: AssetId,
        options: PreviewOptions,
        display_options: DisplayOptions,
        backends: &[&'static dyn Backend],
        setup: SoundSetup,
        loudspeakers: Loudspeakers,
    ) -> Result<Self> {
        let preview = AssetPreview::new(&game, &asset_id, &options)?;
        Ok(Self {
            display: PreviewDisplay::new(display_options, &preview)?,
            origin,
            game,
            asset_id,
            options,
            preview,
            backends: backends.to_vec(),
            loudspeakers: loudspeakers.with_low_latency(),
            sound: GameSound::new(setup),
            ticker: Ticker::new(MAX_CATCH_UP, Instant::now()),
            is_paused: false,
            focus: Focus::Preview,
            fault: None,
            refusal: None,
            message: None,
        })
    }

    fn set_preview(&mut self, preview: AssetPreview) -> Result<()> {
        self.display = PreviewDisplay::new(self.display.options, &preview)?;
        self.preview = preview;
        self.sound.restart();
        Ok(())
    }

    /// Builds the preview again from the game and the options, keeping its frame, page or scroll
    /// position.
    fn rebuild_preview(&mut self) -> Result<()> {
        let mut preview = AssetPreview::new(&self.game, &self.asset_id, &self.options)?;
        preview.resume(&self.preview);
        self.set_preview(preview)
    }

    /// Switches to a rebuilt game. If the asset is no longer in it, this fails and the old game
    /// stays.
    fn replace_game(&mut self, game: Game) -> Result<()> {
        let earlier = std::mem::replace(&mut self.game, game);
        self.rebuild_preview().inspect_err(|_| self.game = earlier)?;
        self.fault = None;
        Ok(())
    }

    fn reload(&mut self) {
        if let Err(error) = self.origin.build().and_then(|game| self.replace_game(game)) {
            self.fault = Some(script::in_brief(&error));
        }
        let notes = self.origin.project().map(Project::take_notes).unwrap_or_default();
        if !notes.is_empty() {
            self.refusal = Some(notes.join("\n"));
        }
    }

    fn press(&mut self, press: &KeyPress) -> Result<Reply> {
        // A held key must not confirm the warning, or choose from the menu, that its first press
        // opened.
        let command = command_of(press);
        let is_leaving = matches!(command, Some(Command::Escape | Command::Quit));
        if press.is_repeat && (is_leaving || press.key == Key::Named(NamedKey::Enter)) {
            return Ok(Reply::None);
        }
        match std::mem::take(&mut self.focus) {
            Focus::Menu(picker) => self.pick(picker, &press.key).map(|()| Reply::Redraw),
            Focus::Sample { is_begun } => self.type_sample(press, is_begun).map(|()| Reply::Redraw),
            focus => {
                if is_leaving || !matches!(focus, Focus::Warning) {
                    self.focus = focus;
                }
                let Some(command) = command else { return Ok(Reply::Redraw) };
                (self.message, self.refusal) = (None, None);
                self.execute(command)
            }
        }
    }

    fn tick(&mut self) {
        let is_held = self.is_paused || matches!(self.focus, Focus::Menu(_));
        let messages = match &mut self.preview {
            AssetPreview::Costume(preview) if is_held => preview.tick_in_place(),
            _ if is_held => Vec::new(),
            preview => preview.tick(),
        };
        messages.into_iter().for_each(terminal::note);
        self.update_sound();
    }

    /// Plays the preview's sounds. The sound output is not opened for a game that has none.
    fn update_sound(&mut self) {
        let (world, device) = (self.preview.world(), self.loudspeakers.devices.device());
        if self.game.program.sounds.is_empty() {
            return;
        }
        let Some(player) = self.loudspeakers.player() else { return };
        player.set_paused(device.is_none());
        self.sound.update(player, device, world);
    }

    fn panel(&self) -> Panel {
        let mut panel = Panel::of(&self.asset_id, &self.preview);
        let message = match &self.focus {
            Focus::Menu(_) => Some("↑ ↓ or a first letter, and Enter; Esc goes back"),
            Focus::Sample { .. } => Some("type the sample, and Enter"),
            _ => self.message.as_deref(),
        };
        panel.message = message.map_or(panel.message, str::to_owned);
        panel
    }

    /// The state for the title and the panel's corner, such as `paused, 2 unsaved, cga`.
    fn state(&self) -> String {
        let unsaved = Some(self.origin.unsaved_count()).filter(|&count| count > 0);
        let words = [
            self.is_paused.then(|| "paused".to_owned()),
            unsaved.map(|count| format!("{count} unsaved")),
            Some(self.display.options.backend.mode().name.to_owned()),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// The warnings and errors to write across the top of the window.
    fn alerts(&self) -> impl Iterator<Item = &str> {
        let warning = "There are unsaved changes. Ctrl+S saves them; quit again to lose them.";
        let warning = matches!(self.focus, Focus::Warning).then_some(warning);
        [warning, self.refusal.as_deref(), self.fault.as_deref()].into_iter().flatten()
    }
}

impl WindowApp for PreviewWindow {
    fn is_typing(&self) -> bool {
        matches!(self.focus, Focus::Sample { .. })
    }

    /// With unsaved changes, the first request to close only raises a warning.
    fn may_close(&mut self) -> bool {
        let has_warned = matches!(self.focus, Focus::Warning);
        if self.origin.unsaved_count() > 0 {
            self.focus = Focus::Warning;
        }
        has_warned || self.origin.unsaved_count() == 0
    }

    fn title(&self) -> String {
        let doing = match &self.focus {
            Focus::Menu(picker) => Some(picker.label()),
            _ => self.alerts().next().and_then(|alert| alert.lines().next()),
        };
        let converter = self.display.converter();
        // The title names the frame only in a pause: one that changed with every frame would be a
        // nuisance.
        let what = if self.is_paused { self.panel().heading } else { self.asset_id.to_string() };
        format!(
            "{what} - {} ({}) - sound {}{}",
            self.state(),
            describe_conversion(converter),
            self.loudspeakers.devices.name(),
            doing.map(|it| format!(" - {it}")).unwrap_or_default()
        )
    }

    fn begin(&mut self) {
        self.update_sound();
        self.ticker.restart(Instant::now());
    }

    fn handle(&mut self, event: Event) -> Result<Reply> {
        let Event::Key(press) = event else { return Ok(Reply::None) };
        let reply = self.press(&press).unwrap_or_else(|error| {
            self.refusal = Some(script::in_brief(&error));
            Reply::Redraw
        });
        self.display.update(&self.preview)?;
        Ok(reply)
    }

    fn advance(&mut self) -> Result<(Reply, Duration)> {
        let mut has_changed = self.origin.has_changed();
        if has_changed {
            self.reload();
        }
        let count = self.ticker.take_due(Instant::now());
        if count > 0 {
            let panel = self.panel();
            for _ in 0..count {
                self.tick();
            }
            has_changed |= self.display.update(&self.preview)? || panel != self.panel();
        }
        let reply = if has_changed { Reply::Redraw } else { Reply::None };
        Ok((reply, self.ticker.due_at() - Instant::now()))
    }

    fn render(&self, (width, height): (usize, usize)) -> Result<Picture> {
        let scale = text_scale(height.min(width * 3 / 4));
        let above = height.saturating_sub(Panel::height(scale)).max(1);
        let tube = framed((width, above), None, |tube| {
            self.display.options.style.apply(&self.display.converter().screen().show()?, tube)
        })?;
        let mut canvas = RgbCanvas::new(width, height, Rgb::BLACK);
        canvas.paste(&tube, 0..width, (0, 0));
        self.panel().draw(&mut canvas, above, scale, &self.state());
        match &self.focus {
            Focus::Help => draw_help(&mut canvas, help_for(self.asset_id.kind), (width, height)),
            Focus::Menu(picker) => picker.draw(&mut canvas, above, scale),
            _ => {}
        }
        self.alerts().fold(0, |top, alert| draw_band(&mut canvas, top, alert, FAULT));
        canvas.into_picture()
    }

    fn screenshot(&self) -> Result<(Picture, &'static str)> {
        let screen = self.display.converter().screen();
        Ok((self.display.options.style.screenshot(screen)?, screen.mode().name))
    }
}
