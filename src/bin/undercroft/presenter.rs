//! The choice between the window and the terminal.

use crate::{Failure, console, terminal};
use std::io::{self, IsTerminal};
use undercroft::viewer::App;

#[derive(clap::Args)]
pub struct Presenter {
    /// Stay in the terminal, even where there is a display
    #[arg(long)]
    terminal: bool,
}

impl Presenter {
    /// Runs an app, which is made only once there is somewhere to show it.
    pub fn show<A: App + 'static>(
        &self,
        make: impl FnOnce() -> Result<A, Failure>,
    ) -> Result<(), Failure> {
        #[cfg(feature = "window")]
        if !self.terminal && crate::window::has_display() {
            match crate::window::Window::open() {
                Ok(window) => return window.run(make()?).map_err(Failure::found),
                Err(cause) => console::tell(format!("No window could be opened: {cause}.")),
            }
        }
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            let failure = Failure::usage("this needs a display or a terminal");
            return Err(failure.with_mend("`undercroft generate` prints levels"));
        }
        let mut app = make()?;
        let outcome = terminal::run(&mut app, console::palette());
        console::tell(app.close());
        Ok(outcome?)
    }
}
