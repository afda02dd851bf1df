//! The flags that a page takes from its address, as in `?video=cga&sound=tandy`.

use anyhow::Result;
use rheum_engine::translation::Code;
use rheum_frontend::flags::{SoundFlags, VideoFlags};

use crate::command_line::{CommandLine, Flag, command_of};

#[derive(Default, clap::Args)]
pub(crate) struct PageFlags {
    #[arg(long)]
    pub(crate) video: Option<String>,
    #[arg(long)]
    pub(crate) sound: Option<String>,
    #[arg(long)]
    pub(crate) language: Option<Code>,
    #[command(flatten)]
    pub(crate) picture: VideoFlags,
    #[command(flatten)]
    pub(crate) music: SoundFlags,
}

impl PageFlags {
    /// A flag that is wrong is left out, with a warning. One that is unknown gets none, since sites add
    /// their own to an address.
    pub(crate) fn read(flags: &[Flag], warnings: &mut Vec<String>) -> Result<Self> {
        let (command, mut line) = (command_of::<Self>(), CommandLine::default());
        for flag in flags {
            if command.get_arguments().any(|it| it.get_long() == Some(&flag.0)) {
                match line.with(flag).parse().and_then(|it: Self| it.check()) {
                    Ok(()) => line = line.with(flag),
                    Err(error) => warnings.push(format!("?{}: {error:#}", flag.0)),
                }
            }
        }
        line.parse()
    }

    fn check(&self) -> Result<()> {
        self.picture.check_game()?;
        self.music.check_game()?;
        self.picture.look()?;
        self.music.setup().map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_flag_is_told_of_and_the_others_are_heeded() {
        let given = [("v", "7"), ("machine", "xt"), ("sound", "harp"), ("fit", "none")];
        let mut warnings = Vec::new();
        let flags = PageFlags::read(&given.map(|it| Flag::new(it.0, it.1)), &mut warnings).unwrap();
        assert_eq!((flags.video.unwrap(), flags.sound.unwrap()), ("cga".into(), "speaker".into()));
        assert!(warnings[0].starts_with("?sound: invalid value 'harp'"), "{warnings:?}");
        assert_eq!(warnings[1..], ["?fit: --fit does not apply to a game"]);
    }
}
