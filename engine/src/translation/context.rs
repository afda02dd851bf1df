//! Who says a text and where: as a `msgctxt` puts it, and as it is known while drawing.

use std::fmt;

use crate::name::Name;

const BEFORE_ROOM: &str = ", in ";

/// What a text is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// A line that this thing says.
    Line(Name),
    /// A line that whoever is the player says.
    PlayersLine,
    /// A line with no speaker.
    Narration,
    /// A text that stays on the screen.
    Caption,
    /// A choice in a dialogue.
    Choice,
    /// What this thing is called.
    Label(Name),
    /// This verb's label.
    Verb(Name),
    /// The word that joins this verb's two things.
    Link(Name),
    /// A button's label.
    Button,
    /// The order of words on the sentence line.
    Sentence,
    /// A word of the menu.
    Menu,
    /// A text that is kept in a variable or handed to a script, so that the source does not tell
    /// its use.
    Unknown,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(speaker) => write!(f, "said by {speaker}"),
            Self::PlayersLine => f.write_str("said by the player"),
            Self::Narration => f.write_str("narration"),
            Self::Caption => f.write_str("caption"),
            Self::Choice => f.write_str("choice"),
            Self::Label(thing) => write!(f, "label of {thing}"),
            Self::Verb(verb) => write!(f, "verb {verb}"),
            Self::Link(verb) => write!(f, "link of {verb}"),
            Self::Button => f.write_str("button"),
            Self::Sentence => f.write_str("sentence line"),
            Self::Menu => f.write_str("menu"),
            Self::Unknown => f.write_str("text"),
        }
    }
}

/// What a `msgctxt` says of a text, so that the same words can be translated in several ways.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Context {
    /// What the text is for.
    pub role: Role,
    /// The room that the text is written in.
    pub room: Option<Name>,
}

impl Context {
    /// Parses a `msgctxt`. One that rheum did not write fits anywhere.
    pub(super) fn read(text: &str) -> Self {
        use Role::{
            Button, Caption, Choice, Label, Line, Link, Menu, Narration, PlayersLine, Sentence,
            Verb,
        };
        let (role, room) =
            text.split_once(BEFORE_ROOM).map_or((text, None), |it| (it.0, Some(it.1.into())));
        let name = || Name::from(role.rsplit(' ').next().unwrap_or_default());
        let named = [Line, Label, Verb, Link].map(|role| role(name()));
        let mut roles = [PlayersLine, Narration, Caption, Choice, Button, Sentence, Menu]
            .into_iter()
            .chain(named);
        Self { role: roles.find(|it| it.to_string() == role).unwrap_or(Role::Unknown), room }
    }
}

impl fmt::Display for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.role.fmt(f)?;
        self.room.iter().try_for_each(|room| write!(f, "{BEFORE_ROOM}{room}"))
    }
}

/// The circumstances in which a text is being shown.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    /// What the text is being shown as.
    pub(crate) role: &'a Role,
    /// The room on show.
    pub(crate) room: Option<&'a Name>,
    /// The actor whom the player controls.
    pub(crate) player: Option<&'a Name>,
}

impl Setting<'_> {
    /// How far a context is from this setting, by its room and then by its role. `None` if its role
    /// does not fit.
    pub(super) fn distance_to(self, context: &Context) -> Option<(u8, u8)> {
        let by_role = match (self.role, &context.role) {
            (shown, written) if shown == written => 0,
            (Role::Line(who), Role::PlayersLine) if Some(who) == self.player => 1,
            (Role::Line(who), Role::Choice) if Some(who) == self.player => 2,
            (Role::Unknown | Role::Caption, Role::Label(_)) | (Role::Button, Role::Verb(_)) => 2,
            (_, Role::Unknown) => 3,
            _ => return None,
        };
        let by_room =
            context.room.as_ref().map_or(1, |room| if Some(room) == self.room { 0 } else { 2 });
        Some((by_room, by_role))
    }
}
