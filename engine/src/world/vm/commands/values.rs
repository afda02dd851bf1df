//! Queries about numbers, points and lists.

use anyhow::{Context, Result};

use super::Run::Query;
use super::{Arguments, Command};
use crate::game::Value;
use crate::world::World;

pub(super) const COMMANDS: &[Command] = &[
    Command::new(
        96,
        "random NUMBER to NUMBER",
        "A number from the first to the second. The game's seed fixes the series.",
        Query(|world, it| Ok(Value::Number(world.story.random(it.number(0), it.number(1))))),
    ),
    Command::new(97, "any-of LIST", "One of its items, at random.", Query(any_of)),
    Command::new(
        98,
        "count-of LIST",
        "The number of its items.",
        Query(|_, it| Ok(Value::Number(it.list(0).len() as i32))),
    ),
    Command::new(99, "item NUMBER of LIST", "One of its items, counted from 1.", Query(item)),
    Command::new(
        100,
        "x-of PLACE",
        "How far across the room it is.",
        Query(|world, it| Ok(Value::Number(it.position(0, world).x))),
    ),
    Command::new(
        101,
        "y-of PLACE",
        "How far down.",
        Query(|world, it| Ok(Value::Number(it.position(0, world).y))),
    ),
    Command::new(
        102,
        "distance-from PLACE to PLACE",
        "The pixels between them, in a straight line.",
        Query(|world, it| Ok(Value::Number(it.position(0, world).distance(it.position(1, world))))),
    ),
];

fn any_of(world: &mut World, arguments: &Arguments) -> Result<Value> {
    let items = arguments.list(0);
    items
        .get(world.story.random(0, items.len().saturating_sub(1) as i32) as usize)
        .cloned()
        .context("the list is empty")
}

fn item(_: &mut World, arguments: &Arguments) -> Result<Value> {
    let (number, items) = (arguments.number(0), arguments.list(1));
    let item = usize::try_from(number).ok().and_then(|number| items.get(number.checked_sub(1)?));
    item.cloned().with_context(|| format!("a list of {} has no item {number}", items.len()))
}
