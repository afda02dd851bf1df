//! The picture flags of `rheum compare`, where `--palette`, `--dither` and `--monitor` take lists.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::Result;
use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use rheum_video::{Backend, Dither, Mode, PaletteChoice, RgbiMonitor, Setting};

use super::VideoFlags;
use crate::Plugs;
use crate::flags::colours::{ColourFile, NameOrFile, monitor_parser, palette_parser};
use crate::flags::one_of;
use crate::input::Art;

const ALL: &str = "all";
/// `--palette auto` is one of the other palettes, so `all` leaves it out.
const AUTO: &str = "auto";

/// The values of one flag, by the word that gave them: `all` gives several.
type List<T> = Vec<Vec<T>>;

#[derive(Clone, Default)]
pub struct VideoFlagLists {
    /// The flags that have one value for every variant.
    common: VideoFlags,
    palettes: List<NameOrFile<PaletteChoice>>,
    dithers: List<Dither>,
    monitors: List<NameOrFile<RgbiMonitor>>,
}

/// One way of showing some art in one mode.
pub struct Variant {
    pub flags: VideoFlags,
    /// The values that it takes from lists of more than one.
    palette: Option<String>,
    dither: Option<Dither>,
    monitor: Option<String>,
}

impl Variant {
    /// What sets it apart, given the dither that the mode used. A mode uses none for a picture that
    /// it holds exactly, whichever is named.
    pub fn label(&self, used: Option<Dither>) -> String {
        let parts = [
            self.palette.as_ref().map(|palette| format!("palette {palette}")),
            self.dither.and(used).map(|dither| format!("dither {dither}")),
            self.monitor.as_ref().map(|monitor| format!("monitor {monitor}")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl VideoFlagLists {
    pub fn of(flags: &VideoFlags) -> Self {
        Self { common: flags.clone(), ..Self::default() }
    }

    pub fn common(&self) -> &VideoFlags {
        &self.common
    }

    /// The files that these flags name.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let palettes = self.palettes.iter().flatten().filter_map(NameOrFile::file);
        let monitors = self.monitors.iter().flatten().filter_map(NameOrFile::file);
        palettes.chain(monitors).map(ColourFile::path).chain(self.common.files())
    }

    /// For each word of each list, the flags that it stands for.
    fn by_word(&self) -> impl Iterator<Item = Vec<VideoFlags>> {
        fn with<T: Clone>(
            list: &List<T>,
            set: impl Fn(Option<T>) -> VideoFlags + Copy,
        ) -> impl Iterator<Item = Vec<VideoFlags>> {
            list.iter().map(move |word| word.iter().cloned().map(Some).map(set).collect())
        }
        let common = || self.common.clone();
        std::iter::once(vec![common()])
            .chain(with(&self.palettes, move |palette| VideoFlags { palette, ..common() }))
            .chain(with(&self.dithers, move |dither| VideoFlags { dither, ..common() }))
            .chain(with(&self.monitors, move |monitor| VideoFlags { monitor, ..common() }))
    }

    /// Fails on the first word for which no value passes `check`.
    fn check(&self, check: impl Fn(&VideoFlags) -> Result<()>) -> Result<()> {
        self.by_word()
            .try_for_each(|word| word.iter().map(&check).reduce(Result::or).unwrap_or(Ok(())))
    }

    /// Fails on a value that none of `chosen` would heed.
    pub fn check_modes(&self, chosen: &[&'static dyn Backend], plugs: &Plugs) -> Result<()> {
        self.check(|flags| flags.check_modes(chosen, plugs))
    }

    /// Fails on a flag that does not apply to one of `arts`. Where there are both dumps and pictures,
    /// each kind passes over the other's flags.
    pub fn check_arts(&self, arts: &[&Art]) -> Result<()> {
        let is_mixed =
            arts.iter().any(|art| art.is_dump()) && arts.iter().any(|art| !art.is_dump());
        self.check(|flags| {
            let reg = if is_mixed { Vec::new() } else { flags.reg.clone() };
            let flags = VideoFlags { reg, ..flags.clone() };
            let mut checked = arts.iter().filter(|art| !(is_mixed && art.is_dump()));
            checked.try_for_each(|art| flags.check_art(art))
        })
    }

    /// Every combination of the values that `mode` heeds when it shows `art`.
    pub fn variants(&self, mode: &Mode, art: &Art) -> Vec<Variant> {
        let has = |setting| mode.settings.contains(&setting);
        let palettes = heeded(&self.palettes, |palette| match palette.named() {
            None => has(Setting::Entries),
            Some(PaletteChoice::Auto) => has(Setting::Palette) && !art.is_dump(),
            Some(PaletteChoice::Fixed(_)) => has(Setting::Palette),
        });
        let dithers = heeded(&self.dithers, |&dither| mode.has_dither(dither) && !art.is_dump());
        let monitors = heeded(&self.monitors, |_| has(Setting::Monitor));

        let mut variants = Vec::new();
        for &palette in &palettes {
            for &dither in &dithers {
                variants.extend(monitors.iter().map(|&monitor| {
                    let own = VideoFlags {
                        palette: palette.cloned(),
                        dither: dither.copied(),
                        monitor: monitor.cloned(),
                        ..VideoFlags::default()
                    };
                    Variant {
                        flags: own.or(&self.common),
                        palette: palette
                            .filter(|_| varies(&self.palettes))
                            .map(NameOrFile::as_typed),
                        dither: dither.filter(|_| varies(&self.dithers)).copied(),
                        monitor: monitor
                            .filter(|_| varies(&self.monitors))
                            .map(NameOrFile::as_typed),
                    }
                }));
            }
        }
        variants
    }
}

fn varies<T>(list: &List<T>) -> bool {
    list.iter().flatten().count() > 1
}

/// The values that pass, or else just the default.
fn heeded<T>(list: &List<T>, passes: impl Fn(&T) -> bool) -> Vec<Option<&T>> {
    let values: Vec<_> = list.iter().flatten().filter(|it| passes(it)).map(Some).collect();
    if values.is_empty() { vec![None] } else { values }
}

impl Args for VideoFlagLists {
    fn augment_args(command: Command) -> Command {
        VideoFlags::augment_args(command).mut_args(|flag| match flag.get_long() {
            Some("palette") => {
                listing(flag, palette_parser(), "PALETTES", "CGA palettes or palette files")
            }
            Some("dither") => listing(flag, one_of::<Dither>(), "DITHERS", "Dithers"),
            Some("monitor") => {
                listing(flag, monitor_parser(), "MONITORS", "RGBI monitors or files of 16 colours")
            }
            _ => flag,
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn listing(flag: Arg, parser: impl TypedValueParser, name: &'static str, what: &str) -> Arg {
    flag.value_parser(OrAll(parser))
        .action(ArgAction::Append)
        .value_delimiter(',')
        .value_name(name)
        .help(format!("{what}, with commas between them; each mode is shown in those that it has"))
}

impl FromArgMatches for VideoFlagLists {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        fn take<T: Clone + Send + Sync + 'static>(matches: &mut ArgMatches, flag: &str) -> List<T> {
            matches.remove_many(flag).into_iter().flatten().collect()
        }
        let matches = &mut matches.clone();
        Ok(Self {
            palettes: take(matches, "palette"),
            dithers: take(matches, "dither"),
            monitors: take(matches, "monitor"),
            common: VideoFlags::from_arg_matches_mut(matches)?,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// Reads one value as another parser does, or `all` as each of its names.
#[derive(Clone)]
struct OrAll<Parser>(Parser);

impl<Parser: TypedValueParser> TypedValueParser for OrAll<Parser> {
    type Value = Vec<Parser::Value>;

    fn parse_ref(
        &self,
        command: &Command,
        flag: Option<&Arg>,
        word: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        if word != ALL {
            return Ok(vec![self.0.parse_ref(command, flag, word)?]);
        }
        let names = self.0.possible_values().into_iter().flatten();
        let names = names.filter(|name| name.get_name() != AUTO);
        names.map(|name| self.0.parse_ref(command, flag, name.get_name().as_ref())).collect()
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.possible_values()?.chain([ALL.into()])))
    }
}
