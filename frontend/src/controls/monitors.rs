//! The choices in the menu's row for the monitor.

use rheum_engine::session::HardwareOptions;
use rheum_video::{Mode, Phosphor, RgbiMonitor, Setting, Settings};
use strum::VariantArray;

use super::direction::Direction;
use crate::export::DisplayStyle;

/// The monitor's colours.
#[derive(Clone, Copy, PartialEq)]
enum Colours {
    /// The mode has only one kind of monitor.
    Fixed,
    Phosphor(Phosphor),
    Rgbi(RgbiMonitor),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Monitor {
    colours: Colours,
    style: DisplayStyle,
}

fn name_of(monitor: RgbiMonitor) -> Option<&'static str> {
    RgbiMonitor::NAMED.iter().find(|it| it.1 == monitor).map(|it| it.0)
}

impl Monitor {
    pub(super) fn of(mode: &Mode, settings: &Settings, style: DisplayStyle) -> Self {
        let colours = if mode.settings.contains(&Setting::Phosphor) {
            Colours::Phosphor(settings.phosphor.unwrap_or_default())
        } else if mode.settings.contains(&Setting::Monitor) {
            Colours::Rgbi(settings.monitor.unwrap_or(RgbiMonitor::Standard))
        } else {
            Colours::Fixed
        };
        Self { colours, style }
    }

    /// Each colour comes first plain, and then with the look of a tube.
    pub(super) fn neighbour(self, direction: Direction) -> Self {
        let colours: Vec<_> = match self.colours {
            Colours::Fixed => vec![Colours::Fixed],
            Colours::Phosphor(_) => {
                Phosphor::VARIANTS.iter().map(|&it| Colours::Phosphor(it)).collect()
            }
            Colours::Rgbi(_) => RgbiMonitor::NAMED.map(|it| Colours::Rgbi(it.1)).into(),
        };
        let styled =
            |colours| [DisplayStyle::Plain, DisplayStyle::Crt].map(|style| Self { colours, style });
        direction.after(self, &colours.into_iter().flat_map(styled).collect::<Vec<_>>())
    }

    pub(super) fn apply(self, settings: &mut Settings, style: &mut DisplayStyle) {
        *style = self.style;
        match self.colours {
            Colours::Fixed => {}
            Colours::Phosphor(phosphor) => settings.phosphor = Some(phosphor),
            Colours::Rgbi(monitor) => settings.monitor = Some(monitor),
        }
    }

    /// Notes in `options` what differs from `before`, so that what a flag gave is not remembered.
    pub(super) fn remember(self, before: Self, options: &mut HardwareOptions) {
        if self.style != before.style {
            options.crt = Some(self.style == DisplayStyle::Crt);
        }
        match self.colours {
            Colours::Fixed => {}
            colours if colours == before.colours => {}
            Colours::Phosphor(phosphor) => options.phosphor = Some(phosphor.to_string()),
            Colours::Rgbi(monitor) => options.monitor = name_of(monitor).map(String::from),
        }
    }

    pub(super) fn label(self) -> String {
        let colours = match self.colours {
            Colours::Fixed | Colours::Rgbi(RgbiMonitor::Standard) => "colour",
            Colours::Phosphor(phosphor) => phosphor.into(),
            Colours::Rgbi(RgbiMonitor::Ibm5153) => "IBM 5153",
            Colours::Rgbi(monitor) => name_of(monitor).unwrap_or("own"),
        };
        let tube = if self.style == DisplayStyle::Crt { " tube" } else { "" };
        format!("{colours}{tube}")
    }
}
