//! The command line.

mod arguments;
mod build;
mod check;
mod compare;
mod console;
mod convert;
mod examples;
mod file_kind;
mod format;
mod games;
mod hardware_selection;
mod help;
mod lab;
mod load;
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

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::files::InFile;
use crate::{Plugs, files, standalone, terminal};
use rheum_engine::game::Game;
use rheum_frontend::flags::offer;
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
/// With no command, it plays the built-in game. With a file or a folder, it views, plays or runs that.
#[derive(Parser)]
#[command(name = "rheum", version, args_conflicts_with_subcommands = true)]
#[command(
    override_usage = "rheum [OPTIONS]\n       rheum <FILE> [OPTIONS]\n       rheum <COMMAND>"
)]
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
    /// Show pictures and play tunes in a window
    View(view::View),
    /// Write a picture as a card would show it or hold it
    Convert(rheum_frontend::convert::Convert),
    /// Cut a sheet or an Aseprite file into sprites for a DOS program
    Sprites(sprites::Sprites),
    /// Choose one palette for many pictures
    Palette(palette::Palette),
    /// Play music to the loudspeakers, or to a file
    Play(rheum_frontend::play::Play),
    /// Put every mode and device side by side, on a sheet or a web page
    Compare(compare::Compare),
    /// Write a web page in which to try any picture or tune on every card
    Lab(lab::Lab),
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
    /// Pack a game into one file, a web page, or a program of its own
    Build(build::Build),
    /// Lay out source and walks in the usual way
    Fmt(format::Format),
    /// Serve an editor by the Language Server Protocol, on standard input and output
    Lsp,
    /// Serve an editor's debugger by the Debug Adapter Protocol, on standard input and output
    Dap,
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
    let own_path = std::env::current_exe().unwrap_or_default();
    let (outcome, hint) = if let Some(package) = standalone::game_in_file(&own_path) {
        (play_standalone(&package, &own_path, plugs), None)
    } else {
        let (cli, given) = parse(&program(plugs));
        let outcome = obey(cli, plugs);
        let hint = outcome.is_err().then(|| file_kind::hint(&given)).flatten();
        (outcome, hint)
    };
    match outcome {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::FAILURE,
        Ok(Verdict::BadInput) => ExitCode::from(BAD_INPUT),
        Err(error) => {
            match hint {
                Some(hint) if !error.is::<SourceErrors>() => {
                    terminal::note(format_args!("{error:#}; {}", hint.text));
                }
                Some(hint) if hint.explains_source_errors => terminal::note(hint.text),
                _ => {
                    complain(&error);
                    hint.map(|it| it.text).into_iter().for_each(terminal::note);
                }
            }
            ExitCode::from(BAD_INPUT)
        }
    }
}

/// The whole command line, with its help.
fn program(plugs: &Plugs) -> clap::Command {
    let program = for_games(Cli::command()).mut_subcommands(|command| {
        if command.get_name() == "run" { for_games(command) } else { command }
    });
    with_stored_paths(offer(examples::with_examples(program), plugs))
}

/// Leaves out of the help the flags that are only for pictures and tunes. They are still read, so that
/// the refusal can say why.
fn for_games(command: clap::Command) -> clap::Command {
    const OTHERS: [&str; 8] = ["fit", "frame", "reg", "loops", "tick-rate", "tune", "mute", "solo"];
    command.mut_args(|arg| {
        let is_other = arg.get_long().is_some_and(|it| OTHERS.contains(&it));
        if is_other { arg.hide(true) } else { arg }
    })
}

/// Reads this process's arguments, or ends it with the help or with clap's message.
fn parse<T: FromArgMatches>(program: &clap::Command) -> (T, ArgMatches) {
    arguments::parse(program, std::env::args_os().collect())
        .and_then(|given| Ok((T::from_arg_matches(&given)?, given)))
        .unwrap_or_else(|error| error.exit())
}

fn play_standalone(package: &[u8], own_path: &Path, plugs: &Plugs) -> Result<Verdict> {
    let game = Game::from_package(package).in_file(own_path)?;
    let program = for_games(run::Standalone::command()).about(game.program.title.clone());
    let (flags, _): (run::Standalone, _) = parse(&with_stored_paths(offer(program, plugs)));
    flags.run(game, own_path, plugs).map(|()| Verdict::Passed)
}

fn obey(cli: Cli, plugs: &Plugs) -> Result<Verdict> {
    match cli.command {
        None => run::built_in(cli.flags, cli.language, plugs)?,
        Some(Command::Modes(modes)) => modes.run(plugs)?,
        Some(Command::View(view)) => view.run(plugs)?,
        Some(Command::Convert(options)) => convert::run(&options, plugs)?,
        Some(Command::Sprites(sprites)) => sprites.run(plugs)?,
        Some(Command::Palette(palette)) => palette.run()?,
        Some(Command::Play(options)) => play::run(&options, plugs)?,
        Some(Command::Compare(compare)) => compare.run(plugs)?,
        Some(Command::Lab(lab)) => lab.run()?,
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
        Some(Command::Completions(completions)) => completions.run(program(plugs))?,
        Some(Command::Man(man)) => man.run(program(plugs))?,
        Some(Command::Build(build)) => build.run(plugs)?,
        Some(Command::Fmt(format)) => return format.run(),
        Some(Command::Lsp) => crate::lsp::serve(plugs)?,
        Some(Command::Dap) => run::debugging::serve(plugs),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_are_consistent() {
        program(&Plugs::default()).debug_assert();
        offer(run::Standalone::command(), &Plugs::default()).debug_assert();
    }

    #[test]
    fn a_device_from_outside_is_offered_by_every_command() {
        let outside = rheum_audio::Device::new(
            "outside",
            |_| rheum_audio::Hardware::SPEAKER,
            |_| unreachable!(),
        );
        let parses = |plugs: &Plugs, line: &str| {
            program(plugs).try_get_matches_from(line.split(' ')).is_ok()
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
