//! `rheum view`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use rheum_audio::Repeat;
use rheum_video::Backend;

use super::compare::Comparison;
use crate::files::{self, Inputs, Output};
use crate::flags::{SoundFlags, VideoFlags, chosen_backend, chosen_device};
use crate::host::{Desktop, Loudspeakers, PictureView, PictureWindow};
use crate::media::input::{Art, Music, WatchedFiles};
use crate::{Plugs, terminal};

/// The name of the page that the test card is written to when there is no display.
const TEST_CARD_PAGE: &str = "rheum-test-card";
/// The words under every page's heading, by which a page is known as rheum's own and safe to
/// replace.
const PAGE_CREDIT: &str = "Made by rheum ";

#[derive(Default, clap::Args)]
pub(super) struct WindowFlags {
    /// The video mode to start in [default: vga]
    #[arg(long, value_name = "MODE")]
    pub video: Option<String>,
    /// The sound device to start on [default: adlib, or a log's own]
    #[arg(long, value_name = "DEVICE")]
    pub sound: Option<String>,
    /// Start in full screen
    #[arg(long)]
    pub fullscreen: bool,
    #[command(flatten)]
    pub picture_flags: VideoFlags,
    #[command(flatten)]
    pub music_flags: SoundFlags,
}

#[derive(clap::Args)]
pub(super) struct View {
    /// A PNG, GIF, BMP, PCX, IFF, JPEG, TGA, WebP or TIFF picture; an FLI, FLC or GIF film; an
    /// Aseprite or BSAVE file; or a .bin dump of video memory [default: the test card, with its tune]
    picture: Option<PathBuf>,
    /// Music to play meanwhile: anything that `rheum play` takes
    #[arg(long, value_name = "FILE")]
    music: Option<PathBuf>,
    #[command(flatten)]
    flags: WindowFlags,
}

impl View {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<()> {
        let Self { picture, music, flags } = self;
        let backend = chosen_backend(flags.video.as_deref(), plugs)?;
        let read = |path| Music::read(path, flags.music_flags.music_options());
        let music = music.as_deref().map(read).transpose()?;
        let mut dump_mode = flags.video.as_ref().map(|_| backend);
        let window = match (picture, music) {
            (Some(picture), music) => {
                let art;
                (art, dump_mode) = Art::read_with_mode(picture, dump_mode)?;
                flags.prepare(art, dump_mode.unwrap_or(backend), music, Repeat::ONCE, plugs)?
            }
            (None, Some(music)) => {
                flags.prepare(Art::test_card(), backend, Some(music), Repeat::ONCE, plugs)?
            }
            (None, None) => flags.prepare(
                Art::test_card(),
                backend,
                Some(Music::test_card()?),
                Repeat::Forever,
                plugs,
            )?,
        };
        let desktop = Desktop::open().context(
            "there is no display to open a window on; write files with \
             `rheum convert PICTURE -o out.png` or `rheum compare PICTURE -o page.html`",
        )?;
        let watched_files = WatchedFiles::watch(
            picture.as_deref(),
            dump_mode,
            self.music.as_deref(),
            flags.music_flags.music_options(),
        );
        let watched_files = watched_files
            .map_err(|error| terminal::note(error.context("changes will not show")))
            .ok();
        desktop.run(window.watching(watched_files), flags.fullscreen)
    }
}

pub(super) fn write_test_card_page(flags: &WindowFlags, plugs: &Plugs) -> Result<()> {
    let is_own = |file: &[u8]| String::from_utf8_lossy(file).contains(PAGE_CREDIT);
    let page = files::numbered_names(TEST_CARD_PAGE, "html")
        .find_map(|path| Output::unnamed(&path, &Inputs::default(), is_own).ok())
        .context("every name for the test card's page is taken")?;
    let path = std::path::absolute(page.path())?;
    terminal::note(
        "there is no display for the game, so the test card goes to a web page; for your own files, use \
         `rheum convert PICTURE -o out.png`, `rheum play MUSIC -o out.wav` or `rheum compare`",
    );
    Comparison::of_test_card(plugs, &flags.picture_flags, &flags.music_flags)?.write_page(page)?;
    terminal::print(path.display())
}

impl WindowFlags {
    /// Sets up the window. The keys can reach every mode and device, so a flag is accepted even if
    /// it does not apply to the first.
    fn prepare(
        &self,
        art: Art,
        backend: &'static dyn Backend,
        music: Option<Music>,
        usual_repeat: Repeat,
        plugs: &Plugs,
    ) -> Result<PictureWindow> {
        let Self { picture_flags, music_flags, .. } = self;
        picture_flags.check_art(&art)?;
        if art.is_dump() {
            picture_flags.check_modes(&[backend], plugs)?;
        }
        let view = PictureView::new(
            art,
            picture_flags.look()?,
            picture_flags.display_style(),
            backend,
            plugs.backends(),
        )?;

        let mut setup = music_flags.setup()?;
        setup.playback.repeat = music_flags.loops.unwrap_or(usual_repeat);
        let mut loudspeakers = Loudspeakers::new(&[], None);
        if let Some(music) = &music {
            music_flags.check_music(music)?;
            let first = chosen_device(self.sound.as_deref(), music, plugs)?;
            loudspeakers = Loudspeakers::new(&music.usual_among(plugs.devices()), first);
        }
        Ok(PictureWindow::new(view, music, setup, loudspeakers))
    }
}
