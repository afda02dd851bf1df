//! The console's own commands. Any other line is code.

use strum::{EnumMessage, VariantArray};

// The doc comment of each variant is its line in `help`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumMessage,
    strum::EnumString,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum ConsoleCommand {
    /// shows a room, with the player in it
    #[strum(message = "ROOM")]
    Go,
    /// acts as the player would
    #[strum(message = "VERB THING [with THING]")]
    Do,
    /// answers a dialogue
    #[strum(message = "NUMBER|WORDS")]
    Choose,
    /// lists the variables
    Variables,
    /// lists the tasks, and why each waits
    Tasks,
    /// turns to a task
    #[strum(message = "NUMBER")]
    Task,
    /// lists its calls
    Stack,
    /// turns to one of them
    #[strum(message = "NUMBER")]
    Frame,
    /// lists that call's locals
    Locals,
    /// shows the lines around it
    Source,
    /// sets a breakpoint, or lists them
    #[strum(message = "[FILE:LINE|SCRIPT] [if CONDITION]")]
    Break,
    /// stops when its value changes
    #[strum(message = "EXPRESSION")]
    Watch,
    /// removes a breakpoint or a watch, or all
    #[strum(message = "[NUMBER]")]
    Delete,
    /// runs to the task's next line
    Step,
    /// the same, but over calls
    Next,
    /// runs until the call returns
    Finish,
    /// lets the game run
    Continue,
    /// goes back to the task's last line
    StepBack,
    /// goes back to the last breakpoint or watch
    ContinueBack,
    /// holds the game
    Pause,
    /// runs a tick, or so long
    #[strum(message = "[DURATION]")]
    Tick,
    /// goes back a tick, or so long
    #[strum(message = "[DURATION]")]
    Rewind,
    /// begins a new game
    Restart,
    /// lists these
    Help,
    /// leaves rheum
    Quit,
}

impl ConsoleCommand {
    /// The command that a line begins with, and the rest of the line.
    pub(crate) fn of(line: &str) -> Option<(Self, &str)> {
        let word = line.split(char::is_whitespace).next()?;
        let rest = line[word.len()..].split(" # ").next().unwrap_or_default().trim();
        // A game may well have a variable called `step`.
        let is_code =
            rest.split_whitespace().next().is_some_and(|it| ["is", "+=", "-=", "="].contains(&it));
        Some((word.parse().ok().filter(|_| !is_code)?, rest))
    }

    pub(super) fn usage(self) -> String {
        self.get_message().map_or(self.to_string(), |arguments| format!("{self} {arguments}"))
    }

    /// Whether `rest` suits the command: it is there if arguments are required, and empty if none
    /// are taken.
    pub(super) fn takes(self, rest: &str) -> bool {
        self.get_message().map_or(rest.is_empty(), |it| it.starts_with('[') || !rest.is_empty())
    }

    /// Each command's usage, and what it does.
    pub(crate) fn help() -> impl Iterator<Item = (String, &'static str)> {
        let row = |it: &Self| (it.usage(), it.get_documentation().unwrap_or_default());
        let code = ("any other line".into(), "is code; an expression shows its value");
        Self::VARIANTS.iter().map(row).chain([code])
    }
}
