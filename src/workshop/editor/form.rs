//! The editor's controls: its tools, the list of what is in the room, and the properties of what is
//! selected. Each control holds the edit that a click on it makes.

use std::fmt::Display;

use super::Editor;
use super::scene::Scene;
use super::terms::{Edit, Part, Purpose, Selection, Setting, Tool, Topic};
use crate::workshop::Workshop;
use rheum_engine::game::program::Thing;
use rheum_engine::game::{Name, WalkBox};
use rheum_engine::world::World;
use rheum_script::{Answer, Declaration};

const SCALE_STEP_PERCENT: i32 = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Caption,
    Button,
    /// A button that is in force.
    Chosen,
    /// A value, which takes a share of the spare width.
    Field,
}

pub(crate) struct Control<Action = Edit> {
    pub text: String,
    pub style: Style,
    pub action: Option<Action>,
}

impl<Action> Control<Action> {
    pub(crate) fn caption(text: impl Display) -> Self {
        Self { text: text.to_string(), style: Style::Caption, action: None }
    }

    pub(crate) fn button(text: impl Display, action: Action) -> Self {
        Self::toggle(text, false, action)
    }

    pub(crate) fn toggle(text: impl Display, is_on: bool, action: Action) -> Self {
        Self {
            text: text.to_string(),
            style: if is_on { Style::Chosen } else { Style::Button },
            action: Some(action),
        }
    }

    pub(crate) fn map<Other>(self, wrap: impl FnOnce(Action) -> Other) -> Control<Other> {
        Control { text: self.text, style: self.style, action: self.action.map(wrap) }
    }
}

type Row = Vec<Control>;

fn caption(text: impl Display) -> Control {
    Control::caption(text)
}

fn field(text: impl Display, topic: Topic) -> Control {
    Control { style: Style::Field, ..ask(text, topic) }
}

fn ask(text: impl Display, topic: Topic) -> Control {
    Control::button(text, Edit::Ask(topic))
}

fn set(text: impl Display, setting: Setting) -> Control {
    Control::button(text, Edit::Set(setting))
}

fn switch(text: impl Display, is_on: bool, setting: Setting) -> Control {
    Control::toggle(text, is_on, Edit::Set(setting))
}

impl Editor {
    fn tool_button(&self, text: &str, tool: Tool) -> Control {
        let is_taken = self.tool.as_ref() == Some(&tool);
        Control::toggle(text, is_taken, if is_taken { Edit::Cancel } else { Edit::Take(tool) })
    }

    pub(crate) fn toolbar(&self) -> Row {
        vec![
            field(
                format!("In {}", self.room.as_ref().map_or("no room", Name::as_str)),
                Topic::Room,
            ),
            caption("Add"),
            self.tool_button("Floor", Tool::Floor),
            self.tool_button("Object", Tool::Object(Purpose::Plain)),
            self.tool_button("Door", Tool::Object(Purpose::Door)),
            ask("Picture", Topic::NewPicture),
            ask("Actor", Topic::NewActor),
            self.tool_button("Region", Tool::Region),
            ask("Z-plane", Topic::NewZPlane),
        ]
    }

    /// The room, and each of its things, boxes, regions and z-planes.
    pub(crate) fn list(&self, workshop: &Workshop, world: &World) -> Vec<Control> {
        let Some(scene) = self.room.as_ref().and_then(|it| Scene::new(it, workshop, world).ok())
        else {
            return Vec::new();
        };
        let own =
            scene.program.things.iter().filter(|(_, it)| it.room.as_ref() == Some(scene.name));
        let things = own.map(|(name, _)| (name.to_string(), scene.selection_of(name)));
        let boxes = scene
            .room
            .boxes
            .iter()
            .enumerate()
            .map(|(at, it)| (format!("box {}", it.name), Part::Box(at)));
        let regions = scene
            .room
            .regions
            .iter()
            .enumerate()
            .map(|(at, it)| (format!("region {}", it.name), Part::Region(at)));
        let planes =
            scene.room.z_planes.keys().map(|&it| (format!("z-plane {it}"), Part::ZPlane(it)));
        let parts =
            boxes.chain(regions).chain(planes).map(|(text, part)| (text, Selection::Shape(part)));
        let entries = things.chain(parts).map(|(text, it)| {
            let is_selected =
                self.selection.as_ref().is_some_and(|selected| selected.is_of_same(&it));
            Control::toggle(text, is_selected, Edit::Select(Some(it)))
        });
        let room = Control::toggle(
            format!("room {}", scene.name),
            self.selection.is_none(),
            Edit::Select(None),
        );
        [room].into_iter().chain(entries).collect()
    }

    /// The properties of what is selected. Each row begins with a caption.
    pub(crate) fn form(&self, workshop: &Workshop, world: &World) -> Vec<Row> {
        let scene = match self.scene(workshop, world) {
            Ok(scene) => scene,
            Err(error) => return vec![vec![caption(""), caption(error)]],
        };
        let selection = self.selection.as_ref();
        let rows = selection.and_then(|selection| match (selection.thing(), selection.part()) {
            (Some(name), _) => Some(self.thing_form(name, scene.program.things.get(name)?, &scene)),
            (_, Some(Part::Box(index) | Part::Scale(index, _))) => {
                Some(self.box_form(scene.room.boxes.get(*index)?, &scene))
            }
            (_, Some(Part::Region(index))) => Some(vec![
                name_row(&scene.room.regions.get(*index)?.name),
                vec![caption("Shape"), self.tool_button("Add a corner", Tool::Corner)],
            ]),
            (_, part) => self.z_plane_form(part?, &scene),
        });
        rows.unwrap_or_else(|| {
            let background =
                scene.property(&scene.declaration(), "background").and_then(|it| it.file());
            vec![
                vec![caption("Name"), field(scene.name, Topic::Name)],
                vec![caption("Label"), field(scene.shown_label_of(None), Topic::Label)],
                vec![caption("Picture"), field(background.unwrap_or_default(), Topic::Picture)],
            ]
        })
    }

    fn z_plane_form(&self, part: &Part, scene: &Scene) -> Option<Vec<Row>> {
        let (&Part::ZPlane(number), Ok((_, written))) = (part, scene.written(part)) else {
            return None;
        };
        let is_usual = scene.room.z_planes.get(&number)?.baseline.is_none();
        Some(vec![
            vec![
                caption("Mask"),
                field(written.file().unwrap_or_default(), Topic::Picture),
                set("Delete", Setting::RemoveAll),
            ],
            vec![
                caption("Baseline"),
                self.tool_button("Place", Tool::Baseline),
                switch("At the mask's foot", is_usual, Setting::Remove(part.clone())),
            ],
        ])
    }

    fn box_form(&self, walk_box: &WalkBox, scene: &Scene) -> Vec<Row> {
        let scale = walk_box.scale_percent.unwrap_or([100; 2]);
        let scale_row = |text, edge: usize| {
            let step = |text, by: i32| {
                let mut new = scale;
                new[edge] += by;
                set(text, Setting::Scale(new))
            };
            vec![
                caption(text),
                step("Smaller", -SCALE_STEP_PERCENT),
                step("Larger", SCALE_STEP_PERCENT),
                caption(format!("{}%", scale[edge])),
            ]
        };
        let behind = walk_box.behind.as_ref();
        let plane = |number: &u8| {
            let is_on = behind.is_some_and(|it| it.contains(number));
            let others = scene
                .room
                .z_planes
                .keys()
                .filter(|it| behind.is_some_and(|all| all.contains(it)) != (*it == number));
            switch(
                format!("Z-plane {number}"),
                is_on,
                Setting::Behind(Some(others.copied().collect())),
            )
        };
        let rules = [
            caption("Behind"),
            switch("By baseline", behind.is_none(), Setting::Behind(None)),
            switch("Nothing", behind.is_some_and(Vec::is_empty), Setting::Behind(Some(Vec::new()))),
        ];
        vec![
            name_row(&walk_box.name),
            scale_row("Top", 0),
            scale_row("Bottom", 1)
                .into_iter()
                .chain([set("Carry on over all boxes", Setting::SpreadScale)])
                .collect(),
            rules.into_iter().chain(scene.room.z_planes.keys().map(plane)).collect(),
            vec![
                caption("Shape"),
                self.tool_button("Add a corner", Tool::Corner),
                switch("Starts off", walk_box.starts_off, Setting::StartsOff(!walk_box.starts_off)),
            ],
        ]
    }

    fn thing_form(&self, name: &Name, thing: &Thing, scene: &Scene) -> Vec<Row> {
        if scene.thing(name).is_err() {
            let home = thing.room.as_ref().map_or("no room", Name::as_str);
            let mut row = vec![caption("Starts in"), caption(home)];
            row.extend(
                thing.is_actor.then(|| self.tool_button("Start here", Tool::Start(name.clone()))),
            );
            return vec![vec![caption("Name"), caption(name)], row];
        }
        let removal = |is_there: bool, part| is_there.then(|| set("Remove", Setting::Remove(part)));
        let mut names = name_row(name);
        names.splice(
            2..2,
            [caption("Label"), field(scene.shown_label_of(Some(name)), Topic::Label)],
        );
        let look = if thing.is_actor || thing.costume.is_some() {
            let costume = scene
                .property(&Declaration::Thing(name.clone()), "costume")
                .and_then(|it| it.file());
            let costume =
                costume.or(thing.costume.as_ref().map(Name::to_string)).unwrap_or_default();
            vec![
                caption("Costume"),
                field(costume, Topic::Costume),
                ask(format!("Facing {}", thing.facing), Topic::Facing),
            ]
        } else {
            let file = scene.picture_of(name).and_then(|it| it.file());
            vec![caption("Picture"), field(file.unwrap_or_default(), Topic::Picture)]
        };
        let area = [Some(caption("Area")), Some(self.tool_button("Draw", Tool::Area))]
            .into_iter()
            .chain([removal(thing.area.is_some() && thing.at.is_some(), Part::Area(name.clone()))])
            .chain([Some(caption("Baseline")), Some(self.tool_button("Place", Tool::Baseline))])
            .chain([removal(thing.baseline.is_some(), Part::Baseline(name.clone()))]);
        let facing = thing.stand_facing.map_or("it".into(), |it| it.to_string());
        let stand = [
            Some(caption("Stand at")),
            Some(self.tool_button("Place", Tool::StandPoint)),
            thing.stand_at.map(|_| ask(format!("Facing {facing}"), Topic::StandFacing)),
            removal(thing.stand_at.is_some(), Part::StandAt(name.clone())),
            Some(switch(
                "From afar",
                thing.is_used_from_afar,
                Setting::FromAfar(!thing.is_used_from_afar),
            )),
        ];
        let [area, stand] = [area.flatten().collect(), stand.into_iter().flatten().collect()];
        vec![names, look, area, stand, door_row(name, scene), self.answer_row(name, scene)]
    }

    fn answer_row(&self, name: &Name, scene: &Scene) -> Row {
        let verb = self.verb_in(scene);
        let mut row = vec![caption("Answers"), ask(&verb, Topic::Verb)];
        match scene.routine_for(name, &verb).map(|_| scene.handler(name, &verb)?.answer()) {
            None => row.push(field("", Topic::Line)),
            Some(Some(Answer::Say { text, is_its_own })) => row.extend([
                field(text, Topic::Line),
                switch("Itself", is_its_own, Setting::SpeaksItself(!is_its_own)),
            ]),
            Some(_) => row.push(caption("with code, which is for your text editor")),
        }
        row
    }
}

fn name_row(name: &Name) -> Row {
    vec![caption("Name"), field(name, Topic::Name), set("Delete", Setting::RemoveAll)]
}

fn door_row(name: &Name, scene: &Scene) -> Row {
    let Some((_, other)) = scene.way_through(name) else {
        if let Some(verb) = scene.taken_door_verb(name) {
            return vec![
                caption("Leads to"),
                caption(format!("wherever its code for {verb} says")),
            ];
        }
        return vec![caption("Leads to"), field("", Topic::Destination)];
    };
    let room = scene.program.things.get(&other).and_then(|it| it.room.as_ref());
    let place = room.map_or(other.to_string(), |room| format!("{other} in {room}"));
    let visit = room.map(|it| Control::button("Go", Edit::GoTo(it.clone(), None)));
    [caption("Leads to"), field(place, Topic::Destination), set("Unlink", Setting::Unlink)]
        .into_iter()
        .chain(visit)
        .collect()
}
