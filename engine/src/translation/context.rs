//! Who says a text and where: as a `msgctxt` puts it, and as it is known while drawing.

use std::fmt;

use crate::name::Name;

const BEFORE_ROOM: &str = ", in ";

/// What a text is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Line(Name),
    PlayersLine,
    Narration,
    Choice,
    Label(Name),
    Verb(Name),
    Link(Name),
    Button,
    Sentence,
    Menu,
    /// Kept in a variable or handed to a script, so that the source does not tell.
    Unknown,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(speaker) => write!(f, "said by {speaker}"),
            Self::PlayersLine => f.write_str("said by the player"),
            Self::Narration => f.write_str("narration"),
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Context {
    pub role: Role,
    pub room: Option<Name>,
}

impl Context {
    /// One that rheum did not write fits anywhere.
    pub(super) fn read(text: &str) -> Self {
        use Role::{
            Button, Choice, Label, Line, Link, Menu, Narration, PlayersLine, Sentence, Verb,
        };
        let (role, room) =
            text.split_once(BEFORE_ROOM).map_or((text, None), |it| (it.0, Some(it.1.into())));
        let name = || Name::from(role.rsplit(' ').next().unwrap_or_default());
        let named = [Line, Label, Verb, Link].map(|role| role(name()));
        let mut roles =
            [PlayersLine, Narration, Choice, Button, Sentence, Menu].into_iter().chain(named);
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
pub struct Setting<'a> {
    pub role: &'a Role,
    pub room: Option<&'a Name>,
    pub player: Option<&'a Name>,
}

impl Setting<'_> {
    /// How far a context is from this, by its room and then by its role. `None` if it is another's.
    pub(super) fn distance_to(self, context: &Context) -> Option<(u8, u8)> {
        let by_role = match (self.role, &context.role) {
            (shown, written) if shown == written => 0,
            (Role::Line(who), Role::PlayersLine) if Some(who) == self.player => 1,
            (Role::Line(who), Role::Choice) if Some(who) == self.player => 2,
            (Role::Unknown, Role::Label(_)) | (Role::Button, Role::Verb(_)) => 2,
            (_, Role::Unknown) => 3,
            _ => return None,
        };
        let by_room =
            context.room.as_ref().map_or(1, |room| if Some(room) == self.room { 0 } else { 2 });
        Some((by_room, by_role))
    }
}
