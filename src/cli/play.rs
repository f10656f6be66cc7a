//! `undercroft play`.

use super::Failure;
use super::selection::{Selection, Unsaid};
use crate::viewer::{Viewer, terminal};
use clap::Args;
use std::io::{self, IsTerminal};

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    selection: Selection,
    /// Stay in the terminal, even where there is a display
    #[arg(long)]
    terminal: bool,
}

impl Play {
    pub fn run(&self) -> Result<(), Failure> {
        let levels = self.selection.open(Unsaid::OneLevel)?;
        if levels.count() > 1 {
            return Err(Failure::Usage("play takes one seed and one depth, not a range".into()));
        }
        let (seed, depth) = (levels.first.seed(), *levels.depths.start());
        let (again, report_panic) = (levels.command("play", seed, depth), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            report_panic(panic);
            eprintln!("This game began as: {again}");
        }));
        let viewer = Viewer::new(levels.first.with_seed(seed), depth);
        let mut viewer = viewer.map_err(|error| Failure::Found(error.to_string()))?;

        #[cfg(feature = "window")]
        if !self.terminal && crate::viewer::window::has_display() {
            match crate::viewer::window::Window::open() {
                Ok(window) => {
                    eprintln!("Seed {}", viewer.share_code());
                    return window.run(viewer).map_err(|error| Failure::Found(error.to_string()));
                }
                Err(why) => eprintln!("No window could be opened: {why}."),
            }
        }
        if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
            return Err(Failure::Usage(
                "play needs a display or a terminal; `undercroft generate` prints levels".into(),
            ));
        }
        terminal::run(&mut viewer, super::palette())?;
        eprintln!("That was seed {}", viewer.share_code());
        Ok(())
    }
}
