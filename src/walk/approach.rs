//! What a person does to get a clear click at something.
//!
//! A walk and the solver both go this way, so that a solution takes the same ticks when it is replayed.

use rheum_engine::game::{Name, Point, TICKS_PER_SECOND};
use rheum_engine::world::{Blocked, Input, PlayerAction, World};

/// How often the player sets off toward a thing that is out of view.
const MAX_APPROACHES: usize = 40;
/// Time for the camera to catch up, before the player sets off again.
const CAMERA_TICKS: u64 = 20;

/// Whether an action has run its course.
pub(crate) fn is_players_turn(world: &World) -> bool {
    world.awaits_player() || world.story().is_over
}

/// Someone at the controls.
pub(crate) trait Approach {
    /// Why play cannot go on.
    type Stop;

    fn world(&self) -> &World;

    fn send(&mut self, inputs: Vec<Input>) -> Result<(), Self::Stop>;

    fn idle(&mut self, ticks: u64) -> Result<(), Self::Stop>;

    fn await_turn(&mut self, has_come: impl Fn(&World) -> bool) -> Result<(), Self::Stop>;

    /// Whether it is worth waiting for what covers a thing to come away.
    fn may_move(&self, _cover: &Name) -> bool {
        true
    }

    fn give_up(&mut self, blocked: Blocked) -> Self::Stop;

    /// Gets a clear click at it, and gives the inputs that then do it.
    fn approach(&mut self, action: &PlayerAction) -> Result<Vec<Input>, Self::Stop> {
        let (mut approaches, mut places_aside) = (0..MAX_APPROACHES, None);
        loop {
            self.await_turn(|world| !world.is_watching())?;
            match self.world().inputs_for(action) {
                Ok(inputs) => return Ok(inputs),
                Err(Blocked::OutOfView(point)) if approaches.next().is_some() => {
                    self.head_for(point)?;
                }
                // It may be someone who follows the player, and will come away too.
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

    /// Plays up to the tick of the click.
    fn begin(&mut self, action: &PlayerAction) -> Result<(), Self::Stop> {
        let inputs = self.approach(action)?;
        self.send(inputs)
    }

    fn head_for(&mut self, point: Point) -> Result<(), Self::Stop> {
        self.begin(&PlayerAction::Stroll(point))?;
        self.idle(CAMERA_TICKS)?;
        self.await_turn(|world| world.has_in_view(point) || is_players_turn(world))
    }

    /// Says whether that came about.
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
