//! What an editor needs to know of one line of a walk, which may be half written.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use rheum_engine::game::Program;
use rheum_script::compile_expression;
use strum::VariantNames;

use super::file::Walk;
use super::game_source::GameSource;
use super::keyword::Keyword;
use super::parse::step;
use super::phrase::{ensure_thing, sentence, suggestion};
use super::step::{Act, Action, Condition, GameStep, Quotation, Step, Until};
use super::words::Words;

/// What a word stands for, or what may stand at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The first word of a step: a keyword, or a verb.
    Step,
    Verb,
    Thing,
    Script,
    /// A word in an expression of the script language.
    Value,
    Choice,
    Path,
    Mode,
    Device,
    Other,
}

pub(crate) const KEYWORDS: &[&str] = Keyword::VARIANTS;

/// The role of the word that comes after `earlier` in a step.
fn role_after(earlier: &[&str]) -> Role {
    let start = earlier.iter().take_while(|it| ["try", "meanwhile"].contains(it)).count();
    let Some((first, rest)) = earlier[start..].split_first() else { return Role::Step };
    match (first.parse(), rest) {
        (Ok(Keyword::Do), []) => Role::Verb,
        (Ok(Keyword::Do) | Err(_), _) | (Ok(Keyword::Expect | Keyword::Wait), [.., "by"]) => {
            Role::Thing
        }
        (Ok(Keyword::Press), []) => Role::Script,
        (Ok(Keyword::Expect | Keyword::Press), _) | (Ok(Keyword::Wait), ["until", ..]) => {
            Role::Value
        }
        (Ok(Keyword::Choose), _) => Role::Choice,
        (Ok(Keyword::Show | Keyword::Play | Keyword::Load | Keyword::Game), _) => Role::Path,
        (Ok(Keyword::Video), _) => Role::Mode,
        (Ok(Keyword::Sound), _) => Role::Device,
        _ => Role::Other,
    }
}

/// Where each word is that stands outside quotes and the comment.
fn words_in(line: &str) -> Vec<Range<usize>> {
    let code = Words::of(line).as_str();
    let start = line.find(code).unwrap_or(0);
    let (mut words, mut is_quoted, mut is_escaped) = (Vec::<Range<usize>>::new(), false, false);
    for (at, character) in code.char_indices().map(|(at, it)| (start + at, it)) {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        let is_part = !is_quoted
            && (character.is_alphanumeric() || !character.is_ascii() || "-_".contains(character));
        match words.last_mut() {
            Some(word) if is_part && word.end == at => word.end += character.len_utf8(),
            _ if is_part => words.push(at..at + character.len_utf8()),
            _ => {}
        }
    }
    words
}

/// The words of a line, each with its role.
pub(crate) fn roles(line: &str) -> Vec<(Range<usize>, Role)> {
    let ranges = words_in(line);
    let words: Vec<_> = ranges.iter().map(|it| &line[it.clone()]).collect();
    let role = |index: usize| match role_after(&words[..index]) {
        Role::Step if words[index].parse::<Keyword>().is_ok() => Role::Other,
        Role::Step => Role::Verb,
        // Any words may stand between a sentence's two things.
        Role::Thing
            if role_after(&words[..index - 1]) == Role::Thing && index + 1 < words.len() =>
        {
            Role::Other
        }
        Role::Value if ["said", "by", "game"].contains(&words[index]) => Role::Other,
        role => role,
    };
    ranges.iter().cloned().zip((0..words.len()).map(role)).collect()
}

/// Where the expression of a step is, if it has one.
pub(crate) fn expression_in(line: &str) -> Option<Range<usize>> {
    let (ranges, code) = (words_in(line), Words::of(line).as_str());
    let words: Vec<_> = ranges.iter().map(|it| &line[it.clone()]).collect();
    let first = (1..=words.len()).find(|&it| role_after(&words[..it]) == Role::Value)?;
    let is_phrase = words[first..]
        .iter()
        .find(|it| **it != "not")
        .is_some_and(|it| ["said", "game"].contains(it));
    (!is_phrase).then(|| ranges[first - 1].end..line.find(code).unwrap_or(0) + code.len())
}

/// The game that a line of the walk at `path` names, if it is a `game` line.
pub(crate) fn game_named(line: &str, path: &Path) -> Option<GameSource> {
    let is_game = Words::of(line).peek() == "game";
    is_game.then(|| Walk::parse(path, format!("{line}\nshot a").as_bytes()).ok()?.game)?
}

/// The role of the word that is being typed at the end of `before`.
pub(crate) fn role_at_end(before: &str) -> Role {
    let (ranges, is_in_quotes) = (words_in(before), before.matches('"').count() % 2 == 1);
    let whole = ranges.into_iter().filter(|it| it.end < before.len());
    let role = role_after(&whole.map(|it| &before[it]).collect::<Vec<_>>());
    let is_in_comment = Words::of(before).as_str() != before.trim();
    if is_in_comment || is_in_quotes && !matches!(role, Role::Choice | Role::Path) {
        Role::Other
    } else {
        role
    }
}

/// Fails if a line cannot be read, or names what `program` lacks.
pub(crate) fn check_line(line: &str, folder: &Path, program: Option<&Program>) -> Result<()> {
    let words = Words::of(line);
    if words.is_empty() || words.peek() == "game" {
        return Ok(());
    }
    let (Step::Game(step), Some(program)) = (step(words, folder)?, program) else { return Ok(()) };
    match step {
        GameStep::Act(Act { action: Action::Sentence { verb, first, second }, .. }) => {
            sentence(&verb, &first, second.as_ref(), program).map(drop)
        }
        GameStep::Act(Act { action: Action::Press(script, _), .. })
            if !program.scripts.contains_key(&script) =>
        {
            let near = suggestion(
                script.as_str(),
                program.scripts.keys().map(rheum_engine::game::Name::as_str),
            );
            anyhow::bail!("there is no script `{script}`{near}")
        }
        GameStep::Expect(condition) | GameStep::Wait(Until::Holds(condition)) => match condition {
            Condition::True(expression) => compile_expression(program, &expression).map(drop),
            Condition::Said(Quotation { speaker: Some(name), .. }) => ensure_thing(&name, program),
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

/// A walk with no space round its lines, and at most one empty line in a row.
pub(crate) fn format(text: &str) -> String {
    let mut lines: Vec<_> = text.trim_end().lines().map(str::trim).collect();
    lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
    lines.into_iter().flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_that_name_something_have_roles() {
        for (line, expected) in [
            ("  try use key in the door # door", "use:Verb key:Thing door:Thing"),
            ("do start engine", "start:Verb engine:Thing"),
            ("expect said \"a \\\" door\" by ann", "ann:Thing"),
            ("wait until (coins) is 2", "coins:Value is:Value 2:Value"),
            ("press buy apple", "buy:Script apple:Value"),
            ("shot door", ""),
        ] {
            let named = roles(line).into_iter().filter(|it| it.1 != Role::Other);
            let named: Vec<_> = named.map(|(at, role)| format!("{}:{role:?}", &line[at])).collect();
            assert_eq!(named.join(" "), expected);
        }
    }
}
