//! Times two pieces of work in one run, and prints their ratio beside its goal.
//!
//! The two take turns, and each counts at its fastest: whatever else the machine does can only add time.

use std::fmt;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// How long a measurement goes on for, once it has had its least number of turns.
const SPAN: Duration = Duration::from_secs(2);
const MIN_TURNS: u32 = 3;

/// What a ratio should come to.
#[derive(Clone, Copy)]
pub enum Goal {
    /// This much or more.
    AtLeast(f64),
    /// This much or less.
    AtMost(f64),
    /// Nothing: it is stated for scale.
    Stated,
}

impl Goal {
    fn is_met_by(self, ratio: f64) -> bool {
        match self {
            Self::AtLeast(least) => ratio >= least,
            Self::AtMost(most) => ratio <= most,
            Self::Stated => true,
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtLeast(least) => f.pad(&format!("at least {least}")),
            Self::AtMost(most) => f.pad(&format!("at most {most}")),
            Self::Stated => f.pad(""),
        }
    }
}

/// Whether to measure `work`: `cargo bench -- WORD` keeps the works whose names hold the word.
pub fn is_wanted(work: &str) -> bool {
    std::env::args().skip(1).filter(|word| !word.starts_with('-')).all(|word| work.contains(&word))
}

/// The shortest time that `work` takes.
pub fn fastest<T>(work: impl FnMut() -> T) -> Duration {
    race(work, || ()).0
}

/// The shortest time that each of the two takes, when they take turns.
pub fn race<A, B>(
    mut ours: impl FnMut() -> A,
    mut theirs: impl FnMut() -> B,
) -> (Duration, Duration) {
    let start = Instant::now();
    let mut best = (Duration::MAX, Duration::MAX);
    for _ in (0..).take_while(|&turn| turn < MIN_TURNS || start.elapsed() < SPAN) {
        best = (best.0.min(time(&mut ours)), best.1.min(time(&mut theirs)));
    }
    best
}

fn time<T>(work: &mut impl FnMut() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// Prints how many times faster `work` is than what it stands `beside`.
pub fn report_speed(work: &str, beside: &str, (ours, theirs): (Duration, Duration), goal: Goal) {
    let basis = format!("{ours:.1?} beside {theirs:.1?} for {beside}");
    report(work, theirs.div_duration_f64(ours), goal, &basis);
}

/// Prints a figure, its goal, and the `basis` that it was worked out from.
pub fn report(work: &str, figure: f64, goal: Goal, basis: &str) {
    let verdict = if goal.is_met_by(figure) { "" } else { "MISSED" };
    println!("{work:44} {figure:8.2}  {goal:13} {verdict:6}  {basis}");
}
