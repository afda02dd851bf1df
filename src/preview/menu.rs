//! The menus that edit the cues and transitions of a costume's current frame.

use anyhow::{Context, Result, ensure};

use super::CostumePreview;
use crate::project::Project;
use rheum_engine::game::program::Transition;
use rheum_engine::game::{ANYTHING, AUTOMATIC, Name, STAND};
use rheum_engine::world::tools::Showing;
use rheum_script::{Declaration, Property, SourceEdit};

pub(crate) struct Menu {
    pub title: String,
    /// The choices, of which there is always at least one.
    pub items: Vec<Item>,
}

pub(crate) struct Item {
    pub label: String,
    /// A sound to play when the item is selected.
    pub sound: Option<Name>,
    pub effect: Effect,
}

/// What choosing an item does.
pub(crate) enum Effect {
    /// Edits the source. The animations, if any, are then played to show the change.
    Edit(SourceEdit, Option<Vec<Name>>),
    /// Plays these animations in turn.
    Play(Vec<Name>),
    Open(Menu),
    Nothing,
}

fn item(label: impl Into<String>, effect: Effect) -> Item {
    Item { label: label.into(), sound: None, effect }
}

/// A costume's declaration, or the declaration of a costume that it is `like`.
struct Ancestor {
    name: Name,
    properties: Vec<Property>,
    is_own: bool,
}

impl Ancestor {
    /// The costume's own declaration, and then each that it inherits from.
    fn all_of(costume: &Name, project: &Project) -> Result<Vec<Self>> {
        let (mut all, mut next) = (Vec::<Self>::new(), Some(costume.clone()));
        while let Some(name) = next.take().filter(|name| all.iter().all(|it| it.name != *name)) {
            let mut properties = project.properties(&Declaration::Costume(name.clone()))?;
            // The compiler ignores the properties that stand before `like`.
            if let Some(like) = properties.iter().rposition(|it| it.keyword() == "like") {
                next = Some(properties[like].name().into());
                properties.drain(..like);
            }
            all.push(Self { name, properties, is_own: all.is_empty() });
        }
        Ok(all)
    }

    fn declaration(&self) -> Declaration {
        Declaration::Costume(self.name.clone())
    }

    fn removal_of(&self, property: &Property) -> SourceEdit {
        SourceEdit::remove(self.declaration(), property.clone(), &self.properties)
    }

    /// The words for a label which warn that an edit here changes other costumes too.
    fn whose(&self) -> String {
        if self.is_own { String::new() } else { format!(" (in {}, and all like it)", self.name) }
    }
}

fn showing(preview: &CostumePreview) -> Result<Showing<'_>> {
    preview.showing().context("a cue has taken the costume off")
}

impl Menu {
    pub(crate) fn of_cues(preview: &CostumePreview, project: &Project) -> Result<Self> {
        let Showing { action, animation, step, .. } = showing(preview)?;
        let (frame, mut clearing, mut items) = (step as u16 + 1, Vec::new(), Vec::new());
        for ancestor in Ancestor::all_of(preview.name(), project)? {
            let is_meant =
                |it: &&Property| it.keyword() == "cue" && animation.answers_to(&it.name().into());
            for cue in ancestor.properties.iter().filter(is_meant) {
                let (mut frames, what) =
                    (cue.frames(), format!("{}: {}", ancestor.whose(), cue.code()));
                let is_set = !frames.insert(frame) && frames.remove(&frame);
                let effect = if frames.is_empty() {
                    Effect::Open(Self::of_last_frame(cue, &ancestor))
                } else {
                    let changed = cue.with_frames(&frames);
                    Effect::Edit(
                        SourceEdit::change(ancestor.declaration(), cue.clone(), changed),
                        None,
                    )
                };
                if is_set {
                    clearing.push(item(format!("clear{what}"), effect));
                } else {
                    items.push(item(format!("here too{what}"), effect));
                }
            }
        }

        // A new cue is for every facing if every facing has the frame, and else for this one alone.
        let mut views = preview.costume().views_of(&action);
        let suits_all =
            animation.answers_to(&action) && views.all(|it| it.step_ticks().len() > step);
        let new = |sound: &str| {
            let (name, code) =
                (if suits_all { &action } else { &animation.name }, format!("start-sound {sound}"));
            let cue = Property::of_cue(name, frame, &code);
            let edit = SourceEdit::add(Declaration::Costume(preview.name().clone()), cue);
            item(format!("new: {code}"), Effect::Edit(edit, None))
        };
        items.push(new("footstep-of me"));
        let sounds = preview.preview_world().world().game().program.sounds.keys();
        items
            .extend(sounds.map(|sound| Item { sound: Some(sound.clone()), ..new(sound.as_str()) }));
        clearing.extend(items);
        Ok(Self { title: format!("Cues on frame {frame} of {action}"), items: clearing })
    }

    fn of_last_frame(cue: &Property, ancestor: &Ancestor) -> Self {
        let removal = Effect::Edit(ancestor.removal_of(cue), None);
        Self {
            title: "This is the cue's only frame, so its code would go too".into(),
            items: vec![
                item("keep it", Effect::Nothing),
                item(format!("delete: {}", cue.code()), removal),
            ],
        }
    }

    pub(crate) fn of_transitions(preview: &CostumePreview, project: &Project) -> Result<Self> {
        let (from, ancestors) =
            (showing(preview)?.action, Ancestor::all_of(preview.name(), project)?);
        let written = || {
            let all = ancestors
                .iter()
                .flat_map(|it| it.properties.iter().rev().map(move |property| (it, property)));
            all.filter_map(|(ancestor, property)| {
                Some((ancestor, property, property.transition()?))
            })
        };
        let clear = |transition: &Transition| {
            let (ancestor, property, _) = written().find(|(.., it)| it == transition)?;
            let effect = Effect::Edit(ancestor.removal_of(property), None);
            Some(item(format!("clear{}: {transition}", ancestor.whose()), effect))
        };
        let set = |to: &Name, through: Option<&Name>| {
            let transition =
                Transition { from: from.clone(), to: to.clone(), through: through.cloned() };
            let (own, new) = (
                Declaration::Costume(preview.name().clone()),
                Property::of_transition(&transition),
            );
            let edit = match written().find(|(whose, _, it)| whose.is_own && it.rivals(&transition))
            {
                Some((_, old, _)) => SourceEdit::change(own, old.clone(), new),
                None => SourceEdit::add(own, new),
            };
            let then =
                through.map(|_| if to.as_str() == ANYTHING { STAND.into() } else { to.clone() });
            Effect::Edit(edit, Some([from.clone()].into_iter().chain(then).collect()))
        };

        let mut items: Vec<_> =
            preview.transitions_with(&from).into_iter().filter_map(clear).collect();
        let mut others = preview.costume().repertoire();
        others.retain(|it| *it != from);
        // The automatic animations never come to an end.
        if !AUTOMATIC.contains(&from.as_str()) {
            items
                .extend(others.iter().map(|to| item(format!("when it ends, {to}"), set(to, None))));
        }
        for to in others.iter().chain([&ANYTHING.into()]) {
            let ways = others.iter().filter(|&through| through != to);
            let ways: Vec<_> = ways.map(|it| item(it.as_str(), set(to, Some(it)))).collect();
            if !ways.is_empty() {
                let menu = Self { title: format!("From {from} to {to} through"), items: ways };
                items.push(item(format!("an in-between to {to}"), Effect::Open(menu)));
            }
        }
        ensure!(!items.is_empty(), "there is no other animation for {from} to lead into");
        Ok(Self { title: format!("Transitions from {from}"), items })
    }

    /// The menu that adds an animation to those that are playing. It does not edit the source.
    pub(crate) fn of_chains(preview: &CostumePreview) -> Self {
        let chain = preview.chain();
        let longer = |next: Name| item(next.to_string(), Effect::Play([chain, &[next]].concat()));
        let names: Vec<_> = chain.iter().map(Name::as_str).collect();
        Self {
            title: format!("After {}, play", names.join(", ")),
            items: preview.costume().repertoire().into_iter().map(longer).collect(),
        }
    }
}
