//! The `undercroft` command: arguments, files, threads, signals, screens and exit statuses. It uses
//! only the library's documented surface.

// These panic if their stream is closed, and pass anything on to the terminal. `console` does neither.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod catalog;
mod check;
mod console;
mod failure;
mod files;
mod find;
mod first_screen;
mod generate;
mod init;
mod interrupt;
mod map_style;
mod output;
mod pending_file;
mod play;
mod presenter;
mod reload;
mod replay;
mod run_files;
mod scorecard;
mod selection;
mod solve;
mod stats;
mod sweep;
mod terminal;
mod verify;
#[cfg(feature = "window")]
mod window;

use clap::{CommandFactory, Parser, Subcommand};
use failure::Failure;
use std::process::ExitCode;
use std::time::Duration;

/// Building a level is quicker with it than with the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A data-driven dungeon engine. With no command, it opens a dungeon to play.
#[derive(Parser)]
#[command(name = "undercroft", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Play,
}

#[derive(Subcommand)]
enum Command {
    /// Play a seed, an exported level or a saved run
    Play(play::Play),
    /// Watch a run again, or check and rank several
    Replay(replay::Replay),
    /// Write levels as text, JSON, pictures, Tiled maps or graphs
    Generate(generate::Generate),
    /// Step through the building of a level
    Inspect(play::Inspect),
    /// Print a level's walkthrough
    Solve(solve::Solve),
    /// Prove a range of levels, or files
    Verify(verify::Verify),
    /// Copy a pack out to edit
    Init(init::Init),
    /// Load the content, try every row, and report every problem
    Check(check::Check),
    /// Figures over many dungeons
    Stats(stats::Stats),
    /// Write a page that shows every plot and machine
    Gallery(check::Gallery),
    /// List what each depth of each seed holds
    Catalog(catalog::Catalog),
    /// Search for seeds
    Find(find::Find),
    /// Describe the tables, for an editor or for reading
    Schema(init::Schema),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let command = match Arguments::try_parse() {
        Ok(arguments) => arguments.command.unwrap_or(Command::Play(arguments.play)),
        Err(error) => return explain(&error),
    };
    interrupt::watch(command.grace());
    match command.run() {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading has had enough.
        Err(failure) if failure.is_closed_pipe() && !command.gives_verdict() => ExitCode::SUCCESS,
        Err(failure) => {
            failure.tell();
            ExitCode::from(failure.exit_status())
        }
    }
}

impl Command {
    fn run(&self) -> Result<(), Failure> {
        match self {
            Command::Play(play) => play.run(),
            Command::Replay(replay) => replay.run(),
            Command::Generate(generate) => generate.run(),
            Command::Inspect(inspect) => inspect.run(),
            Command::Solve(solve) => solve.run(),
            Command::Verify(verify) => verify.run(),
            Command::Init(init) => init.run(),
            Command::Check(check) => check.run(),
            Command::Stats(stats) => stats.run(),
            Command::Gallery(gallery) => gallery.run(),
            Command::Catalog(catalog) => catalog.run(),
            Command::Find(find) => find.run(),
            Command::Schema(schema) => schema.run(),
            Command::Completions { shell } => print_completions(*shell),
        }
    }

    /// Whether its exit status says that something is sound, so that it must not stop short with 0.
    fn gives_verdict(&self) -> bool {
        matches!(self, Command::Verify(_) | Command::Replay(_) | Command::Check(_))
    }

    /// How long it is given to end by itself after a signal. A game has its run to save.
    fn grace(&self) -> Duration {
        match self {
            Command::Play(_) => Duration::from_secs(5),
            _ => Duration::from_millis(250),
        }
    }
}

/// Prints the help that was asked for, or what is wrong with the arguments.
fn explain(error: &clap::Error) -> ExitCode {
    // An error quotes the arguments, and a shell's `*` puts any file's name among those.
    let is_plain = std::env::args_os().all(|argument| {
        argument.as_encoded_bytes().iter().all(|byte| (b' '..=b'~').contains(byte))
    });
    if is_plain || !error.use_stderr() {
        // If the stream is closed, there is nowhere to say so.
        error.print().ok();
    } else {
        console::tell(error.render().to_string().trim_end());
    }
    ExitCode::from(error.exit_code() as u8)
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "undercroft", &mut script);
    output::print(|out| Ok(out.write_all(&script)?))
}
