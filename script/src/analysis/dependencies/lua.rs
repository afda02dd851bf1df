//! What can be told of Lua from its words alone. Nearly all that it mentions may bear on a puzzle.
//! The exception is a function that plainly only talks and counts, as for a running joke.

use std::collections::BTreeSet;

use super::{Graph, Node};
use rheum_engine::game::lua::tokens::{Token, tokens};
use rheum_engine::game::{Name, Program, RoutineId};
use rheum_engine::world::commands::Command;
use rheum_engine::world::lua::lua_name;
use rheum_engine::world::{Aspect, Fact};

/// A Lua dialogue's choices are a table, which may be made as it runs.
pub(super) const MAX_CHOICES: usize = 32;

const HARMLESS: [&str; 38] = [
    "and",
    "break",
    "do",
    "else",
    "elseif",
    "end",
    "false",
    "for",
    "function",
    "if",
    "in",
    "local",
    "nil",
    "not",
    "or",
    "repeat",
    "return",
    "then",
    "true",
    "until",
    "while",
    "story",
    "string",
    "format",
    "tostring",
    "ipairs",
    "say",
    "narrate",
    "meanwhile",
    "sleep_for",
    "break_here",
    "seconds",
    "wait_for",
    "start_sound",
    "do_animation",
    "stop_animation",
    "log",
    "print",
];

/// The words by which Lua reads what is not followed unless a puzzle needs it.
const READERS: [(Aspect, &[&str]); 3] = [
    (Aspect::Position, &["x", "y", "position", "box", "footstep", "distance_from"]),
    (Aspect::Facing, &["facing"]),
    (Aspect::Label, &["label"]),
];

fn variable(field: &str) -> Node {
    Node::Fact(Fact::Variable(field.replace('_', "-").as_str().into()))
}

/// Each `story.x`, with the token after it.
fn mentions<'a>(code: &'a [Token]) -> impl Iterator<Item = (&'a str, Token<'a>)> {
    code.windows(4).filter_map(|it| match *it {
        [Token::Word("story"), Token::Symbol("."), Token::Word(field), after] => {
            Some((field, after))
        }
        _ => None,
    })
}

/// Whether a function can change nothing but its own locals and `story`, and returns nothing.
fn only_talks(code: &[Token], program: &Program) -> bool {
    let (mut locals, mut is_declaring) = (BTreeSet::new(), false);
    let is_known = |word: &str| {
        HARMLESS.contains(&word)
            || program.things.contains_key(word.replace('_', "-").as_str())
            || Command::all().any(|it| it.is_query() && lua_name(it.name()) == word)
    };
    (0..code.len()).all(|place| {
        let (before, after) = (&code[..place], code.get(place + 1).copied());
        let is_set = after == Some(Token::Symbol("="));
        match code[place] {
            Token::Word("local" | "for" | "function") => is_declaring = true,
            Token::Word("in") | Token::Symbol("=" | ")") => is_declaring = false,
            Token::Word("return") => {
                return matches!(after, Some(Token::Word("end" | "else" | "elseif")));
            }
            Token::Word(_) if matches!(before, [.., Token::Word("story"), Token::Symbol(".")]) => {}
            Token::Word(word)
                if is_declaring
                    && !matches!(before.last(), Some(Token::Word(it)) if locals.contains(it)) =>
            {
                locals.insert(word);
            }
            Token::Word(word) => {
                is_declaring = false;
                let is_local = locals.contains(word)
                    && !matches!(before.last(), Some(Token::Symbol("." | ":")));
                return is_local || is_known(word) && !is_set;
            }
            Token::Symbol("]") => return !is_set,
            _ => {}
        }
        true
    })
}

/// Gives the keys that a listener may be looking for.
pub(super) fn add_rules(graph: &mut Graph, program: &Program) -> BTreeSet<char> {
    let Some(lua) = &program.lua else { return BTreeSet::new() };
    let (mut rest, mut talkers) = (Vec::new(), BTreeSet::<RoutineId>::new());
    for (file, text) in &lua.files {
        let mut code: Vec<_> = tokens(text).collect();
        for (&id, &[first, last]) in lua
            .functions
            .iter()
            .filter(|(id, _)| program.routine(**id).is_some_and(|it| it.file == *file))
        {
            let Some(start) = code.iter().position(|it| *it == (first, Token::Word("function")))
            else {
                continue;
            };
            let end = code.partition_point(|(line, _)| *line <= last).max(start);
            let body: Vec<_> = code[start..end].iter().map(|(_, token)| *token).collect();
            if only_talks(&body, program) && !indexes_story(&body) {
                let reads = || mentions(&body).map(|(field, _)| variable(field));
                for (field, _) in
                    mentions(&body).filter(|(_, after)| matches!(after, Token::Symbol("=" | ",")))
                {
                    graph.depend(
                        variable(field),
                        reads()
                            .chain([Node::Runs(id), Node::Chance(id)])
                            .chain(read_aspects(&body, program)),
                    );
                }
                graph.depend(Node::Branch, reads());
                talkers.insert(id);
                code.drain(start..end);
            }
        }
        rest.extend(code.into_iter().map(|(_, token)| token).chain([Token::Symbol(";")]));
    }

    let is_read = |name: &&Name| {
        let field = lua_name(name.as_str());
        indexes_story(&rest)
            || mentions(&rest).any(|(it, after)| it == field && after != Token::Symbol("="))
    };
    let variables =
        program.variables.keys().filter(is_read).map(|it| Node::Fact(Fact::Variable(it.clone())));
    let doers = lua.functions.keys().filter(|id| !talkers.contains(id));
    let aspects = [Aspect::Room, Aspect::State, Aspect::Region, Aspect::Leader];
    let has = |word| rest.contains(&Token::Word(word));
    let asks_after_tasks = ["is_running", "tasks", "wait_for_script"].into_iter().any(has);
    let scripts = program.scripts.values().flat_map(|script| {
        [Node::Returned(script.routine), Node::Ends(script.routine)]
            .into_iter()
            .chain(asks_after_tasks.then_some(Node::Runs(script.routine)))
    });
    let facts =
        [Fact::Lua].into_iter().chain(has("is_playing").then_some(Fact::Music)).map(Node::Fact);
    graph.depend(
        Node::Puzzle,
        variables.chain(scripts).chain(facts).chain(read_aspects(&rest, program)),
    );
    graph.depend(Node::Puzzle, doers.flat_map(|&id| [Node::Runs(id), Node::Chance(id)]));
    graph.depend(
        Node::Puzzle,
        program.things.keys().flat_map(|thing| aspects.map(|it| super::of(thing, it))),
    );
    rest.iter().filter_map(|token| token.text()?.parse().ok()).collect()
}

/// Whether `story` is used in any way but `story.x`, so that any variable may be meant.
fn indexes_story(code: &[Token]) -> bool {
    code.windows(2).any(|it| it[0] == Token::Word("story") && it[1] != Token::Symbol("."))
}

fn read_aspects<'a>(code: &'a [Token], program: &'a Program) -> impl Iterator<Item = Node> {
    let is_read = |stem: &&str| {
        code.windows(2).any(|it| match *it {
            [before, Token::Word(word)] => {
                word.strip_suffix("_of") == Some(stem)
                    || word == *stem && (before == Token::Symbol(".") || word.contains('_'))
            }
            _ => false,
        })
    };
    let aspects = READERS.into_iter().filter(move |(_, stems)| stems.iter().any(is_read));
    aspects.flat_map(|(aspect, _)| program.things.keys().map(move |thing| super::of(thing, aspect)))
}
