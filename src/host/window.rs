//! The desktop's window and its event loop, and the keys that every window has.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rheum_video::{Frame, Picture, TubeSize};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, Ime, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::ModifiersState;
use winit::window::{Fullscreen, Icon, Window, WindowId};

use super::decoration::tube_corner;
use super::keyboard::{Convention, KeyMeaning, RawKey};
use super::surface::Surface;
use crate::{files, terminal};
use rheum_engine::game::Point;
use rheum_frontend::controls::KeyPress;

/// A touchpad scrolls in pixels, and this many count as one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

/// What runs in a window: it takes events, keeps time and draws.
pub(crate) trait WindowApp {
    /// Whether the app draws a cursor of its own.
    const HAS_CURSOR: bool = false;

    /// Whether the desktop's own pointer is wanted just now.
    fn needs_pointer(&self) -> bool {
        !Self::HAS_CURSOR
    }

    /// Whether keys are typing a text just now.
    fn is_typing(&self) -> bool {
        false
    }

    /// Whether the window may close. An app that would lose work can warn the user and refuse.
    fn may_close(&mut self) -> bool {
        true
    }

    /// The middle of the window's title, between the program's name and the hint about F1.
    fn title(&self) -> String;

    /// Called once, when the window has opened, so that sound and time start with the first
    /// picture.
    fn begin(&mut self);

    /// Called once, however the window has come to close.
    fn end(&mut self) {}

    fn handle(&mut self, event: Event) -> Result<Reply>;

    /// Catches up with the wall clock. Also returns how long the event loop may sleep before the
    /// next call.
    fn advance(&mut self) -> Result<(Reply, Duration)>;

    fn render(&self, window_size: (usize, usize)) -> Result<Picture>;

    /// Tells the app how long its pictures have been taking to draw, so that it can begin a film's
    /// that much before their sound is heard.
    fn set_drawing_time(&mut self, _time: Duration) {}

    /// The monitor's picture with no bars or overlay, and the name of its video mode.
    fn screenshot(&self) -> Result<(Picture, &'static str)>;
}

/// Input from the keyboard, the mouse or the desktop.
pub(crate) enum Event {
    Key(KeyPress),
    /// Whether Ctrl is now held, or Cmd on a Mac.
    Control(bool),
    /// A file or folder that has been dropped on the window.
    Drop(PathBuf),
    Pointer(Pointer),
    Button(MouseButton, ElementState),
    /// The notches that the wheel has turned towards the user.
    Wheel(i8),
}

/// Where the pointer is in a window.
#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    position: [f64; 2],
    window: (usize, usize),
}

impl Pointer {
    pub(super) fn in_window(self) -> Point {
        self.position.map(|it| it.floor() as i32).into()
    }

    /// The position across and down a tube that fills the window, each from 0 to 1.
    pub(super) fn shares(self) -> [f64; 2] {
        let (tube, (left, top)) =
            (TubeSize::within(self.window.0, self.window.1), tube_corner(self.window));
        let share = |at: f64, start: usize, length: usize| {
            ((at + 0.5 - start as f64) / length as f64).clamp(0.0, 1.0)
        };
        [share(self.position[0], left, tube.width()), share(self.position[1], top, tube.height())]
    }

    /// The pixel of the frame on such a tube.
    pub(super) fn in_frame(self, frame: &Frame) -> Point {
        let ([across, down], size) = (self.shares(), frame.size());
        Point::new((across * size.width as f64) as i32, (down * size.height as f64) as i32)
    }
}

/// What an app asks of its window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reply {
    None,
    Redraw,
    /// Enters or leaves full screen.
    FullScreen,
    /// Leaves full screen, or quits if the window is not in full screen.
    Leave,
    Quit,
}

/// How a window opens.
#[derive(Default)]
pub(crate) struct WindowOptions {
    pub is_full_screen: bool,
    /// The whole title, for a program that is not to speak of rheum.
    pub title: Option<String>,
    pub icon: Option<Picture>,
}

/// A connection to the desktop.
pub(crate) struct Desktop(EventLoop<()>);

impl Desktop {
    /// Connects to the desktop, or gives `None` if there is no display.
    pub(crate) fn open() -> Option<Self> {
        let mut builder = EventLoop::builder();
        // The usual menu's Quit would end the program without asking the app.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
        builder.build().ok().map(Self)
    }

    /// Opens a window and runs `app` in it until the user closes it.
    pub(crate) fn run(self, app: impl WindowApp, options: WindowOptions) -> Result<()> {
        let (title, modifiers, notches) = Default::default();
        let mut handler = EventHandler {
            app,
            options,
            open: None,
            title,
            modifiers,
            notches,
            drawing_times: [Duration::ZERO; 4],
            outcome: Ok(()),
        };
        self.0.run_app(&mut handler)?;
        handler.outcome
    }
}

/// Turns winit's events into calls on a [`WindowApp`], and acts on its replies.
struct EventHandler<A> {
    app: A,
    options: WindowOptions,
    open: Option<(Surface, Arc<Window>)>,
    title: String,
    modifiers: ModifiersState,
    /// Scrolling that has yet to make a whole notch.
    notches: f64,
    /// Of the last few pictures. The least counts, since a stall says nothing of the next.
    drawing_times: [Duration; 4],
    outcome: Result<()>,
}

fn size_of(window: &Window) -> (usize, usize) {
    let size = window.inner_size();
    (size.width.max(1) as usize, size.height.max(1) as usize)
}

fn icon_of(picture: &Picture) -> Result<Icon> {
    let pixel = |(at, colour): (usize, rheum_video::Rgb)| {
        let [red, green, blue] = colour.0;
        [red, green, blue, picture.alpha().map_or(u8::MAX, |alpha| alpha[at])]
    };
    let bytes = picture.colours().enumerate().flat_map(pixel).collect();
    Ok(Icon::from_rgba(bytes, picture.width() as u32, picture.height() as u32)?)
}

impl<A: WindowApp> EventHandler<A> {
    fn title(&self) -> String {
        let usual = || format!("rheum - {} - F1 for keys", self.app.title());
        self.options.title.clone().unwrap_or_else(usual).replace(char::is_control, " ")
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<Reply> {
        let attributes = Window::default_attributes()
            .with_title(self.title())
            .with_inner_size(LogicalSize::new(960, 720))
            .with_min_inner_size(LogicalSize::new(320, 240))
            .with_window_icon(self.options.icon.as_ref().map(icon_of).transpose()?)
            .with_fullscreen(self.options.is_full_screen.then_some(Fullscreen::Borderless(None)));
        let window =
            Arc::new(event_loop.create_window(attributes).context("no window can be opened")?);
        window.set_cursor_visible(self.app.needs_pointer());
        self.open = Some((Surface::new(&window)?, window));
        self.app.begin();
        Ok(Reply::None)
    }

    fn handle(&mut self, event: WindowEvent) -> Result<Reply> {
        let Some((surface, window)) = &mut self.open else { return Ok(Reply::None) };
        match event {
            WindowEvent::CloseRequested => return Ok(self.ask_to_close()),
            WindowEvent::Resized(_) => return Ok(Reply::Redraw),
            WindowEvent::DroppedFile(path) => return self.app.handle(Event::Drop(path)),
            WindowEvent::RedrawRequested => {
                let start = Instant::now();
                surface.present(&self.app.render(size_of(window))?)?;
                self.drawing_times.rotate_left(1);
                self.drawing_times[0] = start.elapsed();
                self.app.set_drawing_time(self.drawing_times.into_iter().min().unwrap_or_default());
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                let is_held = Convention::OWN.holds_control(self.modifiers);
                return self.app.handle(Event::Control(is_held));
            }
            WindowEvent::Ime(Ime::Commit(text)) => {
                return self.app.handle(Event::Key(KeyPress::of_text(text)));
            }
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = Pointer { position: position.into(), window: size_of(window) };
                return self.app.handle(Event::Pointer(pointer));
            }
            WindowEvent::MouseInput { button, state, .. } => {
                return self.app.handle(Event::Button(button, state));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                self.notches -= match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
                };
                let whole = self.notches as i8;
                self.notches = self.notches.fract();
                return self.app.handle(Event::Wheel(whole));
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() =>
            {
                return self.press(&event);
            }
            _ => {}
        }
        Ok(Reply::None)
    }

    /// Handles the keys that every window has, and passes the rest to the app.
    fn press(&mut self, event: &KeyEvent) -> Result<Reply> {
        let key = RawKey {
            logical: event.logical_key.clone(),
            physical: event.physical_key,
            text: event.text.as_deref(),
            modifiers: self.modifiers,
            is_repeat: event.repeat,
        };
        Ok(match key.meaning(Convention::OWN) {
            None => Reply::None,
            Some(KeyMeaning::FullScreen) => Reply::FullScreen,
            Some(KeyMeaning::Close) => self.ask_to_close(),
            Some(KeyMeaning::Screenshot) => {
                // A folder that cannot be written to is no reason to close the window.
                self.save_screenshot().unwrap_or_else(terminal::note);
                Reply::None
            }
            Some(KeyMeaning::ForApp(press)) => self.app.handle(Event::Key(press))?,
        })
    }

    fn ask_to_close(&mut self) -> Reply {
        if self.app.may_close() { Reply::Quit } else { Reply::Redraw }
    }

    fn save_screenshot(&self) -> Result<()> {
        let (picture, mode) = self.app.screenshot()?;
        let path = files::write_numbered(&format!("rheum-{mode}"), "png", &picture.to_png())?;
        terminal::print(path.display())
    }

    fn act_on(&mut self, event_loop: &ActiveEventLoop, reply: Result<Reply>) {
        let reply = reply.unwrap_or_else(|error| {
            self.outcome = Err(error);
            Reply::Quit
        });
        let window = self.open.as_ref().map(|(_, window)| window.clone());
        match (reply, window) {
            (Reply::Leave | Reply::FullScreen, Some(window)) if window.fullscreen().is_some() => {
                window.set_fullscreen(None);
            }
            (Reply::FullScreen, Some(window)) => {
                window.set_fullscreen(Some(Fullscreen::Borderless(None)));
            }
            (Reply::Leave | Reply::Quit, _) => event_loop.exit(),
            (Reply::Redraw, Some(window)) => {
                let title = self.title();
                if title != std::mem::replace(&mut self.title, title.clone()) {
                    window.set_title(&title);
                    window.set_cursor_visible(self.app.needs_pointer());
                }
                // A Mac composes dead keys only through its input method, which would hold back
                // the keys of play.
                if Convention::OWN == Convention::Mac {
                    window.set_ime_allowed(self.app.is_typing());
                }
                window.request_redraw();
            }
            _ => {}
        }
    }
}

impl<A: WindowApp> ApplicationHandler for EventHandler<A> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            let reply = self.open_window(event_loop);
            self.act_on(event_loop, reply);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let reply = self.handle(event);
        self.act_on(event_loop, reply);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let reply = self.app.advance().map(|(reply, wait)| {
            event_loop.set_control_flow(ControlFlow::wait_duration(wait));
            reply
        });
        self.act_on(event_loop, reply);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.app.end();
        // The surface must go while the connection to the desktop is still open.
        self.open = None;
    }
}
