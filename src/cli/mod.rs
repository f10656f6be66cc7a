//! The command line: arguments, files, threads and exit codes.

mod generate;
mod output;
mod play;
mod selection;
mod solve;
mod sweep;
mod verify;

use crate::content::Problems;
use crate::look::Palette;
use clap::{Parser, Subcommand};
use std::io;
use std::process::ExitCode;

/// A data-driven dungeon engine. With no command, it opens a dungeon to walk in.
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
    /// Walk a dungeon, in a window or the terminal
    Play(play::Play),
    /// Write levels as text, JSON, pictures or graphs
    Generate(generate::Generate),
    /// Print a level's walkthrough
    Solve(solve::Solve),
    /// Build and prove a range of levels
    Verify(verify::Verify),
}

/// Why a command stopped short.
#[derive(Debug, thiserror::Error)]
enum Failure {
    /// The call was wrong.
    #[error("{0}")]
    Usage(String),
    /// A problem was found.
    #[error("{0}")]
    Found(String),
    #[error(transparent)]
    Content(#[from] Problems),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command.unwrap_or(Command::Play(arguments.play)) {
        Command::Play(play) => play.run(),
        Command::Generate(generate) => generate.run(),
        Command::Solve(solve) => solve.run(),
        Command::Verify(verify) => verify.run(),
    };
    let Err(failure) = outcome else { return ExitCode::SUCCESS };
    match &failure {
        // Whoever was reading has had enough.
        Failure::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Failure::Content(problems) => anstream::eprintln!("{problems:#}"),
        _ => eprintln!("error: {failure}"),
    }
    ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
}

/// The colours that standard output can show.
fn palette() -> Palette {
    match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => Palette::Plain,
        _ if anstyle_query::truecolor() => Palette::Full,
        _ => Palette::Indexed,
    }
}
