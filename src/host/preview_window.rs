//! A costume, a font or a room in the window.

mod commands;
mod keys;
mod panel;
mod picker;

use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_video::{Backend, Picture, Rgb};
use winit::keyboard::{Key, ModifiersState, NamedKey};

use self::keys::{Command, command_of, help_for};
use self::panel::Panel;
use self::picker::Picker;
use super::Loudspeakers;
use super::overlay::{FAULT, draw_band, draw_help, framed, text_scale};
use super::sound_channel::{SoundSender, seat};
use super::window::{Event, Reply, Show, TICK};
use crate::media::export::RgbCanvas;
use crate::media::input::choices_of;
use crate::preview::{Choices, Lens, Opened, Origin, Rig, Stage, Subject};
use crate::project::Project;
use crate::terminal;
use rheum_engine::game::Game;
use rheum_engine::sound::{GameDriver, SoundSetup};
use rheum_script as script;

/// After a longer stall than this, it goes on from where it was and does not catch up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);

/// What the keys go to.
#[derive(Default)]
enum Focus {
    #[default]
    Stage,
    /// The stage still, under the list of keys.
    Help,
    Menu(Picker),
    Sample {
        is_begun: bool,
    },
    /// The stage still, but quitting once more loses what is unsaved.
    Warning,
}

pub(crate) struct PreviewWindow {
    origin: Origin,
    /// The last that could be built.
    game: Game,
    subject: Subject,
    choices: Choices,
    stage: Stage,
    lens: Lens,
    backends: Vec<&'static dyn Backend>,
    setup: SoundSetup,
    loudspeakers: Loudspeakers,
    podium: Option<SoundSender>,
    next_tick: Instant,
    is_paused: bool,
    focus: Focus,
    /// Why what is on show is out of date.
    fault: Option<String>,
    /// Why the last key came to nothing.
    refusal: Option<String>,
    /// What the last key did.
    message: Option<String>,
}

impl PreviewWindow {
    /// The key for the video mode goes through `backends`.
    pub(crate) fn new(
        Opened { origin, game, .. }: Opened,
        subject: Subject,
        choices: Choices,
        rig: Rig,
        backends: &[&'static dyn Backend],
        setup: SoundSetup,
        loudspeakers: Loudspeakers,
    ) -> Result<Self> {
        let stage = Stage::new(&game, &subject, &choices)?;
        Ok(Self {
            lens: Lens::new(rig, &stage)?,
            origin,
            game,
            subject,
            choices,
            stage,
            backends: backends.to_vec(),
            setup,
            loudspeakers,
            podium: None,
            next_tick: Instant::now(),
            is_paused: false,
            focus: Focus::Stage,
            fault: None,
            refusal: None,
            message: None,
        })
    }

    fn set_stage(&mut self, stage: Stage) -> Result<()> {
        self.lens = Lens::new(self.lens.rig, &stage)?;
        (self.stage, self.podium) = (stage, None);
        Ok(())
    }

    /// Sets the subject up afresh, as far on as it was.
    fn restage(&mut self) -> Result<()> {
        let mut stage = Stage::new(&self.game, &self.subject, &self.choices)?;
        stage.resume(&self.stage);
        self.set_stage(stage)
    }

    /// A game that has lost the subject is not taken.
    fn take_game(&mut self, game: Game) -> Result<()> {
        let earlier = std::mem::replace(&mut self.game, game);
        self.restage().inspect_err(|_| self.game = earlier)?;
        self.fault = None;
        Ok(())
    }

    fn reload(&mut self) {
        if let Err(error) = self.origin.build().and_then(|game| self.take_game(game)) {
            self.fault = Some(script::in_brief(&error));
        }
        let notes = self.origin.project().map(Project::take_notes).unwrap_or_default();
        if !notes.is_empty() {
            self.refusal = Some(notes.join("\n"));
        }
    }

    fn press(&mut self, key: &Key, modifiers: ModifiersState, is_repeat: bool) -> Result<Reply> {
        // A key that is held must not answer a question that it has itself raised.
        let command = command_of(key, modifiers);
        let is_leaving = matches!(command, Some(Command::Escape | Command::Quit));
        if is_repeat && (is_leaving || *key == NamedKey::Enter) {
            return Ok(Reply::None);
        }
        match std::mem::take(&mut self.focus) {
            Focus::Menu(picker) => self.pick(picker, key).map(|()| Reply::Redraw),
            Focus::Sample { is_begun } => self.type_sample(key, is_begun).map(|()| Reply::Redraw),
            focus => {
                if is_leaving || !matches!(focus, Focus::Warning) {
                    self.focus = focus;
                }
                let Some(command) = command else { return Ok(Reply::Redraw) };
                (self.message, self.refusal) = (None, None);
                self.obey(command)
            }
        }
    }

    fn tick(&mut self) {
        let is_held = self.is_paused || matches!(self.focus, Focus::Menu(_));
        let notes = match &mut self.stage {
            Stage::Costume(fitting) if is_held => fitting.tick_in_place(),
            _ if is_held => Vec::new(),
            stage => stage.tick(),
        };
        notes.into_iter().for_each(terminal::note);
        self.conduct();
    }

    /// Most previews are silent, and need no sound device.
    fn conduct(&mut self) {
        let (world, device) = (self.stage.world(), self.loudspeakers.device());
        if self.game.program.sounds.is_empty() {
            return;
        }
        let Some(player) = self.loudspeakers.player() else { return };
        player.set_paused(device.is_none());
        if let (None, Some(device)) = (&self.podium, device) {
            let (podium, pit) = seat(GameDriver::new(&device, &self.setup));
            player.play(pit);
            self.podium = Some(podium);
        }
        self.podium.iter_mut().for_each(|podium| podium.follow(world));
    }

    fn panel(&self) -> Panel {
        let mut panel = Panel::of(&self.subject, &self.stage);
        let message = match &self.focus {
            Focus::Menu(_) => Some("↑ ↓ or a first letter, and Enter; Esc goes back"),
            Focus::Sample { .. } => Some("type the sample, and Enter"),
            _ => self.message.as_deref(),
        };
        panel.message = message.map_or(panel.message, str::to_owned);
        panel
    }

    /// Such as `paused, 2 unsaved, cga`.
    fn state(&self) -> String {
        let unsaved = Some(self.origin.unsaved_count()).filter(|&count| count > 0);
        let words = [
            self.is_paused.then(|| "paused".to_owned()),
            unsaved.map(|count| format!("{count} unsaved")),
            Some(self.lens.rig.backend.mode().name.to_owned()),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// What is written across the top of the window.
    fn alarms(&self) -> impl Iterator<Item = &str> {
        let warning = "There are unsaved changes. Ctrl+S saves them; quit again to lose them.";
        let warning = matches!(self.focus, Focus::Warning).then_some(warning);
        [warning, self.refusal.as_deref(), self.fault.as_deref()].into_iter().flatten()
    }
}

impl Show for PreviewWindow {
    /// Warns the first time, if anything would be lost.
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
            _ => self.alarms().next().and_then(|alarm| alarm.lines().next()),
        };
        let converter = self.lens.converter();
        // A title that changed with every frame would be a nuisance.
        let what = if self.is_paused { self.panel().heading } else { self.subject.to_string() };
        format!(
            "{what} - {} ({}) - sound {}{}",
            self.state(),
            choices_of(converter, converter.dither()),
            self.loudspeakers.device_name(),
            doing.map(|it| format!(" - {it}")).unwrap_or_default()
        )
    }

    fn begin(&mut self) {
        self.conduct();
        self.next_tick = Instant::now();
    }

    fn handle(&mut self, event: Event) -> Result<Reply> {
        let Event::Key { key, modifiers, is_repeat } = event else { return Ok(Reply::None) };
        let reply = self.press(&key, modifiers, is_repeat).unwrap_or_else(|error| {
            self.refusal = Some(script::in_brief(&error));
            Reply::Redraw
        });
        self.lens.follow(&self.stage)?;
        Ok(reply)
    }

    fn advance(&mut self) -> Result<(Reply, Duration)> {
        let mut has_changed = self.origin.has_changed();
        if has_changed {
            self.reload();
        }
        let now = Instant::now();
        if now.saturating_duration_since(self.next_tick) > LONGEST_CATCH_UP {
            self.next_tick = now;
        }
        if self.next_tick <= now {
            let panel = self.panel();
            while self.next_tick <= now {
                self.tick();
                self.next_tick += TICK;
            }
            has_changed |= self.lens.follow(&self.stage)? || panel != self.panel();
        }
        let reply = if has_changed { Reply::Redraw } else { Reply::None };
        Ok((reply, self.next_tick.saturating_duration_since(Instant::now())))
    }

    fn render(&self, (width, height): (usize, usize)) -> Result<Picture> {
        let scale = text_scale(height.min(width * 3 / 4));
        let above = height.saturating_sub(Panel::height(scale)).max(1);
        let tube = framed((width, above), None, |tube| {
            self.lens.rig.finish.apply(&self.lens.converter().screen().show()?, tube)
        })?;
        let mut canvas = RgbCanvas::new(width, height, Rgb::BLACK);
        canvas.paste(&tube, 0..width, (0, 0));
        self.panel().draw(&mut canvas, above, scale, &self.state());
        match &self.focus {
            Focus::Help => draw_help(&mut canvas, help_for(self.subject.kind), (width, height)),
            Focus::Menu(picker) => picker.draw(&mut canvas, above, scale),
            _ => {}
        }
        self.alarms().fold(0, |top, alarm| draw_band(&mut canvas, top, alarm, FAULT));
        canvas.into_picture()
    }

    fn screenshot(&self) -> Result<(Picture, &'static str)> {
        let (shown, rig) = (self.lens.converter().screen().show()?, self.lens.rig);
        Ok((rig.finish.apply(&shown, shown.even_size())?, rig.backend.mode().name))
    }
}
