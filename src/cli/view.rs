//! `rheum view`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use rheum_audio::Repeat;

use super::compare::Comparison;
use crate::files::{self, Inputs, Output};
use crate::host::{Desktop, MusicPlayer, OpenFiles, PictureView, PictureWindow, WindowOptions};
use crate::media::MediaFiles;
use crate::{Plugs, terminal};
use rheum_frontend::flags::{SoundFlags, VideoFlags, chosen_backend, chosen_device};
use rheum_frontend::input::Art;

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
    /// Pictures, tunes and folders of them. A picture is a PNG, GIF, BMP, PCX, IFF, JPEG, TGA, WebP
    /// or TIFF; an FLI, FLC or GIF film; an Aseprite or BSAVE file; or a .bin dump of video memory
    /// [default: the test card, with its tune]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Music to play meanwhile: anything that `rheum play` takes
    #[arg(long, value_name = "FILE")]
    music: Option<PathBuf>,
    #[command(flatten)]
    flags: WindowFlags,
}

impl View {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<()> {
        let window = self.window(plugs)?;
        let desktop = Desktop::open().context(
            "there is no display to open a window on; write files with \
             `rheum convert PICTURE -o out.png`, `rheum play TUNE -o out.wav` or \
             `rheum compare FILE -o page.html`",
        )?;
        let is_full_screen = self.flags.fullscreen;
        desktop.run(window, WindowOptions { is_full_screen, ..WindowOptions::default() })
    }

    /// Sets up the window. The keys can reach every mode and device, so a flag is accepted even if
    /// it does not apply to the first.
    fn window(&self, plugs: &Plugs) -> Result<PictureWindow> {
        let WindowFlags { video, sound, picture_flags, music_flags, .. } = &self.flags;
        let backend = chosen_backend(video.as_deref(), plugs)?;
        let mut found = MediaFiles::among(&self.files, video.is_some())?;
        found.tunes.splice(..0, self.music.clone());
        // A mistyped name is refused, however many others there are.
        for path in self.files.iter().filter(|it| !it.exists()) {
            files::read(path)?;
        }
        let named_mode = video.as_ref().map(|_| backend);
        let mut files = OpenFiles::new(found, named_mode, music_flags.music_options());

        let (picture, picture_fault) = first_of(files.read_picture(), files.pictures.len())?;
        let (art, mode) = picture.unwrap_or_else(|| (Art::test_card(), None));
        let backend = mode.unwrap_or(backend);
        if files.pictures.len() <= 1 {
            picture_flags.check_art(&art)?;
            if art.is_dump() {
                picture_flags.check_modes(&[backend], plugs)?;
            }
        }
        let (look, style) = (picture_flags.look()?, picture_flags.display_style());
        let view = PictureView::new(art, look, style, backend, plugs.backends())?;

        let (mut music, tune_fault) = first_of(files.read_tune(), files.tunes.len())?;
        let mut player = MusicPlayer::new(music_flags.setup()?, sound.clone(), plugs);
        if self.files.is_empty() && self.music.is_none() {
            music = Some(crate::bundled::test_tune()?);
            player.set_repeat(music_flags.loops.unwrap_or(Repeat::Forever));
        }
        if let Some(music) = music.as_ref().filter(|_| files.tunes.len() <= 1) {
            music_flags.check_music(music)?;
            music_flags.note_on_tunes(music).into_iter().for_each(terminal::note);
            chosen_device(sound.as_deref(), music, plugs)?;
        }
        player.load(music);
        let repeat = music_flags.loops.unwrap_or(Repeat::ONCE);
        Ok(PictureWindow::new(view, player, files, repeat, [picture_fault, tune_fault]))
    }
}

/// The first of `count` files, or else its fault. That is an error only if there are no others to see.
fn first_of<T>(read: Result<Option<T>>, count: usize) -> Result<(Option<T>, Option<String>)> {
    match read {
        Err(error) if count > 1 => Ok((None, Some(format!("{error:#}")))),
        read => Ok((read?, None)),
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
