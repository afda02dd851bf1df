//! What can be previewed, and finding it in a game.

use std::fmt;

use anyhow::{Result, bail};
use strum::VariantArray;

use rheum_engine::game::program::{FontSource, FrameSource, PictureSource};
use rheum_engine::game::{Name, PictureId, Program};
use rheum_script::nearest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum AssetKind {
    Costume,
    Font,
    Room,
}

/// Names one costume, font or room of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AssetId {
    pub kind: AssetKind,
    pub name: Name,
}

impl fmt::Display for AssetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)
    }
}

/// The end of a message about a name that is not among `known`.
pub(super) fn hint(wanted: &str, known: &[impl AsRef<str>]) -> String {
    let known: Vec<_> = known.iter().map(AsRef::as_ref).collect();
    match nearest(wanted, &known) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "it has none".into(),
        None => format!("it has {}", known.join(", ")),
    }
}

impl AssetId {
    pub(crate) fn all_in(program: &Program) -> Vec<Self> {
        let of = |kind| move |name: &Name| Self { kind, name: name.clone() };
        (program.costumes.keys().map(of(AssetKind::Costume)))
            .chain(program.fonts.keys().map(of(AssetKind::Font)))
            .chain(program.rooms.keys().map(of(AssetKind::Room)))
            .collect()
    }

    /// A line for each kind of asset, listing the names of that kind.
    pub(crate) fn list(all: &[Self]) -> Vec<String> {
        let line = |&kind: &AssetKind| {
            let names: Vec<_> =
                all.iter().filter(|it| it.kind == kind).map(|it| it.name.as_str()).collect();
            (!names.is_empty()).then(|| format!("{kind}s: {}", names.join(", ")))
        };
        AssetKind::VARIANTS.iter().filter_map(line).collect()
    }

    /// Finds the asset that the user means. `wanted` is a name, or a kind and a name as in
    /// `room:inn`.
    pub(crate) fn named(wanted: &str, among: &[Self]) -> Result<Self> {
        let in_full = |it: &Self| format!("{}:{}", it.kind, it.name);
        let is_meant = |it: &&Self| it.name.as_str() == wanted || in_full(it) == wanted;
        let found: Vec<_> = among.iter().filter(is_meant).collect();
        match found[..] {
            [only] => Ok(only.clone()),
            [] => {
                let spell =
                    |it| if wanted.contains(':') { in_full(it) } else { it.name.to_string() };
                let near = nearest(wanted, among.iter().map(spell));
                let hints = near.map(|it| format!("did you mean `{it}`?"));
                let hints = hints.map_or_else(|| Self::list(among), |it| vec![it]);
                let fault = format!("there is no costume, font or room `{wanted}`");
                bail!("{}", [vec![fault], hints].concat().join("; "))
            }
            _ => {
                let ways: Vec<_> = found.into_iter().map(in_full).collect();
                bail!("several things are called `{wanted}`; say {}", ways.join(" or "))
            }
        }
    }

    /// Whether the asset is made from a certain file. `is_it` says whether a path within the game
    /// is that file.
    pub(super) fn uses(&self, program: &Program, is_it: impl Fn(&str) -> bool) -> bool {
        let is_in_it = |id: PictureId| {
            let picture = program.pictures.get(usize::from(id.0));
            matches!(picture, Some(PictureSource::File { path, .. }) if is_it(path))
        };
        match self.kind {
            AssetKind::Costume => {
                match program.costumes.get(&self.name).and_then(|it| it.frames.as_ref()) {
                    Some(FrameSource::Aseprite(path)) => is_it(path),
                    Some(frames) => frames.pictures().into_iter().any(is_in_it),
                    None => false,
                }
            }
            AssetKind::Font => match program.fonts.get(&self.name) {
                Some(FontSource::File(path)) => is_it(path),
                Some(FontSource::Sheet { picture, .. }) => is_in_it(*picture),
                None => false,
            },
            AssetKind::Room => program.rooms.get(&self.name).is_some_and(|room| {
                let things =
                    program.things.values().filter(|it| it.room.as_ref() == Some(&self.name));
                let looks = things.flat_map(|it| it.looks_by_state.values().chain([&it.looks]));
                (looks.filter_map(|it| it.picture))
                    .chain(room.z_planes.values().map(|plane| plane.mask))
                    .chain(room.background)
                    .any(is_in_it)
            }),
        }
    }
}
