//! The window and its events.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::ModifiersState;
use winit::window::{Fullscreen, Window, WindowId};

use super::keys::{Action, Change, action_of};
use super::surface::Surface;
use super::{Jukebox, Viewer};
use crate::{files, terminal};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// How often a still window wakes to see whether the sound device is still there.
const SOUND_CHECK: Duration = Duration::from_millis(500);

/// A connection to the desktop.
pub(crate) struct Display(EventLoop<()>);

impl Display {
    pub(crate) fn open() -> Option<Self> {
        EventLoop::new().ok().map(Self)
    }

    /// Shows `viewer` and plays `jukebox` until the user closes the window.
    pub(crate) fn run(self, viewer: Viewer, jukebox: Jukebox, full_screen: bool) -> Result<()> {
        let mut app = App {
            viewer,
            jukebox,
            starts_full_screen: full_screen,
            open: None,
            clock: Clock::Running { since: Instant::now(), before: Duration::ZERO },
            modifiers: ModifiersState::empty(),
            pointer_x: 0,
            is_dragging: false,
            outcome: Ok(()),
        };
        self.0.run_app(&mut app)?;
        app.outcome
    }
}

#[derive(Clone, Copy)]
enum Clock {
    Running { since: Instant, before: Duration },
    Paused(Duration),
}

impl Clock {
    fn elapsed(self) -> Duration {
        match self {
            Self::Running { since, before } => before + since.elapsed(),
            Self::Paused(elapsed) => elapsed,
        }
    }

    fn is_paused(self) -> bool {
        matches!(self, Self::Paused(_))
    }

    fn toggled(self) -> Self {
        match self {
            Self::Running { .. } => Self::Paused(self.elapsed()),
            Self::Paused(before) => Self::Running { since: Instant::now(), before },
        }
    }
}

struct App {
    viewer: Viewer,
    jukebox: Jukebox,
    starts_full_screen: bool,
    open: Option<(Surface, Arc<Window>)>,
    clock: Clock,
    modifiers: ModifiersState,
    pointer_x: usize,
    is_dragging: bool,
    outcome: Result<()>,
}

fn size_of(window: &Window) -> (usize, usize) {
    let size = window.inner_size();
    (size.width.max(1) as usize, size.height.max(1) as usize)
}

impl App {
    fn title(&self) -> String {
        let paused = if self.clock.is_paused() { ", paused" } else { "" };
        format!(
            "rheum - {} - sound {}{paused} - F1 for keys",
            self.viewer.title(),
            self.jukebox.device_name()
        )
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let attributes = Window::default_attributes()
            .with_title(self.title())
            .with_inner_size(LogicalSize::new(960, 720))
            .with_min_inner_size(LogicalSize::new(320, 240))
            .with_fullscreen(self.starts_full_screen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(event_loop.create_window(attributes)?);
        self.open = Some((Surface::new(&window)?, window));
        self.jukebox.play();
        Ok(())
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        let Some((surface, window)) = &mut self.open else { return Ok(()) };
        let window = window.clone();
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(_) => window.request_redraw(),
            WindowEvent::RedrawRequested => {
                surface.present(&self.viewer.render(size_of(&window))?)?;
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer_x = position.x as usize;
                self.drag(&window);
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                self.is_dragging = state.is_pressed();
                self.drag(&window);
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key, state, repeat, .. },
                is_synthetic: false,
                ..
            } => {
                let action = action_of(&logical_key, self.modifiers).filter(|_| state.is_pressed());
                let may_repeat =
                    |action: &Action| matches!(action, Action::Change(Change::MoveSplit(_)));
                if let Some(action) = action.filter(|action| !repeat || may_repeat(action)) {
                    self.act(action, event_loop, &window)?;
                    window.set_title(&self.title());
                    window.request_redraw();
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn drag(&mut self, window: &Window) {
        if self.is_dragging && self.viewer.drag_split(self.pointer_x, size_of(window)) {
            window.request_redraw();
        }
    }

    fn act(&mut self, action: Action, event_loop: &ActiveEventLoop, window: &Window) -> Result<()> {
        let is_full_screen = window.fullscreen().is_some();
        match action {
            Action::Change(change) => self.viewer.apply(change)?,
            Action::Sound(step) => self.jukebox.switch_device(step),
            Action::Pause => {
                self.clock = self.clock.toggled();
                self.jukebox.set_paused(self.clock.is_paused());
            }
            Action::FullScreen => {
                window.set_fullscreen((!is_full_screen).then_some(Fullscreen::Borderless(None)));
            }
            // A folder that cannot be written to is no reason to close the window.
            Action::Screenshot => self.save_screenshot().unwrap_or_else(terminal::note),
            Action::Escape if self.viewer.shows_help() => self.viewer.apply(Change::Help)?,
            Action::Escape if is_full_screen => window.set_fullscreen(None),
            Action::Escape | Action::Quit => event_loop.exit(),
        }
        Ok(())
    }

    fn save_screenshot(&self) -> Result<()> {
        let path = files::unused_name(&format!("rheum-{}", self.viewer.mode_name()), "png");
        files::write(&path, &self.viewer.screenshot()?.to_png())?;
        terminal::print(path.display())
    }

    /// Moves the colour cycles on, and gives the time until there is next something to do.
    fn advance(&mut self) -> Result<Duration> {
        self.jukebox.check_device();
        if !self.viewer.is_moving() || self.clock.is_paused() {
            return Ok(SOUND_CHECK);
        }
        let tick = (self.clock.elapsed().as_nanos() / TICK.as_nanos()) as u32;
        if let (true, Some((_, window))) = (self.viewer.advance_to(tick.into())?, &self.open) {
            window.request_redraw();
        }
        Ok((TICK * (tick + 1)).saturating_sub(self.clock.elapsed()))
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            let outcome = self.open_window(event_loop);
            self.stop_on_error(event_loop, outcome);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.handle(event_loop, event);
        self.stop_on_error(event_loop, outcome);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let outcome = self
            .advance()
            .map(|wait| event_loop.set_control_flow(ControlFlow::wait_duration(wait)));
        self.stop_on_error(event_loop, outcome);
    }

    /// The surface must go while the connection to the desktop is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
