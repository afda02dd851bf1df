//! Getting a clear click at a thing: scrolling it into view, and stepping aside if it is covered.
//!
//! Walks and the solver share this code, so that a solution takes the same ticks when it is
//! replayed.

use rheum_engine::game::{Name, Point, TICKS_PER_SECOND};
use rheum_engine::world::tools::Blocked;
use rheum_engine::world::{Input, PlayerAction, World};

/// The most times that the player sets off toward a thing that is out of view.
const MAX_APPROACHES: usize = 40;
/// Time for the camera to catch up, before the player sets off again.
const CAMERA_TICKS: u64 = 20;

/// Whether an action has run its course.
pub(crate) fn is_players_turn(world: &World) -> bool {
    world.awaits_player() || world.story().is_over
}

/// Drives a world by the same inputs as a person's. The walk's player and the solver implement
/// this.
pub(crate) trait Controller {
    /// Why play cannot go on.
    type Stop;

    fn world(&self) -> &World;

    /// Runs one tick with these inputs.
    fn send(&mut self, inputs: Vec<Input>) -> Result<(), Self::Stop>;

    /// Runs some ticks with no input.
    fn idle(&mut self, ticks: u64) -> Result<(), Self::Stop>;

    /// Runs until `has_come` holds, and fails if that takes too long.
    fn await_turn(&mut self, has_come: impl Fn(&World) -> bool) -> Result<(), Self::Stop>;

    /// Whether the thing that covers another may move away, and so is worth waiting for.
    fn may_move(&self, _cover: &Name) -> bool {
        true
    }

    /// The reason to stop when an action stays blocked.
    fn give_up(&mut self, blocked: Blocked) -> Self::Stop;

    /// Plays until `action` can be clicked, and returns the inputs that then do it.
    fn approach(&mut self, action: &PlayerAction) -> Result<Vec<Input>, Self::Stop> {
        let (mut approaches, mut places_aside) = (0..MAX_APPROACHES, None);
        loop {
            self.await_turn(|world| !world.is_watching())?;
            match self.world().inputs_for(action) {
                Ok(inputs) => return Ok(inputs),
                Err(Blocked::OutOfView(point)) if approaches.next().is_some() => {
                    self.head_for(point)?;
                }
                // The cover may be an actor who follows the player, and so will move away too.
                Err(Blocked::Covered { thing, by }) if self.may_move(&by) => {
                    let places = places_aside.get_or_insert_with(|| self.world().places_aside());
                    let Some(place) = places.pop() else {
                        return Err(self.give_up(Blocked::Covered { thing, by }));
                    };
                    self.begin(&PlayerAction::Stroll(place))?;
                    self.await_turn(is_players_turn)?;
                    self.idle(TICKS_PER_SECOND as u64)?;
                }
                Err(blocked) => return Err(self.give_up(blocked)),
            }
        }
    }

    /// Plays up to and including the tick of the click that starts `action`.
    fn begin(&mut self, action: &PlayerAction) -> Result<(), Self::Stop> {
        let inputs = self.approach(action)?;
        self.send(inputs)
    }

    fn head_for(&mut self, point: Point) -> Result<(), Self::Stop> {
        self.begin(&PlayerAction::Stroll(point))?;
        self.idle(CAMERA_TICKS)?;
        self.await_turn(|world| world.has_in_view(point) || is_players_turn(world))
    }

    /// Walks toward `point` until the camera shows it, and says whether that succeeded.
    fn bring_into_view(&mut self, point: Point) -> Result<bool, Self::Stop> {
        for _ in 0..MAX_APPROACHES {
            if self.world().has_in_view(point) {
                return Ok(true);
            }
            self.head_for(point)?;
        }
        Ok(false)
    }
}
