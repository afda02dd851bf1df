//! The player's side: what can be clicked, the input, the sentence, and the language shown.

pub(crate) mod action;
pub(crate) mod choices;
pub(crate) mod locale;
pub(crate) mod mouse;
pub(crate) mod panel;
pub(crate) mod pointer;
pub(crate) mod pop_ups;
pub(crate) mod sentence;
mod typing;
