//! What can be told of Lua from its words alone. Nearly all that it mentions may bear on a puzzle.
//! The exception is a function that plainly only talks and counts, as for a running joke.

use std::collections::BTreeSet;

use super::graph::{Graph, Node, of};
use super::lua_reads::{self, COMMANDS, commands_in};
use super::state::{Followed, aspect_read, aspects_written};
use super::survey::Findings;
use rheum_engine::game::lua::tokens::{Token, tokens};
use rheum_engine::game::{Name, Program, RoutineId};
use rheum_engine::world::commands::{Answer, Attribute, Command, Effect, Kind, StatePart};
use rheum_engine::world::lua::lua_name;
use rheum_engine::world::tools::{Aspect, Fact};

/// The words of Lua and its library that can change no puzzle. A loop that may never end could.
const HARMLESS: [&str; 26] = [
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
    "return",
    "then",
    "true",
    "story",
    "string",
    "format",
    "tostring",
    "ipairs",
    "meanwhile",
    "seconds",
    "print",
];

/// The aspects of every thing that bear on the puzzle in any game with Lua. The engine's own rules
/// add the owner and whether it is touchable.
const ALWAYS_FOLLOWED: [Aspect; 4] = [Aspect::Room, Aspect::State, Aspect::Region, Aspect::Leader];

/// Whether a command writes nothing that a search follows, except that it may cut a walk short; asks
/// only of what is always followed, or of chance; and cannot wait for ever.
fn is_harmless(command: &Command) -> bool {
    let is_plain = |part: &StatePart| match *part {
        StatePart::Of(_, attributes) => !attributes.iter().copied().any(lua_reads::is_of_place),
        other => matches!(other, StatePart::CurrentRoom | StatePart::Player | StatePart::Random),
    };
    let is_plain_query =
        command.reads.iter().all(is_plain) && command.answer() != Some(Answer::Inventory);
    let is_unfollowed = |&part| matches!(Followed::of(part), Followed::ByAspect | Followed::No);
    let is_cosmetic = |(_, it)| it == Attribute::Walk || aspects_written(it).is_empty();
    command.effect() != Effect::Walk
        && (is_plain_query || !command.is_query())
        && !lua_reads::is_wait_for(command)
        && command.writes.iter().all(is_unfollowed)
        && command.attributes_written().all(is_cosmetic)
}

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
        let mut forms = COMMANDS.iter().filter(|(name, _)| name == word).peekable();
        HARMLESS.contains(&word)
            || program.things.contains_key(word.replace('_', "-").as_str())
            || forms.peek().is_some() && forms.all(|(_, command)| is_harmless(command))
    };
    let calls_itself = matches!(code, [_, name @ Token::Word(_), rest @ ..] if rest.contains(name));
    !calls_itself
        && (0..code.len()).all(|index| {
            let (before, after) = (&code[..index], code.get(index + 1).copied());
            let is_set = after == Some(Token::Symbol("="));
            match code[index] {
                Token::Word("local" | "for" | "function") => is_declaring = true,
                Token::Word("in") | Token::Symbol("=" | ")") => is_declaring = false,
                Token::Word("return") => {
                    return matches!(after, Some(Token::Word("end" | "else" | "elseif")));
                }
                Token::Word(_)
                    if matches!(before, [.., Token::Word("story"), Token::Symbol(".")]) => {}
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

/// Adds what a function that only talks depends on.
fn add_talker(graph: &mut Graph, id: RoutineId, body: &[Token], program: &Program) {
    let reads = || mentions(body).map(|(field, _)| variable(field));
    for (field, _) in mentions(body).filter(|(_, after)| matches!(after, Token::Symbol("=" | ",")))
    {
        graph.depend(
            variable(field),
            reads().chain([Node::Runs(id), Node::Draw((id, 0))]).chain(read_aspects(body, program)),
        );
    }
    let written = commands_in(body).flat_map(Command::attributes_written);
    let aspects = written.flat_map(|(_, attribute)| match attribute {
        Attribute::Animation => &[Aspect::Position],
        other => aspects_written(other),
    });
    for &aspect in aspects {
        let causes = reads().chain([Node::Runs(id), Node::Draw((id, 0))]);
        graph.depend(Node::OfSomething(aspect), causes);
    }
    graph.depend(Node::Branch, reads());
    graph.depend(Node::Pace, reads().chain(read_aspects(body, program)));
}

/// Adds what a game's Lua depends on to the graph.
pub(super) fn add_rules(findings: &mut Findings, program: &Program, players: &BTreeSet<Name>) {
    let Some(lua) = &program.lua else { return };
    let (mut rest, mut talkers) = (Vec::new(), BTreeSet::<RoutineId>::new());
    for (file, text) in &lua.files {
        let mut code = lua_reads::with_plain_fields(tokens(text).collect());
        lua_reads::add_keys(findings, program, &code);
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
                add_talker(&mut findings.graph, id, &body, program);
                talkers.insert(id);
                code.drain(start..end);
            }
        }
        lua_reads::add(findings, program, players, file, &code);
        rest.extend(code.into_iter().map(|(_, token)| token).chain([Token::Symbol(";")]));
    }

    if commands_in(&rest).any(|it| {
        it.writes.iter().any(|it| matches!(it, StatePart::Music | StatePart::Effects))
            && it.index_of(Kind::Sound).is_some()
            || it.effect() == Effect::Stop
    }) {
        findings.effects.insert(None);
    }
    let graph = &mut findings.graph;
    let is_read = |name: &&Name| {
        let field = lua_name(name.as_str());
        indexes_story(&rest)
            || mentions(&rest).any(|(it, after)| it == field && after != Token::Symbol("="))
    };
    let variables =
        program.variables.keys().filter(is_read).map(|it| Node::Fact(Fact::Variable(it.clone())));
    let doers = lua.functions.keys().filter(|id| !talkers.contains(id));
    let has = |word| rest.contains(&Token::Word(word));
    let queries = commands_in(&rest).filter(|it| it.is_query());
    let asked: BTreeSet<_> =
        queries.flat_map(|it| it.reads.iter().chain(it.writes)).copied().collect();
    let asks_after_tasks = ["tasks", "wait_for_script"].into_iter().any(has)
        || asked.iter().any(|it| matches!(it, StatePart::Script(_) | StatePart::Tasks));
    let scripts = program.scripts.values().flat_map(|script| {
        [Node::Returned(script.routine), Node::Ends(script.routine)].into_iter().chain(
            [Node::Runs, Node::Alive]
                .map(|it| it(script.routine))
                .into_iter()
                .filter(|_| asks_after_tasks),
        )
    });
    let facts = asked.iter().filter_map(|&part| match Followed::of(part) {
        Followed::As(node) => Some(node),
        _ => None,
    });
    let captions = program.captions.keys().filter(|_| asked.contains(&StatePart::Captions));
    let panels = program.panels.keys().filter(|_| asked.contains(&StatePart::Panels));
    let named = captions.cloned().map(Fact::Caption).chain(panels.cloned().map(Fact::Panel));
    let requests = commands_in(&rest).filter(|it| it.writes.contains(&StatePart::Host));
    let hosted = requests.flat_map(|it| it.reads).filter_map(|part| match part {
        StatePart::Saves => Some(Fact::Saves),
        StatePart::Checkpoint => Some(Fact::Checkpoint),
        _ => None,
    });
    let facts = facts.chain(named.chain(hosted).map(Node::Fact));
    graph.depend(
        Node::Puzzle,
        variables.chain(scripts).chain(facts).chain(read_aspects(&rest, program)),
    );
    let written: Vec<_> = commands_in(&rest).flat_map(Command::attributes_written).collect();
    for (attribute, aspect) in [
        (Attribute::Speed, Aspect::Speed),
        (Attribute::Scale, Aspect::Speed),
        (Attribute::Costume, Aspect::Costume),
    ] {
        let actors = program.actors.iter().filter(|_| written.iter().any(|it| it.1 == attribute));
        graph.depend(Node::Pace, actors.map(|it| of(it, aspect)));
    }
    graph.depend(Node::Puzzle, doers.flat_map(|&id| [Node::Runs(id), Node::Draw((id, 0))]));
    graph.depend(
        Node::Puzzle,
        program.things.keys().flat_map(|thing| ALWAYS_FOLLOWED.map(|it| of(thing, it))),
    );
}

/// Whether `story` is used in any way but `story.x`, so that any variable may be meant.
fn indexes_story(code: &[Token]) -> bool {
    code.windows(2).any(|it| it[0] == Token::Word("story") && it[1] != Token::Symbol("."))
}

/// The aspects, of every thing, that some code asks about and that are not followed anyway.
fn read_aspects(code: &[Token], program: &Program) -> Vec<Node> {
    let read = commands_in(code).filter(|it| it.is_query()).flat_map(Command::attributes_read);
    let aspects: BTreeSet<_> = read
        .filter_map(|(_, attribute)| aspect_read(attribute))
        .filter(|it| *it != Aspect::Owner && !ALWAYS_FOLLOWED.contains(it))
        .collect();
    let of_things = |aspect| program.things.keys().map(move |thing| of(thing, aspect));
    aspects.into_iter().flat_map(of_things).collect()
}
