//! The interface, as a game declares it.

use std::collections::BTreeMap;

use rheum_video::Rgbi;

use super::{Colour, Name, PictureId, Point, Program, Rect, TextId, Value};

/// One layout of the screen. The default is all room, with nothing to click.
#[derive(Clone, Debug)]
pub struct Interface {
    /// Where the room shows.
    pub view: Rect,
    /// A picture behind the panel, and its top left corner.
    pub backdrop: Option<(PictureId, Point)>,
    /// The font of the panel and of speech. The default is the built-in font.
    pub font: Option<Name>,
    /// The cursor that shows unless a verb or a script names another.
    pub cursor: Option<Name>,
    /// The colours of the panel.
    pub colours: Colours,
    /// Where the sentence that a click would make is written.
    pub sentence_line: Option<Rect>,
    /// Where a dialogue's choices are listed.
    pub choices: Rect,
    /// Where the things that the player carries are shown.
    pub inventory: Option<Inventory>,
    /// The panel's buttons. Of two that overlap, the earlier takes the click.
    pub buttons: Vec<Button>,
    /// The verb of a left click on a thing in the room.
    pub click: ClickVerb,
    /// The verb of a right click.
    pub right_click: ClickVerb,
    /// The verb of a left click on a carried thing.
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

impl Interface {
    /// The default layout on a game's own screen.
    pub fn filling(program: &Program) -> Self {
        let mut interface = Self::default();
        interface.stretch_for(program);
        interface
    }

    /// Makes a layout for the usual screen fill a game's own.
    pub fn stretch_for(&mut self, program: &Program) {
        let grid = self.inventory.iter_mut().map(|it| &mut it.area);
        let buttons = self.buttons.iter_mut().map(|it| &mut it.area);
        let areas = [&mut self.view, &mut self.choices].into_iter().chain(&mut self.sentence_line);
        for area in areas.chain(grid).chain(buttons) {
            *area = Rect { start: program.stretched(area.start), end: program.stretched(area.end) };
        }
    }
}

/// Buttons and an inventory that a script can put over the room.
#[derive(Clone, Debug, Default)]
pub struct Panel {
    /// Where it is on the screen, unless it is shown elsewhere. Its parts then move with it.
    pub area: Rect,
    /// A picture at its top left, in place of plain paper with a border.
    pub picture: Option<PictureId>,
    /// The font of its labels. The default is the built-in font.
    pub font: Option<Name>,
    /// Its colours.
    pub colours: Colours,
    /// Where the things that the player carries are shown.
    pub inventory: Option<Inventory>,
    /// Its buttons.
    pub buttons: Vec<Button>,
    /// Whether only a script hides it. Any other panel is a pop-up, which keeps clicks from what lies
    /// under it, and which the player can close.
    pub stays: bool,
}

impl Panel {
    /// Makes a panel for the usual screen suit a game's own. It keeps its shape, as its picture does.
    pub fn enlarge_for(&mut self, program: &Program) {
        let zoomed = |point: Point| point * program.zoom();
        let shift = program.stretched(self.area.centre()) - zoomed(self.area.centre());
        let grid = self.inventory.iter_mut().map(|it| &mut it.area);
        let buttons = self.buttons.iter_mut().map(|it| &mut it.area);
        for area in grid.chain(buttons).chain([&mut self.area]) {
            *area = Rect { start: zoomed(area.start), end: zoomed(area.end) }.moved(shift);
        }
    }
}

/// A text that stays on the screen until a script changes it.
#[derive(Clone, Debug, Default)]
pub struct Caption {
    /// The words that it starts with. Without any it is hidden.
    pub text: Option<TextId>,
    /// The pixel of the screen at the top of its first line.
    pub at: Point,
    /// Which part of each line is in the column of `at`.
    pub alignment: Alignment,
    /// The width at which its lines are wrapped. The default is nearly the screen's.
    pub width: Option<i32>,
    /// Its font. The default is the interface's.
    pub font: Option<Name>,
    /// Its colour. The default is white.
    pub colour: Option<Colour>,
    /// The only room with which it is shown.
    pub room: Option<Name>,
    /// The panel with which it is shown and moves.
    pub panel: Option<Name>,
}

/// How the lines of a caption are lined up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Alignment {
    /// By their starts.
    Left,
    /// By their middles.
    #[default]
    Center,
    /// By their ends.
    Right,
}

/// The colours of a panel or of the menu.
#[derive(Clone, Copy, Debug)]
pub struct Colours {
    /// The background.
    pub paper: Colour,
    /// The colour of labels and choices.
    pub text: Colour,
    /// The colour of whatever the pointer is on.
    pub highlight: Colour,
    /// The colour of the sentence line, and of the menu's heading.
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
    /// The verb to use otherwise.
    pub verb: Option<Name>,
}

/// A grid of cells for the things that the player carries.
#[derive(Clone, Copy, Debug)]
pub struct Inventory {
    /// The part of the screen that the grid fills.
    pub area: Rect,
    /// The number of cells across.
    pub columns: u8,
    /// The number of cells down.
    pub rows: u8,
}

impl Inventory {
    /// The cells, from left to right, and then downward.
    pub fn cells(self) -> impl Iterator<Item = Rect> {
        let (columns, rows) = (i32::from(self.columns.max(1)), i32::from(self.rows.max(1)));
        let size = Point::new(self.area.size().x / columns, self.area.size().y / rows);
        let cell = move |at: Point| {
            Rect::sized(self.area.start + Point::new(at.x * size.x, at.y * size.y), size)
        };
        Rect::sized(Point::default(), Point::new(columns, rows)).points().map(cell)
    }
}

/// A rectangle of the panel that can be clicked.
#[derive(Clone, Debug)]
pub struct Button {
    /// Where the button is on the screen.
    pub area: Rect,
    /// What a click on it does.
    pub action: ButtonAction,
    /// Its words. A verb's button has the verb's label by default.
    pub label: Option<TextId>,
    /// A picture that is drawn instead of the label.
    pub picture: Option<PictureId>,
    /// The key that presses it.
    pub key: Option<char>,
    /// The value that its script is given.
    pub value: Option<Value>,
}

impl Button {
    /// What scripts know the button by: its value, or else its script or its verb.
    pub(crate) fn to_value(&self) -> Value {
        self.value.clone().unwrap_or_else(|| match &self.action {
            ButtonAction::Verb(name) | ButtonAction::Script(name) => Value::Name(name.clone()),
            ButtonAction::Scroll(_) | ButtonAction::Menu => Value::Nothing,
        })
    }
}

/// What a button does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ButtonAction {
    /// Chooses a verb for the next sentence.
    Verb(Name),
    /// Starts a script.
    Script(Name),
    /// Moves the inventory on by so many rows.
    Scroll(i8),
    /// Opens the menu.
    Menu,
}

/// A `cursor` declaration.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    /// The cursor's picture. The default is a cross.
    pub picture: Option<PictureId>,
    /// The pixel that points. The default is the middle.
    pub hot_spot: Option<Point>,
}

/// How a game wants the menu to look and read.
#[derive(Clone, Debug, Default)]
pub struct MenuStyle {
    /// The menu's font. The default is the built-in font.
    pub font: Option<Name>,
    /// The menu's colours.
    pub colours: Colours,
    /// The game's own wording, in place of [`MenuWord::in_english`].
    pub words: BTreeMap<MenuWord, TextId>,
}

/// Everything that the menu can say.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum MenuWord {
    /// Shown while the game is paused.
    Paused,
    /// Closes the menu.
    Resume,
    /// Opens the list of slots to save in, and heads it.
    Save,
    /// Opens the list of slots to load from, and heads it.
    Load,
    /// Labels the speed of speech.
    TextSpeed,
    /// Labels the loudness.
    Volume,
    /// Labels the choice of language.
    Language,
    /// Begins a new game.
    Restart,
    /// Leaves the game.
    Quit,
    /// Returns to the first page.
    Back,
    /// Describes a slot with no save.
    Empty,
    /// Describes a slot whose file cannot be read.
    Unreadable,
    /// The heading after saving has failed.
    NotSaved,
    /// The heading after loading has failed.
    NotLoaded,
    /// The heading before anything that loses progress or an earlier save.
    AreYouSure,
    /// Goes on from the automatic save.
    Continue,
    /// Declines to go on from the automatic save.
    NewGame,
    /// Stands before an automatic save in the list of slots.
    Automatic,
    /// Shown for a moment after the game has been saved.
    Saved,
    /// Labels the choice of video card.
    Video,
    /// Labels the choice of sound device.
    Sound,
    /// Labels the choice of monitor.
    Monitor,
}

impl MenuWord {
    /// The wording that is used if the game gives none of its own.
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
            Self::Continue => "Continue",
            Self::NewGame => "New game",
            Self::Automatic => "Auto",
            Self::Saved => "Saved",
            Self::Video => "Video",
            Self::Sound => "Sound",
            Self::Monitor => "Monitor",
        }
    }
}
