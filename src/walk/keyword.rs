//! The words that the walk language reserves.

/// What a step can begin with, besides a game's verb.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Keyword {
    Game,
    Video,
    Sound,
    Language,
    Tolerance,
    Ignore,
    Show,
    Play,
    Shot,
    Listen,
    Expect,
    Wait,
    Save,
    Meanwhile,
    Try,
    Do,
    Start,
    Load,
    Choose,
    Press,
    Skip,
    SkipLine,
    NextPage,
    Click,
    RightClick,
    Point,
    Key,
    Scroll,
    TextSpeed,
}
