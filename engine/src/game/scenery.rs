//! Each room's pictures in the room's own palette, with its masks and its floor.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use rheum_video::{Rgb, Size};

use super::media::{by_name, keep};
use super::palette::{ColourCounts, SharedColours};
use super::program::Room;
use super::walk_box::Shape;
use super::{
    Asset, Bitmap, Costume, Faults, Files, Floor, Media, Name, PictureId, Point, Program, Rect,
    RoomPalette,
};

/// A room, as it is drawn and walked.
#[derive(Clone, Debug)]
pub struct Scenery {
    /// The background's size, or 0,0 if the room has none.
    pub size: Point,
    /// The background, in entries of `palette`.
    pub(crate) entries: Vec<u8>,
    /// The room's 256 colours.
    pub palette: RoomPalette,
    /// The room's z-planes.
    pub masks: Vec<Mask>,
    /// The room's walk boxes.
    pub floor: Floor,
    /// The room's regions, in their order.
    regions: Vec<Shape>,
}

/// A z-plane: the pixels of a background that hide whoever stands behind them.
#[derive(Clone, Debug)]
pub struct Mask {
    /// The number that the source gives the z-plane.
    pub number: u8,
    /// A bitmap as large as the room, which hides wherever it is not clear.
    pub stencil: Bitmap,
    /// The mask hides whoever stands above this line.
    pub baseline: i32,
    /// The least rectangle that holds all that the mask hides.
    pub bounds: Rect,
}

impl Scenery {
    /// For each region, whether it holds the start of a step, any of it, and its end.
    pub fn regions_along(&self, from: Point, to: Point) -> impl Iterator<Item = [bool; 3]> {
        self.regions.iter().map(move |shape| {
            let [starts, ends] = [from, to].map(|point| shape.contains(point));
            // A short step that only grazes a corner's pixel is no crossing.
            let passes = from.distance(to) > 2 && shape.clip(from, to).is_some();
            [starts, starts || ends || passes, ends]
        })
    }
}

/// All that a room's scenery depends on.
#[derive(PartialEq, Eq)]
struct SceneryInputs {
    room: Room,
    /// The background, then the pictures of the room's things and its parallax layers.
    pictures: Vec<Arc<Bitmap>>,
    /// The pictures of the z-planes, in their order.
    masks: Vec<Arc<Bitmap>>,
    shared: Arc<SharedColours>,
    frame_size: Size,
}

/// By room, the scenery of recent builds, the latest last.
#[derive(Clone, Default)]
pub(super) struct KnownRooms(Arc<Mutex<BTreeMap<Name, Vec<KnownRoom>>>>);

type KnownRoom = (SceneryInputs, Arc<Scenery>);

impl KnownRooms {
    /// One for the usual art, and one for each kind of version.
    const MAX_PER_ROOM: usize = 4;

    fn scenery(&self, name: &Name, inputs: SceneryInputs) -> Result<Arc<Scenery>> {
        let mut rooms = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = rooms.entry(name.clone()).or_default();
        let scenery = match known.iter().position(|(earlier, _)| *earlier == inputs) {
            Some(index) => known.remove(index).1,
            None => inputs.scenery()?.into(),
        };
        if known.len() == Self::MAX_PER_ROOM {
            known.remove(0);
        }
        known.push((inputs, scenery.clone()));
        Ok(scenery)
    }
}

impl Media {
    /// The scenery of every room, and that of no room at all.
    pub(super) fn scenery(
        &self,
        program: &Program,
        files: &mut Files,
        faults: &mut Faults,
    ) -> (BTreeMap<Name, Arc<Scenery>>, Result<Scenery>) {
        let mut by_room: BTreeMap<&Name, Vec<PictureId>> = BTreeMap::new();
        for thing in program.things.values() {
            if let Some(room) = &thing.room {
                let pictures =
                    thing.looks_by_state.values().chain([&thing.looks]).filter_map(|it| it.picture);
                by_room.entry(room).or_default().extend(pictures);
            }
        }
        let (shared, footprint) = (Arc::new(self.shared_colours(program)), &mut files.footprint);
        let darkness = self.inputs(&Room::default(), &[], &shared, program).scenery();
        for (name, room) in &program.rooms {
            if !footprint.is_over_limit() {
                keep(Asset::Room(name.clone()), footprint.add(self.bytes_for(room)), faults);
            }
        }
        if footprint.is_over_limit() {
            return (BTreeMap::new(), darkness);
        }
        let rooms = by_name(&program.rooms, Asset::Room, faults, |name, room| {
            let props = by_room.get(name).map_or(&[][..], Vec::as_slice);
            files
                .decodings
                .rooms
                .scenery(name, self.inputs(room, props, &shared, program))
                .map(Some)
        });
        (rooms, darkness)
    }

    /// The bytes that a room's scenery will take.
    fn bytes_for(&self, room: &Room) -> usize {
        let entries = room.background.map_or(0, |id| self.picture(id).pixels().len());
        let masks = room.z_planes.values().map(|plane| self.picture(plane.mask).bytes_held());
        let regions = room.regions.iter().map(|it| it.outline().lines());
        let lines = room.boxes.iter().map(super::WalkBox::lines).chain(regions);
        let spans = lines.map(|lines| lines * size_of::<(i32, i32)>());
        size_of::<Scenery>() + entries + masks.chain(spans).sum::<usize>()
    }

    /// The colours of all that belongs to no one room.
    fn shared_colours(&self, program: &Program) -> SharedColours {
        let looks = || {
            let things = program.things.values();
            things.flat_map(|it| {
                it.looks_by_state.values().chain([&it.looks]).map(move |of| (it, of))
            })
        };
        let of_interface: BTreeSet<_> = (program.cursors.values().filter_map(|it| it.picture))
            .chain(program.buttons().filter_map(|it| it.picture))
            .chain(program.interfaces.values().filter_map(|it| Some(it.backdrop?.0)))
            .chain(program.panels.values().filter_map(|it| it.picture))
            .chain(looks().filter_map(|(_, looks)| looks.icon))
            .collect();
        // A colour that the source names must not be lost among the many pixels of others.
        let mut tally: ColourCounts =
            program.colours.iter().map(|&colour| (Rgb::from(colour), 1000)).collect();
        for &id in &of_interface {
            self.picture(id).tally(&mut tally);
        }
        let interface = tally.keys().copied().collect();

        let roaming = looks().filter(|(thing, _)| thing.room.is_none());
        let roaming: BTreeSet<_> = roaming.filter_map(|(_, looks)| looks.picture).collect();
        let roaming = roaming.difference(&of_interface).map(|&id| &**self.picture(id));
        let costumes = self.costumes.values().flat_map(Costume::bitmaps);
        roaming.chain(costumes).for_each(|it| it.tally(&mut tally));
        SharedColours::new(tally, interface)
    }

    fn inputs(
        &self,
        room: &Room,
        props: &[PictureId],
        shared: &Arc<SharedColours>,
        program: &Program,
    ) -> SceneryInputs {
        let picture = |id| self.picture(id).clone();
        let background = room.background.map(picture).unwrap_or_default();
        let others = props.iter().copied().chain(room.parallax.iter().map(|it| it.picture));
        SceneryInputs {
            room: room.clone(),
            pictures: [background].into_iter().chain(others.map(picture)).collect(),
            masks: room.z_planes.values().map(|plane| picture(plane.mask)).collect(),
            shared: shared.clone(),
            frame_size: program.frame_size(),
        }
    }
}

impl SceneryInputs {
    fn scenery(&self) -> Result<Scenery> {
        let (room, background) = (&self.room, &self.pictures[0]);
        let pictures: Vec<_> = self.pictures.iter().map(Arc::as_ref).collect();
        let palette = RoomPalette::new(&self.shared, &pictures, room, self.frame_size)?;
        let entry_of: Vec<u8> = (0..=u8::MAX)
            .zip(&background.colours)
            .map(|(at, &it)| palette.scenery_entry(at, it))
            .collect();
        let entries = background
            .pixels()
            .iter()
            .map(|pixel| pixel.map_or(0, |index| entry_of[usize::from(index)]))
            .collect();

        let mut masks = Vec::new();
        for ((&number, plane), mask) in room.z_planes.iter().zip(&self.masks) {
            let stencil = mask.as_stencil();
            let (Point { x, y }, Point { x: width, y: height }) = (stencil.size, background.size);
            ensure!(
                stencil.size == background.size,
                "z-plane {number} is {x}x{y}, but the background is {width}x{height}"
            );
            let bounds = stencil.inked_bounds();
            let baseline = plane.baseline.unwrap_or(bounds.end.y - 1);
            masks.push(Mask { number, stencil, baseline, bounds });
        }
        Ok(Scenery {
            size: background.size,
            entries,
            palette,
            masks,
            floor: Floor::new(&room.boxes),
            regions: room.regions.iter().map(|it| Shape::of(&it.outline())).collect(),
        })
    }
}
