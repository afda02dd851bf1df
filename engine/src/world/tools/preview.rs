//! A world that is set up to be looked at: it has no panel, and no script has started.

use crate::game::layout::Interface;
use crate::game::program::Thing;
use crate::game::{Animation, Costume, Facing, Game, Name, Point, Rect};
use crate::world::sim::animation::Motion;
use crate::world::sim::figure::Figure;
use crate::world::sim::music::Timing;
use crate::world::sim::story::{Location, Pose, Story};
use crate::world::{Canvas, Output, Unobserved, World};

/// The actor who wears a costume in a game that has no actor. No author can write this name.
const STAND_IN: &str = "stand in";

/// A world in which a room or a costume is shown for its own sake, with no story running.
#[derive(Clone)]
pub struct PreviewWorld {
    world: World,
    /// Who is trying on a costume. In a room that is shown for itself, nobody has this name.
    wearer: Name,
}

/// The frame that the wearer shows.
pub struct Showing<'a> {
    /// The name by which the animation was asked for.
    pub action: Name,
    /// The animation that shows the action in the wearer's facing.
    pub animation: &'a Animation,
    /// Whether the frames are flipped from left to right.
    pub is_mirrored: bool,
    /// The index of the step in the animation.
    pub step: usize,
    /// Whether this is the step's first tick.
    pub has_just_begun: bool,
    /// How far the action has got.
    pub phase: Phase,
}

/// How far a previewed action has got.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// A transition's in-between is playing first.
    InBetween,
    /// The action's own animation is playing.
    UnderWay,
    /// The last tick of an animation that leads to no other.
    AtEnd,
}

/// The rectangle that some animations cover, counted from the feet. Each comes with whether it is
/// mirrored.
pub fn reach_of<'a>(
    costume: &Costume,
    views: impl Iterator<Item = (&'a Animation, bool)>,
    scale_percent: i32,
) -> Rect {
    let mut reach = Rect::spanning(Point::default(), Point::default());
    for (animation, is_mirrored) in views {
        let mut tick = 0;
        for ticks in animation.step_ticks() {
            let cel = costume.cel(animation, tick);
            let Rect { start, end } =
                Figure::new((cel, is_mirrored), Point::default(), Point::default(), scale_percent)
                    .area;
            reach.start = Point::new(reach.start.x.min(start.x), reach.start.y.min(start.y));
            reach.end = Point::new(reach.end.x.max(end.x), reach.end.y.max(end.y));
            tick += ticks;
        }
    }
    reach
}

impl PreviewWorld {
    /// A room with all that is in it when the game begins. The default room is the one that the
    /// game begins in.
    pub fn of_room(game: &Game, room: Option<&Name>) -> Self {
        let mut game = game.clone();
        let program = &mut game.program;
        for interface in program.interfaces.values_mut() {
            let (view, font) = (interface.view, interface.font.take());
            *interface = Interface { view, font, ..Interface::default() };
        }
        program.things.insert(STAND_IN.into(), Thing { is_actor: true, ..Thing::default() });
        let room = room.or(program.starting_room());
        let story = Story { room: Some(room.cloned().unwrap_or_default()), ..Story::new(program) };
        let mut world = World::with_story(story, game.into());
        world.reset_camera();
        world.story.camera.follows = None;
        Self { world, wearer: STAND_IN.into() }
    }

    /// A costume on its own wearer if it has one, so that its cues find what they expect. The
    /// default room is the one where the wearer starts.
    pub fn of_costume(game: &Game, costume: &Name, room: Option<&Name>) -> Self {
        let program = &game.program;
        let wears_it = |(_, thing): &(&Name, &Thing)| thing.costume.as_ref() == Some(costume);
        let own = program.things.iter().filter(wears_it).min_by_key(|(_, thing)| thing.order);
        let wearer = own.or_else(|| program.things.get_key_value(program.player.as_ref()?));
        let home = wearer.and_then(|(_, thing)| thing.room.as_ref());
        let Self { mut world, wearer: stand_in } = Self::of_room(game, room.or(home));
        let wearer = wearer.map_or(stand_in, |(name, _)| name.clone());

        // The cues of others would be taken for its own.
        let others = program.things.iter().filter(|it| it.1.costume.is_some() && *it.0 != wearer);
        for (other, _) in others {
            world.relocate(other, Location::Nowhere, None);
        }
        if !world.thing(&wearer).is_on_show() {
            let room = world.story.room.clone().unwrap_or_default();
            let places = world
                .game
                .scenery(Some(&room))
                .floor
                .middles(crate::game::BoxSet::ALL)
                .collect::<Vec<_>>();
            let view = Rect::sized(world.story.camera.corner, world.interface().view.size());
            let low_in_view = view.centre().towards(view.foot(), 3, 4);
            let place = places.get(places.len() / 2).copied().unwrap_or(low_in_view);
            world.relocate(&wearer, Location::Room(room), Some(place));
        }
        world.story.change(&wearer).costume = Some(costume.clone());
        world.cut_camera_to(world.thing(&wearer).position());
        Self { world, wearer }
    }

    /// The world, for drawing it and playing its sounds.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Where the room shows on the screen.
    pub fn view(&self) -> Rect {
        self.world.interface().view
    }

    /// Puts a pixel of the room at the top left of the view. A tick keeps the view inside the room.
    pub fn look_from(&mut self, corner: Point) {
        self.world.story.camera.corner = corner;
    }

    /// Advances by one tick, with no input.
    pub fn tick(&mut self) -> Output {
        self.world.tick(&[])
    }

    /// A tick in which the wearer stays on its frame, while its cues and their sounds run on.
    pub fn tick_in_place(&mut self) -> Output {
        let world = &mut self.world;
        world.activity.tick += 1;
        world.activity.motions.values_mut().for_each(|motion| motion.since_tick += 1);
        world.end_speeches();
        world.end_sounds();
        world.run_tasks(&mut Unobserved);
        std::mem::take(&mut world.output)
    }

    /// The room that the wearer starts in.
    pub fn home(&self) -> Option<&Name> {
        self.world.thing(&self.wearer).declared.room.as_ref()
    }

    /// The way that the wearer faces.
    pub fn facing(&self) -> Facing {
        self.world.thing(&self.wearer).facing()
    }

    /// The size at which the wearer is drawn.
    pub fn scale_percent(&self) -> i32 {
        self.world.thing(&self.wearer).scale_percent()
    }

    /// Turns and scales the wearer. If no scale is given, the room's boxes set it.
    pub fn arrange(&mut self, facing: Facing, scale_percent: Option<i32>) {
        let changes = self.world.story.change(&self.wearer);
        (changes.facing, changes.scale_percent) = (Some(facing), scale_percent);
    }

    /// Starts an animation with the next tick, after any in-between that leads to it.
    pub fn play(&mut self, action: &Name) {
        if let Some(costume) = self.world.thing(&self.wearer).costume() {
            self.world.set_pose(&self.wearer, Pose::leading_on(action, costume));
        }
    }

    /// Goes straight to a step of an animation, or to its last. Its cues fire.
    pub fn cut_to(&mut self, action: &Name, step: usize) -> Output {
        self.play(action);
        let start = self.world.thing(&self.wearer).costume().map_or(0, |costume| {
            let (animation, _) = costume.animation(action.as_str(), self.facing());
            animation.start_of(step.min(animation.step_ticks().len() - 1))
        });
        let activity = &mut self.world.activity;
        activity.tick = activity.tick.max(start);
        let motion = Motion {
            action: action.clone(),
            since_tick: activity.tick + 1 - start,
            through: None,
            rested_since_tick: 0,
        };
        activity.motions.insert(self.wearer.clone(), motion);
        self.tick()
    }

    /// Ends the cues that have fired and are still to run.
    pub fn end_cues(&mut self) {
        self.world.end_tasks(|_| true);
    }

    /// Plays a sound in place of all others.
    pub fn audition(&mut self, sound: &Name) {
        self.world.activity.sounds.clear();
        self.world.activity.music.clear();
        self.world.start_sound(sound, &Timing::default());
    }

    /// What the wearer shows at this tick, or `None` if a cue has taken the wearer's costume away.
    pub fn showing(&self) -> Option<Showing<'_>> {
        let wearer = self.world.thing(&self.wearer);
        let (animation, is_mirrored, tick) = wearer.playing()?;
        let (step, has_just_begun) = animation.step_at(tick);
        let through = wearer.in_between().map(|(through, _)| through.clone());
        let phase = match through {
            Some(_) => Phase::InBetween,
            None if tick + 1 < animation.ticks() || wearer.is_gesturing() => Phase::UnderWay,
            None => Phase::AtEnd,
        };
        Some(Showing {
            action: through.unwrap_or_else(|| wearer.action().into()),
            animation,
            is_mirrored,
            step,
            has_just_begun,
            phase,
        })
    }

    /// Draws the wearer and nothing else, with its feet at a pixel of the screen.
    pub fn draw_wearer(&self, canvas: &mut Canvas, feet: Point) {
        let wearer = self.world.thing(&self.wearer);
        for sprite in
            wearer.figure_sprites(feet - wearer.position(), self.world.game.program.screen())
        {
            canvas.draw_sprite(sprite, self.world.scenery());
        }
    }
}
