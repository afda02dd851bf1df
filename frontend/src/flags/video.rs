//! The flags that say how a picture is shown.

mod lists;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
pub use lists::{Variant, VideoFlagLists};
use rheum_video::card::{Port, PortWrite};
use rheum_video::{
    Backend, CardRevision, Dither, Factor, Fit, KeyColour, Mode, PaletteChoice, Phosphor,
};
use rheum_video::{Rgb, Rgbi, RgbiMonitor, Setting, Settings, Tone};
use strum::VariantArray;

use super::colours::{ColourFile, NameOrFile, monitor_parser, palette_parser};
use super::{NotHeeded, one_of, refuse_flags};
use crate::Plugs;
use crate::export::DisplayStyle;
use crate::input::{Art, Look};

const DEFAULT_MODE: &str = "vga";

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct VideoFlags {
    /// How to show colours that the mode lacks [default: by picture and mode]
    #[arg(long, value_parser = one_of::<Dither>())]
    dither: Option<Dither>,
    /// The CGA's palette; or a palette file or picture, whose entries a VGA or 350-line EGA mode
    /// then has in that order [default: the best for the picture]
    #[arg(long, value_parser = palette_parser())]
    palette: Option<NameOrFile<PaletteChoice>>,
    /// The CGA's background: 0 to 15, or a name such as blue or light-grey [default: by palette]
    #[arg(long, value_name = "COLOUR", value_parser = parse_colour)]
    background: Option<Rgbi>,
    /// The colour of the Hercules monitor [default: green]
    #[arg(long, value_parser = one_of::<Phosphor>())]
    phosphor: Option<Phosphor>,
    /// The CGA behind the composite monitor [default: old]
    #[arg(long, value_parser = one_of::<CardRevision>())]
    card: Option<CardRevision>,
    /// The colours of an RGBI monitor, or a palette file of 16 [default: standard]
    #[arg(long, value_parser = monitor_parser())]
    monitor: Option<NameOrFile<RgbiMonitor>>,
    /// Whether a dark picture is lightened on a card with at most four colours [default: auto for
    /// a still]
    #[arg(long, value_parser = one_of::<Tone>())]
    tone: Option<Tone>,
    /// Multiply every level, as in 1.2 or 120%
    #[arg(long, value_name = "FACTOR")]
    brightness: Option<Factor>,
    /// Multiply each level's distance from middle grey
    #[arg(long, value_name = "FACTOR")]
    contrast: Option<Factor>,
    /// Lighten the middle tones with more than 1, or darken them with less
    #[arg(long, value_name = "FACTOR", value_parser = parse_gamma)]
    gamma: Option<Factor>,
    /// Multiply each colour's distance from grey
    #[arg(long, value_name = "FACTOR")]
    saturation: Option<Factor>,
    /// How much to dither, from 0 for the nearest colour to 1 [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = parse_strength)]
    strength: Option<Factor>,
    /// What to do with a picture that has not the screen's shape [default: contain]
    #[arg(long, value_parser = one_of::<Fit>())]
    fit: Option<Fit>,
    /// Take one frame of a film as a still; the first is 0
    #[arg(long, value_name = "N")]
    frame: Option<usize>,
    /// Write a card's register, in hexadecimal, after loading a .bin; repeatable
    #[arg(long, value_name = "PORT=VALUE", value_parser = parse_write)]
    reg: Vec<PortWrite>,
    /// Add the scan lines, glow and border of a picture tube
    #[arg(long)]
    pub crt: bool,
}

/// The mode that `--video` names, or else the default.
pub fn chosen_backend(name: Option<&str>, plugs: &Plugs) -> Result<&'static dyn Backend> {
    let name = name.unwrap_or(DEFAULT_MODE);
    plugs.backend(name).with_context(|| format!("there is no video mode {name}"))
}

impl VideoFlags {
    /// Resolves the flags' paths from `folder`, for flags that were written in a file there.
    pub fn find_files_in(&mut self, folder: &Path) -> Result<()> {
        self.palette.iter_mut().try_for_each(|palette| palette.find_file_in(folder))?;
        self.monitor.iter_mut().try_for_each(|monitor| monitor.find_file_in(folder))
    }

    /// The files that these flags name.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let palette = self.palette.as_ref().and_then(NameOrFile::file);
        let monitor = self.monitor.as_ref().and_then(NameOrFile::file);
        palette.into_iter().chain(monitor).map(ColourFile::path)
    }

    /// The tone and dither controls, by the names of their flags.
    fn controls(&self) -> [(&'static str, Option<String>); 6] {
        let factor = |factor: Option<Factor>| factor.map(|it| it.percent().to_string());
        [
            ("--tone", self.tone.map(|it| it.to_string())),
            ("--brightness", factor(self.brightness)),
            ("--contrast", factor(self.contrast)),
            ("--gamma", factor(self.gamma)),
            ("--saturation", factor(self.saturation)),
            ("--strength", factor(self.strength)),
        ]
    }

    /// These flags, with each that was not given taken from `others`.
    #[must_use]
    pub fn or(&self, others: &Self) -> Self {
        Self {
            dither: self.dither.or(others.dither),
            palette: self.palette.clone().or_else(|| others.palette.clone()),
            background: self.background.or(others.background),
            phosphor: self.phosphor.or(others.phosphor),
            card: self.card.or(others.card),
            monitor: self.monitor.clone().or_else(|| others.monitor.clone()),
            tone: self.tone.or(others.tone),
            brightness: self.brightness.or(others.brightness),
            contrast: self.contrast.or(others.contrast),
            gamma: self.gamma.or(others.gamma),
            saturation: self.saturation.or(others.saturation),
            strength: self.strength.or(others.strength),
            fit: self.fit.or(others.fit),
            frame: self.frame.or(others.frame),
            reg: [&others.reg[..], &self.reg].concat(),
            crt: self.crt || others.crt,
        }
    }

    /// The flags that `mode` heeds when it shows `art`, as words for a golden's file name.
    pub fn labels_for(&self, mode: &Mode, art: &Art) -> Vec<String> {
        let palette = self.palette.as_ref();
        let settings = [
            (Setting::Palette, palette.filter(|it| it.file().is_none()).map(NameOrFile::label)),
            (Setting::Entries, palette.filter(|it| it.file().is_some()).map(NameOrFile::label)),
            (Setting::Background, self.background.map(|it| it.to_string())),
            (Setting::Phosphor, self.phosphor.map(|it| it.to_string())),
            (Setting::Card, self.card.map(|it| it.to_string())),
            (Setting::Monitor, self.monitor.as_ref().map(NameOrFile::label)),
        ];
        let heeded = settings.into_iter().filter(|(setting, _)| mode.settings.contains(setting));
        let fit = self.fit.filter(|_| art.is_picture()).map(|fit| format!("fit-{fit}"));
        let frame = self.frame.filter(|_| art.is_film()).map(|frame| format!("frame-{frame}"));
        let writes = self.reg.iter().filter(|_| art.is_dump());
        let dither = self.dither.filter(|&it| mode.has_dither(it)).map(|it| format!("dither-{it}"));
        let flag = |setting| if setting == Setting::Entries { Setting::Palette } else { setting };
        let controls = self.controls().into_iter().filter(|_| !art.is_dump());
        heeded
            .filter_map(|(setting, value)| Some(format!("{}-{}", flag(setting), value?)))
            .chain(dither)
            .chain(controls.filter_map(|(flag, value)| Some(format!("{}-{}", &flag[2..], value?))))
            .chain(fit)
            .chain(frame)
            .chain(writes.map(|write| format!("reg-{:x}-{:02x}", write.port.0, write.value)))
            .collect()
    }

    /// Reads any files that the flags name.
    pub fn look(&self) -> Result<Look> {
        let palette = self.palette.as_ref();
        let mut settings = Settings::default();
        settings.dither = self.dither;
        settings.palette = palette.and_then(NameOrFile::named);
        settings.entries =
            palette.and_then(NameOrFile::file).map(ColourFile::colours).transpose()?;
        settings.background = self.background;
        settings.phosphor = self.phosphor;
        settings.card = self.card;
        settings.monitor = self.monitor.as_ref().map(NameOrFile::monitor).transpose()?;
        settings.tone = self.tone;
        settings.brightness = self.brightness;
        settings.contrast = self.contrast;
        settings.gamma = self.gamma;
        settings.saturation = self.saturation;
        settings.strength = self.strength;
        Ok(Look {
            settings,
            fit: self.fit.unwrap_or_default(),
            frame: self.frame,
            register_writes: self.reg.clone(),
            key_colour: KeyColour::Black,
        })
    }

    pub fn display_style(&self) -> DisplayStyle {
        if self.crt { DisplayStyle::Crt } else { DisplayStyle::Plain }
    }

    /// Fails on a flag that none of `chosen` would heed, and says which modes would.
    pub fn check_modes(&self, chosen: &[&'static dyn Backend], plugs: &Plugs) -> Result<()> {
        let names = |backends: &[&dyn Backend], passes: &dyn Fn(&Mode) -> bool| {
            let modes = backends.iter().map(|backend| backend.mode()).filter(passes);
            modes.map(|mode| mode.name).collect::<Vec<_>>().join(", ")
        };
        let check = |flag: String, heeds: &dyn Fn(&Mode) -> bool| {
            if names(chosen, heeds).is_empty() {
                let (chosen, heeding) = (names(chosen, &|_| true), names(plugs.backends(), heeds));
                bail!(NotHeeded(format!(
                    "{flag} does not apply to {chosen}; it is for --video {heeding}"
                )));
            }
            Ok(())
        };
        let settings = self.look()?.settings;
        for setting in Setting::VARIANTS.iter().filter(|&&setting| settings.has(setting)) {
            check(format!("--{setting}"), &|mode| mode.settings.contains(setting))?;
        }
        if let Some((file, entries)) =
            self.palette.as_ref().and_then(NameOrFile::file).zip(settings.entries)
        {
            let modes = chosen.iter().map(|backend| backend.mode());
            let heeding = modes.filter(|mode| mode.settings.contains(&Setting::Entries));
            let Some(largest) = heeding.max_by_key(Mode::inks) else { return Ok(()) };
            // A palette of 16 is often stored in a file of 256, with one colour in all the rest.
            let spare = entries.get(largest.inks()..).unwrap_or_default();
            ensure!(
                spare.iter().all(|it| *it == spare[0])
                    && (spare.len() != 1 || spare[0] == Rgb::BLACK),
                "{}: {} holds {} colours, and this palette has {}; `rheum palette` can make a shorter one",
                file.path().display(),
                largest.name,
                largest.inks(),
                entries.len()
            );
        }
        self.dither.map_or(Ok(()), |dither| {
            check(format!("--dither {dither}"), &|mode| mode.has_dither(dither))
        })
    }

    pub fn check_golden(&self) -> Result<()> {
        refuse_flags("goldens, which hold the bare dots", &[("--crt", self.crt)])
    }

    pub fn check_sprites(&self) -> Result<()> {
        let given =
            [("--fit", self.fit.is_some()), ("--reg", !self.reg.is_empty()), ("--crt", self.crt)];
        refuse_flags("sprites", &given)
    }

    pub fn check_game(&self) -> Result<()> {
        let given = [
            ("--fit", self.fit.is_some()),
            ("--frame", self.frame.is_some()),
            ("--reg", !self.reg.is_empty()),
        ];
        refuse_flags("a game", &given)
    }

    /// Fails on a flag that is for the other kind of art.
    pub fn check_art(&self, art: &Art) -> Result<()> {
        let name = art.name();
        let picks_frame = self.frame.is_some() && !art.is_film();
        refuse_flags(&format!("{name}, which is not a film"), &[("--frame", picks_frame)])?;
        if art.is_dump() {
            let given = [
                ("--dither", self.dither.is_some()),
                ("--fit", self.fit.is_some()),
                (
                    "--palette auto",
                    self.palette.as_ref().and_then(NameOrFile::named) == Some(PaletteChoice::Auto),
                ),
            ];
            let controls = self.controls().map(|(flag, value)| (flag, value.is_some()));
            refuse_flags(
                &format!("{name}, which is video memory already"),
                &[&given[..], &controls].concat(),
            )
        } else {
            let given = [("--reg", !self.reg.is_empty())];
            refuse_flags(&format!("{name}, which is not a .bin of video memory"), &given)
        }
    }
}

fn parse_gamma(text: &str) -> Result<Factor> {
    let gamma = text.parse().ok().filter(|it: &Factor| it.percent() >= 10);
    gamma.context("use a factor from 0.1 to 10; 1 changes nothing")
}

fn parse_strength(text: &str) -> Result<Factor> {
    let strength = text.parse().ok().filter(|&it| it <= Factor::ONE);
    strength.context("use a share from 0 to 1, such as 0.5 or 50%")
}

fn parse_colour(text: &str) -> Result<Rgbi> {
    let by_number = || Rgbi::VARIANTS.get(text.parse::<usize>().ok()?).copied();
    text.to_lowercase().parse().ok().or_else(by_number).ok_or_else(|| {
        let names: Vec<_> = Rgbi::VARIANTS.iter().map(<&str>::from).collect();
        anyhow!("use 0 to 15, or one of {}", names.join(", "))
    })
}

fn parse_write(text: &str) -> Result<PortWrite> {
    let hexadecimal = |number: &str| u16::from_str_radix(number.trim_start_matches("0x"), 16).ok();
    let parse = || {
        let (port, value) = text.split_once('=')?;
        Some(Port(hexadecimal(port)?).write(hexadecimal(value)?.try_into().ok()?))
    };
    parse().context("use a port and a byte in hexadecimal, such as 3d9=30")
}
