//! What a search has found, in words.

use std::collections::BTreeSet;
use std::fmt;

use super::encoder::MAX_TALK_VALUES;
use super::graph::{Visit, WinTable, Winnability};
use super::log::Reproduction;
use super::runner::{BACKGROUND_SECONDS, TIMER_GRACE_SECONDS};
use super::search::{Abort, SEEDS, Search};

use crate::terminal::counted;

const MAX_DEAD_ENDS_SHOWN: usize = 10;

/// Something for the author to look at, and the steps that lead there.
struct Finding {
    title: String,
    steps: Vec<String>,
}

enum Win {
    /// The steps of a win that has been played through in the engine.
    Proven(Vec<String>),
    /// The graph has a win, but playing it failed for this reason.
    Unproven(String),
    Impossible,
}

/// What only a complete search can tell.
struct Conclusions {
    win: Win,
    lost_states: usize,
    /// An example for each move that can lose the game, up to [`MAX_DEAD_ENDS_SHOWN`].
    dead_ends: Vec<Finding>,
    /// How many different moves can lose the game.
    fatal_moves: usize,
    unsaid: Vec<Finding>,
}

pub(crate) struct Report {
    states: usize,
    moves_played: usize,
    errors: Vec<Finding>,
    conclusions: Result<Conclusions, Abort>,
    has_met_timers: bool,
    has_met_chance: bool,
    has_lua: bool,
}

impl Search<'_> {
    fn steps_of(
        &mut self,
        Reproduction { visit, steps }: Reproduction,
    ) -> Result<Vec<String>, Abort> {
        Ok([self.steps_to(visit)?, steps].concat())
    }

    fn errors(&mut self) -> Result<Vec<Finding>, Abort> {
        let errors = std::mem::take(&mut self.log.errors).into_iter();
        let finding = |((file, line), (text, reproduction))| {
            Ok(Finding {
                title: format!("{file}:{line}: {text}"),
                steps: self.steps_of(reproduction)?,
            })
        };
        errors.map(finding).collect()
    }

    fn unsaid(&mut self) -> Result<Vec<Finding>, Abort> {
        let (program, lines) = (&self.game.program, &self.runner.dependencies.lines);
        let mut unsaid: Vec<_> = (lines.iter().filter(|line| !self.log.was_said(line)))
            .filter_map(|line| Some((&program.routine(line.routine)?.file, line)))
            .collect();
        unsaid.sort_by_key(|(file, line)| (*file, line.number));
        let finding = |(file, line): (_, &rheum_script::Line)| {
            let reproduction = self.log.routines.get(&line.routine).cloned();
            let steps = reproduction.map(|it| self.steps_of(it)).transpose()?.unwrap_or_default();
            let why =
                if steps.is_empty() { "its code never runs" } else { "its code runs without it" };
            Ok(Finding { title: format!("{file}:{}: {:?}; {why}", line.number, line.text), steps })
        };
        unsaid.into_iter().map(finding).collect()
    }

    fn dead_ends(&mut self, win_table: &WinTable) -> Result<(Vec<Finding>, usize), Abort> {
        let mut moves = BTreeSet::new();
        let edges: Vec<_> = (self.graph.fatal_edges(win_table))
            .filter(|edge| moves.insert(self.rules.effect(edge.effect).player_move))
            .collect();
        let finding = |&edge| {
            let steps = self.steps_through(edge)?;
            let last = steps.last().and_then(|it| it.split("  #").next()).unwrap_or_default();
            Ok(Finding { title: format!("the game cannot be won after `{last}`"), steps })
        };
        let shown = edges.iter().take(MAX_DEAD_ENDS_SHOWN).map(finding);
        Ok((shown.collect::<Result<_, _>>()?, edges.len()))
    }

    fn conclude(&mut self) -> Result<Conclusions, Abort> {
        let win_table = self.graph.win_table();
        let win = match win_table.of(self.graph.edge_to(Visit::ORIGIN).to) {
            Winnability::Lost => Win::Impossible,
            _ => (self.verify_win(&win_table))
                .map_or_else(|error| Win::Unproven(format!("{error:#}")), Win::Proven),
        };
        let (dead_ends, fatal_moves) = self.dead_ends(&win_table)?;
        let (lost_states, unsaid) = (win_table.lost_states(), self.unsaid()?);
        Ok(Conclusions { win, lost_states, dead_ends, fatal_moves, unsaid })
    }
}

impl Report {
    pub(super) fn of(mut search: Search, outcome: Result<(), Abort>) -> Self {
        let moves_played = search.moves_played;
        let (errors, outcome) = match search.errors() {
            Ok(errors) => (errors, outcome),
            Err(abort) => (Vec::new(), Err(abort)),
        };
        Self {
            states: search.graph.state_count(),
            moves_played,
            errors,
            conclusions: outcome.and_then(|()| search.conclude()),
            has_met_timers: search.has_met_timers,
            has_met_chance: search.has_met_chance,
            has_lua: search.game.program.lua.is_some(),
        }
    }

    /// Whether a replay failed to reach the state that the search had predicted.
    pub(super) fn has_diverged(&self) -> bool {
        matches!(self.conclusions, Err(Abort::Diverged))
    }

    /// The steps of a shortest win from `start` on, which has been played through.
    pub(crate) fn winning_steps(&self) -> Option<&[String]> {
        match &self.conclusions {
            Ok(Conclusions { win: Win::Proven(steps), .. }) => Some(steps),
            _ => None,
        }
    }

    /// Whether the game can be won from every state, and no script fails.
    pub(crate) fn is_clean(&self) -> bool {
        self.winning_steps().is_some()
            && self.errors.is_empty()
            && self.conclusions.as_ref().is_ok_and(|it| it.dead_ends.is_empty())
    }

    fn write_assumptions(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nAssumed:")?;
        writeln!(f, "  The player acts only when the last action has run its course.")?;
        writeln!(
            f,
            "  Places: the player goes to things, and at most to the middle of a box besides. \
             No actor stands over a thing for good."
        )?;
        if self.has_lua {
            writeln!(
                f,
                "  Lua: its lines are not judged, nor are the locals of its tasks in the background. \
                 It reads where things stand only by the usual words."
            )?;
        }
        if self.has_met_timers {
            writeln!(
                f,
                "  Timers: the player acts at once, or waits for one to fire (at most \
                 {TIMER_GRACE_SECONDS} seconds past its sleep). A state has the time left that the \
                 shortest way to it leaves. Each firing takes a step, so a move may be chosen, or blamed, \
                 for the time that it takes."
            )?;
        } else {
            writeln!(f, "  Timers: none bears on a puzzle.")?;
        }
        if self.has_met_chance {
            writeln!(
                f,
                "  Chance: whatever came up in {} tries of a move can happen, and nothing else. \
                 A state is a dead end only if no luck wins from it.",
                SEEDS.count() + 1
            )?;
        } else {
            writeln!(f, "  Chance: none bears on a puzzle.")?;
        }
        write!(
            f,
            "  Talk: what only talk reads was followed through {MAX_TALK_VALUES} values, and other \
             tasks for {BACKGROUND_SECONDS} seconds. Lines that hang on chance or on where \
             someone stands are not judged."
        )
    }
}

fn write_findings(f: &mut fmt::Formatter<'_>, kind: &str, findings: &[Finding]) -> fmt::Result {
    for Finding { title, steps } in findings {
        writeln!(f, "{kind}: {title}")?;
        steps.iter().try_for_each(|step| writeln!(f, "    {step}"))?;
        writeln!(f)?;
    }
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (states, moves) = (counted(self.states, "state"), counted(self.moves_played, "move"));
        write_findings(f, "Error", &self.errors)?;
        let conclusions = match &self.conclusions {
            Ok(conclusions) => conclusions,
            Err(abort) => {
                let why = match abort {
                    Abort::Limit => {
                        "it reached its limit. Look for a counter that a puzzle reads and that grows for ever, or raise --limit"
                    }
                    Abort::Diverged => "the same steps did not lead to the same state twice",
                };
                writeln!(f, "The search is incomplete after {states} and {moves} played: {why}.")?;
                return write!(f, "Nothing is claimed about wins, dead ends or lines never said.");
            }
        };
        let Conclusions { win, lost_states, dead_ends, fatal_moves, unsaid } = conclusions;
        write_findings(f, "Never said", unsaid)?;
        write_findings(f, "Dead end", dead_ends)?;
        writeln!(f, "Searched all {states}, with {moves} played.")?;
        match win {
            Win::Proven(steps) => {
                writeln!(f, "The shortest win takes {}.", counted(steps.len() - 1, "step"))
            }
            Win::Unproven(why) => writeln!(f, "A win was found, but did not hold in play: {why}."),
            Win::Impossible => writeln!(f, "The game cannot be won: nothing leads to `end-game`."),
        }?;
        match win {
            Win::Proven(_) if dead_ends.is_empty() => writeln!(f, "The game cannot be lost.")?,
            _ if dead_ends.is_empty() => {}
            _ => writeln!(
                f,
                "The game can be lost by {}, and cannot be won from {}.",
                counted(*fatal_moves, "move"),
                counted(*lost_states, "state")
            )?,
        }
        let (errors, unsaid) =
            (counted(self.errors.len(), "script error"), counted(unsaid.len(), "line"));
        writeln!(f, "{errors}, and {unsaid} never said.")?;
        self.write_assumptions(f)
    }
}
