//! A desktop to test on: an X server with a window manager, and a sound server that records.

use std::cell::Cell;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rheum_video::Picture;

use crate::sound::Sound;
use crate::support::{Folder, stdout_of};

/// A process that ends with the test.
pub(crate) struct Process(pub(crate) Child);

impl Process {
    pub(crate) fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")))
    }

    pub(crate) fn signal(&self, name: &str) {
        stdout_of(Command::new("kill").args(["-s", name, &self.0.id().to_string()]));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            // Servers tidy up their sockets when they are asked to end, and not when killed.
            self.signal("TERM");
            self.0.wait().ok();
        }
    }
}

/// Asks again and again until there is an answer.
#[track_caller]
pub(crate) fn eventually<T>(mut ask: impl FnMut() -> Result<T, String>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        match ask() {
            Ok(answer) => return answer,
            Err(state) => assert!(Instant::now() < deadline, "gave up waiting: {state}"),
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// Passes if one of three tries does. A busy machine can put a gap in any live sound, but only a
/// fault puts one in every try.
pub(crate) fn at_best_of_three(try_once: impl Fn() + std::panic::RefUnwindSafe) {
    if (0..2).all(|_| std::panic::catch_unwind(&try_once).is_err()) {
        try_once();
    }
}

fn try_stdout(command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|error| error.to_string())?;
    let text = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    if output.status.success() { Ok(text) } else { Err(format!("{command:?} fails")) }
}

pub(crate) struct Desktop {
    sound_server: Cell<Option<Process>>,
    servers: Vec<Process>,
    pub(crate) folder: Folder,
    display: String,
    /// These tests run in real time, so they take turns.
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    pub(crate) const SIZE: (usize, usize) = (1400, 900);

    pub(crate) fn start() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let (turn, folder) = (TURN.lock().unwrap_or_else(PoisonError::into_inner), Folder::new());
        let (width, height) = Self::SIZE;
        let mut xvfb = folder.command(&format!(
            "Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 {width}x{height}x24"
        ));
        let mut xvfb = Process::start(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number =
            BufReader::new(xvfb.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let mut desktop = Self {
            sound_server: Cell::new(None),
            servers: vec![xvfb],
            folder,
            display: format!(":{number}"),
            _turn: turn,
        };
        desktop.serve("openbox --sm-disable");
        eventually(|| try_stdout(&mut desktop.command("xdotool get_num_desktops")));
        desktop
    }

    /// Adds a sound device that ALSA takes for its default.
    pub(crate) fn with_sound(self) -> Self {
        self.plug_sound_in();
        self
    }

    pub(crate) fn plug_sound_in(&self) {
        let socket = self.folder.path("pulse.socket");
        let modules = format!(
            "load-module module-native-protocol-unix auth-anonymous=1 socket={}\n\
             load-module module-null-sink sink_name=out norewinds=1\n",
            socket.display()
        );
        self.folder.write("pulse.pa", modules);
        self.folder.write("alsa.conf", "pcm.!default { type pulse }");
        let line =
            "pulseaudio -n --file=pulse.pa --daemonize=no --exit-idle-time=-1 --use-pid-file=no";
        let server = Process::start(self.command(line).stdout(Stdio::null()).stderr(Stdio::null()));
        self.sound_server.set(Some(server));
        eventually(|| try_stdout(&mut self.command("pactl get-sink-volume out")));
    }

    pub(crate) fn unplug_sound(&self) {
        let mut server = self.sound_server.take().unwrap();
        server.0.kill().unwrap();
        server.0.wait().unwrap();
    }

    fn serve(&mut self, line: &str) {
        let server = Process::start(self.command(line).stdout(Stdio::null()).stderr(Stdio::null()));
        self.servers.insert(0, server);
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = self.folder.command(line);
        command.env("DISPLAY", &self.display).env("PULSE_SERVER", self.folder.path("pulse.socket"));
        command.env("HOME", self.folder.path("")).env("XDG_RUNTIME_DIR", self.folder.path(""));
        command
    }

    /// What reaches the sound device while `act` runs, from the first that is not silence.
    pub(crate) fn record(&self, act: impl FnOnce()) -> Sound {
        let mut parec = self.command(
            "parec -d out.monitor --raw --format=s16le --channels=1 --rate=48000 --latency-msec=50",
        );
        let recorder = Process::start(
            parec.stdout(std::fs::File::create(self.folder.path("heard.raw")).unwrap()),
        );
        let grows = || {
            let length = self.folder.read("heard.raw").len();
            eventually(|| {
                (self.folder.read("heard.raw").len() > length + 20_000)
                    .then_some(())
                    .ok_or("no recording".into())
            });
        };
        grows();
        act();
        grows();
        drop(recorder);
        let bytes = self.folder.read("heard.raw");
        Sound::new(48_000, bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes)).trimmed()
    }

    /// Starts the program, and waits for its window.
    pub(crate) fn open(&self, command: &mut Command) -> Window<'_> {
        let process = Process::start(command.stdout(Stdio::piped()).stderr(Stdio::piped()));
        let is_ours = || {
            try_stdout(&mut self.command("xdotool getactivewindow getwindowpid"))
                == Ok(process.0.id().to_string())
        };
        eventually(|| is_ours().then_some(()).ok_or("no window".into()));
        let id = try_stdout(&mut self.command("xdotool getactivewindow")).unwrap();
        Window { desktop: self, process, id }
    }
}

pub(crate) struct Window<'a> {
    desktop: &'a Desktop,
    pub(crate) process: Process,
    id: String,
}

impl Window<'_> {
    /// Runs `xdotool`, with `WINDOW` standing for this one.
    pub(crate) fn act(&self, words: &str) -> String {
        stdout_of(
            &mut self.desktop.command(&format!("xdotool {}", words.replace("WINDOW", &self.id))),
        )
    }

    #[track_caller]
    pub(crate) fn wait_for_title(&self, part: &str) {
        eventually(|| {
            let title = self.act("getwindowname WINDOW");
            if title.contains(part) { Ok(()) } else { Err(format!("no {part:?} in {title:?}")) }
        });
    }

    /// Waits until `fault` finds none in what the window shows.
    #[track_caller]
    pub(crate) fn wait_for_picture(
        &self,
        mut fault: impl FnMut(&Picture) -> Option<String>,
    ) -> Picture {
        eventually(|| {
            try_stdout(
                &mut self
                    .desktop
                    .command(&format!("import -silent -window {} png24:window.png", self.id)),
            )?;
            let picture = self.desktop.folder.picture("window.png");
            fault(&picture).map_or(Ok(picture), Err)
        })
    }

    /// Presses keys that end the program, and gives what it wrote to standard error that was not taken.
    pub(crate) fn quit(mut self, key: &str) -> String {
        self.act(&format!("key {key}"));
        let status =
            eventually(|| self.process.0.try_wait().unwrap().ok_or("still running".into()));
        let errors = self
            .process
            .0
            .stderr
            .take()
            .map(|it| std::io::read_to_string(it).unwrap())
            .unwrap_or_default();
        assert!(status.success(), "{errors}");
        errors
    }
}
