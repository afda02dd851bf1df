//! What may be written in code, by the table of commands.

use rheum_engine::game::{Game, Name, Program};
use rheum_engine::world::commands::{Answer, Command, Kind, Parameter};
use rheum_video::Rgbi;
use strum::VariantArray;

use super::context::{Context, name_at};
use super::{Completion, is_state_query, names};
use crate::declare::{Declared, animation_names};
use crate::lexer::{Token, TokenKind};
use crate::syntax::{KEYWORDS, statement_words};

const OPERATORS: [&str; 5] = ["is", "and", "or", "in", "mod"];

struct Offers<'a> {
    context: &'a Context,
    program: &'a Program,
    /// With the constants. The program has neither until its code is compiled.
    variables: Vec<&'a Name>,
    built: Option<&'a Game>,
    all: Vec<Completion>,
}

pub(super) fn completions(
    context: &Context,
    declared: &Declared,
    built: Option<&Game>,
) -> Vec<Completion> {
    let (program, variables) = (&declared.program, declared.values.keys().collect());
    let mut offers = Offers { context, program, variables, built, all: Vec::new() };
    let line = &context.line[..];
    match line {
        [] if !context.is_in_placeholder => offers.statement(),
        [only] if only.is("meanwhile") => offers.commands(Command::allows_meanwhile),
        [only] if only.is("local") || only.is("for") => {}
        [first, _, rest @ ..]
            if first.is("choice") && rest.iter().all(|it| it.is("once") || it.is("silently")) =>
        {
            offers.keywords(
                ["once", "silently", "if"]
                    .into_iter()
                    .filter(|word| rest.iter().all(|it| !it.is(word))),
            );
        }
        _ => offers.within(line),
    }
    offers.all
}

fn commands_named(token: &Token) -> Vec<&'static Command> {
    let word = token.as_word();
    word.iter().flat_map(|it| Command::named(it.as_str())).filter(|it| !it.is_internal()).collect()
}

/// The thing of the `state-of THING` with which these tokens end.
fn subject_of_state(tokens: &[Token]) -> Option<Name> {
    let [.., query, thing] = tokens else { return None };
    is_state_query(query.as_word()?.as_str()).then_some(thing.as_word()?.name)
}

/// The parameters that may come next after `arguments`, each with whether its linking word has been
/// written. `None` if the arguments are not for this form of the command.
fn next_parameters(command: &Command, arguments: &[Token]) -> Option<Vec<(Parameter, bool)>> {
    let parameters: Vec<_> = command.parameters().collect();
    let (mut next, mut is_linked, mut depth, mut goes_on) = (0, false, 0_usize, false);
    for token in arguments {
        let link =
            (next..parameters.len()).find(|&it| parameters[it].word.is_some_and(|it| token.is(it)));
        let is_unit = ["seconds", "second", "ticks", "%"].iter().any(|it| token.is(it));
        if let Some(link) = link.filter(|_| depth == 0 && !is_linked) {
            (next, is_linked) = (link, true);
        } else if token.is(")") || token.is("]") {
            depth = depth.checked_sub(1)?;
        } else if depth > 0 || is_unit {
            depth += usize::from(token.is("(") || token.is("["));
        } else if token.is("(") || token.is("[") || !matches!(token.kind, TokenKind::Symbol(_)) {
            depth += usize::from(token.is("(") || token.is("["));
            if !std::mem::take(&mut goes_on) {
                let parameter = parameters.get(next).filter(|it| is_linked || it.word.is_none())?;
                // A text cannot be the name that may be left out before it.
                let skips = parameter.is_optional
                    && parameter.kind != Kind::Text
                    && matches!(token.kind, TokenKind::Text(_));
                next += usize::from(parameter.kind != Kind::Values) + usize::from(skips);
                is_linked = false;
            }
        } else {
            goes_on = true;
        }
    }
    if depth > 0 || goes_on {
        return None;
    }
    let rest = parameters.get(next..)?;
    let count = if is_linked { 1 } else { rest.iter().take_while(|it| it.is_optional).count() + 1 };
    Some(rest.iter().take(count).map(|&it| (it, is_linked || it.word.is_none())).collect())
}

impl Offers<'_> {
    fn keywords<'w>(&mut self, words: impl IntoIterator<Item = &'w str>) {
        self.all.extend(words.into_iter().map(|it| Completion::Keyword(it.into())));
    }

    fn commands(&mut self, fits: impl Fn(&Command) -> bool) {
        self.all.extend(
            Command::all().filter(|it| !it.is_internal() && fits(it)).map(Completion::Command),
        );
    }

    fn variables(&mut self) {
        let declared = self.variables.iter().copied();
        self.all.extend(self.context.locals().chain(declared).cloned().map(Completion::Variable));
    }

    fn statement(&mut self) {
        let head = self.context.blocks.last().and_then(|it| name_at(&it.head, 0));
        match head.as_ref().map(Name::as_str) {
            Some("case") => self.keywords(["when", "otherwise"]),
            Some("dialogue") => self.keywords(["choice", "for"]),
            _ => {
                self.all.extend(names(Kind::Script, self.program, self.built));
                self.commands(|it| !it.is_query() || it.answer() == Some(Answer::StateOf));
                self.keywords(
                    statement_words().filter(|it| KEYWORDS.contains(it)).chain(["else", "choice"]),
                );
                self.variables();
            }
        }
    }

    fn within(&mut self, line: &[Token]) {
        let compared = line.iter().rposition(|it| !it.is("not")).filter(|&it| line[it].is("is"));
        let case =
            self.context.blocks.last().filter(|_| line.first().is_some_and(|it| it.is("when")));
        let subject = compared.map(|it| &line[..it]).or(case.map(|it| &it.head[..]));
        if let Some(thing) = subject.and_then(subject_of_state) {
            return self.value(Kind::State, Some(thing));
        }
        // The innermost command that is not yet whole is the one that the cursor is in.
        for (index, token) in line.iter().enumerate().rev() {
            let is_first = line[..index].iter().all(|it| it.is("meanwhile"));
            let forms = commands_named(token).into_iter().filter(|it| it.is_query() || is_first);
            let arguments = &line[index + 1..];
            let next: Vec<_> =
                forms.filter_map(|it| next_parameters(it, arguments)).flatten().collect();
            for &(parameter, is_linked) in &next {
                if is_linked {
                    self.value(parameter.kind, name_at(arguments, 0));
                } else {
                    self.keywords(parameter.word);
                }
            }
            if !next.is_empty() {
                return;
            }
        }
        let ends_in_value = line.last().is_some_and(|last| match last.kind {
            TokenKind::Word(_) => !KEYWORDS.iter().any(|it| last.is(it)),
            TokenKind::Symbol(symbol) => ")]%".contains(symbol),
            _ => true,
        });
        self.keywords(OPERATORS.into_iter().filter(|_| ends_in_value));
        self.value(Kind::Value, None);
    }

    /// `owner` is the thing that the command is about.
    fn value(&mut self, kind: Kind, owner: Option<Name>) {
        let owner = owner.and_then(|it| self.program.things.get(&self.context.thing(it)?));
        let own: Option<Vec<Name>> = match kind {
            Kind::State => owner.map(|it| it.states.clone()),
            Kind::Animation => Some(self.animations(owner.and_then(|it| it.costume.as_ref()))),
            Kind::Colour => {
                Some(Rgbi::VARIANTS.iter().map(|it| it.to_string().as_str().into()).collect())
            }
            _ => None,
        };
        match own {
            Some(own) => self.all.extend(own.into_iter().map(|it| Completion::Name(it, kind))),
            None => self.all.extend(names(kind, self.program, self.built)),
        }
        self.variables();
        let takes_any = matches!(kind, Kind::Value | Kind::Values);
        let is_thing = |kind| matches!(kind, Kind::Actor | Kind::Thing | Kind::Place);
        self.commands(|it| {
            let fits = |given| {
                given == kind
                    || is_thing(given) && is_thing(kind)
                    || kind == Kind::Place && given == Kind::Point
            };
            it.answer().is_some_and(|answer| takes_any || answer.kind().is_some_and(fits))
        });
        if takes_any {
            self.keywords(["true", "false", "nothing", "not"]);
            for kind in [Kind::Thing, Kind::Room] {
                self.all.extend(names(kind, self.program, self.built));
            }
        }
    }

    /// Those of one costume, or else of all.
    fn animations(&self, costume: Option<&Name>) -> Vec<Name> {
        let is_wanted = |name: &Name| costume.is_none_or(|it| it == name);
        let written = self.program.costumes.iter().filter(|it| is_wanted(it.0));
        let mut all: Vec<_> =
            written.flat_map(|it| it.1.animations.keys()).flat_map(animation_names).collect();
        let loaded =
            self.built.iter().flat_map(|it| &it.media.costumes).filter(|it| is_wanted(it.0));
        all.extend(loaded.flat_map(|it| it.1.repertoire()));
        all.sort();
        all.dedup();
        all
    }
}
