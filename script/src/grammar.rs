//! Makes the grammar in `editor/` from the words that the compiler knows, so that it cannot drift.

use std::collections::BTreeSet;

use rheum_video::Rgbi;
use serde_json::{Value, json};
use strum::{VariantArray, VariantNames};

use super::parser::expressions::{SECONDS, TICKS};
use super::syntax::KEYWORDS;
use super::tests::{files_in, project_path};
use super::{SourceErrors, compile_bundle};
use rheum_engine::game::Program;
use rheum_engine::game::program::Event;
use rheum_engine::world::commands::{Command, Kind};

const NAME: &str = r"[\p{L}_][\p{L}\p{N}_]*(?:-[\p{L}\p{N}_]+)*";
const WORD_END: &str = r"(?!-?[\p{L}\p{N}_])";
/// Most words are not reserved, and mean something only at the start of a line.
const LINE_START: &str = r"(?:^|(?<=[{;]))\s*";
const NOT_ASSIGNED: &str = r"(?!\s+is\s|\s*[+-]=)";
const OPERATORS: [&str; 6] = ["and", "or", "not", "is", "in", "mod"];
/// Linking words that [`asked_for`] misses: any word may stand for `with`, and a closure asks for the
/// other two.
const UNLISTED_LINKS: [&str; 3] = ["with", "columns", "rows"];
const LITERALS: [&str; 4] = ["true", "false", "nothing", "anything"];

/// A group that matches any one of some words, whole.
fn any_of(words: impl IntoIterator<Item = impl ToString>) -> String {
    let words: BTreeSet<_> = words.into_iter().map(|word| word.to_string()).collect();
    format!("({}){WORD_END}", Vec::from_iter(words).join("|"))
}

/// The words that the compiler offers in place of the `?` in some source.
fn offered_in(source: &str) -> Vec<String> {
    let source = source.replace('?', "zzzzzzzz");
    let error = compile_bundle(&[("game.rheum", source.as_bytes())]).err().unwrap();
    let errors = error.downcast::<SourceErrors>().unwrap().to_string();
    let list = errors.split("use one of: ").nth(1).unwrap().lines().next().unwrap();
    list.split(", ").map(Into::into).collect()
}

/// The words that the readers of declarations and statements ask for by name, such as `every`.
fn asked_for() -> Vec<String> {
    let files = ["script/src/declare", "script/src/parser"].map(files_in).concat();
    let code: String = files.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect();
    let calls = [".take(\"", ".expect(\""].into_iter().flat_map(|call| code.split(call).skip(1));
    let words = calls.filter_map(|rest| rest.split('"').next());
    words.filter(|word| word.starts_with(char::is_alphabetic)).map(Into::into).collect()
}

fn commands(passes: fn(&Command) -> bool) -> String {
    any_of(Command::all().filter(|it| !it.is_internal() && passes(it)).map(Command::name))
}

fn rule(scope: &str, pattern: &str) -> Value {
    json!({ "name": format!("{scope}.rheum"), "match": pattern })
}

/// A rule with a scope for each group of its pattern.
fn parts(scopes: &[&str], pattern: &str) -> Value {
    let capture =
        |(scope, group): (_, u8)| (group.to_string(), json!({ "name": format!("{scope}.rheum") }));
    json!({ "match": pattern, "captures": scopes.iter().zip(1..).map(capture).collect::<Value>() })
}

fn line_starts() -> Vec<Value> {
    let holders =
        ["game \"\"", "room r", "object o", "verb v \"\"", "costume c", "interface i", "menu"];
    let declarations = offered_in("?");
    let properties = holders.map(|holder| offered_in(&format!("{holder} {{ ? }}"))).concat();
    let properties = properties
        .iter()
        .filter(|it| !declarations.contains(it) && !KEYWORDS.contains(&it.as_str()));
    let (storage, actions) = ("storage.type", commands(|it| !it.is_query()));
    let at_start =
        |scopes: &[&str], pattern: String| parts(scopes, &format!("{LINE_START}{pattern}"));
    vec![
        at_start(
            &[storage, "support.constant.event"],
            format!(r"(on)\s+{}", any_of(Event::VARIANTS)),
        ),
        at_start(&[storage, "entity.name.function"], format!(r"(script|dialogue)\s+({NAME})")),
        at_start(&[storage, "variable.other"], format!(r"(variable|constant|local)\s+({NAME})")),
        at_start(
            &[storage, "entity.name.type"],
            format!(r"{}{NOT_ASSIGNED}(?:\s+({NAME}))?", any_of(&declarations)),
        ),
        at_start(
            &["keyword.control", "support.function.command"],
            format!(r"(?:(meanwhile)\s+)?{actions}"),
        ),
        at_start(
            &["support.type.property-name"],
            format!("{}{NOT_ASSIGNED}", any_of(properties.map(String::as_str).chain(["in"]))),
        ),
    ]
}

fn values() -> Vec<Value> {
    let engines = Kind::VARIANTS.iter().flat_map(|kind| kind.names(&Program::default()));
    let colours = Rgbi::VARIANTS.iter().map(Rgbi::to_string);
    let colours = colours.flat_map(|name| [name.replace("grey", "gray"), name]);
    let links = Command::all().flat_map(Command::parameters).filter_map(|it| it.word);
    let links = (links.chain(UNLISTED_LINKS).map(String::from))
        .chain(asked_for())
        .chain(offered_in("room r { box b 0,0 ? }"))
        .chain(offered_in("interface i { button 0,0 1,1 ? }"))
        .filter(|word| word == "to" || !KEYWORDS.contains(&word.as_str()));
    // These are common names for things too, so they count only before what they take.
    let before_text = offered_in("interface i { button 0,0 1,1 menu ? }")
        .into_iter()
        .chain(offered_in("object o { state s ? }"));
    vec![
        rule("constant.other.color", r"#\h{6}(?![\p{L}\p{N}_])"),
        rule("comment.line.number-sign", "#.*$"),
        json!({ "include": "#text" }),
        rule("constant.numeric", r"-?\d+(?:\.\d+)?%?"),
        rule("keyword.other.unit", &any_of(SECONDS.into_iter().chain(TICKS))),
        rule("constant.language", &any_of(LITERALS)),
        rule("keyword.operator.word", &any_of(OPERATORS)),
        rule("keyword.other.link", &any_of(links)),
        rule("keyword.other.link", &format!(r#"{}(?=\s+(?:"|pixels))"#, any_of(before_text))),
        rule("keyword.control", &any_of(KEYWORDS)),
        rule("support.function.query", &commands(Command::is_query)),
        rule("support.constant.color", &any_of(colours)),
        rule("support.constant", &any_of(engines)),
        rule("variable.language", &any_of([super::declare::ME, "other", "the-verb"])),
        // Taking a name whole keeps the rules above from matching its later parts.
        rule("meta.name", NAME),
        rule("keyword.operator", "[-+<>]=?|[*/]"),
        rule("punctuation.separator", "[,;]"),
    ]
}

fn grammar() -> Value {
    let scoped = |scope: &str| json!({ "0": { "name": format!("{scope}.rheum") } });
    let value_in_text = json!({
        "name": "meta.embedded.line.rheum",
        "begin": r"\{",
        "end": r"\}|$",
        "beginCaptures": scoped("punctuation.section.embedded.begin"),
        "endCaptures": scoped("punctuation.section.embedded.end"),
        "patterns": [{ "include": "#value" }],
    });
    json!({
        "comment": "Made by the test in script/src/grammar.rs. Change that, and not this.",
        "name": "rheum",
        "scopeName": "source.rheum",
        "fileTypes": [super::EXTENSION],
        "patterns": [{ "include": "#line-start" }, { "include": "#value" }],
        "repository": {
            "line-start": { "patterns": line_starts() },
            "value": { "patterns": values() },
            "text": {
                "name": "string.quoted.double.rheum",
                "begin": "\"",
                "end": "\"|$",
                "patterns": [rule("constant.character.escape", r#"\\[n"{\\]"#), value_in_text],
            },
        },
    })
}

#[test]
fn the_editors_grammar_has_the_words_of_the_language() {
    let path = project_path("editor/rheum.tmLanguage.json");
    let expected = format!("{:#}\n", grammar());
    if std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
        std::fs::write(&path, &expected).unwrap();
    }
    let found = std::fs::read_to_string(path).unwrap();
    assert!(found.lines().eq(expected.lines()), "run `INSTA_UPDATE=always cargo test grammar`");
}
