//! What Lua asks about places and inputs, and what it reads that a search does not follow.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::PlaceTest;
use super::graph::Node;
use super::state::{Followed, asks_of_box, aspect_read};
use super::survey::{Findings, steps_of};
use super::suspects::{Doubt, Suspect};
use rheum_engine::game::lua::tokens::Token;
use rheum_engine::game::program::Event;
use rheum_engine::game::{Name, Operator, Program};
use rheum_engine::world::commands::{Answer, Attribute, Command, STANDS_IN, StatePart, X_OF, Y_OF};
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

/// The words by which Lua takes a text apart.
const TEXT_WORDS: [&str; 9] =
    ["byte", "find", "gmatch", "gsub", "lower", "match", "sub", "tonumber", "upper"];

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
    let is_placed = |it| matches!(aspect_read(it), None | Some(Aspect::Position | Aspect::Facing));
    let has_areas = asks_of_box(query) || [STANDS_IN, X_OF, Y_OF].contains(query);
    query.reads.iter().all(is_known)
        && query.answer() != Some(Answer::Inventory)
        && query
            .attributes_read()
            .all(|(_, it)| !is_placed(it) || has_areas && it != Attribute::Walk)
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
    let hears =
        |event| program.listeners.iter().any(|it| it.event == event && program.is_lua(it.routine));
    let joins_texts =
        tokens.contains(&Token::Symbol("..")) || tokens.contains(&Token::Word("concat"));
    for text in tokens.iter().filter_map(|it| it.text()) {
        if text.chars().count() == 1 || joins_texts && hears(Event::Key) && !text.contains(' ') {
            findings.lua_keys.extend(text.chars());
        }
    }
    let mut read = Vec::new();
    for (index, &(line, token)) in code.iter().enumerate().skip(1) {
        let Token::Word(word) = token else { continue };
        let queries: Vec<_> =
            commands_in(&tokens[index - 1..=index]).filter(|it| it.is_query()).collect();
        let is_typing = commands_in(&tokens[index - 1..=index])
            .any(|it| it.writes.contains(&StatePart::Typing));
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
            None if TEXT_WORDS.contains(&word) && hears(Event::Key) => {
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
        read.extend(what.map(|what| {
            findings.suspect(Suspect::certain(Doubt { file: file.into(), line, what }))
        }));
    }
    findings.graph.depend(Node::Puzzle, read);
}
