//! Playing a game in a window.

use anyhow::Result;
use rheum_engine::session::Session;
use rheum_frontend::controls::{Cards, GameHardware};

use super::Run;
use crate::Plugs;
use crate::cli::view::WindowFlags;
use crate::host::{Desktop, GameWindow, Loudspeakers, Overlay, WindowOptions, WorkshopOverlay};

const ICON_SIDE: u16 = 64;

impl Run {
    /// `title` is the window's whole title, in place of rheum's.
    pub(super) fn run_in_window(
        &self,
        desktop: Desktop,
        mut session: Session,
        workshop: Option<WorkshopOverlay>,
        title: Option<String>,
        plugs: &Plugs,
    ) -> Result<()> {
        let WindowFlags { video, sound, fullscreen, picture_flags, music_flags, .. } = &self.flags;
        session.show_aids();
        if !self.dev && self.load.is_none() && self.replay.is_none() && self.record.is_none() {
            session.offer_to_continue();
        }
        let device = GameHardware::first_device(sound.as_deref(), &session, plugs)?;
        let (speakers, setup) = (Loudspeakers::new(plugs.devices(), device), music_flags.setup()?);
        let cards = Cards::new(video.as_deref(), picture_flags, &mut session, plugs)?;
        let overlay = workshop.map(|it| Box::new(it) as Box<dyn Overlay>);
        let icon = session.world().game().icon(ICON_SIDE);
        let window = GameWindow::new(session, cards, setup, speakers, overlay);
        desktop.run(window, WindowOptions { is_full_screen: *fullscreen, title, icon })
    }
}
