//! The flags that narrow a command which goes through every mode and device.

use anyhow::Result;

use crate::Plugs;
use crate::golden::HardwareSelection;
use crate::walk::Selection;
use rheum_frontend::flags::{SoundFlags, VideoFlags};

#[derive(clap::Args)]
pub(super) struct HardwareFlags {
    /// Only these video modes, with commas between them
    #[arg(long, value_name = "MODES", value_delimiter = ',')]
    video: Option<Vec<String>>,
    /// Only these sound devices, with commas between them
    #[arg(long, value_name = "DEVICES", value_delimiter = ',')]
    sound: Option<Vec<String>>,
    #[command(flatten)]
    pub(super) picture_flags: VideoFlags,
    #[command(flatten)]
    pub(super) music_flags: SoundFlags,
}

impl HardwareFlags {
    pub(super) fn checked(&self, plugs: &Plugs) -> Result<HardwareSelection> {
        let video = Selection { names: self.video.clone(), flags: self.picture_flags.clone() };
        let sound = Selection { names: self.sound.clone(), flags: self.music_flags.clone() };
        video.check(plugs)?;
        sound.check(plugs)?;
        Ok(HardwareSelection { video, sound })
    }
}
