//! Converts between the words of a step and the action in a game that they mean.

use anyhow::{Context, Result, bail, ensure};
use strum::VariantNames;

use super::keyword::Keyword;
use super::words::quoted;
use rheum_engine::game::{Name, Program, Value};
use rheum_engine::world::{PlayerAction, Sentence, World};
use rheum_script::nearest;

/// The step that does `action` in `world`.
pub(crate) fn words_for(action: &PlayerAction, world: &World) -> String {
    match action {
        PlayerAction::Sentence(Sentence { verb, first, second }) => {
            let program = &world.game().program;
            let prefix = if verb.as_str().parse::<Keyword>().is_ok() { "do " } else { "" };
            let link = program.verbs.get(verb).and_then(|verb| verb.link);
            let link = link.map(|link| Name::from_label(program.text(link)));
            let link = link.filter(|it| !it.as_str().is_empty()).unwrap_or_else(|| "with".into());
            let tail = second.as_ref().map(|second| format!(" {link} {second}"));
            format!("{prefix}{verb} {first}{}", tail.unwrap_or_default())
        }
        PlayerAction::Stroll(point) => format!("walk-to {point}"),
        PlayerAction::Press(script, None) => format!("press {script}"),
        PlayerAction::Press(script, Some(Value::Text(text))) => {
            format!("press {script} {}", quoted(text))
        }
        PlayerAction::Press(script, Some(value)) => format!("press {script} {value}"),
        PlayerAction::Click { pixel, is_right: false } => format!("click {pixel}"),
        PlayerAction::Click { pixel, is_right: true } => format!("right-click {pixel}"),
        PlayerAction::Choose(index) => {
            let choices = world.choices();
            let is_clear = |words: &&&str| choice(words, &choices).is_ok_and(|it| it == *index);
            let words = choices.get(*index).filter(is_clear);
            format!("choose {}", words.map_or((index + 1).to_string(), |words| quoted(words)))
        }
    }
}

/// What to add to a message about a `word` that is not among the `known`.
pub(crate) fn suggestion(word: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    nearest(word, known).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
}

/// Resolves a sentence against `program`. A verb goes by its name or its label: `take` or
/// `pick-up`.
pub(crate) fn sentence(
    word: &str,
    first: &Name,
    second: Option<&Name>,
    program: &Program,
) -> Result<Sentence> {
    let names = program.verbs.keys().map(|name| (name.clone(), name));
    let labels =
        program.verbs.iter().map(|(name, it)| (Name::from_label(program.text(it.label)), name));
    let verbs: Vec<_> = names.chain(labels).collect();
    let (_, verb) = verbs.iter().find(|(it, _)| it.as_str() == word).with_context(|| {
        let known =
            verbs.iter().map(|(it, _)| it.as_str()).chain(Keyword::VARIANTS.iter().copied());
        format!("there is no step or verb `{word}`{}", suggestion(word, known))
    })?;
    [first].into_iter().chain(second).try_for_each(|thing| ensure_thing(thing, program))?;
    Ok(Sentence { verb: (*verb).clone(), first: first.clone(), second: second.cloned() })
}

pub(super) fn ensure_thing(name: &Name, program: &Program) -> Result<()> {
    ensure!(
        program.things.contains_key(name),
        "there is no thing `{name}`{}",
        suggestion(name.as_str(), program.things.keys().map(Name::as_str))
    );
    Ok(())
}

/// The index of the choice that is exactly `words`, or else of the only one that contains them.
pub(crate) fn choice(words: &str, choices: &[&str]) -> Result<usize> {
    let holds = |index: &usize| {
        !words.trim().is_empty() && choices[*index].to_lowercase().contains(&words.to_lowercase())
    };
    let holding: Vec<_> = (0..choices.len()).filter(holds).collect();
    match (choices.iter().position(|choice| *choice == words), &holding[..]) {
        (Some(index), _) | (None, &[index]) => Ok(index),
        (None, []) => bail!("no choice has these words; there are {}", listed(choices)),
        (None, _) => bail!("several choices have these words; there are {}", listed(choices)),
    }
}

pub(super) fn listed(texts: &[impl AsRef<str>]) -> String {
    texts.iter().map(|text| quoted(text.as_ref())).collect::<Vec<_>>().join(", ")
}
