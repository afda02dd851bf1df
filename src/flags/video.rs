//! The flags that say how a picture is shown.

use anyhow::{Context, Result, anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rheum_video::card::{Port, PortWrite};
use rheum_video::{Backend, CardRevision, CgaPalette, Dither, Fit, Mode, PaletteChoice, Phosphor};
use rheum_video::{Rgbi, Setting, Settings};
use strum::VariantArray;

use super::{one_of, refuse_flags};
use crate::Plugs;
use crate::media::export::DisplayStyle;
use crate::media::input::{Art, Look};

const DEFAULT_MODE: &str = "vga";

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Picture")]
pub(crate) struct VideoFlags {
    /// How to show colours that the mode lacks [default: by picture and mode]
    #[arg(long, value_parser = one_of::<Dither>())]
    dither: Option<Dither>,
    /// The CGA's palette [default: 1-high]
    #[arg(long, value_parser = palette_parser())]
    palette: Option<PaletteChoice>,
    /// The CGA's background: 0 to 15, or a name such as blue or light-grey [default: black]
    #[arg(long, value_name = "COLOUR", value_parser = parse_colour)]
    background: Option<Rgbi>,
    /// The colour of the Hercules monitor [default: green]
    #[arg(long, value_parser = one_of::<Phosphor>())]
    phosphor: Option<Phosphor>,
    /// The CGA behind the composite monitor [default: old]
    #[arg(long, value_parser = one_of::<CardRevision>())]
    card: Option<CardRevision>,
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
pub(crate) fn chosen_backend(name: Option<&str>, plugs: &Plugs) -> Result<&'static dyn Backend> {
    let name = name.unwrap_or(DEFAULT_MODE);
    plugs.backend(name).with_context(|| format!("there is no video mode {name}"))
}

impl VideoFlags {
    /// These flags, with each that was not given taken from `others`.
    pub(crate) fn or(&self, others: &Self) -> Self {
        Self {
            dither: self.dither.or(others.dither),
            palette: self.palette.or(others.palette),
            background: self.background.or(others.background),
            phosphor: self.phosphor.or(others.phosphor),
            card: self.card.or(others.card),
            fit: self.fit.or(others.fit),
            frame: self.frame.or(others.frame),
            reg: [&others.reg[..], &self.reg].concat(),
            crt: self.crt || others.crt,
        }
    }

    /// The flags that `mode` heeds when it shows `art`, as words for a golden's file name.
    pub(crate) fn labels_for(&self, mode: &Mode, art: &Art) -> Vec<String> {
        let palette = self.palette.map(|choice| match choice {
            PaletteChoice::Fixed(palette) => palette.to_string(),
            PaletteChoice::Auto => "auto".into(),
        });
        let settings = [
            (Setting::Palette, palette),
            (Setting::Background, self.background.map(|it| it.to_string())),
            (Setting::Phosphor, self.phosphor.map(|it| it.to_string())),
            (Setting::Card, self.card.map(|it| it.to_string())),
        ];
        let heeded = settings.into_iter().filter(|(setting, _)| mode.settings.contains(setting));
        let fit = self.fit.filter(|_| art.is_picture()).map(|fit| format!("fit-{fit}"));
        let frame = self.frame.filter(|_| art.is_film()).map(|frame| format!("frame-{frame}"));
        let writes = self.reg.iter().filter(|_| art.is_dump());
        let dither = self.dither.filter(|&it| mode.has_dither(it)).map(|it| format!("dither-{it}"));
        heeded
            .filter_map(|(setting, value)| Some(format!("{setting}-{}", value?)))
            .chain(dither)
            .chain(fit)
            .chain(frame)
            .chain(writes.map(|write| format!("reg-{:x}-{:02x}", write.port.0, write.value)))
            .collect()
    }

    pub(crate) fn look(&self) -> Look {
        let mut settings = Settings::default();
        settings.dither = self.dither;
        settings.palette = self.palette;
        settings.background = self.background;
        settings.phosphor = self.phosphor;
        settings.card = self.card;
        Look {
            settings,
            fit: self.fit.unwrap_or_default(),
            frame: self.frame,
            register_writes: self.reg.clone(),
        }
    }

    pub(crate) fn display_style(&self) -> DisplayStyle {
        if self.crt { DisplayStyle::Crt } else { DisplayStyle::Plain }
    }

    /// Fails on a flag that none of `chosen` would heed, and says which modes would.
    pub(crate) fn check_modes(&self, chosen: &[&'static dyn Backend], plugs: &Plugs) -> Result<()> {
        let names = |backends: &[&dyn Backend], passes: &dyn Fn(&Mode) -> bool| {
            let modes = backends.iter().map(|backend| backend.mode()).filter(passes);
            modes.map(|mode| mode.name).collect::<Vec<_>>().join(", ")
        };
        let check = |flag: String, heeds: &dyn Fn(&Mode) -> bool| {
            if names(chosen, heeds).is_empty() {
                let (chosen, heeding) = (names(chosen, &|_| true), names(plugs.backends(), heeds));
                bail!("{flag} does not apply to {chosen}; it is for --video {heeding}");
            }
            Ok(())
        };
        let settings = self.look().settings;
        for setting in Setting::VARIANTS.iter().filter(|&&setting| settings.has(setting)) {
            check(format!("--{setting}"), &|mode| mode.settings.contains(setting))?;
        }
        self.dither.map_or(Ok(()), |dither| {
            check(format!("--dither {dither}"), &|mode| mode.has_dither(dither))
        })
    }

    pub(crate) fn check_golden(&self) -> Result<()> {
        refuse_flags("goldens, which hold the bare dots", &[("--crt", self.crt)])
    }

    pub(crate) fn check_game(&self) -> Result<()> {
        let given = [
            ("--fit", self.fit.is_some()),
            ("--frame", self.frame.is_some()),
            ("--reg", !self.reg.is_empty()),
        ];
        refuse_flags("a game", &given)
    }

    /// Fails on a flag that is for the other kind of art.
    pub(crate) fn check_art(&self, art: &Art) -> Result<()> {
        let name = art.name();
        let picks_frame = self.frame.is_some() && !art.is_film();
        refuse_flags(&format!("{name}, which is not a film"), &[("--frame", picks_frame)])?;
        if art.is_dump() {
            let given = [
                ("--dither", self.dither.is_some()),
                ("--fit", self.fit.is_some()),
                ("--palette auto", self.palette == Some(PaletteChoice::Auto)),
            ];
            refuse_flags(&format!("{name}, which is video memory already"), &given)
        } else {
            let given = [("--reg", !self.reg.is_empty())];
            refuse_flags(&format!("{name}, which is not a .bin of video memory"), &given)
        }
    }
}

fn palette_parser() -> impl TypedValueParser<Value = PaletteChoice> {
    let names = CgaPalette::VARIANTS.iter().map(<&str>::from).chain(["auto"]);
    PossibleValuesParser::new(names)
        .map(|name| name.parse().map_or(PaletteChoice::Auto, PaletteChoice::Fixed))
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
