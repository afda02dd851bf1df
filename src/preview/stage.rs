//! A subject that is set up in the way that the user has chosen.

use anyhow::{Context, Result, ensure};

use super::font::FontPreview;
use super::room::RoomPreview;
use super::subject::hint;
use super::{CostumePreview, Kind, Subject};
use crate::flags::refuse_flags;
use rheum_engine::game::{Facing, Game, Name};
use rheum_engine::world::{Canvas, ScriptMessage, World};

/// As far as the engine goes.
pub(crate) const SCALES_PERCENT: std::ops::RangeInclusive<i32> = 1..=3000;

/// These outlast a reload, so what they name may have gone. It is then passed over.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choices {
    /// A costume plays these in turn.
    pub animations: Vec<Name>,
    pub facing: Option<Facing>,
    pub scale_percent: Option<i32>,
    /// With none, a costume is on a plain backdrop.
    pub room: Option<Name>,
    /// A font's sample.
    pub text: Option<String>,
}

impl Choices {
    /// Fails on what does not apply to the subject, or is not in the game.
    pub(crate) fn check(&self, game: &Game, subject: &Subject) -> Result<()> {
        let (is_costume, is_font) = (subject.kind == Kind::Costume, subject.kind == Kind::Font);
        let given = [
            ("--animation", !is_costume && !self.animations.is_empty()),
            ("--facing", !is_costume && self.facing.is_some()),
            ("--scale", !is_costume && self.scale_percent.is_some()),
            ("--room", !is_costume && self.room.is_some()),
            ("--text", !is_font && self.text.is_some()),
        ];
        refuse_flags(&subject.to_string(), &given)?;
        if let Some(room) = &self.room {
            let rooms: Vec<_> = game.program.rooms.keys().map(Name::as_str).collect();
            let hint = hint(room.as_str(), &rooms);
            ensure!(rooms.contains(&room.as_str()), "the game has no room `{room}`; {hint}");
        }
        let Some(costume) = game.media.costumes.get(&subject.name) else { return Ok(()) };
        let known: Vec<_> = costume.repertoire().iter().map(Name::to_string).collect();
        for name in &self.animations {
            let hint = hint(name.as_str(), &known);
            ensure!(costume.can_play(name), "{subject} has no animation `{name}`; {hint}");
        }
        Ok(())
    }
}

pub(crate) enum Stage {
    Costume(CostumePreview),
    Font(FontPreview),
    Room(RoomPreview),
}

impl Stage {
    pub(crate) fn new(
        game: &Game,
        Subject { kind, name }: &Subject,
        choices: &Choices,
    ) -> Result<Self> {
        let stage = match kind {
            Kind::Costume => CostumePreview::new(game, name, choices).map(Self::Costume),
            Kind::Font => FontPreview::new(game, name, choices.text.as_deref()).map(Self::Font),
            Kind::Room => RoomPreview::new(game, name).map(Self::Room),
        };
        stage.with_context(|| format!("the game has no {kind} {name}"))
    }

    /// Goes to the frame, page or place that an earlier stage of the same subject was at.
    pub(crate) fn resume(&mut self, earlier: &Self) {
        match (self, earlier) {
            (Self::Costume(fitting), Self::Costume(earlier)) => fitting.resume(earlier),
            (Self::Font(specimen), Self::Font(earlier)) => specimen.turn_to(earlier.page()),
            (Self::Room(tour), Self::Room(earlier)) => tour.look_from(earlier.corner()),
            _ => {}
        }
    }

    pub(crate) fn world(&self) -> &World {
        match self {
            Self::Costume(fitting) => fitting.rehearsal().world(),
            Self::Font(specimen) => specimen.world(),
            Self::Room(tour) => tour.world(),
        }
    }

    /// Advances by 1/60 s, and gives what cues have logged or failed with.
    pub(crate) fn tick(&mut self) -> Vec<ScriptMessage> {
        match self {
            Self::Costume(fitting) => fitting.tick(),
            Self::Font(_) => Vec::new(),
            Self::Room(tour) => tour.tick(),
        }
    }

    /// Whether it is drawn on a plain backdrop, and not in a room.
    pub(crate) fn is_plain(&self) -> bool {
        match self {
            Self::Costume(fitting) => fitting.room().is_none(),
            Self::Font(_) => true,
            Self::Room(_) => false,
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        match self {
            Self::Costume(fitting) => fitting.draw(canvas),
            Self::Font(specimen) => specimen.draw(canvas),
            Self::Room(tour) => tour.world().draw(canvas),
        }
    }
}
