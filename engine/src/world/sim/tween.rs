//! Quantities that go evenly from one value to another: glides, lifts and changes of light.

use crate::game::{Colour, Name, Point};
use crate::world::World;
use crate::world::sim::light::Surface;
use crate::world::vm::tasks::Wait;

/// A light changes in at most this many steps, since each has a room's palette worked out again.
const LIGHT_STEPS: u64 = 32;

/// Something in the story that can change over time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Quantity {
    Position(Name),
    Elevation(Name),
    /// A caption's place on the screen.
    Caption(Name),
    Tint(Surface),
    Brightness(Surface),
}

/// A number, a point or a colour, made up with zeros.
pub(in crate::world) type Amount = [i32; 3];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::world) struct Tween {
    pub(in crate::world) quantity: Quantity,
    pub(in crate::world) from: Amount,
    pub(in crate::world) to: Amount,
    pub(in crate::world) since_tick: u64,
    pub(in crate::world) until_tick: u64,
}

pub(in crate::world) fn amount_of(point: Point) -> Amount {
    [point.x, point.y, 0]
}

impl Tween {
    fn at(&self, tick: u64) -> Amount {
        let whole = self.until_tick.saturating_sub(self.since_tick).max(1);
        let part = tick.saturating_sub(self.since_tick).min(whole);
        let (part, whole) = match self.quantity {
            Quantity::Tint(_) | Quantity::Brightness(_) => {
                (part * LIGHT_STEPS / whole, LIGHT_STEPS)
            }
            _ => (part, whole),
        };
        [0, 1, 2].map(|at| {
            let (from, to) = (i128::from(self.from[at]), i128::from(self.to[at]));
            let (part, whole) = (i128::from(part), i128::from(whole));
            (from + (2 * (to - from) * part + whole).div_euclid(2 * whole)) as i32
        })
    }
}

impl World {
    /// Takes a quantity from where it has got to, to another value. With no time that is done at once.
    pub(in crate::world) fn start_tween(
        &mut self,
        quantity: Quantity,
        to: Amount,
        ticks: Option<i32>,
    ) -> Wait {
        self.end_tween(&quantity);
        let (since_tick, until_tick) =
            (self.activity.tick, self.activity.after(ticks.unwrap_or(0)));
        if since_tick == until_tick {
            self.set_amount(&quantity, to);
        } else {
            let (from, quantity) = (self.amount(&quantity), quantity.clone());
            self.activity.tweens.push(Tween { quantity, from, to, since_tick, until_tick });
        }
        Wait::Tween(quantity)
    }

    /// Leaves a quantity where it has got to.
    pub(in crate::world) fn end_tween(&mut self, quantity: &Quantity) {
        self.activity.tweens.retain(|tween| tween.quantity != *quantity);
    }

    pub(in crate::world) fn is_changing(&self, quantity: &Quantity) -> bool {
        self.activity.tweens.iter().any(|tween| tween.quantity == *quantity)
    }

    pub(in crate::world) fn run_tweens(&mut self) {
        let (mut tweens, tick) = (std::mem::take(&mut self.activity.tweens), self.activity.tick);
        for tween in &tweens {
            self.set_amount(&tween.quantity, tween.at(tick));
        }
        tweens.retain(|tween| tween.until_tick > tick);
        self.activity.tweens = tweens;
    }

    fn amount(&self, quantity: &Quantity) -> Amount {
        match quantity {
            Quantity::Position(thing) => amount_of(self.thing(thing).position()),
            Quantity::Elevation(thing) => [self.thing(thing).elevation(), 0, 0],
            Quantity::Caption(caption) => amount_of(self.caption_position(caption)),
            Quantity::Tint(surface) => self.light_on(surface).tint.0.map(i32::from),
            Quantity::Brightness(surface) => [self.light_on(surface).percent.into(), 0, 0],
        }
    }

    fn set_amount(&mut self, quantity: &Quantity, amount: Amount) {
        let point = Point::from([amount[0], amount[1]]);
        match quantity {
            Quantity::Position(thing) => self.story.change(thing).position = Some(point),
            Quantity::Elevation(thing) => {
                self.story.change(thing).elevation = Some(point.x).filter(|&it| it != 0);
            }
            Quantity::Caption(caption) => self.story.change_caption(caption).position = Some(point),
            Quantity::Tint(surface) => {
                self.light_mut(surface).tint = Colour(amount.map(|level| level as u8));
            }
            Quantity::Brightness(surface) => self.light_mut(surface).percent = amount[0] as u16,
        }
    }
}
