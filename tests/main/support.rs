//! Runs the real program in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use rheum_video::Picture;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

/// The program heeds these, and a test must come out the same whoever runs it.
const WITHHELD_VARIABLES: [&str; 5] =
    ["CI", "CLICOLOR_FORCE", "DISPLAY", "WAYLAND_DISPLAY", "XDG_DATA_HOME"];

pub(crate) fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// A message with its paths as this system writes them.
pub(crate) fn native(message: &str) -> String {
    message.replace('/', std::path::MAIN_SEPARATOR_STR)
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat()
}

/// The standard output of a command that must succeed.
pub(crate) fn stdout_of(command: &mut Command) -> String {
    let Output { status, stdout, stderr } =
        command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// Says where two pictures differ, if they do.
pub(crate) fn difference(ours: &Picture, theirs: &Picture) -> Option<String> {
    let size = |picture: &Picture| (picture.width(), picture.height());
    if size(ours) != size(theirs) {
        return Some(format!("{:?} against {:?}", size(ours), size(theirs)));
    }
    let pairs = || ours.colours().zip(theirs.colours());
    let first = pairs().position(|(a, b)| a != b)?;
    let (count, width) = (pairs().filter(|(a, b)| a != b).count(), ours.width());
    Some(format!("{count} pixels differ, the first at {},{}", first % width, first / width))
}

/// A user's folder, on a machine with no display and no sound device.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A command line, split at spaces. A word that starts with `@` is a path in the project.
    pub(crate) fn command(&self, line: &str) -> Command {
        let word = |word: &str| word.strip_prefix('@').map_or(word.into(), project_path);
        let mut words = line.split_whitespace().map(word);
        let program = words.next().unwrap();
        let mut command = Command::new(if program == Path::new("rheum") {
            env!("CARGO_BIN_EXE_rheum").into()
        } else {
            program
        });
        command.args(words).current_dir(&self.0).env("ALSA_CONFIG_PATH", self.path("alsa.conf"));
        for variable in WITHHELD_VARIABLES {
            command.env_remove(variable);
        }
        command
    }

    pub(crate) fn run(&self, line: &str) -> String {
        stdout_of(&mut self.command(line))
    }

    /// The exit status, and all that was printed.
    pub(crate) fn outcome(&self, line: &str) -> (i32, String) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        (status.code().unwrap(), String::from_utf8([stdout, stderr].concat()).unwrap())
    }

    /// What a command prints on finding that its input, though good, does not pass.
    pub(crate) fn failure(&self, line: &str) -> String {
        let (status, output) = self.outcome(line);
        assert_eq!(status, 1, "{line}: {output}");
        output
    }

    /// The one line with which a command is refused. It must leave the folder as it was.
    pub(crate) fn refusal(&self, line: &str) -> String {
        let before = self.names();
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let message = String::from_utf8(stderr).unwrap();
        assert_eq!((status.code(), message.lines().count()), (Some(2), 1), "{line}: {message}");
        assert_eq!((stdout, self.names()), (Vec::new(), before), "{line}");
        message.trim_end().strip_prefix("rheum: ").unwrap().to_owned()
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.names_in("")
    }

    pub(crate) fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn copy(&self, from_project: &str, name: &str) {
        self.write(name, fs::read(project_path(from_project)).unwrap());
    }

    /// Makes a copy of the game in `testdata`, to be edited.
    pub(crate) fn copy_game(&self, name: &str) {
        self.copy_folder("testdata/game", name);
    }

    pub(crate) fn copy_folder(&self, from_project: &str, name: &str) {
        let game = project_path(from_project);
        for path in walkdir::WalkDir::new(&game).into_iter().map(|entry| entry.unwrap().into_path())
        {
            let copy = self.path(name).join(path.strip_prefix(&game).unwrap());
            if path.is_dir() { fs::create_dir(copy) } else { fs::copy(path, copy).map(drop) }
                .unwrap();
        }
    }

    pub(crate) fn picture(&self, name: &str) -> Picture {
        Picture::decode(&self.read(name)).unwrap()
    }
}

/// A smooth picture with thousands of colours.
pub(crate) fn gradient(width: usize, height: usize) -> Picture {
    let colour = |at: usize| {
        let (x, y) = (at % width * 255 / width, at / width * 255 / height);
        let is_in_disc = x.abs_diff(128).pow(2) + y.abs_diff(128).pow(2) < 3600;
        rheum_video::Rgb(
            if is_in_disc { [y, y, y] } else { [x, y, 255 - x.midpoint(y)] }.map(|it| it as u8),
        )
    };
    Picture::true_colour(width, height, (0..width * height).map(colour).collect()).unwrap()
}
