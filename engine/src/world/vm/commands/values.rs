//! Queries about numbers, points, lists, maps and texts.

use anyhow::{Context, Result, ensure};

use super::Run::Query;
use super::StatePart::{Of, Random, Turns};
use super::{Answer, Arguments, Attribute, Command, Example, FIRST, Kind, SECOND, Text};
use crate::container::digest;
use crate::game::{Name, Value};
use crate::world::World;
use crate::world::sim::story::Manner;

/// The most lists whose places the story keeps.
const MAX_TURNS: usize = 10_000;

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
            Ok(Value::Number(world.random(it.number(0), it.number(1))))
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
    Command {
        code: 151,
        syntax: "next-of LIST",
        summary: "Gives the items of a list in turn, and starts again after the last. The story keeps a place for each different list, wherever that is written.",
        example: Example::Direct(r#"say next-of ["No.", "Still no.", "Ask me tomorrow."]"#),
        reads: &[],
        writes: &[Turns],
        text: Text::None,
        run: Query(Answer::ItemOf(0), |world, it| next_of(world, it, Manner::Looping)),
    },
    Command {
        code: 152,
        syntax: "next-or-last-of LIST",
        summary: "Gives the items of a list in turn, and from then on always the last.",
        example: Example::Direct(r#"say next-or-last-of ["A door!", "It is still a door."]"#),
        reads: &[],
        writes: &[Turns],
        text: Text::None,
        run: Query(Answer::ItemOf(0), |world, it| next_of(world, it, Manner::Holding)),
    },
    COUNT_OF,
    ITEM,
    Command {
        code: 110,
        syntax: "item NUMBER to NUMBER of COLLECTION",
        summary: "Gives the part of a list or a text from the first item to the second, or as much of that as there is. Of a map it gives a list of those keys.",
        example: Example::Direct(r#"say item 1 to 5 of "Hello, sailor.""#),
        reads: &[],
        writes: &[],
        text: Text::None,
        run: Query(Answer::ItemOf(2), |_, it| Ok(it.value(2).slice(it.number(0), it.number(1)))),
    },
    Command {
        code: 111,
        syntax: "first-index-of VALUE in COLLECTION",
        summary: "Gives the number of the first item that is the value, or in a text that of the character at which it starts. It gives `nothing` if the value is not there.",
        example: Example::Direct(r#"log first-index-of "sail" in "Hello, sailor.""#),
        reads: &[],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Maybe(Kind::Number), |_, it| {
            let number = it.value(1).number_of(it.value(0));
            Ok(number.map_or(Value::Nothing, |number| Value::Number(number as i32)))
        }),
    },
    MAP_OF,
    WITH_ITEM,
    X_OF,
    Y_OF,
    DISTANCE_FROM,
];

/// `x-of`, by which a script can divide a floor into columns.
pub const X_OF: Command = Command {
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
};

/// `y-of`, by which a script can divide a floor into rows.
pub const Y_OF: Command = Command {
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
};

/// `distance-from`, by which a script can divide a floor into rings.
pub const DISTANCE_FROM: Command = Command {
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
};

/// `count-of`, with which `for` finds the end of a list.
pub const COUNT_OF: Command = Command {
    code: 98,
    syntax: "count-of COLLECTION",
    summary: "Gives the number of items in a list, of keys in a map, or of characters in a text.",
    example: Example::Direct(
        r#"if count-of (inventory-of mara) > 5 { say "My pockets are full." }"#,
    ),
    reads: &[],
    writes: &[],
    text: Text::None,
    run: Query(Answer::Always(Kind::Number), |_, it| Ok(Value::Number(it.value(0).count() as i32))),
};

/// `item`, with which `for` goes through a list.
pub const ITEM: Command = Command {
    code: 99,
    syntax: "item VALUE of COLLECTION",
    summary: "Gives an item of a list, a character of a text or a key of a map, counted from 1. It is an error if there is no such item. With a name or a text, it gives a map's value for that key, or else `nothing`.",
    example: Example::Direct(r#"say item 2 of ["One.", "Two.", "Three."]"#),
    reads: &[],
    writes: &[],
    text: Text::None,
    run: Query(Answer::ItemOf(1), |_, it| it.value(1).item(it.value(0))),
};

/// Makes the map that is written in brackets.
pub const MAP_OF: Command = Command {
    code: 112,
    syntax: "map-of LIST",
    summary: "Gives a map of the keys and values that take turns in the list.",
    example: Example::Construct("log [rope: x-of mara]"),
    reads: &[],
    writes: &[],
    text: Text::None,
    run: Query(Answer::MadeOfArguments, |_, it| Value::map_of_parts(it.list(0))),
};

/// Makes the new value of a variable, one of whose items is assigned.
pub const WITH_ITEM: Command = Command {
    code: 113,
    syntax: "with-item LIST VALUE VALUE",
    summary: "Gives a copy of the last value, in which the item that the list of keys leads to is the middle value.",
    example: Example::Construct("local dials is [1, 2]; item 2 of dials is 9"),
    reads: &[],
    writes: &[],
    text: Text::None,
    run: Query(Answer::MadeOfArguments, |_, it| it.value(2).with_item(it.list(0), it.value(1))),
};

fn any_of(world: &mut World, arguments: &Arguments) -> Result<Value> {
    let items = arguments.list(0);
    items
        .get(world.random(0, items.len().saturating_sub(1) as i32) as usize)
        .cloned()
        .context("the list is empty")
}

fn next_of(world: &mut World, arguments: &Arguments, manner: Manner) -> Result<Value> {
    let (items, turns) = (arguments.list(0), &mut world.story.turns);
    let last = items.len().checked_sub(1).context("the list is empty")?;
    let key = Name::from(&digest(arguments.value(0).to_string())[..16]);
    let index = turns.remove(&key).map_or(0, |index| last.min(index as usize));
    let next = if manner == Manner::Looping && index == last { 0 } else { last.min(index + 1) };
    ensure!(turns.len() < MAX_TURNS, "a game may take {MAX_TURNS} different lists in turn");
    turns.extend((next > 0).then_some((key, next as u32)));
    Ok(items[index].clone())
}
