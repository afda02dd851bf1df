//! Rooms: backgrounds, parallax, z-planes, boxes, regions and cycles.

use std::ops::RangeInclusive;

use super::{Arguments, Declarer, Given, unknown_property};
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::Span;
use crate::syntax::Entry;
use rheum_engine::game::program::{Cycle, Event, Parallax, Room, ZPlane};
use rheum_engine::game::{Asset, BoxSet, Light, Name, Point, Region, WalkBox};
use rheum_engine::world::commands::Kind;
use rheum_video::Tone;

const SCALES: RangeInclusive<i32> = 1..=3000;
const Z_PLANES: i32 = 3;
const PROPERTIES: [&str; 19] = [
    "background",
    "z-plane",
    "box",
    "cycle",
    "colors",
    "parallax",
    "region",
    "caption",
    "interface",
    "tone",
    "enter",
    "exit",
    "object",
    "actor",
    "script",
    "dialogue",
    "on",
    "variable",
    "constant",
];

impl<'a> Declarer<'a, '_> {
    pub(super) fn room(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        let word = self.new_name(arguments, "a room")?;
        let label = arguments.is_at_text().then(|| self.shown_text(arguments)).transpose()?;
        let (mut room, mut planes_named) = (Room { label, ..Room::default() }, Vec::new());
        let mut given = Given::new(self.sources);
        let entries = arguments.entries();
        self.each(entries, |this, entry, arguments| {
            given.among(&["background", "interface", "tone"], entry)?;
            this.room_property(&word.name, &mut room, &mut planes_named, entry, arguments)
        });
        // A faulty line may be the z-plane that a box names.
        let keywords = || entries.iter().map(|entry| entry.keyword.as_str());
        if keywords().filter(|&it| it == "z-plane").count() > room.z_planes.len()
            || keywords().any(|it| !PROPERTIES.contains(&it))
        {
            planes_named.clear();
        }
        for (number, span) in
            planes_named.into_iter().filter(|(number, _)| !room.z_planes.contains_key(number))
        {
            self.errors.push(Diagnostic::new(span, format!("this room has no z-plane {number}")));
        }
        self.out.asset_spans.insert(Asset::Room(word.name.clone()), word.span);
        self.rooms.push(word.name.clone());
        self.out.program.rooms.insert(word.name, room);
        Ok(())
    }

    fn room_property(
        &mut self,
        name: &Name,
        room: &mut Room,
        planes_named: &mut Vec<(u8, Span)>,
        entry: &'a Entry,
        arguments: &mut Arguments<'a>,
    ) -> Checked<()> {
        match entry.keyword.as_str() {
            "background" => room.background = Some(self.picture(arguments)?),
            "tone" => room.has_auto_tone = arguments.one_of::<Tone>()? == Tone::Auto,
            "z-plane" => {
                let (number, mask) = (arguments.number(1..=Z_PLANES)?, self.picture(arguments)?);
                let baseline =
                    arguments.take("baseline").then(|| arguments.coordinate()).transpose()?;
                if room.z_planes.insert(number, ZPlane { mask, baseline }).is_some() {
                    return Err(Diagnostic::new(
                        arguments.whole_line(),
                        format!("this room has a z-plane {number} already"),
                    ));
                }
            }
            "box" => {
                let mut walk_box = self.walk_box(arguments)?;
                let span = arguments.whole_line();
                planes_named.extend(walk_box.behind.iter().flatten().map(|&number| (number, span)));
                let outcome = check_polygon(&walk_box, "box", room.boxes.len(), span);
                // A draft may have a concave box, so that it can be looked at.
                let is_within_limits = room.boxes.len() < BoxSet::CAPACITY
                    && walk_box.corners.len() <= WalkBox::MAX_CORNERS;
                let outcome =
                    outcome.map_err(|it| if is_within_limits { it.sparing_draft() } else { it });
                // The floor is laid even after an error, and its cost grows with the square of the corners.
                walk_box.corners.truncate(WalkBox::MAX_CORNERS);
                room.boxes.push(walk_box);
                return outcome;
            }
            "cycle" => room.cycles.push(cycle(arguments)?),
            "colors" => {
                let (word, first) =
                    (arguments.word("the range's name")?, arguments.number(0..=255)?);
                let last = arguments
                    .expect("to")
                    .and_then(|()| arguments.number(i32::from(first)..=255))?;
                if room.colour_ranges.insert(word.name.clone(), first..=last).is_some() {
                    let message = format!("this room has colors called `{}` already", word.name);
                    return Err(Diagnostic::new(word.span, message));
                }
            }
            "parallax" => {
                let picture = self.picture(arguments)?;
                let corner = arguments
                    .take("at")
                    .then(|| arguments.point())
                    .transpose()?
                    .unwrap_or_default();
                let speed_percent =
                    arguments.expect("speed").and_then(|()| percent(arguments, 0..=1000))?;
                room.parallax.push(Parallax { picture, corner, speed_percent });
            }
            "region" => self.region(name, room, arguments)?,
            "interface" => room.interface = Some(self.reference(arguments, Kind::Interface)?),
            "enter" => self.listener(Event::Enter, arguments, Some(name))?,
            "exit" => self.listener(Event::Exit, arguments, Some(name))?,
            _ => {
                return self
                    .anywhere(entry, arguments, Some(name))
                    .unwrap_or_else(|| Err(unknown_property(entry, &PROPERTIES)));
            }
        }
        Ok(())
    }

    fn region(
        &mut self,
        name: &Name,
        room: &mut Room,
        arguments: &mut Arguments<'a>,
    ) -> Checked<()> {
        let word = arguments.word("the region's name")?;
        super::check_name(&word)?;
        let mut region = Region { name: word.name, corners: corners(arguments)? };
        let outcome =
            check_polygon(&region.outline(), "region", room.regions.len(), arguments.whole_line());
        self.each(arguments.entries(), |this, entry, arguments| {
            let event = match entry.keyword.as_str() {
                "enter" => Event::StepIn,
                "exit" => Event::StepOut,
                _ => return Err(unknown_property(entry, &["enter", "exit"])),
            };
            this.listener(event, arguments, Some(name))?;
            if let Some(listener) = this.out.program.listeners.last_mut() {
                listener.region = Some(region.name.clone());
            }
            Ok(())
        });
        region.corners.truncate(WalkBox::MAX_CORNERS);
        room.regions.push(region);
        outcome
    }

    fn walk_box(&mut self, arguments: &mut Arguments) -> Checked<WalkBox> {
        let name = arguments.word("the box's name")?.name;
        let mut walk_box = WalkBox { name, corners: corners(arguments)?, ..WalkBox::default() };
        let mut given = Given::new(self.sources);
        while !arguments.is_done() {
            let word = arguments.word("a point or a property of the box")?;
            if word.as_str() != "off" {
                given.word(&word)?;
            }
            match word.as_str() {
                "scale" => {
                    let top = percent(arguments, SCALES)?;
                    walk_box.scale_percent = Some([
                        top,
                        if arguments.take("to") { percent(arguments, SCALES)? } else { top },
                    ]);
                }
                "behind" if arguments.take("nothing") => walk_box.behind = Some(Vec::new()),
                "behind" => {
                    walk_box.behind = Some(
                        arguments
                            .numbers(&(1..=Z_PLANES))?
                            .into_iter()
                            .map(|it| it as u8)
                            .collect(),
                    );
                }
                "footstep" => walk_box.footstep = Some(self.reference(arguments, Kind::Sound)?),
                "tint" => walk_box.light.get_or_insert_default().tint = arguments.colour()?,
                "brightness" => {
                    let percent = percent(arguments, 0..=Light::MAX_PERCENT)?;
                    walk_box.light.get_or_insert_default().percent = percent as u16;
                }
                "off" => walk_box.starts_off = true,
                other => {
                    let error = Diagnostic::new(word.span, format!("a box has no `{other}`"));
                    return Err(error.listing(
                        other,
                        &["scale", "behind", "footstep", "tint", "brightness", "off"],
                    ));
                }
            }
        }
        Ok(walk_box)
    }
}

fn corners(arguments: &mut Arguments) -> Checked<Vec<Point>> {
    let mut corners = vec![arguments.point()?];
    while arguments.is_at_number() {
        corners.push(arguments.point()?);
    }
    Ok(corners)
}

/// Checks a box or a region, as `kind` calls it, of which the room has so many `earlier` ones.
fn check_polygon(polygon: &WalkBox, kind: &str, earlier: usize, span: Span) -> Checked<()> {
    let fault = |message: String| Err(Diagnostic::new(span, message));
    if earlier == BoxSet::CAPACITY {
        let plural = if kind.ends_with('x') { "es" } else { "s" };
        fault(format!("a room may have {} {kind}{plural}", BoxSet::CAPACITY))
    } else if polygon.corners.len() > WalkBox::MAX_CORNERS {
        fault(format!("a {kind} may have {} corners", WalkBox::MAX_CORNERS))
    } else if polygon.is_convex() {
        Ok(())
    } else {
        fault(format!("this {kind} is not convex; give its corners in order, or split it in two"))
    }
}

fn percent(arguments: &mut Arguments, range: RangeInclusive<i32>) -> Checked<i32> {
    let percent = arguments.number(range)?;
    arguments.expect("%").map(|()| percent)
}

fn cycle(arguments: &mut Arguments) -> Checked<Cycle> {
    let mut read = || {
        let (name, first): (_, u8) =
            (arguments.word("the cycle's name")?.name, arguments.number(0..=254)?);
        let last =
            arguments.expect("to").and_then(|()| arguments.number(i32::from(first) + 1..=255))?;
        let ticks_per_step = arguments.expect("every").and_then(|()| arguments.ticks())?;
        Ok(Cycle { name, first, last, ticks_per_step, is_backwards: arguments.take("backwards") })
    };
    read().map_err(|error: Diagnostic| {
        error.with_help("write it as `cycle water 16 to 23 every 6 ticks`")
    })
}
