//! What is printed from the table of commands, and that nothing else lists them.

use std::collections::BTreeSet;

use super::{assert_snapshot, files_in, project_path};
use rheum_engine::world::commands::{Command, GROUPS};

const PAGE: &str = "docs/script-commands.md";

/// The words that spell a command's name but mean something else, each with a part of the paths
/// where they may.
const HOMONYMS: [(&str, &[&str]); 4] = [
    // Keys of the stored formats.
    ("stored", &["player", "random", "chosen", "has_checkpoint"]),
    // Properties of declarations.
    ("script/src/declare", &["player", "ignore-boxes", "start-script"]),
    // An animation, and a kind of file.
    ("", &["walk"]),
    // A function of Lua's `table`, and the help for a key of the room editor.
    ("", &["remove"]),
];

#[test]
fn built_games_rely_on_each_command_keeping_its_number() {
    let mut commands: Vec<_> = Command::all().collect();
    commands.sort_by_key(|it| it.code);
    let lines: Vec<_> = commands.iter().map(|it| format!("{:3} {}", it.code, it.syntax)).collect();
    assert_snapshot("command-numbers", &lines.join("\n"));
}

fn entry(command: &Command) -> String {
    let mark = match command {
        _ if command.is_query() => " (value)",
        _ if command.allows_meanwhile() => " (waits)",
        _ => "",
    };
    let Command { syntax, summary, example, .. } = command;
    format!("\n### `{syntax}`{mark}\n\n{summary}\n\n```rheum\n{}\n```\n", example.source())
}

/// The page's introduction, up to the first heading of a group, is written by hand.
#[test]
fn the_reference_page_is_the_table_of_commands() {
    let page = std::fs::read_to_string(project_path(PAGE)).unwrap().replace("\r\n", "\n");
    let mut expected = page.split("\n## ").next().unwrap().to_owned();
    for (heading, commands) in GROUPS {
        expected.extend(["\n## ", heading, "\n"]);
        expected.extend(commands.iter().filter(|it| !it.is_internal()).map(entry));
    }
    if page != expected {
        let may_write = std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always");
        assert!(may_write, "{PAGE} is out of date; run `INSTA_UPDATE=always cargo test`");
        std::fs::write(project_path(PAGE), expected).unwrap();
    }
}

#[test]
fn no_code_outside_the_table_knows_a_command_by_its_name() {
    let spellings = |it: &Command| [it.name().to_owned(), it.name().replace('-', "_")];
    let names: BTreeSet<_> = Command::all().flat_map(spellings).collect();
    let (mut found, mut count) = (Vec::new(), 0);
    for folder in ["engine/src", "script/src", "src"] {
        for (path, bytes) in files_in(folder) {
            let path = format!("{folder}/{path}");
            let is_exempt = ["tests", "testing", "vm/commands"].iter().any(|it| path.contains(it));
            if is_exempt || path.rsplit('.').next() != Some("rs") {
                continue;
            }
            let text = String::from_utf8(bytes).unwrap();
            let code = text.split("mod tests {").next().unwrap();
            let is_homonym = |name: &str| {
                HOMONYMS.iter().any(|(part, words)| path.contains(part) && words.contains(&name))
            };
            for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
                let is_comparison = line.contains(".name()");
                let quoted = line.split('"').skip(1).filter(|it| names.contains(*it));
                let commands = quoted.filter(|it| is_comparison || !is_homonym(it));
                found.extend(commands.map(|name| format!("{path}: {name}")));
            }
            count += 1;
        }
    }
    assert!(count > 100, "{count}");
    assert!(found.is_empty(), "read the command's entry, and not its name: {found:#?}");
}
