//! Carrying out what the preview window's keys ask for.

use anyhow::Result;
use rheum_frontend::controls::{Key, NamedKey};
use rheum_video::Rgbi;
use strum::VariantArray;

use super::keys::Command;
use super::picker::Picker;
use super::{Focus, PreviewWindow};
use crate::host::window::{Reply, WindowApp};
use crate::preview::{
    AssetId, AssetPreview, Effect, FACINGS, Menu, PreviewDisplay, PreviewOptions,
};
use crate::terminal;
use rheum_engine::game::Point;
use rheum_frontend::controls::Direction;
use rheum_frontend::controls::KeyPress;
use rheum_frontend::controls::Switch;
use rheum_frontend::machines::Names;

/// The scales of a costume that the + and - keys step through.
const SCALES_PERCENT: [i32; 22] = [
    5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 125, 150, 200, 250, 300, 400, 600, 1000, 2000,
    3000,
];
const PAN_PIXELS: i32 = 16;

/// The neighbour of `current` among `choices`, or the first of them if it is not one.
fn neighbour<T: Clone + PartialEq>(direction: Direction, current: &T, all: &[T]) -> Option<T> {
    let index = all.iter().position(|it| it == current);
    all.get(index.map_or(0, |index| direction.index_after(index, all.len()))).cloned()
}

fn pan(direction: Direction) -> i32 {
    if direction == Direction::Next { PAN_PIXELS } else { -PAN_PIXELS }
}

impl PreviewWindow {
    /// Carries out a command. An error is shown to the user, and does not close the window.
    pub(super) fn execute(&mut self, command: Command) -> Result<Reply> {
        match command {
            Command::Escape | Command::Help if matches!(self.focus, Focus::Help) => {
                self.focus = Focus::Preview;
            }
            Command::Escape => {
                return Ok(if self.may_close() { Reply::Leave } else { Reply::Redraw });
            }
            Command::Quit => return Ok(if self.may_close() { Reply::Quit } else { Reply::Redraw }),
            Command::Help => self.focus = Focus::Help,
            Command::Pause => self.is_paused = !self.is_paused,
            Command::Switch(Switch::Sound(direction)) => {
                self.loudspeakers.devices.switch(direction);
                self.sound.restart();
                self.message = Some(Names::of_device(self.loudspeakers.devices.device()).with_year);
            }
            Command::Asset(direction) => {
                let all = AssetId::all_in(&self.game.program);
                self.asset_id =
                    neighbour(direction, &self.asset_id, &all).unwrap_or(self.asset_id.clone());
                let PreviewOptions { facing, scale_percent, text, .. } =
                    std::mem::take(&mut self.options);
                self.options =
                    PreviewOptions { facing, scale_percent, text, ..PreviewOptions::default() };
                self.set_preview(AssetPreview::new(&self.game, &self.asset_id, &self.options)?)?;
            }
            Command::Undo => {
                let (game, _) = self.origin.project()?.undo()?;
                self.replace_game(game)?;
                self.message = Some("undone".into());
            }
            Command::Save => self.message = Some(self.origin.project()?.save()?),
            _ => {
                self.change_display(command)?;
                self.navigate(command)?;
            }
        }
        Ok(Reply::Redraw)
    }

    /// Carries out the commands that change the card, the monitor or the backdrop, and ignores the
    /// rest.
    fn change_display(&mut self, command: Command) -> Result<()> {
        let (mut options, backends) = (self.display.options, &self.backends);
        let mode = options.backend.mode();
        match command {
            Command::Switch(Switch::Mode(direction)) => {
                direction.change_backend(&mut options.backend, backends);
            }
            Command::Switch(Switch::ModeAt(index)) => {
                options.backend = backends.get(index).copied().unwrap_or(options.backend);
            }
            Command::Switch(Switch::Dither(direction)) => {
                direction.change_dither(&mut options.settings, &mode);
            }
            Command::Switch(Switch::Variant(direction)) => {
                direction.change_variant(&mut options.settings, &mode);
            }
            Command::Backdrop(direction) => {
                options.backdrop = Some(direction.after(options.backdrop(), Rgbi::VARIANTS));
            }
            Command::Switch(Switch::Crt) => options.style = options.style.toggled(),
            _ => return Ok(()),
        }
        if options.backend.mode().name != mode.name {
            self.message = Some(Names::of_mode(&options.backend.mode()).with_year);
        }
        self.display = PreviewDisplay::new(options, &self.preview)?;
        Ok(())
    }

    /// Carries out the commands whose meaning depends on the kind of asset.
    fn navigate(&mut self, command: Command) -> Result<()> {
        match (&mut self.preview, command) {
            (
                AssetPreview::Font(preview),
                Command::Down(direction) | Command::Across(direction),
            ) => {
                preview.turn_to(direction.index_after(preview.page(), preview.page_count()));
            }
            (AssetPreview::Font(_), Command::Edit) => {
                self.focus = Focus::Sample { is_begun: false };
            }
            (AssetPreview::Room(preview), Command::Across(direction)) => {
                preview.look_from(preview.corner() + Point::new(pan(direction), 0));
            }
            (AssetPreview::Room(preview), Command::Down(direction)) => {
                preview.look_from(preview.corner() + Point::new(0, pan(direction)));
            }
            (AssetPreview::Costume(preview), Command::Across(direction)) => {
                self.is_paused = true;
                match direction {
                    Direction::Next => preview.step_on().into_iter().for_each(terminal::note),
                    Direction::Previous => preview.step_back(),
                }
            }
            (
                AssetPreview::Costume(preview),
                Command::Edit | Command::Transitions | Command::Chain,
            ) => {
                let menu = match command {
                    Command::Edit => Menu::of_cues(preview, self.origin.project()?)?,
                    Command::Transitions => Menu::of_transitions(preview, self.origin.project()?)?,
                    _ => Menu::of_chains(preview),
                };
                self.focus = Focus::Menu(Picker::new(menu));
            }
            _ => return self.change_costume_options(command),
        }
        Ok(())
    }

    /// Carries out the commands that choose a costume's animation, facing, scale or room.
    fn change_costume_options(&mut self, command: Command) -> Result<()> {
        let (AssetPreview::Costume(preview), options) = (&self.preview, &mut self.options) else {
            return Ok(());
        };
        match command {
            Command::Down(direction) => {
                let next =
                    neighbour(direction, &preview.chain()[0], &preview.costume().repertoire());
                options.animations = next.into_iter().collect();
            }
            Command::Facing(direction) => {
                options.facing = Some(direction.after(preview.preview_world().facing(), &FACINGS));
            }
            Command::Scale(direction) => {
                let (now, mut sizes) =
                    (preview.preview_world().scale_percent(), SCALES_PERCENT.into_iter());
                let next = match direction {
                    Direction::Next => sizes.find(|&it| it > now),
                    Direction::Previous => sizes.rfind(|&it| it < now),
                };
                options.scale_percent = next.or(Some(now));
            }
            Command::DefaultScale => options.scale_percent = None,
            Command::Room(direction) => {
                // The wearer's own room comes first.
                let home = preview.preview_world().home();
                let mut rooms: Vec<_> = self.game.program.rooms.keys().cloned().map(Some).collect();
                rooms.sort_by_key(|room| room.as_ref() != home);
                rooms.insert(0, None);
                options.room = neighbour(direction, &preview.room().cloned(), &rooms).flatten();
            }
            _ => return Ok(()),
        }
        self.rebuild_preview()
    }

    /// Handles a key while a menu is open.
    pub(super) fn pick(&mut self, mut picker: Picker, key: &Key) -> Result<()> {
        match key {
            Key::Named(NamedKey::Escape) => return Ok(()),
            Key::Named(NamedKey::Enter) => return self.apply(picker.choose()),
            Key::Named(NamedKey::ArrowUp) => picker.move_selection(Direction::Previous),
            Key::Named(NamedKey::ArrowDown) => picker.move_selection(Direction::Next),
            Key::Character(typed) => picker.seek(typed),
            _ => {}
        }
        if let (AssetPreview::Costume(preview), Some(sound)) = (&mut self.preview, picker.sound()) {
            preview.audition(sound);
        }
        self.focus = Focus::Menu(picker);
        Ok(())
    }

    fn apply(&mut self, effect: Effect) -> Result<()> {
        match effect {
            Effect::Edit(edit, chain) => {
                let done = edit.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
                let (game, _) = self.origin.project()?.revise(edit)?;
                self.replace_game(game)?;
                self.message = Some(format!("Ctrl+S saves {done}"));
                chain.map_or(Ok(()), |chain| self.apply(Effect::Play(chain)))
            }
            Effect::Play(chain) => {
                (self.options.animations, self.is_paused) = (chain, false);
                self.rebuild_preview()
            }
            Effect::Open(menu) => {
                self.focus = Focus::Menu(Picker::new(menu));
                Ok(())
            }
            Effect::Nothing => Ok(()),
        }
    }

    /// Handles a key while a font's sample is being typed. The first character replaces the old
    /// sample.
    pub(super) fn type_sample(&mut self, press: &KeyPress, is_begun: bool) -> Result<()> {
        let AssetPreview::Font(preview) = &self.preview else { return Ok(()) };
        let mut text = preview.sample().to_owned();
        match (&press.key, press.text.as_str()) {
            (Key::Named(NamedKey::Enter | NamedKey::Escape), _) => return Ok(()),
            (Key::Named(NamedKey::Backspace), _) => _ = text.pop(),
            (_, typed) if !typed.is_empty() => {
                text = if is_begun { text + typed } else { typed.into() };
            }
            _ => {
                self.focus = Focus::Sample { is_begun };
                return Ok(());
            }
        }
        (self.options.text, self.focus) = (Some(text), Focus::Sample { is_begun: true });
        self.rebuild_preview()
    }
}
