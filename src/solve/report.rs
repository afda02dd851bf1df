//! What a search has found, in words.

use std::collections::BTreeSet;
use std::fmt;

use super::log::Error;
use crate::terminal::counted;
use rheum_script::Doubt;

/// Something for the author to look at, and the steps that lead there.
pub(super) struct Finding {
    pub title: String,
    pub steps: Vec<String>,
}

/// The steps of a win from `start` on, which have passed as a walk.
pub(super) struct Win {
    pub steps: Vec<String>,
    pub is_shortest: bool,
}

/// The moves that lose the game in one manner.
#[derive(Default)]
pub(super) struct Losses {
    /// An example of each of the first few, whose title is the move.
    pub found: Vec<Finding>,
    pub moves: usize,
}

pub(crate) struct Report {
    states: f64,
    moves_played: usize,
    pub(super) is_complete: bool,
    pub(super) win: Option<Win>,
    pub(super) dead_ends: Losses,
    pub(super) deaths: Losses,
    /// The states with no win, in which the game has not ended.
    pub(super) lost_states: f64,
    pub(super) errors: Vec<(Error, Vec<String>)>,
    /// The lines that are never said, or why that is not known. `None` if they were not looked for.
    pub(super) unsaid: Option<Result<Vec<Finding>, Doubt>>,
    pub(super) timers: BTreeSet<String>,
    /// What the search does not model.
    pub(super) doubts: BTreeSet<Doubt>,
    /// A timer that may leave a dead end, though none was found.
    pub(super) unsure_race: Option<Doubt>,
}

fn states_in_words(count: f64) -> String {
    if count < 1e15 { counted(count as usize, "state") } else { format!("{count:.1e} states") }
}

fn write_finding(
    f: &mut fmt::Formatter<'_>,
    title: fmt::Arguments,
    steps: &[String],
) -> fmt::Result {
    writeln!(f, "{title}")?;
    steps.iter().try_for_each(|step| writeln!(f, "    {step}"))?;
    writeln!(f)
}

impl Report {
    pub(super) fn new(states: f64, moves_played: usize, is_complete: bool) -> Self {
        let (win, dead_ends, deaths, errors, unsaid, timers, doubts, unsure_race) =
            Default::default();
        Self {
            states,
            moves_played,
            is_complete,
            win,
            dead_ends,
            deaths,
            lost_states: 0.0,
            errors,
            unsaid,
            timers,
            doubts,
            unsure_race,
        }
    }

    /// The steps of a win from `start` on, and whether no win has fewer.
    pub(crate) fn winning_steps(&self) -> Option<(&[String], bool)> {
        self.win.as_ref().map(|it| (&it.steps[..], it.is_shortest))
    }

    /// Why it is not known whether the game can be won, or has a dead end.
    pub(super) fn undecided(&self) -> impl Iterator<Item = &Doubt> {
        self.doubts.iter().chain(&self.unsure_race)
    }

    /// Whether the game can be won from every state in which it is not over, and no script fails.
    pub(crate) fn is_clean(&self) -> bool {
        self.win.is_some()
            && self.errors.is_empty()
            && self.dead_ends.found.is_empty()
            && self.undecided().next().is_none()
    }

    fn write_findings(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (Error { file, line, text, .. }, steps) in &self.errors {
            write_finding(f, format_args!("Error: {file}:{line}: {text}"), steps)?;
        }
        for Finding { title, steps } in self.unsaid.iter().flatten().flatten() {
            write_finding(f, format_args!("Never said: {title}"), steps)?;
        }
        for Finding { title, steps } in &self.deaths.found {
            write_finding(f, format_args!("Death: the game is lost by `{title}`"), steps)?;
        }
        let start = if self.doubts.is_empty() {
            "Dead end: the game cannot be won"
        } else {
            "Perhaps a dead end: no win was found"
        };
        for Finding { title, steps } in &self.dead_ends.found {
            write_finding(f, format_args!("{start} after `{title}`"), steps)?;
        }
        for doubt in self.undecided() {
            write_finding(f, format_args!("Undecided: {doubt}"), &[])?;
        }
        Ok(())
    }

    fn write_verdict(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Win { steps, is_shortest }) = &self.win else {
            let words = if self.doubts.is_empty() {
                "The game cannot be won: nothing leads to `end-game`."
            } else {
                "Whether the game can be won is undecided."
            };
            return writeln!(f, "{words}");
        };
        match (
            counted(steps.iter().filter(|it| !it.starts_with("seed ")).count() - 1, "step"),
            is_shortest,
        ) {
            (steps, true) => writeln!(f, "The shortest win takes {steps}."),
            (steps, false) => {
                writeln!(f, "The game can be won in {steps}, which is not proved the shortest win.")
            }
        }?;
        let has_hang = self.errors.iter().any(|it| it.0.is_hang);
        match (self.undecided().next(), self.dead_ends.moves, self.deaths.moves) {
            (Some(_), ..) => writeln!(f, "Whether it has a dead end is undecided."),
            (_, 0, _) if has_hang => {
                writeln!(f, "The game can be lost, since a script may keep control for ever.")
            }
            (_, 0, 0) => writeln!(f, "The game cannot be lost."),
            (_, 0, _) => writeln!(f, "The game has no dead end."),
            (_, moves, _) => writeln!(
                f,
                "The game can be lost by {}, and cannot be won from {}.",
                counted(moves, "move"),
                states_in_words(self.lost_states)
            ),
        }?;
        if self.deaths.moves > 0 {
            writeln!(f, "{} can end it in a loss.", counted(self.deaths.moves, "move"))?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_findings(f)?;
        let (states, moves) = (states_in_words(self.states), counted(self.moves_played, "move"));
        if self.is_complete {
            writeln!(f, "Searched all {states}, with {moves} played.")?;
        } else {
            writeln!(f, "The search is incomplete after {states}, with {moves} played.")?;
        }
        self.write_verdict(f)?;
        if self.timers.is_empty() {
            writeln!(f, "Timers: none bears on a puzzle.")?;
        }
        self.timers.iter().try_for_each(|timer| writeln!(f, "Timer: {timer}"))?;
        let errors = counted(self.errors.len(), "script error");
        match &self.unsaid {
            Some(Ok(unsaid)) => {
                write!(f, "{errors}, and {} never said.", counted(unsaid.len(), "line"))
            }
            Some(Err(doubt)) if self.doubts.is_empty() => {
                write!(f, "{errors} found. Lines were not judged: {doubt}.")
            }
            _ => write!(f, "{errors} found. Lines were not judged."),
        }
    }
}
