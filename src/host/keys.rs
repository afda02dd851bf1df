//! What each key does, and the list that tells the user.

use rheum_video::{
    CardRevision, CgaPalette, Dither, Mode, PaletteChoice, Phosphor, Setting, Settings,
};
use strum::VariantArray;
use winit::keyboard::{Key, ModifiersState, NamedKey};

use super::overlay::Help;

/// Which way to go through a list that wraps round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Next,
    Previous,
}

impl Step {
    pub(super) fn position_after(self, position: usize, count: usize) -> usize {
        (position + if self == Self::Next { 1 } else { count - 1 }) % count
    }

    /// The neighbour of `current` among `choices`.
    pub(super) fn after<T: Copy + PartialEq>(self, current: T, choices: &[T]) -> T {
        let position = choices.iter().position(|&choice| choice == current).unwrap_or(0);
        choices[self.position_after(position, choices.len())]
    }

    pub(super) fn change_dither(self, settings: &mut Settings, mode: &Mode) {
        let named = Dither::VARIANTS.iter().filter(|&&dither| mode.has_dither(dither));
        let choices: Vec<_> = [None].into_iter().chain(named.copied().map(Some)).collect();
        settings.dither = self.after(settings.dither, &choices);
    }

    /// Changes the palette, the phosphor or the card, whichever the mode has.
    pub(super) fn change_variant(self, settings: &mut Settings, mode: &Mode) {
        if mode.settings.contains(&Setting::Palette) {
            let fixed = CgaPalette::VARIANTS.iter().copied().map(PaletteChoice::Fixed);
            let choices: Vec<_> = fixed.chain([PaletteChoice::Auto]).collect();
            let current = settings.palette.unwrap_or(PaletteChoice::Fixed(CgaPalette::default()));
            settings.palette = Some(self.after(current, &choices));
        } else if mode.settings.contains(&Setting::Phosphor) {
            settings.phosphor =
                Some(self.after(settings.phosphor.unwrap_or_default(), Phosphor::VARIANTS));
        } else if mode.settings.contains(&Setting::Card) {
            settings.card =
                Some(self.after(settings.card.unwrap_or_default(), CardRevision::VARIANTS));
        }
    }
}

/// A change to what is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Mode(Step),
    ModeAt(usize),
    Dither(Step),
    /// The palette, phosphor or card, whichever the mode has.
    Variant(Step),
    Background(Step),
    Split,
    SwapSides,
    MoveSplit(Step),
    Crt,
    Help,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Change(Change),
    Sound(Step),
    Pause,
    FullScreen,
    /// Leaves the list of keys, or full screen, or else the program.
    Escape,
    Quit,
}

pub(super) const HELP: Help = &[
    ("V, 1-9", "video mode"),
    ("S", "sound device"),
    ("D", "dither"),
    ("P", "palette, phosphor or composite card"),
    ("B", "CGA background"),
    ("Shift", "with any of those: backwards"),
    ("Tab", "split the screen between two modes"),
    ("X", "swap the two sides"),
    ("← →", "move the split, or drag it"),
    ("C", "scan lines, glow and border"),
    ("Space", "pause"),
    ("F11, F", "full screen"),
    ("F12", "save a screenshot"),
    ("F1, H", "show or hide these keys"),
    ("Esc, Q", "quit"),
];

pub(super) fn action_of(key: &Key, modifiers: ModifiersState) -> Option<Action> {
    let step = if modifiers.shift_key() { Step::Previous } else { Step::Next };
    let change = |change| Some(Action::Change(change));
    match key {
        Key::Named(NamedKey::Tab) => change(Change::Split),
        Key::Named(NamedKey::ArrowLeft) => change(Change::MoveSplit(Step::Previous)),
        Key::Named(NamedKey::ArrowRight) => change(Change::MoveSplit(Step::Next)),
        Key::Named(NamedKey::F1) => change(Change::Help),
        Key::Named(NamedKey::Space) => Some(Action::Pause),
        Key::Named(NamedKey::Escape) => Some(Action::Escape),
        Key::Character(text) => match text.chars().next()?.to_ascii_lowercase() {
            'v' => change(Change::Mode(step)),
            digit @ '1'..='9' => change(Change::ModeAt(digit as usize - '1' as usize)),
            'd' => change(Change::Dither(step)),
            'p' => change(Change::Variant(step)),
            'b' => change(Change::Background(step)),
            'x' => change(Change::SwapSides),
            'c' => change(Change::Crt),
            'h' | '?' => change(Change::Help),
            's' => Some(Action::Sound(step)),
            'f' => Some(Action::FullScreen),
            'q' => Some(Action::Quit),
            _ => None,
        },
        _ => None,
    }
}
