//! The card that a session is shown on.

use std::sync::Arc;

use anyhow::Result;
use rheum_video::{Backend, Converter, Screen, Settings};

use super::Session;
use crate::game::{Media, Name};
use crate::world::World;

#[derive(PartialEq, Eq)]
enum Subject {
    Room(Option<Name>),
    Film(Name),
}

impl Subject {
    fn of(world: &World) -> Self {
        world.film().cloned().map_or_else(|| Self::Room(world.story().room.clone()), Self::Film)
    }
}

/// Its dither and colours are chosen afresh for each room and each film.
pub struct Projector {
    pub backend: &'static dyn Backend,
    pub settings: Settings,
    /// What they were chosen for.
    subject: (Subject, Arc<Media>),
    converter: Converter,
    is_blank: bool,
    /// To video memory, by the last update.
    bytes_written: usize,
}

impl Projector {
    pub fn new(
        backend: &'static dyn Backend,
        settings: Settings,
        session: &Session,
    ) -> Result<Self> {
        let converter = Converter::new(backend, session.world.scene(), &settings)?;
        Ok(Self {
            backend,
            settings,
            subject: (Subject::of(&session.world), session.world.game().media.clone()),
            converter,
            is_blank: true,
            bytes_written: 0,
        })
    }

    pub fn converter(&self) -> &Converter {
        &self.converter
    }

    pub fn bytes_written(&self) -> usize {
        self.bytes_written
    }

    pub fn screen(&self) -> &Screen {
        self.converter.screen()
    }

    /// Draws the session and brings the card up to date. Says whether it looks any different.
    pub fn update(&mut self, session: &mut Session) -> Result<bool> {
        let (subject, media) = &self.subject;
        if *subject != Subject::of(&session.world)
            || !Arc::ptr_eq(media, &session.world.game().media)
        {
            *self = Self::new(self.backend, self.settings, session)?;
        }
        let has_new_light = session.draw();
        self.bytes_written = self.converter.draw(session.frame())?;
        Ok(std::mem::take(&mut self.is_blank) || self.bytes_written > 0 || has_new_light)
    }
}
