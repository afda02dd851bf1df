//! Draws the room on show: its pictures and its things, under its lights.

use std::sync::Arc;

use rheum_video::Marking;

use crate::game::program::Parallax;
use crate::game::{Bitmap, Gain, Name, Point, Rect, Scenery};
use crate::world::render::canvas::{Canvas, Colouring, Lighting, Shade, Sprite, WipeStage};
use crate::world::sim::light::Surface;
use crate::world::sim::things::ThingView;
use crate::world::{Activity, Story, World};

impl World {
    /// `things` are those on show, from the back to the front.
    pub(super) fn draw_room(&self, canvas: &mut Canvas, things: &[ThingView]) {
        let (scenery, view, offset) =
            (self.shown_scenery(), self.interface().view, self.room_offset());
        let (media, mut lighting) = (self.shown_media(), self.lighting());
        let shade = if lighting.is_some() { Shade::SCENERY } else { Shade::UNLIT };
        let piece = |picture: &Arc<Bitmap>, corner| Sprite {
            colouring: Colouring::Scenery,
            shade,
            ..Sprite::new(picture, corner, view)
        };
        let room = self.story.room.as_ref().and_then(|room| self.game.program.rooms.get(room));
        let layers = room.iter().flat_map(|room| &room.parallax);
        let layer = |it: &Parallax| {
            let Point { x, y } = (offset - view.start) * it.speed_percent;
            let moved = Point::new(x.div_euclid(100), y.div_euclid(100));
            piece(media.picture(it.picture), view.start + it.corner + moved)
        };

        canvas.fill(view, 0, Marking::Art);
        let mut sprites: Vec<_> = layers.clone().filter(|it| it.is_behind()).map(layer).collect();
        match room.and_then(|room| room.background).filter(|_| !sprites.is_empty()) {
            // The layers show where the background is clear.
            Some(background) => sprites.push(piece(media.picture(background), offset)),
            None => canvas.show_background(scenery, offset, view, shade),
        }
        for &thing in things {
            let behind = (thing.masks_over(scenery), offset);
            let shade = lighting.as_mut().map_or(shade, |it| thing.shade_in(it, scenery));
            let picture = thing.picture_id().zip(thing.picture_area());
            let picture = picture.map(|(id, area)| piece(media.picture(id), area.start + offset));
            let own = picture.into_iter().chain(thing.figure_sprites(offset, view));
            sprites.extend(own.map(|sprite| Sprite { behind: behind.clone(), shade, ..sprite }));
        }
        for sprite in sprites.into_iter().chain(layers.filter(|it| !it.is_behind()).map(layer)) {
            canvas.draw_sprite(sprite, scenery);
        }
        if let Some(lighting) = lighting {
            canvas.light(lighting, self.torch_circle(), view);
        }
    }

    /// The lights of the room and of its ranges, to which its things' are still to be added.
    fn lighting(&self) -> Option<Lighting> {
        let (room, scenery) =
            (self.story.room.clone().filter(|_| self.has_lighting())?, self.shown_scenery());
        let lit_range = |(name, entries): (&Name, &Vec<u8>)| {
            let gain = Gain::of(*self.story.range_lights.get(name)?);
            Some(entries.iter().map(|&entry| (entry, gain)).collect::<Vec<_>>())
        };
        let ranges = scenery.palette.ranges.iter().filter_map(lit_range).flatten().collect();
        let gain = Gain::of(self.light_on(&Surface::Room(room)));
        Some(Lighting::new(scenery, gain, ranges, self.torch_circle().is_some()))
    }

    /// The middle of the torch's light on the screen, and its radius.
    fn torch_circle(&self) -> Option<(Point, i32)> {
        let torch = self.story.torch.as_ref()?;
        let Some(bearer) = &torch.bearer else { return Some((self.pointer(), torch.radius)) };
        let bearer = self.thing(bearer);
        let bearer = bearer.carrier().map_or(bearer, |carrier| self.thing(carrier));
        bearer.is_on_show().then(|| (bearer.middle() + self.room_offset(), torch.radius))
    }

    /// Mixes in the room that is being left, if a wipe is under way.
    pub(super) fn draw_wipe(&self, canvas: &mut Canvas) {
        let Some(wipe) = &self.activity.wipe else { return };
        let controls = self.activity.controls.clone();
        let activity = Activity { tick: wipe.since_tick, controls, ..Activity::default() };
        let earlier = Self { story: Story::clone(&wipe.earlier), activity, ..self.clone() };
        let centre = |world: &Self| {
            let (player, view) =
                (world.player().filter(|it| it.is_on_show()), world.interface().view);
            player.map_or(view.centre(), |it| view.nearest(it.middle() + world.room_offset()))
        };
        let stage = WipeStage {
            style: wipe.style,
            progress: (self.activity.tick - wipe.since_tick, wipe.until_tick - wipe.since_tick),
            area: self.interface().view.joined(earlier.interface().view),
            centres: [&earlier, self].map(centre),
        };
        canvas.wipe(stage, (&wipe.earlier, earlier.shown_scenery()), || earlier.frame());
    }
}

impl ThingView<'_> {
    /// The numbers of the masks that the thing is behind.
    fn masks_over(self, scenery: &Scenery) -> Vec<u8> {
        if scenery.masks.is_empty() {
            return Vec::new();
        }
        if let Some(numbers) = self.walk_box().and_then(|(_, walk_box)| walk_box.behind.as_ref()) {
            return numbers.clone();
        }
        let Some(line) = self.baseline() else { return Vec::new() };
        scenery.masks.iter().filter(|mask| line < mask.baseline).map(|mask| mask.number).collect()
    }

    /// The middle of the thing, which does not bob with its frames.
    fn middle(self) -> Point {
        let feet = self.position() - self.lift();
        Point { y: self.top().midpoint(feet.y), ..feet }
    }

    /// Adds the thing's colours to `lighting`. An actor's are added under the light of every box, so
    /// that walking does not change the palette.
    fn shade_in(self, lighting: &mut Lighting, scenery: &Scenery) -> Shade {
        let (media, name) = (self.world.shown_media(), self.costume_name());
        let is_at_home = self.declared.room.as_ref() == self.room();
        if name.is_none() && self.changes.light.is_none() && is_at_home {
            return Shade::SCENERY;
        }
        let body = name.and_then(|name| media.costumes.get(name));
        let head = body.and_then(|body| media.costumes.get(body.head.as_ref()?));
        let worn = body.into_iter().chain(head).flat_map(|costume| &costume.colours);
        let recolours = self.changes.recolours.iter().map(|&(_, colour)| colour.into());
        let picture = self
            .picture_id()
            .iter()
            .flat_map(|&id| media.picture(id).colours_used())
            .collect::<Vec<_>>();
        let colours = worn.copied().chain(recolours).chain(picture);
        let entries: Vec<_> = colours.map(|colour| scenery.palette.entry(colour)).collect();

        let boxes = self.world.boxes_of(self.room()).iter().filter(|_| self.declared.is_actor);
        for light in boxes.map(|walk_box| walk_box.light) {
            lighting.add(self.gain_under(light), entries.iter().copied());
        }
        let light = self.walk_box().and_then(|(_, walk_box)| walk_box.light);
        lighting.add(self.gain_under(light), entries.into_iter())
    }

    /// The sprites of the thing's costume, `offset` from their place in the room.
    pub(in crate::world) fn figure_sprites(
        self,
        offset: Point,
        clip: Rect,
    ) -> impl Iterator<Item = Sprite> {
        self.figures(self.world.shown_media()).map(move |figure| Sprite {
            area: figure.area.moved(offset),
            is_mirrored: figure.is_mirrored,
            colouring: Colouring::Shared(self.changes.recolours.clone()),
            ..Sprite::new(&figure.cel.bitmap, offset, clip)
        })
    }
}
