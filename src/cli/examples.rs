//! The examples at the end of each command's help.

use clap::Command;

/// Each is what follows `rheum`, and what that does. It belongs to the command that it begins with, or
/// else to the program.
const EXAMPLES: &[(&str, &str)] = &[
    ("--machine xt", "Play the built-in game on a CGA and a PC speaker"),
    ("harbour.png", "View a picture; a tune is played, and a game is run"),
    ("help view", "Read about one command"),
    ("modes", "List what --video, --sound and --machine take"),
    ("modes --json", "List the modes and devices for a program"),
    ("view harbour.png --video cga", "Start on the CGA"),
    ("view art music", "Step through two folders of pictures and tunes"),
    ("convert harbour.png --video ega -o out.png", "Write what an EGA would show"),
    ("convert a.png b.png --video cga --format bin -o out", "Write video memory into a folder"),
    ("sprites hero.aseprite --video ega -o hero.h", "Write every frame as C"),
    ("palette a.png b.png -o game.pal", "Choose the colours that two pictures are to share"),
    ("play theme.mid --sound cms", "Play on a Game Blaster"),
    ("play theme.mid -o theme.wav", "Write what an AdLib would play"),
    ("compare harbour.png -o sheet.png", "Put every mode on one sheet"),
    ("compare harbour.png theme.mid -o page.html", "Write a page with sound"),
    ("lab -o lab.html", "Write the page, to open in a browser"),
    ("run my-game --machine tandy1000", "Play on a Tandy"),
    ("run my-game --load 1", "Go on from the first slot"),
    ("run my-game --dev", "Reload the game whenever a file is saved"),
    ("run my-game --headless --ticks 600 --screenshot out.png", "Write the screen after 10 s"),
    ("new my-game", "Make a small game to build on"),
    ("console my-game --load auto", "Look into the automatic save"),
    ("check my-game", "Warn of faults on the usual cards and devices"),
    ("check my-game --video cga,ega", "Warn of faults on two cards"),
    ("preview my-game", "List the costumes, fonts and rooms"),
    ("preview hero.aseprite --video cga -o hero.gif", "Write a film of a costume"),
    ("test my-game", "Run all of a game's walks"),
    ("test my-game --update", "Accept what they show now as the goldens"),
    ("review my-game", "Go through what has changed"),
    ("solve my-game", "Say whether the game can be won, and whether it can be lost"),
    ("strings my-game --add de", "Start a German translation"),
    ("strings my-game", "Bring every translation's file up to date"),
    ("build my-game -o my.game", "Write a file that `rheum run` plays"),
    ("build my-game -o my-game.html", "Write one page that plays it in a browser"),
    ("build my-game -o my-game.zip", "Write the same for itch.io"),
    ("build my-game --standalone -o play-me", "Write a program for this system"),
    ("build my-game --standalone --runtime rheum.exe -o my.exe", "Write one for Windows"),
    ("fmt my-game", "Lay out every file of a game"),
    ("fmt --check", "Fail if any file here would change"),
    ("lsp", "This is what an editor is to run"),
    ("dap", "This is what an editor's debugger is to run"),
    ("disassemble my-game", "List the bytecode"),
    ("definitions my-game", "Print what to keep as rheum.d.lua"),
    ("completions bash", "Print the script for Bash"),
    ("man -o man1", "Write a page for each command into a folder"),
];

/// The name of the command that an example is for.
fn owner<'a>(program: &'a Command, line: &str) -> &'a str {
    let command = line.split(' ').next().and_then(|it| program.find_subcommand(it));
    command.unwrap_or(program).get_name()
}

pub(super) fn with_examples(program: Command) -> Command {
    let owners: Vec<_> = EXAMPLES.iter().map(|it| owner(&program, it.0).to_owned()).collect();
    let add = |command: Command| {
        let own = EXAMPLES.iter().zip(&owners).filter(|it| it.1 == command.get_name());
        let own: Vec<_> =
            own.map(|((line, purpose), _)| format!("  rheum {line}\n      {purpose}")).collect();
        let heading = command.get_styles().get_header();
        let text = format!("{heading}Examples:{heading:#}\n{}", own.join("\n"));
        command.after_help(text)
    };
    add(program).mut_subcommands(add)
}

#[cfg(test)]
mod tests {
    use clap::error::ErrorKind;

    use super::*;
    use crate::Plugs;
    use crate::cli::{arguments, program};

    #[test]
    fn every_command_has_an_example_and_every_example_parses() {
        let program = program(&Plugs::default());
        for name in program.get_subcommands().map(Command::get_name) {
            assert!(EXAMPLES.iter().any(|it| owner(&program, it.0) == name), "{name}");
        }
        for (line, _) in EXAMPLES {
            let words = ["rheum"].into_iter().chain(line.split(' ')).map(Into::into).collect();
            let error = arguments::parse(&program, words).err();
            assert!(error.is_none_or(|it| it.kind() == ErrorKind::DisplayHelp), "{line}");
        }
    }
}
