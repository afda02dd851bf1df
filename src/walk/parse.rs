//! From the text of a walk to its steps.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Args, FromArgMatches};

use super::file::Walk;
use super::game_source::{BUILT_IN, GameSource};
use super::keyword::Keyword;
use super::phrase::suggestion;
use super::raw::KEYS;
use super::step::{
    Act, Action, Condition, GameStep, Pace, Quotation, Selection, Step, Tolerance, Until, WalkLine,
};
use super::words::Words;
use crate::files::{self, InFile};
use rheum_engine::game::{Rect, Value};
use rheum_engine::world::{Input, MouseButton, TextSpeed};

const MAX_BYTES: usize = 16 << 20;
const MAX_NAME_BYTES: usize = 80;

fn walk(path: &Path, bytes: &[u8]) -> Result<Walk> {
    let name = path.display();
    ensure!(bytes.len() <= MAX_BYTES, "{name}: a walk may have {} MB", MAX_BYTES >> 20);
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut walk = Walk { path: path.into(), game: None, lines: Vec::new() };
    let whole = files::text_of(bytes).in_file(path)?;
    for (text, number) in whole.lines().zip(1..) {
        walk.add(Words::of(text), number, folder).with_context(|| format!("{name}:{number}"))?;
    }
    ensure!(!walk.lines.is_empty(), "{name}: there is no step in this walk");
    walk.excuse_written_by_rheum(whole.lines().next().unwrap_or_default());
    walk.start_the_game();
    walk.leave_cut_scenes_to_skip();
    Ok(walk)
}

impl Walk {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &files::read(path)?)
    }

    pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        walk(path, bytes)
    }

    /// A walk that takes one shot of `game`, when the player first has control.
    pub(crate) fn of_opening(game: &Path) -> Result<Self> {
        Ok(Self { game: Some(GameSource::At(game.into())), ..walk(game, b"shot opening")? })
    }

    fn add(&mut self, mut words: Words, number: usize, folder: &Path) -> Result<()> {
        if words.take("game") {
            ensure!(self.game.is_none(), "a walk plays one game");
            self.game = Some(if words.take(BUILT_IN) {
                GameSource::BuiltIn
            } else {
                GameSource::At(path(&mut words, folder)?)
            });
            return words.end();
        }
        if !words.is_empty() {
            let text = words.as_str().into();
            self.lines.push(WalkLine { number, text, step: step(words, folder)? });
        }
        Ok(())
    }

    /// Puts a `start` before the first step that needs a game, unless that step is one.
    fn start_the_game(&mut self) {
        let (mut is_showing, mut is_playing) = (false, false);
        let first = self.lines.iter().position(|line| {
            is_showing |= matches!(line.step, Step::Show(_));
            is_playing |= matches!(line.step, Step::Play(_));
            match line.step {
                Step::Shot(_) => !is_showing,
                Step::Listen(..) => !is_playing,
                _ => matches!(line.step, Step::Game(_)),
            }
        });
        if let Some(first) = first.filter(|&first| !self.lines[first].is_start()) {
            let act =
                Act { action: Action::Start, pace: Pace::All, has_try: false, is_excused: false };
            let (number, step) = (self.lines[first].number, Step::Game(GameStep::Act(act)));
            self.lines.insert(first, WalkLine { number, text: "start".into(), step });
        }
    }

    /// Makes an action before a `skip` stop at its cut-scene, which it would otherwise play
    /// through.
    fn leave_cut_scenes_to_skip(&mut self) {
        let mut is_before_skip = false;
        for line in self.lines.iter_mut().rev() {
            let Step::Game(GameStep::Act(act)) = &mut line.step else {
                is_before_skip = false;
                continue;
            };
            if is_before_skip && act.pace == Pace::All {
                act.pace = Pace::UntilCutScene;
            }
            is_before_skip = matches!(act.action, Action::Skip);
        }
    }
}

pub(super) fn step(mut words: Words, folder: &Path) -> Result<Step> {
    let whole = words;
    let step = match words.word().parse() {
        Ok(Keyword::Video) => {
            let mut video: Selection<rheum_frontend::flags::VideoFlags> = selection(&mut words)?;
            video.flags.find_files_in(folder)?;
            Step::Video(video)
        }
        Ok(Keyword::Sound) => {
            let mut sound: Selection<rheum_frontend::flags::SoundFlags> = selection(&mut words)?;
            sound.flags.find_files_in(folder)?;
            Step::Sound(sound)
        }
        Ok(Keyword::Language) => Step::Language(words.word().parse()?),
        Ok(Keyword::Tolerance) => Step::Tolerance(tolerance(&mut words)?),
        Ok(Keyword::Ignore) if words.take("none") => Step::Ignore(None),
        Ok(Keyword::Ignore) => Step::Ignore(Some(Rect::spanning(words.point()?, words.point()?))),
        Ok(Keyword::Show) => Step::Show(path(&mut words, folder)?),
        Ok(Keyword::Play) => Step::Play(path(&mut words, folder)?),
        Ok(Keyword::Shot) => Step::Shot(name(&mut words)?),
        Ok(Keyword::Listen) => {
            let name = name(&mut words)?;
            let ticks = (!words.is_empty()).then(|| words.ticks()).transpose()?;
            ensure!(ticks != Some(0), "nothing is heard in no time; listen for a tick or more");
            Step::Listen(name, ticks)
        }
        Ok(Keyword::Expect) => Step::Game(match unsaid(&mut words)? {
            Some(quotation) => GameStep::ExpectUnsaid(quotation),
            None => GameStep::Expect(condition(&mut words)?),
        }),
        Ok(Keyword::Wait) => Step::Game(GameStep::Wait(match words.take("until") {
            true if unsaid(&mut words)?.is_some() => {
                bail!("a line cannot become unsaid; wait for a time, and then `expect not said`")
            }
            true => Until::Holds(condition(&mut words)?),
            false if words.is_empty() => Until::PlayersTurn,
            false => Until::Ticks(words.ticks()?),
        })),
        Ok(Keyword::Seed) if words.is_at_number() => {
            Step::Game(GameStep::Seed(words.word().parse().context("a seed is a whole number")?))
        }
        Ok(Keyword::Save) => Step::Game(GameStep::Save(slot(&mut words)?)),
        _ => {
            words = whole;
            Step::Game(GameStep::Act(act(&mut words, folder)?))
        }
    };
    words.end().map(|()| step)
}

fn act(words: &mut Words, folder: &Path) -> Result<Act> {
    let has_try = words.take("try");
    let pace = if words.take("meanwhile") { Pace::Meanwhile } else { Pace::All };
    let has_try = has_try || words.take("try");
    let mut first = action(words, folder)?;
    while let Action::Raw(inputs) = &mut first
        && words.take("and")
    {
        match action(words, folder)? {
            Action::Raw(more) => inputs.extend(more),
            Action::ChooseNumber(number @ 1..) => inputs.push(Input::Choose(number - 1)),
            _ => bail!("`and` joins only steps of the mouse and the keyboard"),
        }
    }
    Ok(Act { action: first, pace, has_try, is_excused: false })
}

fn action(words: &mut Words, folder: &Path) -> Result<Action> {
    let word = words.word();
    // A game may have a verb `nudge` or `seed`.
    let may_be_verb = |it| matches!(it, Keyword::Nudge | Keyword::Seed) && !words.is_at_number();
    let keyword = word.parse().ok().filter(|&it| !may_be_verb(it));
    let Some(keyword) = keyword else {
        let is_stroll = word == "walk-to" && words.is_at_number();
        return if is_stroll { words.point().map(Action::Stroll) } else { sentence(word, words) };
    };
    let raw = |input| Action::Raw(vec![input]);
    Ok(match keyword {
        Keyword::Do => sentence(words.word(), words)?,
        Keyword::Start => Action::Start,
        Keyword::Load if words.is_at_quote() => Action::LoadFile(path(words, folder)?),
        Keyword::Load => Action::Load(slot(words)?),
        Keyword::Choose if words.is_at_quote() => Action::ChooseWords(words.text("the choice")?),
        Keyword::Choose => Action::ChooseNumber(
            words.word().parse().context("give the choice's words in quotes, or its number")?,
        ),
        Keyword::Press => {
            Action::Press(words.text("the button's script")?.as_str().into(), button_value(words)?)
        }
        Keyword::Skip => Action::Skip,
        Keyword::SkipLine => raw(Input::SkipLine),
        Keyword::NextPage => raw(Input::NextPage),
        Keyword::Point => raw(Input::PointAt(words.point()?)),
        Keyword::Nudge => raw(Input::Nudge(words.point()?)),
        Keyword::Click => at_any_point(words, Input::Click)?,
        Keyword::RightClick => at_any_point(words, Input::RightClick)?,
        Keyword::ButtonDown | Keyword::ButtonUp => {
            let button = if words.take("right") { MouseButton::Right } else { MouseButton::Left };
            let input = if keyword == Keyword::ButtonDown { Input::Hold } else { Input::Release };
            at_any_point(words, input(button))?
        }
        Keyword::TypeText => Action::Raw(words.text("the text")?.chars().map(Input::Key).collect()),
        Keyword::Key => raw(key(&words.text("the key")?)?),
        Keyword::Scroll => {
            raw(Input::Scroll(words.word().parse().context("give the rows, such as 1 or -1")?))
        }
        Keyword::TextSpeed => match words.word().parse() {
            Ok(level @ 1..=TextSpeed::FASTEST) => raw(Input::TextSpeed(level.into())),
            _ => bail!("a text speed runs from 1 to {}", TextSpeed::FASTEST),
        },
        _ => bail!("`meanwhile` and `try` go before what a player does, and `{word}` is not that"),
    })
}

/// Parses the things of a sentence. Any words may stand between two things, and are ignored.
fn sentence(verb: &str, words: &mut Words) -> Result<Action> {
    let (first, second) = match words.rest().split_whitespace().collect::<Vec<_>>()[..] {
        [first] => (first, None),
        [first, _, .., second] => (first, Some(second.into())),
        _ => bail!(
            "this is no step, nor a sentence such as `look-at door` or `use key with door`{}",
            suggestion(verb, <Keyword as strum::VariantNames>::VARIANTS)
        ),
    };
    Ok(Action::Sentence { verb: verb.into(), first: first.into(), second })
}

/// An input of the mouse, after a move to any point that comes next.
fn at_any_point(words: &mut Words, input: Input) -> Result<Action> {
    let point = (!words.is_empty() && words.peek() != "and").then(|| words.point()).transpose()?;
    Ok(Action::Raw(point.map(Input::PointAt).into_iter().chain([input]).collect()))
}

fn button_value(words: &mut Words) -> Result<Option<Value>> {
    Ok(if words.is_at_quote() {
        Some(Value::Text(words.text("the value")?.into()))
    } else {
        let word = Some(words.word()).filter(|word| !word.is_empty());
        word.map(|word| word.parse().map_or_else(|_| Value::Name(word.into()), Value::Number))
    })
}

fn key(name: &str) -> Result<Input> {
    let named =
        KEYS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, input)| input);
    named.or(name.parse().ok().map(Input::Key)).with_context(|| {
        format!("a key is one character, or one of {}", KEYS.map(|(name, _)| name).join(" "))
    })
}

/// Takes `said "WORDS"` or `said "WORDS" by NAME`, if that comes next. A game may have a variable
/// that is called `said`.
fn said(words: &mut Words) -> Result<Option<Quotation>> {
    let mut after = *words;
    if !(after.take("said") && after.is_at_quote()) {
        return Ok(None);
    }
    *words = after;
    let text = words.text("the words")?;
    ensure!(!text.trim().is_empty(), "`said` needs some words, since any line holds an empty text");
    let speaker = words.take("by").then(|| words.text("the speaker's name")).transpose()?;
    Ok(Some(Quotation { words: text, speaker: speaker.map(|name| name.as_str().into()) }))
}

/// Takes `not said "WORDS"`, with or without `by NAME`, if that comes next.
fn unsaid(words: &mut Words) -> Result<Option<Quotation>> {
    let mut after = *words;
    let quotation = if after.take("not") { said(&mut after)? } else { None };
    Ok(quotation.inspect(|_| *words = after))
}

fn condition(words: &mut Words) -> Result<Condition> {
    if let Some(quotation) = said(words)? {
        return Ok(Condition::Said(quotation));
    }
    ensure!(!words.is_empty(), "a condition is missing, such as `state-of door is open`");
    let text = words.rest();
    Ok(match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["game", "is", "over"] => Condition::Over,
        ["game", "is", ending @ ("won" | "lost")] => Condition::Ended { is_lost: ending == "lost" },
        ["game", "is", "not", "over"] | ["not", "game", "is", "over"] => Condition::NotOver,
        _ => Condition::True(text.into()),
    })
}

fn path(words: &mut Words, folder: &Path) -> Result<PathBuf> {
    ensure!(!words.is_empty(), "the file's name is missing");
    let name = if words.is_at_quote() { words.text("the name")? } else { words.rest().into() };
    files::locate(folder, &name.replace('\\', "/"))
}

/// Takes the name of a shot, listen or save. The rule is strict because a name may become part of a
/// file's.
fn name(words: &mut Words) -> Result<String> {
    let name = words.text("a name")?;
    let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    ensure!(
        is_plain && (1..=MAX_NAME_BYTES).contains(&name.len()),
        "a name has up to {MAX_NAME_BYTES} letters, digits, hyphens and underscores"
    );
    Ok(name)
}

fn slot(words: &mut Words) -> Result<String> {
    ensure!(!words.is_at_quote(), "a walk keeps its saves in memory, under names without quotes");
    if words.is_empty() { Ok(String::new()) } else { name(words) }
}

fn tolerance(words: &mut Words) -> Result<Tolerance> {
    let mut tolerance = Tolerance::default();
    if words.take("none") {
        return Ok(tolerance);
    }
    let mut read_part = |words: &mut Words| {
        let amount = words.word();
        if let Some(percent) = amount.strip_suffix('%') {
            tolerance.percent_of_pixels =
                percent.parse().ok().filter(|it| (0.0..=100.0).contains(it))?;
            return Some(());
        }
        match words.word().trim_end_matches('s') {
            "pixel" => tolerance.pixels = amount.parse().ok()?,
            "level" => tolerance.levels = amount.parse().ok()?,
            _ => return None,
        }
        Some(())
    };
    loop {
        read_part(words)
            .context("a tolerance is written as in 12 pixels, 0.5%, 8 levels or none")?;
        if words.is_empty() {
            return Ok(tolerance);
        }
    }
}

/// Parses the rest of a `video` or `sound` step: names with commas or spaces between them, and then
/// flags as on the command line.
fn selection<Flags: Args + FromArgMatches>(words: &mut Words) -> Result<Selection<Flags>> {
    let mut names = Vec::new();
    while !words.is_empty() && !words.peek().starts_with('-') {
        names.extend(words.word().split(',').filter(|it| !it.is_empty()).map(str::to_lowercase));
    }
    let mut arguments = Vec::new();
    while !words.is_empty() {
        arguments.push(words.text("a flag")?);
    }
    let command = clap::Command::new("").no_binary_name(true).disable_help_flag(true);
    let flags = Flags::augment_args(command)
        .try_get_matches_from(arguments)
        .and_then(|matches| Flags::from_arg_matches(&matches))
        .map_err(|error| {
            let message = error.to_string();
            let cause = message.trim_start_matches("error: ").split("\n\n").next();
            anyhow!(cause.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" "))
        })?;
    Ok(Selection {
        names: Some(names).filter(|it| !it.is_empty() && *it != [super::step::ALL]),
        flags,
    })
}
