//! The lines that the player has been shown since the last action.

use anyhow::{Result, bail};

use super::step::Quotation;
use super::words::quoted;
use rheum_engine::world::{Said, World};

const NARRATOR: &str = "the narrator";
/// The most lines to quote in a failure's message. A script that loops may say thousands.
const MAX_LISTED: usize = 20;

#[derive(Default)]
pub(super) struct Heard {
    lines: Vec<Said>,
}

impl Quotation {
    fn is_in(&self, line: &Said) -> bool {
        line.text.contains(&self.words)
            && self.speaker.as_ref().is_none_or(|name| line.speaker.as_ref() == Some(name))
    }
}

fn speaker_of(line: &Said) -> &str {
    line.speaker.as_ref().map_or(NARRATOR, |name| name.as_str())
}

impl Heard {
    pub(super) fn clear(&mut self) {
        self.lines.clear();
    }

    /// Adds the lines of a tick that are on the screen after it. Its other lines were skipped,
    /// replaced or left behind in a room before they could be drawn.
    pub(super) fn add(&mut self, said: Vec<Said>, world: &World) {
        for line in said.into_iter().filter(|line| world.is_showing(line)) {
            if !self.lines.last().is_some_and(|last| last.is_like(&line)) {
                self.lines.push(line);
            }
        }
    }

    pub(super) fn count(&self) -> usize {
        self.lines.len()
    }

    /// Whether `wanted` is in any line after the first `skipped`. Background talk in another room
    /// is no answer to what the player did, so it counts only if the walk names its speaker.
    pub(super) fn has(&self, wanted: &Quotation, skipped: usize) -> bool {
        let counts = |line: &Said| wanted.speaker.is_some() || !line.is_elsewhere;
        self.lines.iter().skip(skipped).any(|line| wanted.is_in(line) && counts(line))
    }

    pub(super) fn ensure_has(&self, wanted: &Quotation) -> Result<()> {
        if self.has(wanted, 0) {
            return Ok(());
        }
        match self.lines.iter().find(|line| line.text.contains(&wanted.words)) {
            Some(line) if wanted.speaker.is_some() => bail!("{} said this", speaker_of(line)),
            Some(line) => bail!(
                "only {0} said this, in another room; if that is meant, add `by {0}`",
                speaker_of(line)
            ),
            None if self.lines.is_empty() => bail!("nothing was said"),
            None => {
                let listed = self.lines.iter().take(MAX_LISTED).map(|line| quoted(&line.text));
                let more = if self.lines.len() > MAX_LISTED { " and more" } else { "" };
                bail!("what was said is {}{more}", listed.collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// Fails if `unwanted` is in any line that was said, whichever room it came from.
    pub(super) fn ensure_lacks(&self, unwanted: &Quotation) -> Result<()> {
        let Some(line) = self.lines.iter().find(|line| unwanted.is_in(line)) else { return Ok(()) };
        let whence = if line.is_elsewhere { ", in another room" } else { "" };
        bail!("{} said {}{whence}", speaker_of(line), quoted(&line.text))
    }
}
