//! Queries about numbers, points and lists.

use anyhow::{Context, Result};

use super::Run::Query;
use super::StatePart::{Of, Random};
use super::{Answer, Arguments, Attribute, Command, Example, FIRST, Kind, SECOND, Text};
use crate::game::Value;
use crate::world::World;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        code: 96,
        syntax: "random NUMBER to NUMBER",
        summary: "Gives a whole number at random, from the first to the second, and either of those too. The game's seed fixes the series.",
        example: Example::Direct("sleep-for random 1 second to 3 seconds"),
        reads: &[Random],
        writes: &[Random],
        text: Text::None,
        run: Query(Answer::Always(Kind::Number), |world, it| {
            Ok(Value::Number(world.story.random(it.number(0), it.number(1))))
        }),
    },
    Command {
        code: 97,
        syntax: "any-of LIST",
        summary: "Gives one item of the list, at random. The list must not be empty.",
        example: Example::Direct(r#"say any-of ["No.", "Never.", "Not a chance."]"#),
        reads: &[Random],
        writes: &[Random],
        text: Text::None,
        run: Query(Answer::ItemOf(0), any_of),
    },
    COUNT_OF,
    ITEM,
    Command {
        code: 100,
        syntax: "x-of PLACE",
        summary: "Gives how many pixels a point or a thing is from the left of the room.",
        example: Example::Direct("if x-of mara > 300 { camera-follow mara }"),
        reads: &[Of(FIRST, &[Attribute::Position])],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Always(Kind::Number), |world, it| {
            Ok(Value::Number(it.position(0, world).x))
        }),
    },
    Command {
        code: 101,
        syntax: "y-of PLACE",
        summary: "Gives how many pixels a point or a thing is from the top of the room.",
        example: Example::Direct(r#"if y-of mara < 110 { say "I can see the ferry from here." }"#),
        reads: &[Of(FIRST, &[Attribute::Position])],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Always(Kind::Number), |world, it| {
            Ok(Value::Number(it.position(0, world).y))
        }),
    },
    Command {
        code: 102,
        syntax: "distance-from PLACE to PLACE",
        summary: "Gives the number of pixels between two points or things, in a straight line.",
        example: Example::Direct(r#"if (distance-from mara to rex) < 20 { say "Down, Rex!" }"#),
        reads: &[Of(FIRST, &[Attribute::Position]), Of(SECOND, &[Attribute::Position])],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Always(Kind::Number), |world, it| {
            Ok(Value::Number(it.position(0, world).distance(it.position(1, world))))
        }),
    },
];

/// `count-of`, with which `for` finds the end of a list.
pub const COUNT_OF: Command = Command {
    code: 98,
    syntax: "count-of LIST",
    summary: "Gives the number of items in the list.",
    example: Example::Direct(
        r#"if count-of (inventory-of mara) > 5 { say "My pockets are full." }"#,
    ),
    reads: &[],
    writes: &[],
    text: Text::None,
    run: Query(Answer::Always(Kind::Number), |_, it| Ok(Value::Number(it.list(0).len() as i32))),
};

/// `item`, with which `for` goes through a list.
pub const ITEM: Command = Command {
    code: 99,
    syntax: "item NUMBER of LIST",
    summary: "Gives one item of the list, counted from 1. It is an error if the list has no such item.",
    example: Example::Direct(r#"say item 2 of ["One.", "Two.", "Three."]"#),
    reads: &[],
    writes: &[],
    text: Text::None,
    run: Query(Answer::ItemOf(1), item),
};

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
