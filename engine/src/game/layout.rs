//! The interface, as a game declares it.

use std::collections::BTreeMap;

use rheum_video::Rgbi;

use super::{Colour, Name, PictureId, Point, Rect, TextId};

/// One layout of the screen. The default is all room, with nothing to click.
#[derive(Clone, Debug)]
pub struct Interface {
    /// Where the room shows.
    pub view: Rect,
    pub backdrop: Option<(PictureId, Point)>,
    pub font: Option<Name>,
    pub cursor: Option<Name>,
    pub colours: Colours,
    pub sentence_line: Option<Rect>,
    pub choices: Rect,
    pub inventory: Option<Inventory>,
    pub buttons: Vec<Button>,
    pub click: ClickVerb,
    pub right_click: ClickVerb,
    pub item_click: ClickVerb,
}

impl Default for Interface {
    fn default() -> Self {
        Self {
            view: Rect::SCREEN,
            backdrop: None,
            font: None,
            cursor: None,
            colours: Colours::default(),
            sentence_line: None,
            choices: Rect { start: Point::new(0, 144), ..Rect::SCREEN },
            inventory: None,
            buttons: Vec::new(),
            click: ClickVerb::default(),
            right_click: ClickVerb::default(),
            item_click: ClickVerb::default(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Colours {
    pub paper: Colour,
    pub text: Colour,
    /// For what the pointer is on.
    pub highlight: Colour,
    pub sentence: Colour,
}

impl Default for Colours {
    fn default() -> Self {
        let [paper, text, highlight, sentence] =
            [Rgbi::Black, Rgbi::LightGrey, Rgbi::White, Rgbi::White].map(|it| it.rgb().into());
        Self { paper, text, highlight, sentence }
    }
}

/// The verb that a click stands for when none has been chosen.
#[derive(Clone, Debug, Default)]
pub struct ClickVerb {
    /// Whether a thing's own default verb comes first.
    pub prefers_default: bool,
    pub verb: Option<Name>,
}

#[derive(Clone, Copy, Debug)]
pub struct Inventory {
    pub area: Rect,
    pub columns: u8,
    pub rows: u8,
}

impl Inventory {
    /// From left to right, and then downward.
    pub fn cells(self) -> impl Iterator<Item = Rect> {
        let (columns, rows) = (i32::from(self.columns.max(1)), i32::from(self.rows.max(1)));
        let size = Point::new(self.area.size().x / columns, self.area.size().y / rows);
        let cell = move |at: Point| {
            Rect::sized(self.area.start + Point::new(at.x * size.x, at.y * size.y), size)
        };
        Rect::sized(Point::default(), Point::new(columns, rows)).points().map(cell)
    }
}

#[derive(Clone, Debug)]
pub struct Button {
    pub area: Rect,
    pub action: ButtonAction,
    pub label: Option<TextId>,
    pub picture: Option<PictureId>,
    pub key: Option<char>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ButtonAction {
    Verb(Name),
    Script(Name),
    /// Moves the inventory on by so many rows.
    Scroll(i8),
    Menu,
}

#[derive(Clone, Debug, Default)]
pub struct Cursor {
    pub picture: Option<PictureId>,
    /// The pixel that points. The default is the middle.
    pub hot_spot: Option<Point>,
}

#[derive(Clone, Debug, Default)]
pub struct MenuStyle {
    pub font: Option<Name>,
    pub colours: Colours,
    pub words: BTreeMap<MenuWord, TextId>,
}

/// Everything that the menu can say.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum MenuWord {
    Paused,
    Resume,
    Save,
    Load,
    TextSpeed,
    Volume,
    Language,
    Restart,
    Quit,
    Back,
    Empty,
    Unreadable,
    NotSaved,
    NotLoaded,
    AreYouSure,
}

impl MenuWord {
    /// For a game that gives no word of its own.
    pub fn in_english(self) -> &'static str {
        match self {
            Self::Paused => "Paused",
            Self::Resume => "Resume",
            Self::Save => "Save",
            Self::Load => "Load",
            Self::TextSpeed => "Text speed",
            Self::Volume => "Volume",
            Self::Language => "Language",
            Self::Restart => "Restart",
            Self::Quit => "Quit",
            Self::Back => "Back",
            Self::Empty => "empty",
            Self::Unreadable => "cannot be read",
            Self::NotSaved => "The game could not be saved",
            Self::NotLoaded => "That save could not be loaded",
            Self::AreYouSure => "Are you sure?",
        }
    }
}
