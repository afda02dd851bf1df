//! Carrying out what the keys ask for.

use anyhow::Result;
use rheum_video::Rgbi;
use strum::VariantArray;
use winit::keyboard::{Key, NamedKey};

use super::keys::Command;
use super::picker::Picker;
use super::{Focus, PreviewWindow};
use crate::host::keys::Step;
use crate::host::window::{Reply, Show};
use crate::preview::{Choices, Effect, FACINGS, Lens, Menu, Stage, Subject};
use crate::terminal;
use rheum_engine::game::Point;

/// The sizes that the keys go through.
const SCALES_PERCENT: [i32; 22] = [
    5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 125, 150, 200, 250, 300, 400, 600, 1000, 2000,
    3000,
];
const PAN_PIXELS: i32 = 16;

/// The neighbour of `current` among `choices`, or the first of them if it is not one.
fn neighbour<T: Clone + PartialEq>(step: Step, current: &T, choices: &[T]) -> Option<T> {
    let place = choices.iter().position(|it| it == current);
    choices.get(place.map_or(0, |place| step.position_after(place, choices.len()))).cloned()
}

fn pan(step: Step) -> i32 {
    if step == Step::Next { PAN_PIXELS } else { -PAN_PIXELS }
}

impl PreviewWindow {
    /// An error is for the user to read, and no reason to close.
    pub(super) fn obey(&mut self, command: Command) -> Result<Reply> {
        match command {
            Command::Escape | Command::Help if matches!(self.focus, Focus::Help) => {
                self.focus = Focus::Stage;
            }
            Command::Escape => {
                return Ok(if self.may_close() { Reply::Leave } else { Reply::Redraw });
            }
            Command::Quit => return Ok(if self.may_close() { Reply::Quit } else { Reply::Redraw }),
            Command::Help => self.focus = Focus::Help,
            Command::Pause => self.is_paused = !self.is_paused,
            Command::Sound(step) => {
                self.loudspeakers.switch_device(step);
                self.podium = None;
            }
            Command::Subject(step) => {
                let all = Subject::all_in(&self.game.program);
                self.subject = neighbour(step, &self.subject, &all).unwrap_or(self.subject.clone());
                let Choices { facing, scale_percent, text, .. } = std::mem::take(&mut self.choices);
                self.choices = Choices { facing, scale_percent, text, ..Choices::default() };
                self.set_stage(Stage::new(&self.game, &self.subject, &self.choices)?)?;
            }
            Command::Undo => {
                let (game, _) = self.origin.project()?.undo()?;
                self.take_game(game)?;
                self.message = Some("undone".into());
            }
            Command::Save => self.message = Some(self.origin.project()?.save()?),
            _ => {
                self.change_rig(command)?;
                self.direct(command)?;
            }
        }
        Ok(Reply::Redraw)
    }

    fn change_rig(&mut self, command: Command) -> Result<()> {
        let (mut rig, backends) = (self.lens.rig, &self.backends);
        let mode = rig.backend.mode();
        match command {
            Command::Mode(step) => {
                let place = backends.iter().position(|it| it.mode().name == mode.name).unwrap_or(0);
                rig.backend = backends[step.position_after(place, backends.len())];
            }
            Command::ModeAt(place) => {
                rig.backend = backends.get(place).copied().unwrap_or(rig.backend);
            }
            Command::Dither(step) => step.change_dither(&mut rig.settings, &mode),
            Command::Variant(step) => step.change_variant(&mut rig.settings, &mode),
            Command::Backdrop(step) => {
                rig.backdrop = Some(step.after(rig.backdrop(), Rgbi::VARIANTS));
            }
            Command::Crt => rig.finish = rig.finish.toggled(),
            _ => return Ok(()),
        }
        self.lens = Lens::new(rig, &self.stage)?;
        Ok(())
    }

    /// The keys that mean something different for each kind of subject.
    fn direct(&mut self, command: Command) -> Result<()> {
        match (&mut self.stage, command) {
            (Stage::Font(specimen), Command::Down(step) | Command::Across(step)) => {
                specimen.turn_to(step.position_after(specimen.page(), specimen.page_count()));
            }
            (Stage::Font(_), Command::Edit) => self.focus = Focus::Sample { is_begun: false },
            (Stage::Room(tour), Command::Across(step)) => {
                tour.look_from(tour.corner() + Point::new(pan(step), 0));
            }
            (Stage::Room(tour), Command::Down(step)) => {
                tour.look_from(tour.corner() + Point::new(0, pan(step)));
            }
            (Stage::Costume(fitting), Command::Across(step)) => {
                self.is_paused = true;
                match step {
                    Step::Next => fitting.step_on().into_iter().for_each(terminal::note),
                    Step::Previous => fitting.step_back(),
                }
            }
            (Stage::Costume(fitting), Command::Edit | Command::Transitions | Command::Chain) => {
                let menu = match command {
                    Command::Edit => Menu::of_cues(fitting, self.origin.project()?)?,
                    Command::Transitions => Menu::of_transitions(fitting, self.origin.project()?)?,
                    _ => Menu::of_chains(fitting),
                };
                self.focus = Focus::Menu(Picker::new(menu));
            }
            _ => return self.dress(command),
        }
        Ok(())
    }

    /// Changes how a costume is shown.
    fn dress(&mut self, command: Command) -> Result<()> {
        let (Stage::Costume(fitting), choices) = (&self.stage, &mut self.choices) else {
            return Ok(());
        };
        match command {
            Command::Down(step) => {
                let next = neighbour(step, &fitting.chain()[0], &fitting.costume().repertoire());
                choices.animations = next.into_iter().collect();
            }
            Command::Facing(step) => {
                choices.facing = Some(step.after(fitting.rehearsal().facing(), &FACINGS));
            }
            Command::Scale(step) => {
                let (now, mut sizes) =
                    (fitting.rehearsal().scale_percent(), SCALES_PERCENT.into_iter());
                let next = match step {
                    Step::Next => sizes.find(|&it| it > now),
                    Step::Previous => sizes.rfind(|&it| it < now),
                };
                choices.scale_percent = next.or(Some(now));
            }
            Command::UsualScale => choices.scale_percent = None,
            Command::Room(step) => {
                // The wearer's own room comes first.
                let home = fitting.rehearsal().home();
                let mut rooms: Vec<_> = self.game.program.rooms.keys().cloned().map(Some).collect();
                rooms.sort_by_key(|room| room.as_ref() != home);
                rooms.insert(0, None);
                choices.room = neighbour(step, &fitting.room().cloned(), &rooms).flatten();
            }
            _ => return Ok(()),
        }
        self.restage()
    }

    pub(super) fn pick(&mut self, mut picker: Picker, key: &Key) -> Result<()> {
        match key {
            Key::Named(NamedKey::Escape) => return Ok(()),
            Key::Named(NamedKey::Enter) => return self.apply(picker.choose()),
            Key::Named(NamedKey::ArrowUp) => picker.step(Step::Previous),
            Key::Named(NamedKey::ArrowDown) => picker.step(Step::Next),
            Key::Character(typed) => picker.seek(typed),
            _ => {}
        }
        if let (Stage::Costume(fitting), Some(sound)) = (&mut self.stage, picker.sound()) {
            fitting.audition(sound);
        }
        self.focus = Focus::Menu(picker);
        Ok(())
    }

    fn apply(&mut self, effect: Effect) -> Result<()> {
        match effect {
            Effect::Revise(revision, chain) => {
                let done = revision.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
                let (game, _) = self.origin.project()?.revise(revision)?;
                self.take_game(game)?;
                self.message = Some(format!("Ctrl+S saves {done}"));
                chain.map_or(Ok(()), |chain| self.apply(Effect::Play(chain)))
            }
            Effect::Play(chain) => {
                (self.choices.animations, self.is_paused) = (chain, false);
                self.restage()
            }
            Effect::Open(menu) => {
                self.focus = Focus::Menu(Picker::new(menu));
                Ok(())
            }
            Effect::Nothing => Ok(()),
        }
    }

    /// The first character takes the place of the old sample.
    pub(super) fn type_sample(&mut self, key: &Key, is_begun: bool) -> Result<()> {
        let Stage::Font(specimen) = &self.stage else { return Ok(()) };
        let mut text = specimen.sample().to_owned();
        match (key, key.to_text()) {
            (Key::Named(NamedKey::Enter | NamedKey::Escape), _) => return Ok(()),
            (Key::Named(NamedKey::Backspace), _) => _ = text.pop(),
            (Key::Character(_) | Key::Named(NamedKey::Space), Some(typed)) => {
                text = if is_begun { text + typed } else { typed.into() };
            }
            _ => {
                self.focus = Focus::Sample { is_begun };
                return Ok(());
            }
        }
        (self.choices.text, self.focus) = (Some(text), Focus::Sample { is_begun: true });
        self.restage()
    }
}
