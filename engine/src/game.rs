//! A game as data: what its source declares, its bytecode, and its pictures and sounds.
//! Nothing here changes during play.

mod aseprite;
mod audio;
mod bitmap;
mod collection;
mod costume;
mod exits;
mod files;
mod film;
mod floor;
mod footprint;
mod forecast;
mod geometry;
mod icon;
mod identity;
mod index;
mod languages;
pub mod layout;
mod light;
mod loudness;
pub mod lua;
mod media;
mod once_choice;
mod package;
mod palette;
pub mod program;
mod scenery;
mod screen;
mod sound;
pub mod sound_source;
mod source_faults;
pub(crate) mod stored;
mod symbols;
mod transitions;
mod usage;
mod validate;
mod value;
mod versions;
mod walk_box;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
pub use aseprite::{AsepriteFile, AsepriteTag};
pub use audio::Audio;
pub use bitmap::Bitmap;
pub use costume::{AUTOMATIC, Animation, Costume, STAND};
pub(crate) use costume::{Cel, TALK, WALK};
pub use files::{AssetSource, Decodings, Files, NO_SUCH_FILE};
pub(crate) use film::Film;
pub use film::FilmSource;
pub use floor::{BoxSet, Floor};
pub use footprint::ensure_within_limit;
pub use forecast::Sizes;
pub use geometry::{Facing, Point, Rect};
pub(crate) use identity::bare_lua;
pub(crate) use light::Gain;
pub use light::Light;
pub use lua::LuaCode;
pub use media::{Asset, Faults, Media};
pub(crate) use once_choice::OnceChoice;
pub use package::Package;
pub use palette::RoomPalette;
pub use program::{PictureId, Program, RoutineId, TICKS_PER_SECOND, TextId, duration_of};
pub use scenery::{Mask, Scenery};
pub use screen::SCREEN_SIZES;
pub(crate) use sound::Boundary;
pub use sound::Sound;
pub use sound_source::SoundSource;
pub use symbols::Symbols;
pub use transitions::{ANYTHING, Transitions};
pub use value::{Colour, Key, Operator, Value};
pub(crate) use versions::Art;
pub use versions::ArtKind;
pub use walk_box::{Region, WalkBox};

use crate::container::digest;
use crate::font::Font;
pub use crate::name::Name;
use crate::translation::{Code, Language};
use crate::world::commands::StatePart;

/// A compiled game with all its files decoded. Any number of worlds can share one.
#[derive(Clone)]
pub struct Game {
    /// The declarations and the bytecode.
    pub program: Program,
    /// The decoded pictures, costumes, fonts, sounds and films.
    pub media: Arc<Media>,
    /// A digest that identifies the build. Two games with the same digest play alike, tick for
    /// tick.
    pub build: String,
    /// The game's translations.
    pub languages: Arc<BTreeMap<Code, Language>>,
    /// The `once` choices in the bytecode, which are found when a save first needs them.
    pub(crate) once_choices: Arc<OnceLock<Vec<OnceChoice>>>,
    pub(crate) index: Arc<index::Index>,
    lua_twin_choices: Arc<OnceLock<BTreeMap<lua::choices::ChoiceSite, Name>>>,
    parts_used: Arc<OnceLock<BTreeSet<StatePart>>>,
    files: Arc<Files>,
    usual_art: Art,
    versions: BTreeMap<ArtKind, Art>,
    bare_interface: layout::Interface,
}

impl Game {
    /// Puts a game together. `files` are those that `media` was loaded from. Rooms that cannot be
    /// set up go in `faults`.
    pub fn new(
        program: Program,
        media: Media,
        mut files: Files,
        faults: &mut Faults,
    ) -> Result<Self> {
        let usual_art = Art::new(media, &program, &mut files, faults)?;
        let mut versions = BTreeMap::new();
        for folder in program.art_folders.iter().filter(|_| faults.is_empty()).collect::<Vec<_>>() {
            let (media, earlier) =
                (usual_art.media.version(folder, &program, &mut files, faults), faults.len());
            versions.insert(*folder.0, Art::new(media, &program, &mut files, faults)?);
            let in_version = |(asset, error): (_, anyhow::Error)| {
                (asset, error.context(format!("its version for {}", folder.0)))
            };
            let own: Vec<_> = faults.drain(earlier..).map(in_version).collect();
            faults.extend(own);
        }
        files.decodings = Decodings::default();
        Ok(Self {
            build: identity::build_digest(&program, &files)?,
            bare_interface: layout::Interface::filling(&program),
            index: index::Index::of(&program).into(),
            program,
            media: usual_art.media.clone(),
            languages: Arc::default(),
            once_choices: Arc::default(),
            lua_twin_choices: Arc::default(),
            parts_used: Arc::default(),
            files: files.into(),
            usual_art,
            versions,
        })
    }

    /// A game with the same pictures and sounds, with a program whose code alone is different.
    #[must_use]
    pub fn with_code(&self, program: Program, source: &str) -> Self {
        let build = digest([&self.build, source].concat());
        let (once_choices, lua_twin_choices, parts_used) = Default::default();
        Self {
            build,
            once_choices,
            lua_twin_choices,
            parts_used,
            ..self.with_added_routines(program)
        }
    }

    /// The same build, with routines that only tasks which are already running can come to.
    pub(crate) fn with_added_routines(&self, program: Program) -> Self {
        Self { index: index::Index::of(&program).into(), program, ..self.clone() }
    }

    fn load(program: Program, mut files: Files) -> Result<Self> {
        let mut faults = Faults::new();
        let media = Media::load(&program, &mut files, &mut faults);
        let game = Self::new(program, media, files, &mut faults)?;
        faults.into_iter().next().map_or_else(|| game.with_languages(), |(_, error)| Err(error))
    }

    /// The paths of the files that the game uses, apart from its source.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.contents.keys().map(String::as_str)
    }

    /// Whether another build declares a sound alike, and has the same files for it.
    pub(crate) fn has_same_sound(&self, other: &Self, sound: &Name) -> bool {
        let [ours, theirs] = [self, other].map(|game| game.program.sounds.get(sound));
        let is_same = |path| self.files.contents.get(path) == other.files.contents.get(path);
        ours == theirs && ours.into_iter().flat_map(SoundSource::paths).all(is_same)
    }

    /// A room's background, palette, masks and floor. No room, or an unknown one, gives black.
    pub fn scenery(&self, room: Option<&Name>) -> &Arc<Scenery> {
        self.usual_art.scenery(room)
    }

    /// The kind of art that a video mode shows, if the game has a version for it.
    pub fn art_kind_for(&self, backend: &dyn rheum_video::Backend) -> Option<ArtKind> {
        ArtKind::of(backend).filter(|kind| self.versions.contains_key(kind))
    }

    /// Each kind of art for which the game has a version.
    pub fn art_kinds(&self) -> impl Iterator<Item = ArtKind> {
        self.versions.keys().copied()
    }

    /// A version of the art, or else the usual art.
    pub(crate) fn art(&self, kind: Option<ArtKind>) -> &Art {
        kind.and_then(|kind| self.versions.get(&kind)).unwrap_or(&self.usual_art)
    }

    /// The interface of that name, or else one in which the room fills the screen.
    pub fn interface(&self, name: Option<&Name>) -> &layout::Interface {
        name.and_then(|name| self.program.interfaces.get(name)).unwrap_or(&self.bare_interface)
    }

    /// An inventory as it is shown. In a game with no icons at all, its cells take a shape that suits
    /// words in the named font.
    pub fn inventory_grid(
        &self,
        declared: Option<layout::Inventory>,
        font: Option<&Name>,
    ) -> Option<layout::Inventory> {
        const LABEL_WIDTH: i32 = 80;
        let declared = declared?;
        if self.program.things.values().any(program::Thing::has_icon) {
            return Some(declared);
        }
        let count = |length: i32, each: i32| (length / each).clamp(1, 40) as u8;
        let size = declared.area.size();
        Some(layout::Inventory {
            columns: count(size.x, LABEL_WIDTH * self.program.zoom()),
            // Not the language's font, for a click must mean the same in every language.
            rows: count(size.y, self.font(font).line_height()),
            ..declared
        })
    }

    /// The font of that name, or else the built-in font.
    pub fn font(&self, name: Option<&Name>) -> &Font {
        let own = name.and_then(|name| self.media.fonts.get(name));
        own.unwrap_or(Font::builtin_at(self.program.zoom()))
    }
}
