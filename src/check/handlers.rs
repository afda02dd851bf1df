//! Handlers for sentences that the player can never make.

use std::collections::BTreeMap;

use super::finding::{Fault, Finding};
use super::flow::Flow;
use super::subject::{Subject, thing_in_words};
use rheum_engine::game::Name;
use rheum_engine::game::program::{Handler, Partner};
use rheum_engine::world::commands::Kind;

pub(super) fn check(flow: &Flow) -> Vec<Finding> {
    let (program, mut findings) = (flow.program, Vec::new());
    for (name, thing) in program.things.iter().filter(|(name, _)| flow.appears(name)) {
        // One block may answer several sentences, and is dead only if none of them can be made.
        let mut by_routine = BTreeMap::<_, Vec<_>>::new();
        for handler in &thing.handlers {
            by_routine.entry(handler.routine).or_default().push(obstacle(flow, name, handler));
        }
        for (routine, obstacles) in by_routine {
            let all = obstacles.into_iter().collect::<Option<Vec<_>>>();
            let Some((why, help)) = all.and_then(|all| all.into_iter().next()) else { continue };
            findings.push(Finding::new(
                Fault::DeadHandler,
                Subject::Line(routine, program.routine(routine).map_or(0, |it| it.line_at(0))),
                format!(
                    "this handler of {} never runs, since {why}",
                    thing_in_words(program, name)
                ),
                help,
            ));
        }
    }
    findings
}

/// Why the player cannot make a handler's sentence, and what would mend that.
fn obstacle(flow: &Flow, thing: &Name, handler: &Handler) -> Option<(String, &'static str)> {
    let program = flow.program;
    let (Some(verb), Partner::Named(_) | Partner::Anything) = (&handler.verb, &handler.partner)
    else {
        return None;
    };
    // A script can make any sentence.
    if flow.given_as(Kind::Verb).contains(verb) {
        return None;
    }
    if program.verbs.get(verb)?.link.is_none() {
        let why = format!("the verb `{verb}` takes no second thing");
        return Some((why, "give the verb a `link`, or use another verb"));
    }
    let Partner::Named(other) = &handler.partner else { return None };
    if !flow.appears(other) {
        return None;
    }
    let carried: Vec<_> =
        [thing, other].into_iter().filter(|it| flow.carried().contains(*it)).collect();
    let acts_alone = |name: &&Name| {
        let mut handlers = program.things.get(*name).into_iter().flat_map(|it| &it.handlers);
        handlers.any(|it| it.verb == handler.verb && it.partner == Partner::Alone)
    };
    match carried[..] {
        [] => Some((
            format!("neither it nor `{other}` is ever carried"),
            "let the player pick one of them up",
        )),
        [first, ..] if carried.iter().all(acts_alone) => Some((
            format!("`{verb} {first}` is answered before a second thing can be chosen"),
            "remove the handler for that verb alone",
        )),
        _ => None,
    }
}
