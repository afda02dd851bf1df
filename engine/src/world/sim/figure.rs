//! The frames that a thing's body and head show, and where they lie in the room.

use crate::game::{Animation, Cel, Costume, Media, Point, Rect, STAND, TALK};
use crate::world::sim::speech::{Speech, Voice};
use crate::world::sim::things::ThingView;

/// A frame of a costume, as it is to be drawn.
pub(in crate::world) struct Figure<'a> {
    pub(in crate::world) cel: &'a Cel,
    /// Where the frame lies in the room.
    pub(in crate::world) area: Rect,
    pub(in crate::world) is_mirrored: bool,
}

impl<'a> Figure<'a> {
    /// `offset` is how far the frame's own feet are from `feet`, at full size.
    pub(in crate::world) fn new(
        (cel, is_mirrored): (&'a Cel, bool),
        offset: Point,
        feet: Point,
        percent: i32,
    ) -> Self {
        let Rect { mut start, mut end } = cel.bounds;
        if is_mirrored {
            (start.x, end.x) = (1 - end.x, 1 - start.x);
        }
        // A figure is scaled from the bottom edge of its feet, and never shrinks to nothing.
        let sole = Point::new(0, 1);
        let scaled = |it: Point| {
            Point::new((it.x * percent + 50).div_euclid(100), (it.y * percent + 50).div_euclid(100))
        };
        let (start, end) = (scaled(start + offset - sole), scaled(end + offset - sole));
        let area = Rect { start: Point::new(start.x.min(end.x - 1), start.y.min(end.y - 1)), end };
        Self { cel, area: area.moved(feet + sole), is_mirrored }
    }
}

impl<'a> ThingView<'a> {
    /// The body and any head, with the frames of `media`. The usual art's animations choose them.
    pub(in crate::world) fn figures(self, media: &'a Media) -> impl Iterator<Item = Figure<'a>> {
        let figures = || {
            let (animation, is_mirrored, tick) = self.playing()?;
            let cel = media
                .costumes
                .get(self.costume_name()?)?
                .cel(animation, self.synced(animation, tick));
            let (feet, percent) = (self.position() - self.lift(), self.scale_percent());
            let head = || {
                let (name, neck) = self.costume()?.head.as_ref().zip(cel.neck)?;
                let (animation, is_head_mirrored, tick) =
                    self.head_playing(self.world.game.media.costumes.get(name)?, tick);
                let head = (media.costumes.get(name)?.cel(animation, tick), is_head_mirrored);
                let neck = Point { x: if is_mirrored { -neck.x } else { neck.x }, ..neck };
                Some(Figure::new(head, neck, feet, percent))
            };
            Some((Figure::new((cel, is_mirrored), Point::default(), feet, percent), head()))
        };
        figures().into_iter().flat_map(|(body, head)| [body].into_iter().chain(head))
    }

    /// The rectangle that the thing's costume covers.
    pub(in crate::world) fn figure_area(self) -> Option<Rect> {
        self.figures(&self.world.game.media).map(|figure| figure.area).reduce(Rect::joined)
    }

    /// A head talks while its wearer does. Otherwise it keeps step with the body, if it has an
    /// animation of the same name, or else stands.
    fn head_playing(self, head: &'a Costume, body_tick: u64) -> (&'a Animation, bool, u64) {
        let now = self.world.activity.tick;
        let (action, tick) = match self.speech() {
            Some(speech) => (TALK, now - speech.since_tick),
            None if self.action() != STAND && head.has(&self.action().into()) => {
                let (animation, is_mirrored) = head.animation(self.action(), self.facing());
                return (animation, is_mirrored, body_tick);
            }
            None => (STAND, now),
        };
        let (animation, is_mirrored) = head.animation(action, self.facing());
        (animation, is_mirrored, self.synced(animation, tick % animation.ticks()))
    }

    pub(in crate::world) fn speech(self) -> Option<&'a Speech> {
        let is_own = |it: &&Speech| matches!(&it.voice, Voice::Thing(name) if name == self.name);
        self.world.activity.speeches.iter().find(is_own)
    }

    /// The tick of an animation to show: that of the mouth for a recorded line, or else `tick`.
    fn synced(self, animation: &Animation, tick: u64) -> u64 {
        let mouth = || {
            let speech = self.speech()?;
            let sound = self.world.game.media.sounds.get(speech.recording.as_ref()?)?;
            let elapsed = self.world.activity.tick - speech.since_tick;
            sound.mouth_at(elapsed, animation.step_ticks().len())
        };
        animation.has_lip_sync.then(mouth).flatten().map_or(tick, |step| animation.start_of(step))
    }

    /// The line of the thing's head when it stands, which does not bob with its frames.
    pub(in crate::world) fn top(self) -> i32 {
        let standing = |it: &'a Costume| it.cel(it.animation(STAND, self.facing()).0, 0);
        let of_costume = self.costume().map(|costume| {
            let body = standing(costume);
            let head = costume.head.as_ref().and_then(|it| self.world.game.media.costumes.get(it));
            let crown = head.zip(body.neck).map(|(it, neck)| neck.y + standing(it).bounds.start.y);
            let top = crown.unwrap_or(i32::MAX).min(body.bounds.start.y);
            (self.position() - self.lift()).y + top * self.scale_percent() / 100
        });
        of_costume.or(self.area().map(|area| area.start.y)).unwrap_or(self.position().y)
    }
}
