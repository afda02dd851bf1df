//! The command line.

mod check;
mod compare;
mod console;
mod convert;
mod games;
mod hardware_selection;
mod help;
mod modes;
mod new;
mod outputs;
mod palette;
mod play;
mod preview;
mod review;
mod run;
mod solve;
mod sprites;
mod strings;
mod test;
mod view;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::builder::{PathBufValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use strum::VariantArray;

use crate::plugs::NO_SOUND;
use crate::{Plugs, files, terminal};
use rheum_script::SourceErrors;

const BAD_INPUT: u8 = 2;

/// What a command found, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Passed,
    Failed,
    /// The input was bad, and the user has already been told how.
    BadInput,
}

/// Shows pictures, plays music and runs adventure games exactly as a PC of 1984-1991 would.
///
/// With no command, it plays the built-in game.
#[derive(Parser)]
#[command(name = "rheum", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Play in this language, such as de
    #[arg(long, value_name = "CODE")]
    language: Option<rheum_engine::translation::Code>,
    #[command(flatten)]
    flags: view::WindowFlags,
}

#[derive(Subcommand)]
enum Command {
    /// List the video modes and sound devices
    Modes(modes::Modes),
    /// Show a picture or the test card in a window, with music if you like
    View(view::View),
    /// Write a picture as a card would show it or hold it
    Convert(convert::Convert),
    /// Cut a sheet or an Aseprite file into sprites for a DOS program
    Sprites(sprites::Sprites),
    /// Choose one palette for many pictures
    Palette(palette::Palette),
    /// Play music to the loudspeakers, or to a file
    Play(play::Play),
    /// Put every mode and device side by side, on a sheet or a web page
    Compare(compare::Compare),
    /// Play a game
    Run(run::Run),
    /// Start a game of your own
    New(new::New),
    /// Type code and debugger orders at a game, on a terminal or through a pipe
    Console(console::Console),
    /// Compile a game, and warn of what would go wrong in play, on some card or on some device
    Check(check::Check),
    /// Show a game's costume, font or room in a window, or write it as a sheet or a GIF
    Preview(preview::Preview),
    /// Run walkthroughs, and check their pictures and sound against goldens
    Test(test::Test),
    /// Accept or reject what `test` found changed, one at a time
    Review(review::Review),
    /// Search a game for its shortest win, dead ends, script errors and lines never said
    Solve(solve::Solve),
    /// Write and update the PO files that translate a game
    Strings(strings::Strings),
    /// Pack a game into one file
    Build(games::Build),
    /// List a game's bytecode beside its source
    Disassemble(games::Disassemble),
    /// Print the commands and a game's names for the Lua language server
    Definitions(games::Definitions),
    /// Print a script that completes these commands in a shell
    Completions(help::Completions),
    /// Print the manual page
    Man(help::Man),
}

/// Runs the `rheum` program with this process's arguments, offering the modes and devices of `plugs`.
pub fn run(plugs: &Plugs) -> ExitCode {
    let matches = with_stored_paths(offer(Cli::command(), plugs)).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match obey(cli, plugs) {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::FAILURE,
        Ok(Verdict::BadInput) => ExitCode::from(BAD_INPUT),
        Err(error) => {
            complain(&error);
            ExitCode::from(BAD_INPUT)
        }
    }
}

fn obey(cli: Cli, plugs: &Plugs) -> Result<Verdict> {
    match cli.command {
        None => run::built_in(cli.flags, cli.language, plugs)?,
        Some(Command::Modes(modes)) => modes.run(plugs)?,
        Some(Command::View(view)) => view.run(plugs)?,
        Some(Command::Convert(convert)) => convert.run(plugs)?,
        Some(Command::Sprites(sprites)) => sprites.run(plugs)?,
        Some(Command::Palette(palette)) => palette.run()?,
        Some(Command::Play(play)) => play.run(plugs)?,
        Some(Command::Compare(compare)) => compare.run(plugs)?,
        Some(Command::Run(run)) => return run.run(plugs),
        Some(Command::Console(console)) => return console.run(),
        Some(Command::Check(check)) => return check.run(plugs),
        Some(Command::Preview(preview)) => preview.run(plugs)?,
        Some(Command::Test(test)) => return test.run(plugs),
        Some(Command::Review(review)) => review.run(plugs)?,
        Some(Command::Solve(solve)) => return solve.run(),
        Some(Command::Strings(strings)) => return strings.run(),
        Some(Command::New(new)) => new.run()?,
        Some(Command::Definitions(definitions)) => definitions.run()?,
        Some(Command::Completions(completions)) => completions.run(offer(Cli::command(), plugs))?,
        Some(Command::Man(man)) => man.run(offer(Cli::command(), plugs))?,
        Some(Command::Build(build)) => build.run()?,
        Some(Command::Disassemble(disassemble)) => disassemble.run()?,
    }
    Ok(Verdict::Passed)
}

fn complain(error: &anyhow::Error) {
    match error.downcast_ref::<SourceErrors>() {
        Some(errors) => terminal::report(errors),
        None => terminal::note(error),
    }
}

/// Gives every `--video` and `--sound` the names that are plugged in.
fn offer(command: clap::Command, plugs: &Plugs) -> clap::Command {
    let modes =
        plugs.backends().iter().map(|it| PossibleValue::new(it.mode().name).help(it.mode().title));
    let devices = plugs.devices().iter().map(|it| PossibleValue::new(it.name()).help(it.summary()));
    let devices = devices.chain([PossibleValue::new(NO_SOUND).help("Silence")]);
    command
        .mut_args(|arg| match arg.get_long() {
            Some("video") => {
                arg.ignore_case(true).value_parser(PossibleValuesParser::new(modes.clone()))
            }
            Some("sound") => {
                arg.ignore_case(true).value_parser(PossibleValuesParser::new(devices.clone()))
            }
            _ => arg,
        })
        .mut_subcommands(|subcommand| offer(subcommand, plugs))
}

/// Makes every path argument find its file, in whichever Unicode form its accents are typed or
/// stored.
fn with_stored_paths(command: clap::Command) -> clap::Command {
    command
        .mut_args(|arg| {
            if arg.get_value_parser().type_id() == std::any::TypeId::of::<PathBuf>() {
                arg.value_parser(PathBufValueParser::new().map(files::as_stored))
            } else {
                arg
            }
        })
        .mut_subcommands(with_stored_paths)
}

/// The kind of output that a file's extension asks for.
fn format_of<T: VariantArray + Copy + Into<&'static str>>(output: &Path) -> Result<T> {
    let extension = files::extension_of(output);
    T::VARIANTS.iter().copied().find(|&format| format.into() == extension).ok_or_else(|| {
        let known: Vec<_> =
            T::VARIANTS.iter().map(|&format| format!(".{}", format.into())).collect();
        anyhow!("{}: the output's name must end in one of {}", output.display(), known.join(", "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_are_consistent() {
        offer(Cli::command(), &Plugs::default()).debug_assert();
    }

    #[test]
    fn a_device_from_outside_is_offered_by_every_command() {
        let outside = rheum_audio::Device::new(
            "outside",
            |_| rheum_audio::Hardware::SPEAKER,
            |_| unreachable!(),
        );
        let parses = |plugs: &Plugs, line: &str| {
            offer(Cli::command(), plugs).try_get_matches_from(line.split(' ')).is_ok()
        };
        for line in [
            "rheum --sound outside",
            "rheum play a --sound outside",
            "rheum compare -o a --sound cms,outside",
        ] {
            assert!(parses(&Plugs::default().with_device(outside), line), "{line}");
            assert!(!parses(&Plugs::default(), line), "{line}");
        }
    }
}
