//! A costume's cues and transitions, as their author wrote them.

use std::collections::BTreeSet;

use super::Property;
use crate::lexer::TokenKind;
use rheum_engine::game::Name;
use rheum_engine::game::program::Transition;

impl Property {
    /// A cue that runs one line of `code` on a `frame`, which is counted from 1.
    pub fn of_cue(animation: &Name, frame: u16, code: &str) -> Self {
        Self::new(format!("cue {animation} frame {frame} {{ {code} }}"))
    }

    /// The property that declares a transition.
    pub fn of_transition(transition: &Transition) -> Self {
        Self::new(format!("transition {transition}"))
    }

    /// The transition that this property declares, if it is one.
    pub fn transition(&self) -> Option<Transition> {
        (self.keyword() == "transition").then(|| Transition {
            from: self.word(1).into(),
            to: self.word(3).into(),
            through: (self.word(4) == "through").then(|| self.word(5).into()),
        })
    }

    /// The frames of a cue.
    pub fn frames(&self) -> BTreeSet<u16> {
        let (mut frames, mut last, mut is_range) = (BTreeSet::new(), 0, false);
        for token in self.head().iter().skip(2) {
            if let TokenKind::Number(number) = token.kind {
                let (first, number) = (if is_range { last } else { number as u16 }, number as u16);
                frames.extend(first.min(number)..=first.max(number));
                last = number;
            }
            is_range = token.is("to");
        }
        frames
    }

    /// The same cue on other frames, of which there must be at least one. Its code stays as written.
    #[must_use]
    pub fn with_frames(&self, frames: &BTreeSet<u16>) -> Self {
        let (head, mut text) = (self.head(), self.0.clone());
        if let Some((first, last)) = head.get(2).zip(head.last()) {
            let word = if frames.len() == 1 { "frame" } else { "frames" };
            let numbers: Vec<_> = frames.iter().map(u16::to_string).collect();
            let new = format!("{word} {}", numbers.join(" "));
            text.replace_range(first.span.start..last.span.end, &new);
        }
        Self(text)
    }

    /// The code in a cue's block, on one line.
    pub fn code(&self) -> String {
        let block = self.0[self.head().last().map_or(0, |token| token.span.end)..].trim();
        let inside = block.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(block);
        inside.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("; ")
    }
}
