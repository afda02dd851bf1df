//! What the editor asks the author: to choose from a list, or to type some words.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use strum::VariantNames;

use super::Editor;
use super::scene::Scene;
use super::settings::ANY_VERB;
use super::terms::{Draft, Edit, Outfit, Purpose, Selection, Setting, Tool, Topic};
use crate::files::{self, InFile};
use crate::golden::is_in_snapshots;
use crate::loader;
use crate::workshop::Workshop;
use rheum_engine::game::{Facing, Name, Point};
use rheum_engine::world::World;
use rheum_frontend::input::{Art, Look, MediaKind};
use rheum_script::Answer;
use rheum_video::Picture;

pub(crate) struct Question {
    pub topic: Topic,
    pub prompt: &'static str,
    /// `None` if the answer is to be typed.
    pub choices: Option<Vec<Choice>>,
    /// The words that are offered, to be kept or typed over.
    pub words: String,
}

pub(crate) struct Choice {
    pub label: String,
    /// A picture that shows what this is.
    picture: Option<PathBuf>,
    pub edit: Edit,
}

fn read_picture(path: &Path) -> Result<Picture> {
    Art::read(path, None)?.source(&Look::default())?.context("this is no picture").in_file(path)
}

pub(super) fn picture_in(folder: &Path, file: &str) -> Result<Picture> {
    read_picture(&folder.join(file))
}

impl Choice {
    fn new(label: impl Display, edit: Edit) -> Self {
        Self { label: label.to_string(), picture: None, edit }
    }

    pub(crate) fn picture(&self) -> Option<Picture> {
        read_picture(self.picture.as_ref()?).ok()
    }
}

impl Question {
    /// The choices that have what has been typed in their labels. One that is called just that, but for
    /// a folder or an extension, comes first.
    pub(crate) fn matching(&self, typed: &str) -> std::vec::IntoIter<&Choice> {
        let typed = typed.trim().to_lowercase();
        let mut found: Vec<_> = self
            .choices
            .iter()
            .flatten()
            .filter(|it| it.label.to_lowercase().contains(&typed))
            .collect();
        found.sort_by_key(|it| {
            Path::new(&it.label).file_stem().is_none_or(|it| !it.eq_ignore_ascii_case(&typed))
        });
        found.into_iter()
    }

    pub(super) fn edit_for(&self, typed: &str) -> Option<Edit> {
        Some(match &self.topic {
            Topic::NewName(draft) => Edit::Create(draft.clone(), typed.into()),
            Topic::Name => Edit::Set(Setting::Name(typed.into())),
            Topic::Label => Edit::Set(Setting::Label(typed.into())),
            Topic::Line => Edit::Set(Setting::Line(typed.into())),
            _ => self.matching(typed).next()?.edit.clone(),
        })
    }
}

/// A choice for each picture in the game's folder. Those that the game has no use for yet come first.
fn pictures(workshop: &Workshop, edit: impl Fn(String) -> Edit) -> Result<Vec<Choice>> {
    let folder = workshop.project.folder()?;
    let choice = |path: PathBuf| {
        // A name that is not Unicode does not lead back to its file.
        let file = loader::path_within(folder, &path).ok().filter(|it| folder.join(it) == path);
        let file = files::composed(&file.filter(|it| !is_in_snapshots(it))?);
        let is_picture = MediaKind::of_name(&path) == Some(MediaKind::Picture) && path.is_file();
        let edit = if file.contains(['{', '"', '\\']) {
            Edit::Refuse(format!(
                "the source cannot name {file}; rename it without braces, quotes or backslashes"
            ))
        } else {
            edit(file.clone())
        };
        is_picture.then_some(Choice { label: file, picture: Some(path), edit })
    };
    let mut choices: Vec<_> = files::all_within(folder)?.into_iter().filter_map(choice).collect();
    let used: std::collections::BTreeSet<_> = workshop.game.paths().collect();
    choices.sort_by_key(|it| used.contains(&*it.label));
    Ok(choices)
}

/// The actors that can be moved here, and all that a new one could wear.
fn actors(workshop: &Workshop) -> Result<Vec<Choice>> {
    let (program, worn) = (&workshop.game.program, |outfit| Edit::Take(Tool::Actor(outfit)));
    let moved = program
        .actors
        .iter()
        .map(|it| Choice::new(format!("Start {it} here"), Edit::Take(Tool::Start(it.clone()))));
    let dressed = program
        .costumes
        .keys()
        .map(|it| Choice::new(format!("New, in costume {it}"), worn(Outfit::Costume(it.clone()))));
    Ok(moved.chain(dressed).chain(pictures(workshop, |it| worn(Outfit::File(it)))?).collect())
}

fn facings(edit: impl Fn(Facing) -> Edit) -> impl Iterator<Item = Choice> {
    Facing::VARIANTS
        .iter()
        .filter_map(move |word| Some(Choice::new(word, edit(word.parse().ok()?))))
}

/// The name that is offered for something new.
fn name_for(draft: &Draft) -> String {
    match draft {
        Draft::Room(file) | Draft::Picture(file, _) | Draft::Actor(Outfit::File(file), _) => {
            Name::from_label(&Path::new(file).file_stem().unwrap_or_default().to_string_lossy())
                .to_string()
        }
        Draft::Actor(Outfit::Costume(costume), _) => costume.to_string(),
        Draft::Region(_) | Draft::Object(..) => String::new(),
    }
}

impl Editor {
    /// The verb whose answer the form shows.
    pub(super) fn verb_in(&self, scene: &Scene) -> Name {
        let verbs = &scene.program.verbs;
        let known = [self.verb.clone(), Some("look-at".into())]
            .into_iter()
            .flatten()
            .find(|it| verbs.contains_key(it));
        known.or(verbs.keys().next().cloned()).unwrap_or(ANY_VERB.into())
    }

    pub(super) fn question_on(
        &self,
        topic: Topic,
        workshop: &Workshop,
        world: &World,
    ) -> Result<Question> {
        let (program, thing) =
            (&workshop.game.program, self.selection.as_ref().and_then(Selection::thing));
        let typed =
            |prompt, words| Ok(Question { topic: topic.clone(), prompt, choices: None, words });
        let (set, scene) = (Edit::Set, || self.scene(workshop, world));
        let (prompt, choices): (_, Vec<_>) = match &topic {
            Topic::NewName(draft) => return typed("Name", name_for(draft)),
            Topic::Name => {
                return typed(
                    "Name",
                    scene()?
                        .name_of(self.selection.as_ref())
                        .map(Name::to_string)
                        .unwrap_or_default(),
                );
            }
            Topic::Label => return typed("Label", scene()?.shown_label_of(thing)),
            Topic::Line => {
                let scene = scene()?;
                let answer =
                    thing.and_then(|it| scene.handler(it, &self.verb_in(&scene))?.answer());
                return typed(
                    "Line",
                    if let Some(Answer::Say { text, .. }) = answer { text } else { String::new() },
                );
            }
            Topic::Room => {
                let rooms =
                    program.rooms.keys().map(|it| Choice::new(it, Edit::GoTo(it.clone(), None)));
                (
                    "Room",
                    [Choice::new("A new room", Edit::Ask(Topic::NewRoom))]
                        .into_iter()
                        .chain(rooms)
                        .collect(),
                )
            }
            Topic::Destination => {
                let tool =
                    Tool::Object(Purpose::WayBack(thing.context("click a thing first")?.clone()));
                let others = program.rooms.keys().filter(|it| Some(*it) != self.room.as_ref());
                (
                    "Leads to",
                    others
                        .map(|it| Choice::new(it, Edit::GoTo(it.clone(), Some(tool.clone()))))
                        .collect(),
                )
            }
            Topic::NewRoom => {
                ("Background", pictures(workshop, |it| Edit::Ask(Topic::NewName(Draft::Room(it))))?)
            }
            Topic::NewPicture => ("Picture", pictures(workshop, Edit::TakePicture)?),
            Topic::NewZPlane => ("Mask", pictures(workshop, |it| set(Setting::AddZPlane(it)))?),
            Topic::Picture => ("Picture", pictures(workshop, |it| set(Setting::Picture(it)))?),
            Topic::NewActor => ("Actor", actors(workshop)?),
            Topic::Costume => (
                "Costume",
                program
                    .costumes
                    .keys()
                    .map(|it| Choice::new(it, set(Setting::Costume(it.clone()))))
                    .collect(),
            ),
            Topic::Facing => ("Facing", facings(|it| set(Setting::Facing(it))).collect()),
            Topic::StandFacing => {
                let usual = Choice::new("towards it", set(Setting::StandFacing(None)));
                (
                    "Facing",
                    [usual]
                        .into_iter()
                        .chain(facings(|it| set(Setting::StandFacing(Some(it)))))
                        .collect(),
                )
            }
            Topic::Verb => {
                let verbs = program.verbs.keys().cloned().chain([ANY_VERB.into()]);
                ("Verb", verbs.map(|it| Choice::new(&it, Edit::ShowVerb(it.clone()))).collect())
            }
        };
        let lack = if topic == Topic::Destination {
            "the game has no other room"
        } else {
            "the game's folder has nothing to choose from"
        };
        ensure!(!choices.is_empty(), lack);
        Ok(Question { topic, prompt, choices: Some(choices), words: String::new() })
    }
}

/// The tool that places one of the game's pictures.
pub(super) fn picture_tool(file: String, workshop: &Workshop) -> Result<Tool> {
    let picture = picture_in(workshop.project.folder()?, &file)?;
    Ok(Tool::Picture(file, Point::new(picture.width() as i32, picture.height() as i32)))
}
