//! A costume on its wearer, going through a chain of animations.

use std::sync::Arc;

use super::PreviewOptions;
use rheum_engine::game::program::Transition;
use rheum_engine::game::{Costume, Facing, Game, Name, Point, Rect};
use rheum_engine::world::tools::{Phase, PreviewWorld, Showing, reach_of};
use rheum_engine::world::{Canvas, Output, ScriptMessage};

pub(crate) const FACINGS: [Facing; 4] = [Facing::Front, Facing::Right, Facing::Back, Facing::Left];

/// How long a cue is highlighted after it has fired.
const FLASH_TICKS: u64 = 8;
/// The most effects of one cue that are listed, so that a cue which loops does not fill the panel.
const MAX_EFFECTS: usize = 4;
/// The clear pixels left round the figure when it is cropped from the screen.
const MARGIN: Point = Point::new(2, 2);

#[derive(Clone)]
pub(crate) struct CostumePreview {
    preview_world: PreviewWorld,
    name: Name,
    costume: Arc<Costume>,
    room: Option<Name>,
    /// The animations that play in turn. There is always at least one.
    chain: Vec<Name>,
    /// How many of the chain's animations have been played, over all laps.
    played: usize,
    /// The bounds of all the costume's frames, measured from the feet. Centring on these keeps the
    /// feet still from one animation to the next.
    reach: Rect,
    latest_cue: Option<FiredCue>,
}

#[derive(Clone)]
struct FiredCue {
    /// The frame that has the cue, such as `walk 4`.
    frame: String,
    tick: u64,
    /// The sounds, lines and messages that have come of the cue, in words.
    effects: Vec<String>,
}

impl CostumePreview {
    /// The preview at its first tick, or `None` if the game has no such costume.
    pub(super) fn new(game: &Game, name: &Name, options: &PreviewOptions) -> Option<Self> {
        let costume = Arc::new(game.media.costumes.get(name)?.clone());
        let room = options.room.clone().filter(|room| game.program.rooms.contains_key(room));
        let mut preview_world = PreviewWorld::of_costume(game, name, room.as_ref());
        let scale_percent = options.scale_percent.or(room.is_none().then_some(100));
        preview_world.arrange(options.facing.unwrap_or(preview_world.facing()), scale_percent);

        let (mut chain, actions) = (options.animations.clone(), costume.repertoire());
        chain.retain(|it| costume.can_play(it));
        if chain.is_empty() {
            chain.push(actions.first()?.clone());
        }
        let views = (actions.iter())
            .flat_map(|action| FACINGS.map(|facing| costume.animation(action.as_str(), facing)));
        let reach = reach_of(&costume, views, preview_world.scale_percent());
        let (name, first) = (name.clone(), chain[0].clone());
        let mut preview =
            Self { preview_world, name, costume, room, chain, played: 0, reach, latest_cue: None };
        preview.cut_to(&first, 0);
        Some(preview)
    }

    /// Goes to the frame that `earlier` was on, if the same animations are playing.
    pub(super) fn resume(&mut self, earlier: &Self) {
        let showing = earlier.showing().filter(|it| self.costume.can_play(&it.action));
        if let Some(showing) = showing.filter(|_| self.chain == earlier.chain) {
            (self.played, self.latest_cue) = (earlier.played, None);
            self.preview_world.end_cues();
            self.cut_to(&showing.action, showing.step);
        }
    }

    pub(crate) fn name(&self) -> &Name {
        &self.name
    }

    pub(crate) fn costume(&self) -> &Costume {
        &self.costume
    }

    pub(crate) fn preview_world(&self) -> &PreviewWorld {
        &self.preview_world
    }

    pub(crate) fn room(&self) -> Option<&Name> {
        self.room.as_ref()
    }

    pub(crate) fn chain(&self) -> &[Name] {
        &self.chain
    }

    pub(crate) fn showing(&self) -> Option<Showing<'_>> {
        self.preview_world.showing()
    }

    /// The costume's transitions that lead from, to or through an animation.
    pub(crate) fn transitions_with(&self, action: &Name) -> Vec<&Transition> {
        let source = self.preview_world.world().game().program.costumes.get(&self.name);
        let all = source.into_iter().flat_map(|source| &source.transitions);
        all.filter(|transition| transition.names().any(|name| name == action)).collect()
    }

    /// How many times the chain's first animation has come round again.
    pub(super) fn laps(&self) -> usize {
        let is_arriving = self.showing().is_some_and(|it| it.phase == Phase::InBetween);
        self.played.saturating_sub(is_arriving.into()) / self.chain.len()
    }

    /// The last cue and its effects in words, and whether it fired just now.
    pub(crate) fn latest_cue(&self) -> Option<(String, bool)> {
        let FiredCue { frame, tick, effects } = self.latest_cue.as_ref()?;
        let colon = if effects.is_empty() { "" } else { ": " };
        let is_fresh = self.preview_world.world().ticks_played() < tick + FLASH_TICKS;
        Some((format!("cue on {frame}{colon}{}", effects.join(", ")), is_fresh))
    }

    pub(crate) fn tick(&mut self) -> Vec<ScriptMessage> {
        if self.showing().is_none_or(|it| it.phase == Phase::AtEnd) {
            self.played += 1;
            self.preview_world.play(&self.chain[self.played % self.chain.len()]);
        }
        let output = self.preview_world.tick();
        let messages = self.record_effects(output);
        self.record_cue();
        messages
    }

    /// Runs the cues' scripts for a tick while the animation stays on its frame.
    pub(crate) fn tick_in_place(&mut self) -> Vec<ScriptMessage> {
        let output = self.preview_world.tick_in_place();
        self.record_effects(output)
    }

    /// Runs the ticks up to the next frame, which may be that of another animation.
    pub(crate) fn step_on(&mut self) -> Vec<ScriptMessage> {
        let max_ticks = self.showing().map_or(1, |it| it.animation.ticks());
        let mut messages = Vec::new();
        for _ in 0..max_ticks {
            messages.extend(self.tick());
            if self.showing().is_none_or(|it| it.has_just_begun) {
                break;
            }
        }
        messages
    }

    /// Goes back a frame within the current animation, wrapping round to its last.
    pub(crate) fn step_back(&mut self) {
        if let Some(Showing { action, step, .. }) = self.showing() {
            self.cut_to(&action, step.checked_sub(1).unwrap_or(usize::MAX));
        }
    }

    /// A copy of the preview on one frame, before any cue has had an effect.
    pub(super) fn still(&self, action: &Name, facing: Facing, step: usize) -> Self {
        let mut still = self.clone();
        still.preview_world.end_cues();
        still.preview_world.arrange(facing, Some(self.preview_world.scale_percent()));
        still.cut_to(action, step);
        still
    }

    fn cut_to(&mut self, action: &Name, step: usize) {
        let output = self.preview_world.cut_to(action, step);
        self.record_effects(output);
        self.record_cue();
    }

    pub(crate) fn audition(&mut self, sound: &Name) {
        self.preview_world.audition(sound);
    }

    fn record_cue(&mut self) {
        let showing =
            self.showing().filter(|it| it.has_just_begun && it.animation.has_cue_on(it.step));
        if let Some(frame) = showing.map(|it| format!("{} {}", it.action, it.step + 1)) {
            let tick = self.preview_world.world().ticks_played();
            self.latest_cue = Some(FiredCue { frame, tick, effects: Vec::new() });
        }
    }

    fn record_effects(&mut self, Output { messages, said, .. }: Output) -> Vec<ScriptMessage> {
        let world = self.preview_world.world();
        if let Some(FiredCue { effects, .. }) = &mut self.latest_cue {
            let begun =
                world.sounds().map(|(_, it)| it).filter(|it| it.since_tick == world.ticks_played());
            effects.extend(begun.map(|it| format!("sound {}", it.sound)));
            effects.extend(said.iter().map(|line| format!("\"{}\"", line.text)));
            effects.extend(messages.iter().map(ScriptMessage::to_string));
            effects.truncate(MAX_EFFECTS);
        }
        messages
    }

    /// Where the feet go to centre the figure on the screen. A figure that is too tall shows its
    /// head.
    fn feet(&self) -> Point {
        let centred =
            self.preview_world.world().game().program.screen().centre() - self.reach.centre();
        Point::new(centred.x, centred.y.max(-self.reach.start.y))
    }

    /// The part of a plain backdrop that holds every frame of some animations in every facing.
    pub(super) fn area_of(&self, actions: &[Name]) -> Rect {
        let views = (actions.iter())
            .flat_map(|action| FACINGS.map(|it| self.costume.animation(action.as_str(), it)));
        let reach = reach_of(&self.costume, views, self.preview_world.scale_percent());
        let Rect { start, end } = reach.moved(self.feet());
        Rect { start: start - MARGIN, end: end + MARGIN }
            .within(self.preview_world.world().game().program.screen())
    }

    pub(super) fn draw_alone(&self, canvas: &mut Canvas) {
        self.preview_world.draw_wearer(canvas, self.feet());
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        match self.room {
            Some(_) => self.preview_world.world().draw(canvas),
            None => self.draw_alone(canvas),
        }
    }
}
