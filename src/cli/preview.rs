//! `rheum preview`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rheum_video::Rgbi;
use strum::VariantNames;

use super::outputs::{self, ensure_apart};
use super::view::WindowFlags;
use crate::files::Inputs;
use crate::host::{Desktop, Loudspeakers, PreviewWindow, WindowOptions};
use crate::preview::{
    AssetId, AssetKind, DisplayOptions, Opened, PreviewOptions, SCALES_PERCENT, sheet_of,
    write_film,
};
use crate::{Plugs, terminal};
use rheum_engine::game::{Facing, Name, TICKS_PER_SECOND};
use rheum_frontend::export::DisplayStyle;
use rheum_frontend::flags::{chosen_backend, device_named, one_of, refuse_flags};

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
enum Format {
    Png,
    Gif,
}

#[derive(clap::Args)]
pub(super) struct Preview {
    /// An Aseprite file, a BDF or PSF font, a picture that a game uses; or a game's folder, a built
    /// game, or built-in
    asset: PathBuf,
    /// A costume, font or room of that game, as inn or room:inn [default: list them]
    name: Option<String>,
    /// Write a sheet as .png, or a film as .gif, and open no window
    #[arg(short, long, value_name = "OUT", conflicts_with_all = ["fullscreen", "sound"])]
    output: Option<PathBuf>,
    /// A costume's animations, to be played in turn, as stand,walk [default: the first; in a file, all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    animation: Vec<String>,
    /// The way that it faces [default: as its wearer starts; on a sheet, every way]
    #[arg(long, value_name = "WAY", value_parser = facing_parser())]
    facing: Option<Facing>,
    /// Its size, from 1 to 3000 [default: 100, or as the room's boxes have it]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    scale: Option<i32>,
    /// Stand it in this room, and use the colours that the card has there
    #[arg(long, value_name = "ROOM")]
    room: Option<String>,
    /// A font's sample
    #[arg(long)]
    text: Option<String>,
    /// What is behind a costume or a font [default: dark-grey, or black where that would be dithered]
    #[arg(long, value_name = "COLOUR", value_parser = one_of::<Rgbi>())]
    backdrop: Option<Rgbi>,
    /// How long a .gif lasts [default: until all has come round]
    #[arg(long, value_name = "N", requires = "output", value_parser = clap::value_parser!(u64).range(1..=600))]
    seconds: Option<u64>,
    /// With one pixel a dot, without the monitor's shape
    #[arg(long, requires = "output", conflicts_with = "crt")]
    raw: bool,
    #[command(flatten)]
    flags: WindowFlags,
}

fn facing_parser() -> impl TypedValueParser<Value = Facing> {
    PossibleValuesParser::new(Facing::VARIANTS).try_map(|name| name.parse::<Facing>())
}

fn parse_percent(text: &str) -> Result<i32> {
    let percent = text.trim_end_matches('%').parse().ok().filter(|it| SCALES_PERCENT.contains(it));
    percent.with_context(|| {
        format!("use a whole number from {} to {}", SCALES_PERCENT.start(), SCALES_PERCENT.end())
    })
}

impl Preview {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<()> {
        let WindowFlags { video, sound, fullscreen, picture_flags, music_flags } = &self.flags;
        picture_flags.check_game()?;
        music_flags.check_game()?;
        let opened = Opened::at(&self.asset, self.name.as_deref(), self.output.is_none())?;
        let Some(asset_id) = opened.asset_id.clone() else { return self.list(&opened) };
        let options = PreviewOptions {
            animations: self.animation.iter().map(|it| Name::from(it.as_str())).collect(),
            facing: self.facing,
            scale_percent: self.scale,
            room: self.room.as_deref().map(Name::from),
            text: self.text.clone(),
        };
        options.check(&opened.game, &asset_id)?;
        let display_options = DisplayOptions {
            backend: chosen_backend(video.as_deref(), plugs)?,
            settings: picture_flags.look()?.settings,
            style: if self.raw { DisplayStyle::Raw } else { picture_flags.display_style() },
            backdrop: self.backdrop,
        };
        if let Some(output) = &self.output {
            picture_flags.check_modes(&[display_options.backend], plugs)?;
            return self.write(output, &opened, &asset_id, &options, display_options);
        }
        let speakers = Loudspeakers::new(plugs.devices(), device_named(sound.as_deref(), plugs)?);
        let window = PreviewWindow::new(
            opened,
            asset_id,
            options,
            display_options,
            plugs.backends(),
            music_flags.setup()?,
            speakers,
        )?;
        let desktop = Desktop::open().context(
            "there is no display to open a window on; write a file with -o sheet.png or -o film.gif",
        )?;
        desktop
            .run(window, WindowOptions { is_full_screen: *fullscreen, ..WindowOptions::default() })
    }

    fn list(&self, opened: &Opened) -> Result<()> {
        let (lines, game) =
            (AssetId::list(&AssetId::all_in(&opened.game.program)), self.asset.display());
        ensure!(!lines.is_empty(), "{game}: this game has no costume, font or room");
        ensure!(self.output.is_none(), "{game}: name what to write; {}", lines.join("; "));
        lines.into_iter().try_for_each(terminal::print_line)?;
        terminal::note(format_args!("see one with `rheum preview {game} NAME`"));
        Ok(())
    }

    fn write(
        &self,
        output: &Path,
        Opened { game, path, .. }: &Opened,
        asset_id: &AssetId,
        options: &PreviewOptions,
        display_options: DisplayOptions,
    ) -> Result<()> {
        let format = rheum_frontend::flags::format_of(output)?;
        let inputs = Inputs::of([&self.asset]).and(self.flags.music_flags.files());
        ensure_apart(output, path, game)?;
        refuse_flags(
            "a room",
            &[("--backdrop", asset_id.kind == AssetKind::Room && self.backdrop.is_some())],
        )?;
        match format {
            Format::Png => {
                let given = [
                    ("--crt", display_options.style == DisplayStyle::Crt),
                    ("--seconds", self.seconds.is_some()),
                ];
                refuse_flags("a sheet", &given)?;
                outputs::Kind::Png
                    .at(output, &inputs)?
                    .write(&sheet_of(game, asset_id, options, display_options)?.to_png())
            }
            Format::Gif => {
                let ticks = self.seconds.map(|seconds| seconds * TICKS_PER_SECOND as u64);
                let file = outputs::Kind::Gif.at(output, &inputs)?;
                file.write_with(|out| {
                    write_film(game, asset_id, options, display_options, ticks, out)
                })
            }
        }
    }
}
