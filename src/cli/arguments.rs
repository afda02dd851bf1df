//! Reading the arguments as people type them: with flags before the command, or a file in its place.

use std::ffi::{OsStr, OsString};
use std::path::{Path, is_separator};

use clap::{Arg, ArgMatches, Command};

use super::file_kind::FileKind;
use crate::files;
use rheum_frontend::flags::parse_words;

/// `words` begins with the program's name.
pub(super) fn parse(program: &Command, words: Vec<OsString>) -> Result<ArgMatches, clap::Error> {
    let words = if program.has_subcommands() { with_command_first(program, words) } else { words };
    parse_words(program, words)
}

/// The flag of `command` that a word names, if the word holds no value of its own.
fn flag_named<'a>(command: &'a Command, word: &OsStr) -> Option<&'a Arg> {
    command.get_arguments().find(|arg| {
        let longs = arg.get_long().into_iter().chain(arg.get_all_aliases().unwrap_or_default());
        let short = arg.get_short().map(|it| format!("-{it}"));
        longs.map(|it| format!("--{it}")).chain(short).any(|it| *it == *word)
    })
}

/// The index of the first word that is neither a flag nor a flag's value.
fn first_operand(program: &Command, words: &[OsString]) -> Option<usize> {
    let mut at = 1;
    while words.get(at)?.as_encoded_bytes().starts_with(b"-") {
        let takes_value = |it| flag_named(it, &words[at]).map(|it| it.get_action().takes_values());
        // One name may be a switch in one command, and take a value in another.
        let next = words.get(at + 1).and_then(|it| program.find_subcommand(it));
        let mut commands = next.into_iter().chain(program.get_subcommands());
        at += 1 + usize::from(commands.find_map(takes_value) == Some(true));
    }
    Some(at)
}

/// Flags with no command are for the built-in game, even those that only `run` has.
fn for_built_in(program: &Command, mut words: Vec<OsString>) -> Vec<OsString> {
    let is_only_for_run = |word: &OsString| {
        let word = word.to_string_lossy();
        let name = OsStr::new(word.split('=').next().unwrap_or_default());
        flag_named(program, name).is_none()
            && program.find_subcommand("run").is_some_and(|run| flag_named(run, name).is_some())
    };
    if words.iter().any(is_only_for_run) {
        words.splice(1..1, ["run", "built-in"].map(OsString::from));
    }
    words
}

fn with_command_first(program: &Command, mut words: Vec<OsString>) -> Vec<OsString> {
    let asks_version = words.iter().any(|it| it == "--version" || it == "-V");
    if asks_version {
        return words;
    }
    let Some(at) = first_operand(program, &words) else { return for_built_in(program, words) };
    if program.find_subcommand(&words[at]).is_some() || words[at] == "help" {
        words[1..=at].rotate_right(1);
        return words;
    }
    let path = files::as_stored(words[at].clone().into());
    let writes = words.iter().any(|it| {
        [&b"-o"[..], b"--output"].iter().any(|flag| it.as_encoded_bytes().starts_with(flag))
    });
    let is_one_of_several = first_operand(program, &words[at..]).is_some();
    let command = match FileKind::of(&path) {
        Some(FileKind::Tune) if !is_one_of_several => "play",
        Some(FileKind::Picture) if writes => "convert",
        Some(FileKind::Picture | FileKind::Tune | FileKind::Folder) => "view",
        Some(FileKind::Game | FileKind::Save) => "run",
        Some(FileKind::Source) => {
            let around =
                crate::loader::folder_around(Path::new(".").join(&path).parent().unwrap_or(&path))
                    .map(Path::to_owned);
            words[at] = around.unwrap_or(path).into();
            "run"
        }
        Some(FileKind::Walk) => {
            words.insert(at, "--replay".into());
            "run"
        }
        // What is wrong with a file is for its reader to say, and clap has hints for a mistyped command.
        None if path.exists()
            || path.to_string_lossy().contains(|it| it == '.' || is_separator(it)) =>
        {
            "view"
        }
        None => return words,
    };
    words.insert(1, command.into());
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Plugs;
    use crate::cli::program;

    fn words(line: &str) -> Vec<OsString> {
        format!("rheum {line}").split(' ').map(OsString::from).collect()
    }

    #[test]
    fn the_command_is_moved_to_the_front_or_chosen_by_the_file() {
        let program = program(&Plugs::default());
        for (typed, meant) in [
            ("--video cga --crt view a.png", "view --video cga --crt a.png"),
            ("--saves test run", "run --saves test"),
            ("--report play a.mid", "play --report a.mid"),
            ("--video cga", "--video cga"),
            ("--load 1", "run built-in --load 1"),
            ("--crt --saves=here", "run built-in --crt --saves=here"),
            ("veiw", "veiw"),
            ("missing.png", "view missing.png"),
            ("--sound cms assets/test-card.mid", "play --sound cms assets/test-card.mid"),
            ("assets/test-card.mid demo", "view assets/test-card.mid demo"),
            ("demo --dev", "run demo --dev"),
            ("built-in", "run built-in"),
            ("docs", "view docs"),
        ] {
            assert_eq!(with_command_first(&program, words(typed)), words(meant));
        }
    }

    #[test]
    fn machines_and_scummvms_names_become_ours() {
        let program = program(&Plugs::default());
        for (typed, expected) in [
            ("--machine xt", "cga speaker -"),
            ("run --machine AT --sound cms", "ega cms -"),
            ("play a --machine tandy1000", "- tandy -"),
            ("preview a -o b.png --machine ps2", "vga - -"),
            ("--render-mode=hercAmber --music-driver pcspk view", "hercules speaker amber"),
            ("run --video cgacomp --sound null", "cga-composite none -"),
        ] {
            let given = parse(&program, words(typed)).unwrap();
            let given = given.subcommand().map_or(&given, |it| it.1);
            let name = |id| given.try_get_one::<String>(id).ok().flatten().map_or("-", |it| it);
            let phosphor =
                given.try_get_raw("phosphor").ok().flatten().and_then(|mut it| it.next());
            let phosphor = phosphor.map_or("-".into(), OsStr::to_string_lossy);
            assert_eq!(format!("{} {} {phosphor}", name("video"), name("sound")), expected);
        }
    }
}
