//! Commands for panels, captions and typing.

use anyhow::{Context, Result};

use super::Run::{Action, Lasting, Query, Waiting};
use super::StatePart::{Captions, Clock, Of, Panels, Player, Sentence, Typing};
use super::{Answer, Arguments, Attribute, Command, Effect, Example, Kind, Target, Text};
use crate::game::Value;
use crate::world::World;
use crate::world::sim::tween::{Quantity, amount_of};
use crate::world::vm::tasks::Wait;

const USUAL_TYPED_CHARACTERS: i32 = 20;
const MAX_TYPED_CHARACTERS: u16 = 1000;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        code: 121,
        syntax: "show-panel PANEL [at POINT]",
        summary: "Puts a panel on top of the others. It goes where it is declared, or with its middle as near to a pixel of the screen as fits.",
        example: Example::Direct("show-panel keypad at 160,70"),
        reads: &[],
        writes: &[Panels],
        text: Text::None,
        run: Action(Effect::Plain, show_panel),
    },
    Command {
        code: 122,
        syntax: "hide-panel PANEL",
        summary: "Takes a panel off the screen, if it is there.",
        example: Example::Direct("hide-panel keypad"),
        reads: &[],
        writes: &[Panels],
        text: Text::None,
        run: Action(Effect::Stop, hide_panel),
    },
    Command {
        code: 123,
        syntax: "is-shown PANEL",
        summary: "Tells whether a panel has been shown, and has not been hidden or closed since.",
        example: Example::Direct("if not is-shown keypad { show-panel keypad }"),
        reads: &[Panels],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Truth, |world, it| {
            Ok(Value::Truth(world.story.panels.iter().any(|(name, _)| *name == it.name(0))))
        }),
    },
    Command {
        code: 124,
        syntax: "show-caption CAPTION TEXT [at POINT] [in COLOUR]",
        summary: "Gives a caption its words, which stay until they are changed. It keeps its place on the screen and its colour, unless others are given.",
        example: Example::Direct(r#"show-caption score "Score: 10" in yellow"#),
        reads: &[],
        writes: &[Captions],
        text: Text::Caption { caption: 0, text: 1 },
        run: Action(Effect::Plain, show_caption),
    },
    Command {
        code: 125,
        syntax: "hide-caption CAPTION",
        summary: "Takes a caption's words away, so that nothing of it is shown.",
        example: Example::Direct("hide-caption score"),
        reads: &[],
        writes: &[Captions],
        text: Text::None,
        run: Action(Effect::Stop, hide_caption),
    },
    Command {
        code: 126,
        syntax: "move-caption CAPTION to POINT [over DURATION]",
        summary: "Moves a caption to a pixel, which may be off the screen, at once or evenly over the time given.",
        example: Example::Direct("move-caption score to 160,-20 over 3 seconds"),
        reads: &[Clock],
        writes: &[Captions],
        text: Text::None,
        run: Lasting(Effect::Plain, |world, it| {
            let to = amount_of(it.point(1).unwrap_or_default());
            Ok(world.start_tween(Quantity::Caption(it.name(0)), to, it.any_number(2)))
        }),
    },
    Command {
        code: 127,
        syntax: "text-of CAPTION",
        summary: "Gives the words of a caption, which are an empty text while it is hidden.",
        example: Example::Direct("log text-of score"),
        reads: &[Captions],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Always(Kind::Text), |world, it| {
            Ok(Value::Text(world.caption_text(&it.name(0))))
        }),
    },
    Command {
        code: 128,
        syntax: "ask-for-text CAPTION [up-to NUMBER]",
        summary: "Lets the player edit the words of a caption, and waits until they press Enter or click. The text may grow to 20 characters, or to the number given.",
        example: Example::Direct(
            r#"hide-caption score; ask-for-text score up-to 12; say "Hello, {text-of score}.""#,
        ),
        reads: &[Player],
        writes: &[Typing, Sentence, Of(Target::Player, &[Attribute::Walk])],
        text: Text::None,
        run: Waiting(Effect::Plain, ask_for_text),
    },
];

fn show_panel(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.show_panel(&arguments.name(0), arguments.point(1));
    Ok(())
}

fn hide_panel(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.hide_panel(&arguments.name(0));
    Ok(())
}

fn show_caption(world: &mut World, arguments: &Arguments) -> Result<()> {
    let name = arguments.name(0);
    if let Some(point) = arguments.point(2) {
        world.start_tween(Quantity::Caption(name.clone()), amount_of(point), None);
    }
    let caption = world.story.change_caption(&name);
    (caption.text, caption.colour) =
        (arguments.any_text(1), arguments.colour(3).or(caption.colour));
    Ok(())
}

fn hide_caption(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.story.change_caption(&arguments.name(0)).text = Some("".into());
    Ok(())
}

fn ask_for_text(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    let most = u16::try_from(arguments.any_number(1).unwrap_or(USUAL_TYPED_CHARACTERS)).ok();
    let most = most.filter(|most| (1..=MAX_TYPED_CHARACTERS).contains(most));
    let most = most
        .with_context(|| format!("a typed text may have 1 to {MAX_TYPED_CHARACTERS} characters"))?;
    world.cancel_pending_action();
    Ok(Wait::Typing { caption: arguments.name(0), most })
}
