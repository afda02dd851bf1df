//! Playing a game in a window.

use anyhow::Result;
use rheum_engine::session::{Session, SessionDisplay};
use rheum_video::RgbiMonitor;

use super::Run;
use crate::Plugs;
use crate::cli::view::WindowFlags;
use crate::flags::{chosen_backend, device_named};
use crate::host::{
    Cards, Desktop, GameWindow, Loudspeakers, Overlay, WindowOptions, WorkshopOverlay,
};
use crate::media::export::DisplayStyle;
use crate::workshop::Workshop;

const ICON_SIDE: u16 = 64;

impl Run {
    /// `title` is the window's whole title, in place of rheum's.
    pub(super) fn run_in_window(
        &self,
        desktop: Desktop,
        mut session: Session,
        workshop: Option<Workshop>,
        title: Option<String>,
        plugs: &Plugs,
    ) -> Result<()> {
        let WindowFlags { sound, fullscreen, music_flags, .. } = &self.flags;
        session.show_aids();
        if !self.dev && self.load.is_none() && self.replay.is_none() && self.record.is_none() {
            session.offer_to_continue();
        }
        let remembered = session.hardware_options().sound.as_deref();
        let remembered = remembered.filter(|&it| device_named(Some(it), plugs).is_ok());
        let device = device_named(sound.as_deref().or(remembered), plugs)?;
        let (speakers, setup) = (Loudspeakers::new(plugs.devices(), device), music_flags.setup()?);
        let cards = self.cards(&mut session, plugs)?;
        let overlay = workshop.map(|it| Box::new(WorkshopOverlay::new(it)) as Box<dyn Overlay>);
        let icon = session.world().game().icon(ICON_SIDE);
        let window = GameWindow::new(session, cards, setup, speakers, overlay);
        desktop.run(window, WindowOptions { is_full_screen: *fullscreen, title, icon })
    }

    /// The card and monitor that the flags name, or else those that the player last chose.
    fn cards(&self, session: &mut Session, plugs: &Plugs) -> Result<Cards> {
        let (flags, last) = (&self.flags.picture_flags, session.hardware_options().clone());
        let mode = (self.flags.video.as_deref())
            .or(last.video.as_deref().filter(|it| plugs.backend(it).is_some()))
            .or_else(|| super::exact_mode(session.world().game(), plugs));
        let mut settings = flags.look()?.settings;
        let monitor = RgbiMonitor::NAMED.iter().find(|it| last.monitor.as_deref() == Some(it.0));
        settings.monitor = settings.monitor.or(monitor.map(|it| it.1));
        settings.phosphor = settings.phosphor.or(last.phosphor.and_then(|it| it.parse().ok()));
        let style = if last.crt == Some(true) { DisplayStyle::Crt } else { flags.display_style() };
        let mut display = SessionDisplay::new(chosen_backend(mode, plugs)?, settings, session)?;
        display.update(session)?;
        Ok(Cards::new(display, style, plugs.backends()))
    }
}
