//! The names that `--video`, `--sound` and `--machine` take, and the flags that some of them imply.

use std::ffi::OsString;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgMatches, Command};

use crate::NO_SOUND;
use crate::Plugs;
use crate::machines::MACHINES;

/// ScummVM's names for modes, where they differ from ours.
const MODE_ALIASES: &[(&str, &str)] = &[
    ("hercGreen", "hercules"),
    ("hercAmber", "hercules"),
    ("cgaComp", "cga-composite"),
    ("cgaBW", "cga-mono"),
];
/// Likewise for devices.
const DEVICE_ALIASES: &[(&str, &str)] =
    &[("pcspk", "speaker"), ("pcjr", "tandy"), ("null", NO_SOUND)];

/// Accepts a name or an alias, in any case, and gives the name.
fn one_named(arg: Arg, values: Vec<PossibleValue>, aliases: &'static [(&str, &str)]) -> Arg {
    let with_aliases = |value: PossibleValue| {
        let own: Vec<_> = aliases.iter().filter(|it| it.1 == value.get_name()).collect();
        value.aliases(own.into_iter().map(|it| it.0))
    };
    let values: Vec<_> = values.into_iter().map(with_aliases).collect();
    let parser = PossibleValuesParser::new(values.clone()).map(move |typed| {
        let named = values.iter().find(|it| it.get_name().eq_ignore_ascii_case(&typed));
        let value = named.or_else(|| values.iter().find(|it| it.matches(&typed, true)));
        value.map_or(typed, |it| it.get_name().into())
    });
    arg.ignore_case(true).value_parser(parser)
}

/// Gives every `--video` and `--sound` the names that are plugged in, and puts `--machine` beside
/// those that take one name.
pub fn offer(command: Command, plugs: &Plugs) -> Command {
    let modes =
        plugs.backends().iter().map(|it| PossibleValue::new(it.mode().name).help(it.mode().title));
    let devices = plugs.devices().iter().map(|it| PossibleValue::new(it.name()).help(it.summary()));
    let devices = devices.chain([PossibleValue::new(NO_SOUND).help("Silence")]);
    let mut command = command.mut_args(|arg| match arg.get_long() {
        Some("video") => one_named(arg, modes.clone().collect(), MODE_ALIASES).alias("render-mode"),
        Some("sound") => {
            one_named(arg, devices.clone().collect(), DEVICE_ALIASES).alias("music-driver")
        }
        _ => arg,
    });
    let takes_one = |arg: &&Arg| {
        matches!(arg.get_long(), Some("video" | "sound")) && arg.get_value_delimiter().is_none()
    };
    let order = command.get_arguments().find(takes_one).map(Arg::get_display_order);
    if let Some(order) = order {
        let machines = MACHINES.iter().map(|it| {
            PossibleValue::new(it.name).help(format!("{}: {}, {}", it.title, it.video, it.sound))
        });
        let machine = Arg::new("machine").long("machine").value_name("NAME").help_heading(None);
        let machine = machine.display_order(order).help("The card and sound of a whole machine");
        command = command.arg(one_named(machine, machines.collect(), &[]));
    }
    command.mut_subcommands(|subcommand| offer(subcommand, plugs))
}

/// Reads a command line, with the flags that its machine or its aliases stand for. `words` begins with
/// the program's name, and any command comes next.
pub fn parse_words(program: &Command, mut words: Vec<OsString>) -> Result<ArgMatches, clap::Error> {
    let given = program.clone().try_get_matches_from(&words)?;
    let inner =
        given.subcommand().and_then(|(name, it)| Some((program.find_subcommand(name)?, it)));
    let (command, flags) = inner.unwrap_or((program, &given));
    let (implied, at) = (implied_flags(command, flags), 1 + usize::from(inner.is_some()));
    if implied.is_empty() {
        return Ok(given);
    }
    words.splice(at..at, implied.into_iter().map(OsString::from));
    program.clone().try_get_matches_from(words)
}

/// The flags that a machine or an alias stands for, as far as `command` has room for them. A flag that
/// the user has given wins.
fn implied_flags(command: &Command, given: &ArgMatches) -> Vec<String> {
    let typed = |id: &str| given.try_get_raw(id).ok().flatten().into_iter().flatten();
    let is_typed = |id: &str, name: &str| typed(id).any(|it| it.eq_ignore_ascii_case(name));
    let machine = MACHINES.iter().find(|it| is_typed("machine", it.name));
    let implied = [
        ("video", machine.map(|it| it.video)),
        ("sound", machine.map(|it| it.sound)),
        ("phosphor", is_typed("video", "hercAmber").then_some("amber")),
    ];
    let is_given = |arg: &&Arg| {
        given.value_source(arg.get_id().as_str()) == Some(clap::parser::ValueSource::CommandLine)
    };
    let is_free = |id: &str| {
        let rules_out = |arg: &Arg| {
            arg.get_id() == id
                || command.get_arg_conflicts_with(arg).iter().any(|it| it.get_id() == id)
        };
        command.get_arguments().any(|it| it.get_id() == id)
            && !command.get_arguments().filter(is_given).any(rules_out)
    };
    let free = implied.into_iter().filter(|it| is_free(it.0));
    free.filter_map(|(flag, value)| Some(format!("--{flag}={}", value?))).collect()
}
