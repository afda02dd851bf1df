//! What a finding is about, and where that is in the source.

use rheum_engine::game::{Name, Program, RoutineId};
use rheum_script::{Item, Outline, Place};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Declared(Sort, Name, Part),
    Line(RoutineId, u32),
    /// A line of Lua or of a translation, by its file's path within the game.
    InFile(String, u32),
}

/// The sorts of declaration. Each is displayed as its keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Sort {
    Room,
    #[strum(to_string = "object", serialize = "actor")]
    Thing,
    #[strum(to_string = "script", serialize = "dialogue")]
    Script,
    Variable,
    Constant,
    Sound,
    Film,
    Costume,
    Font,
    Cursor,
    Interface,
    Verb,
    Panel,
    Caption,
    /// This declaration has no name.
    Menu,
    /// Nor has this.
    Game,
}

/// A part of a declaration. If the part is not written in the source, a finding goes to the whole.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Whole,
    /// A property, by its keyword.
    Property(&'static str),
    /// A walk box, by its index in the room's list.
    Box(usize),
    State(Name),
}

impl Sort {
    pub(super) fn named(self, name: &Name) -> Subject {
        self.part(name, Part::Whole)
    }

    pub(super) fn property(self, name: &Name, keyword: &'static str) -> Subject {
        self.part(name, Part::Property(keyword))
    }

    pub(super) fn part(self, name: &Name, part: Part) -> Subject {
        Subject::Declared(self, name.clone(), part)
    }

    pub(super) fn is_sort_of(self, item: &Item) -> bool {
        item.keyword.as_str().parse() == Ok(self)
    }

    fn may_stand_in_room(self) -> bool {
        matches!(self, Self::Thing | Self::Script | Self::Variable | Self::Constant | Self::Caption)
    }
}

impl Subject {
    pub(super) fn place(&self, program: &Program, outline: &Outline) -> Option<Place> {
        let (sort, name, part) = match self {
            Self::Line(routine, line) => {
                return Some(outline.line(&program.routine(*routine)?.file, *line));
            }
            Self::InFile(path, line) => return Some(outline.line(path, *line)),
            Self::Declared(sort, name, part) => (*sort, name, part),
        };
        let script = program.scripts.get(name).filter(|_| sort == Sort::Script);
        if let Some(function) = script.map(|it| it.routine).filter(|&it| program.is_lua(it)) {
            return Self::Line(function, program.routine(function)?.line_at(0))
                .place(program, outline);
        }
        let rooms = outline.items.iter().filter(|item| Sort::Room.is_sort_of(item));
        let in_rooms = rooms.flat_map(|room| &room.parts).filter(|_| sort.may_stand_in_room());
        let item = in_rooms.chain(&outline.items).find(|item| {
            sort.is_sort_of(item)
                && (matches!(sort, Sort::Menu | Sort::Game) || item.name() == Some(name))
        });
        let Some(item) = item else {
            // A costume that is declared within a thing has the thing's name.
            let within = (sort == Sort::Costume).then(|| Sort::Thing.property(name, "costume"));
            return within?.place(program, outline);
        };
        Some(part.place_in(item).unwrap_or(&item.place).clone())
    }
}

impl Part {
    fn place_in<'a>(&self, item: &'a Item) -> Option<&'a Place> {
        match self {
            Self::Whole => None,
            Self::Property(keyword) => item.properties(keyword).next_back().map(|it| &it.place),
            Self::Box(index) => item.properties("box").nth(*index).map(|it| &it.place),
            Self::State(state) => {
                let lines = item.properties("state").chain(item.properties("states"));
                lines.flat_map(|it| &it.words).find(|it| it.0 == *state).map(|(_, place)| place)
            }
        }
    }
}

/// A thing as a warning names it, such as ``the actor `mara` ``.
pub(super) fn thing_in_words(program: &Program, name: &Name) -> String {
    let is_actor = program.things.get(name).is_some_and(|thing| thing.is_actor);
    format!("the {} `{name}`", if is_actor { "actor" } else { "object" })
}
