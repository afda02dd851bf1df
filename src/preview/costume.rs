//! A costume on its wearer, going through a chain of animations.

use std::sync::Arc;

use super::Choices;
use rheum_engine::game::program::Transition;
use rheum_engine::game::{Costume, Facing, Game, Name, Point, Rect};
use rheum_engine::world::{Canvas, Output, Phase, PreviewWorld, ScriptMessage, Showing, reach_of};

pub(crate) const FACINGS: [Facing; 4] = [Facing::Front, Facing::Right, Facing::Back, Facing::Left];

/// How long a cue counts as having just fired.
const FLASH_TICKS: u64 = 8;
/// A cue that loops must not fill the screen with all that it has done.
const MAX_EFFECTS: usize = 4;
/// Clear pixels round the figure, when it is cut out of the screen.
const MARGIN: Point = Point::new(2, 2);

#[derive(Clone)]
pub(crate) struct CostumePreview {
    rehearsal: PreviewWorld,
    name: Name,
    costume: Arc<Costume>,
    room: Option<Name>,
    /// Never empty.
    chain: Vec<Name>,
    /// How many of the chain's animations have been played, over all laps.
    played: usize,
    /// Of all its frames, so that the feet stay put from one animation to the next.
    reach: Rect,
    latest_cue: Option<Firing>,
}

#[derive(Clone)]
struct Firing {
    /// Such as `walk 4`.
    frame: String,
    tick: u64,
    /// What has been seen to come of it.
    effects: Vec<String>,
}

impl CostumePreview {
    /// At its first tick. `None` if the game has no such costume.
    pub(super) fn new(game: &Game, name: &Name, choices: &Choices) -> Option<Self> {
        let costume = Arc::new(game.media.costumes.get(name)?.clone());
        let room = choices.room.clone().filter(|room| game.program.rooms.contains_key(room));
        let mut rehearsal = PreviewWorld::of_costume(game, name, room.as_ref());
        let scale_percent = choices.scale_percent.or(room.is_none().then_some(100));
        rehearsal.arrange(choices.facing.unwrap_or(rehearsal.facing()), scale_percent);

        let (mut chain, actions) = (choices.animations.clone(), costume.repertoire());
        chain.retain(|it| costume.can_play(it));
        if chain.is_empty() {
            chain.push(actions.first()?.clone());
        }
        let views = (actions.iter())
            .flat_map(|action| FACINGS.map(|facing| costume.animation(action.as_str(), facing)));
        let reach = reach_of(&costume, views, rehearsal.scale_percent());
        let (name, first) = (name.clone(), chain[0].clone());
        let mut fitting =
            Self { rehearsal, name, costume, room, chain, played: 0, reach, latest_cue: None };
        fitting.cut_to(&first, 0);
        Some(fitting)
    }

    pub(super) fn resume(&mut self, earlier: &Self) {
        let showing = earlier.showing().filter(|it| self.costume.can_play(&it.action));
        if let Some(showing) = showing.filter(|_| self.chain == earlier.chain) {
            (self.played, self.latest_cue) = (earlier.played, None);
            self.rehearsal.end_cues();
            self.cut_to(&showing.action, showing.step);
        }
    }

    pub(crate) fn name(&self) -> &Name {
        &self.name
    }

    pub(crate) fn costume(&self) -> &Costume {
        &self.costume
    }

    pub(crate) fn rehearsal(&self) -> &PreviewWorld {
        &self.rehearsal
    }

    pub(crate) fn room(&self) -> Option<&Name> {
        self.room.as_ref()
    }

    pub(crate) fn chain(&self) -> &[Name] {
        &self.chain
    }

    pub(crate) fn showing(&self) -> Option<Showing<'_>> {
        self.rehearsal.showing()
    }

    /// Those in which an animation has any part.
    pub(crate) fn transitions_with(&self, action: &Name) -> Vec<&Transition> {
        let source = self.rehearsal.world().game().program.costumes.get(&self.name);
        let all = source.into_iter().flat_map(|source| &source.transitions);
        all.filter(|transition| transition.names().any(|name| name == action)).collect()
    }

    /// How many times the chain's first animation has come round again.
    pub(super) fn laps(&self) -> usize {
        let is_arriving = self.showing().is_some_and(|it| it.phase == Phase::InBetween);
        self.played.saturating_sub(is_arriving.into()) / self.chain.len()
    }

    /// The cue that fired last with what came of it, and whether that was just now.
    pub(crate) fn latest_cue(&self) -> Option<(String, bool)> {
        let Firing { frame, tick, effects } = self.latest_cue.as_ref()?;
        let colon = if effects.is_empty() { "" } else { ": " };
        let is_fresh = self.rehearsal.world().ticks_played() < tick + FLASH_TICKS;
        Some((format!("cue on {frame}{colon}{}", effects.join(", ")), is_fresh))
    }

    pub(crate) fn tick(&mut self) -> Vec<ScriptMessage> {
        if self.showing().is_none_or(|it| it.phase == Phase::AtEnd) {
            self.played += 1;
            self.rehearsal.play(&self.chain[self.played % self.chain.len()]);
        }
        let output = self.rehearsal.tick();
        let notes = self.note_effects(output);
        self.note_cue();
        notes
    }

    pub(crate) fn tick_in_place(&mut self) -> Vec<ScriptMessage> {
        let output = self.rehearsal.tick_in_place();
        self.note_effects(output)
    }

    /// Runs the ticks up to the next frame, which may be that of another animation.
    pub(crate) fn step_on(&mut self) -> Vec<ScriptMessage> {
        let most_ticks = self.showing().map_or(1, |it| it.animation.ticks());
        let mut notes = Vec::new();
        for _ in 0..most_ticks {
            notes.extend(self.tick());
            if self.showing().is_none_or(|it| it.has_just_begun) {
                break;
            }
        }
        notes
    }

    /// Goes back a frame within the animation on show.
    pub(crate) fn step_back(&mut self) {
        if let Some(Showing { action, step, .. }) = self.showing() {
            self.cut_to(&action, step.checked_sub(1).unwrap_or(usize::MAX));
        }
    }

    /// A copy that is on one frame, before any cue has had an effect.
    pub(super) fn still(&self, action: &Name, facing: Facing, step: usize) -> Self {
        let mut still = self.clone();
        still.rehearsal.end_cues();
        still.rehearsal.arrange(facing, Some(self.rehearsal.scale_percent()));
        still.cut_to(action, step);
        still
    }

    fn cut_to(&mut self, action: &Name, step: usize) {
        let output = self.rehearsal.cut_to(action, step);
        self.note_effects(output);
        self.note_cue();
    }

    pub(crate) fn audition(&mut self, sound: &Name) {
        self.rehearsal.audition(sound);
    }

    fn note_cue(&mut self) {
        let showing =
            self.showing().filter(|it| it.has_just_begun && it.animation.has_cue_on(it.step));
        if let Some(frame) = showing.map(|it| format!("{} {}", it.action, it.step + 1)) {
            let tick = self.rehearsal.world().ticks_played();
            self.latest_cue = Some(Firing { frame, tick, effects: Vec::new() });
        }
    }

    fn note_effects(&mut self, Output { notes, said, .. }: Output) -> Vec<ScriptMessage> {
        let world = self.rehearsal.world();
        if let Some(Firing { effects, .. }) = &mut self.latest_cue {
            let begun = world.sounds().filter(|it| it.since_tick == world.ticks_played());
            effects.extend(begun.map(|it| format!("sound {}", it.sound)));
            effects.extend(said.iter().map(|line| format!("\"{}\"", line.text)));
            effects.extend(notes.iter().map(ScriptMessage::to_string));
            effects.truncate(MAX_EFFECTS);
        }
        notes
    }

    /// Where the feet go for the figure to be in the middle. One that is too tall shows its head.
    fn feet(&self) -> Point {
        let centred = Rect::SCREEN.centre() - self.reach.centre();
        Point::new(centred.x, centred.y.max(-self.reach.start.y))
    }

    /// The part of a plain backdrop that holds every frame of some animations in every facing.
    pub(super) fn area_of(&self, actions: &[Name]) -> Rect {
        let views = (actions.iter())
            .flat_map(|action| FACINGS.map(|it| self.costume.animation(action.as_str(), it)));
        let reach = reach_of(&self.costume, views, self.rehearsal.scale_percent());
        let Rect { start, end } = reach.moved(self.feet());
        Rect { start: start - MARGIN, end: end + MARGIN }.within(Rect::SCREEN)
    }

    pub(super) fn draw_alone(&self, canvas: &mut Canvas) {
        self.rehearsal.draw_wearer(canvas, self.feet());
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        match self.room {
            Some(_) => self.rehearsal.world().draw(canvas),
            None => self.draw_alone(canvas),
        }
    }
}
