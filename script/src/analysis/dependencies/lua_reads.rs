//! What Lua asks about places and inputs, and what it reads that a search does not follow.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::PlaceTest;
use super::graph::Node;
use super::state::{Followed, asks_of_box, aspect_read};
use super::survey::{Findings, steps_of};
use super::suspects::{Doubt, FOLLOWER_DOUBT, Suspect};
use rheum_engine::game::lua::tokens::Token;
use rheum_engine::game::program::Event;
use rheum_engine::game::{Name, Operator, Program};
use rheum_engine::world::commands::{
    Answer, Attribute, CAMERA, Command, Effect, FADE, MESSAGE, STANDS_IN, StatePart, X_OF, Y_OF,
};
use rheum_engine::world::lua::lua_name;
use rheum_engine::world::tools::Aspect;

/// The commands that authors can call, each with its name in Lua.
pub(super) static COMMANDS: LazyLock<Vec<(String, &Command)>> = LazyLock::new(|| {
    Command::all().filter(|it| !it.is_internal()).map(|it| (lua_name(it.name()), it)).collect()
});

/// The commands that some code may call: by name, or for a query such as `x_of`, as a field `.x`.
pub(super) fn commands_in(code: &[Token]) -> impl Iterator<Item = &'static Command> {
    let is_called = move |name: &str| {
        let field = name.strip_suffix("_of");
        code.windows(2).any(|it| match *it {
            [before, Token::Word(word)] => {
                word == name || before == Token::Symbol(".") && Some(word) == field
            }
            _ => false,
        })
    };
    COMMANDS.iter().filter(move |(name, _)| is_called(name)).map(|(_, command)| *command)
}

/// The same code, with each field that is a query written as `.label` and not as `["label"]`.
pub(super) fn with_plain_fields(mut code: Vec<(u32, Token)>) -> Vec<(u32, Token)> {
    for index in (0..code.len().saturating_sub(2)).rev() {
        let [(line, Token::Symbol("[")), (_, key), (_, Token::Symbol("]")), ..] = code[index..]
        else {
            continue;
        };
        let mut fields = COMMANDS.iter().filter_map(|(name, _)| name.strip_suffix("_of"));
        if let Some(field) = key.text().and_then(|key| fields.find(|it| *it == key)) {
            code.splice(
                index..index + 3,
                [Token::Symbol("."), Token::Word(field)].map(|it| (line, it)),
            );
        }
    }
    code
}

pub(super) fn is_wait_for(command: &Command) -> bool {
    command.may_wait() && command.reads.iter().any(|it| matches!(it, StatePart::Script(_)))
}

/// Whether to read an attribute is to ask about a place, or about something that is not followed.
pub(super) fn is_of_place(attribute: Attribute) -> bool {
    matches!(aspect_read(attribute), None | Some(Aspect::Position | Aspect::Facing))
}

/// The name that the call or the field at `index` is about, as in `x_of(ann)`, `ann.x` or `ann:follow(`.
fn subject_at(tokens: &[Token], index: usize) -> Option<Name> {
    let subject = match (&tokens[..index], &tokens[index + 1..]) {
        ([.., subject, Token::Symbol("." | ":")], _)
        | (
            _,
            [Token::Symbol("("), subject, Token::Symbol(")" | ","), ..]
            | [subject @ Token::Text(_), ..],
        ) => *subject,
        _ => return None,
    };
    let spelt = subject.text().unwrap_or_else(|| subject.spelling().into());
    Some(spelt.replace('_', "-").as_str().into())
}

/// The keys that Lua may be looking for: in its texts, as fields of a table, and as numbers.
fn keys_in(tokens: &[Token]) -> BTreeSet<char> {
    let has = |words: &[&str]| tokens.iter().any(|it| words.contains(&it.spelling()));
    let (joins_texts, mut keys) = (has(&["..", "concat"]), BTreeSet::new());
    keys.extend(('0'..='9').filter(|_| {
        has(&["tostring", "format"])
            || tokens.windows(2).any(|it| {
                it[0].text().is_some_and(|it| it.is_empty()) && it[1] == Token::Symbol("..")
            })
    }));
    for (before, token, after) in tokens.windows(3).map(|it| (it[0], it[1], it[2])) {
        let is_ordered =
            [before, after].iter().any(|it| matches!(it, Token::Symbol("<" | "<=" | ">" | ">=")));
        match (before, token, token.text()) {
            (Token::Symbol("." | ":" | "{" | "," | ";"), Token::Word(field), _)
                if field.len() == 1 && matches!(after, Token::Symbol("=" | "(")) && has(&["["]) =>
            {
                keys.extend(field.chars());
            }
            (.., Some(text)) if is_ordered => {
                let codes = text
                    .chars()
                    .take(1)
                    .map(u32::from)
                    .flat_map(|it| it.saturating_sub(1)..=it + 1);
                keys.extend(codes.filter_map(char::from_u32).filter(|it| !it.is_control()));
            }
            (.., Some(text)) if text.chars().count() == 1 || joins_texts && !text.contains(' ') => {
                keys.extend(text.chars());
            }
            _ => {}
        }
    }
    keys
}

fn hears_keys(program: &Program) -> bool {
    program.listeners.iter().any(|it| it.event == Event::Key && program.is_lua(it.routine))
}

/// Notes the keys that a whole file may look for. A function that only counts may look for one too.
pub(super) fn add_keys(findings: &mut Findings, program: &Program, code: &[(u32, Token)]) {
    if hears_keys(program) {
        let tokens: Vec<_> = code.iter().map(|it| it.1).chain([Token::Symbol(";")]).collect();
        findings.lua_keys.extend(keys_in(&tokens));
    }
}

/// The words by which Lua takes a text apart.
const TEXT_WORDS: [&str; 10] =
    ["byte", "char", "find", "gmatch", "gsub", "lower", "match", "sub", "tonumber", "upper"];

/// The tests in `x > 200` or `y_of(ann) <= 90`, where `code` begins with the word for the coordinate.
fn place_tests(code: &[Token]) -> Option<Vec<PlaceTest>> {
    let (word, rest) = match code {
        [Token::Word(word), Token::Symbol("("), Token::Word(_), Token::Symbol(")"), rest @ ..]
        | [Token::Word(word), rest @ ..] => (*word, rest),
        _ => return None,
    };
    let [Token::Symbol(symbol), Token::Number(limit), after @ ..] = rest else { return None };
    let operator = match *symbol {
        "<" | ">=" => Operator::Less,
        ">" | "<=" => Operator::More,
        "==" | "~=" => Operator::Is,
        _ => return None,
    };
    let test = if word.starts_with('x') { PlaceTest::LeftOf } else { PlaceTest::Above };
    let is_whole = matches!(after.first(), None | Some(Token::Word(_) | Token::Symbol(")")));
    Some(
        steps_of(operator, limit.parse().ok().filter(|_| is_whole)?)
            .into_iter()
            .map(test)
            .collect(),
    )
}

fn is_followed(query: &Command) -> bool {
    let is_known = |&part: &StatePart| match Followed::of(part) {
        Followed::No => part == StatePart::Random,
        _ => {
            part != StatePart::Camera
                && (part != StatePart::Saves || query.parameters().count() == 0)
        }
    };
    let has_areas = asks_of_box(query) || [STANDS_IN, X_OF, Y_OF].contains(query);
    query.reads.iter().all(is_known)
        && query.answer() != Some(Answer::Inventory)
        && query
            .attributes_read()
            .all(|(_, it)| !is_of_place(it) || has_areas && it != Attribute::Walk)
}

/// What a command depends on because of whom it is about. A `subject` that the game does not declare
/// is a variable, which may hold any.
fn subject_reads(
    findings: &mut Findings,
    program: &Program,
    command: &Command,
    subject: Option<Name>,
    doubt: impl Fn(&str) -> Doubt + Copy,
) -> Vec<Node> {
    let message = Name::from(MESSAGE);
    let all = || {
        program
            .things
            .keys()
            .chain(program.scripts.keys())
            .chain(program.sounds.keys())
            .chain([&message])
    };
    let known = subject.filter(|name| {
        all().any(|it| it == name)
            || [CAMERA, FADE].contains(&name.as_str())
            || program.films.contains_key(name)
    });
    let meant = all().filter(|&it| known.as_ref().is_none_or(|name| name == it));
    let actors = meant.clone().filter(|it| program.actors.contains(it)).cloned();
    if command.effect() == Effect::Follow {
        findings.followers.extend(actors.map(|it| (it, doubt(FOLLOWER_DOUBT))));
        Vec::new()
    } else if is_wait_for(command) {
        let ends = |it: &Name| {
            [vec![Node::Busy(it.clone())], findings.end_of(it, program, doubt)].concat()
        };
        meant.flat_map(ends).collect()
    } else {
        let asks_where =
            command.is_query() && command.attributes_read().any(|it| is_of_place(it.1));
        actors.filter(|_| asks_where).map(Node::Led).collect()
    }
}

/// `code` is that of a file which may bear on a puzzle, with each token's line.
pub(super) fn add(
    findings: &mut Findings,
    program: &Program,
    players: &BTreeSet<Name>,
    file: &str,
    code: &[(u32, Token)],
) {
    let tokens: Vec<_> = code.iter().map(|it| it.1).collect();
    let mut read = Vec::new();
    for (index, &(line, token)) in code.iter().enumerate().skip(1) {
        let Token::Word(word) = token else { continue };
        let commands: Vec<_> = commands_in(&tokens[index - 1..=index]).collect();
        let doubt = |what: &str| Doubt { file: file.into(), line, what: what.into() };
        for command in &commands {
            read.extend(subject_reads(
                findings,
                program,
                command,
                subject_at(&tokens, index),
                doubt,
            ));
        }
        // A count does not depend on the order of what is counted.
        let is_counted = matches!(
            tokens[..index],
            [.., Token::Symbol("#")] | [.., Token::Symbol("#"), Token::Word(_), Token::Symbol(".")]
        );
        let is_judged = |it: &&Command| {
            it.is_query() && !(is_counted && it.answer() == Some(Answer::Inventory))
        };
        let queries: Vec<_> = commands.iter().copied().filter(is_judged).collect();
        let is_typing = commands.iter().any(|it| it.writes.contains(&StatePart::Typing));
        let is_coordinate = queries.iter().any(|it| [X_OF, Y_OF].contains(it));
        let before = &tokens[..index.saturating_sub(if word.len() == 1 { 2 } else { 0 })];
        let is_alone =
            !matches!(before.last(), Some(Token::Symbol("+" | "-" | "*" | "/" | "//" | "%")));
        let tests = place_tests(&tokens[index..]).filter(|_| is_coordinate && is_alone);
        let what = match queries.iter().find(|it| !is_followed(it)) {
            Some(query) => Some(format!("what `{}` gives is not followed", query.name())),
            None if is_coordinate && tests.is_none() && !players.is_empty() => {
                Some("this may depend on the very pixel that the player stands on or clicks".into())
            }
            None if is_typing => Some("Lua may do anything with a typed text".into()),
            None if TEXT_WORDS.contains(&word) && hears_keys(program) => {
                Some("this may take a key apart, and so look for any key".into())
            }
            None => None,
        };
        read.extend(tests.into_iter().flatten().map(Node::Test));
        read.extend(
            queries
                .iter()
                .any(|it| it.reads.contains(&StatePart::Boxes))
                .then_some(Node::Test(PlaceTest::Box)),
        );
        read.extend(what.map(|what| findings.suspect(Suspect::certain(doubt(&what)))));
    }
    findings.graph.depend(Node::Puzzle, read);
}
