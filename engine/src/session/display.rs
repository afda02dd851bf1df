//! The card and monitor that a session is shown on.

use std::sync::Arc;

use anyhow::Result;
use rheum_video::{Backend, Converter, Screen, Settings};

use super::Session;
use crate::game::{Media, Name};
use crate::world::{Canvas, Rendition, World};

/// The room or film that is on the screen.
#[derive(PartialEq, Eq)]
enum SceneId {
    Room { name: Option<Name>, has_lighting: bool },
    Film(Name),
}

impl SceneId {
    fn of(world: &World) -> Self {
        let room =
            || Self::Room { name: world.story().room.clone(), has_lighting: world.has_lighting() };
        world.film().cloned().map_or_else(room, Self::Film)
    }
}

/// Keeps a card showing a session's frames. The card's colours and dither are chosen afresh for
/// each room and each film, when a room is first lit, and when a reload brings new art.
pub struct SessionDisplay {
    /// The video mode.
    pub backend: &'static dyn Backend,
    /// The user's choices of dither, palette and monitor.
    pub settings: Settings,
    /// The room or film, and the version of the art, that the colours and dither were chosen for.
    chosen_for: (SceneId, Arc<Media>),
    converter: Converter,
    /// What is drawn on in place of the session's own canvas, for a second card.
    canvas: Option<Canvas>,
    /// Whether nothing has been drawn yet, so that the first update counts as a change.
    is_blank: bool,
    /// The bytes that the last update wrote to video memory.
    bytes_written: usize,
}

impl SessionDisplay {
    /// Sets a card up for the session's present room or film. It is blank until [`Self::update`].
    pub fn new(
        backend: &'static dyn Backend,
        settings: Settings,
        session: &Session,
    ) -> Result<Self> {
        let scene = session.world.scene(session.world.game().art_kind_for(backend));
        let converter = Converter::new(backend, &scene, &settings)?;
        Ok(Self {
            backend,
            settings,
            chosen_for: (SceneId::of(&session.world), session.world.game().media.clone()),
            converter,
            canvas: None,
            is_blank: true,
            bytes_written: 0,
        })
    }

    /// The same as a second card, which can be kept up to date beside another.
    #[must_use]
    pub fn beside_another(self) -> Self {
        Self { canvas: Some(Canvas::new()), ..self }
    }

    /// The converter, which knows the colours and dither that were chosen.
    pub fn converter(&self) -> &Converter {
        &self.converter
    }

    /// The bytes that the last update wrote to video memory.
    pub fn bytes_written(&self) -> usize {
        self.bytes_written
    }

    /// The card and its monitor, as the last update left them.
    pub fn screen(&self) -> &Screen {
        self.converter.screen()
    }

    /// Draws the session and brings the card up to date. Returns whether it looks any different.
    pub fn update(&mut self, session: &mut Session) -> Result<bool> {
        let (scene, media) = &self.chosen_for;
        if *scene != SceneId::of(&session.world) || !Arc::ptr_eq(media, &session.world.game().media)
        {
            *self = Self {
                canvas: self.canvas.take(),
                ..Self::new(self.backend, self.settings, session)?
            };
        }
        session.rendition = Rendition::of(session.world.game(), self.backend);
        self.canvas.iter_mut().for_each(|own| std::mem::swap(own, &mut session.canvas));
        let has_new_light = session.draw();
        let written = self.converter.draw(session.frame());
        self.canvas.iter_mut().for_each(|own| std::mem::swap(own, &mut session.canvas));
        self.bytes_written = written?;
        Ok(std::mem::take(&mut self.is_blank) || self.bytes_written > 0 || has_new_light)
    }
}
