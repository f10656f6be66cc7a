//! The command line: arguments, files, threads and exit codes.

mod catalog;
mod check;
mod files;
mod find;
mod generate;
mod init;
mod output;
mod play;
mod reload;
mod replay;
mod selection;
mod solve;
mod stats;
mod sweep;
mod verify;

use crate::content::Problems;
use crate::look::Palette;
use clap::{CommandFactory, Parser, Subcommand};
use std::io;
use std::process::ExitCode;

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
    /// Prove a range of levels, or a file
    Verify(verify::Verify),
    /// Copy a pack out to edit
    Init(init::Init),
    /// Load the content, try every row, and report every problem
    Check(check::Check),
    /// Figures over many dungeons
    Stats(stats::Stats),
    /// Write a page that shows every machine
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

/// Why a command stopped short.
#[derive(Debug, thiserror::Error)]
enum Failure {
    /// The call was wrong.
    #[error("{0}")]
    Usage(String),
    /// A problem was found.
    #[error("{0}")]
    Found(String),
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Content(#[from] Problems),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Failure {
        Failure::Found(error.to_string())
    }
}

/// Runs the command in the process's arguments.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command.unwrap_or(Command::Play(arguments.play)) {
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
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "undercroft", &mut script);
            output::print(|out| Ok(out.write_all(&script)?))
        }
    };
    let Err(failure) = outcome else { return ExitCode::SUCCESS };
    match &failure {
        // Whoever was reading has had enough.
        Failure::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Failure::Interrupted => return ExitCode::from(130),
        Failure::Content(problems) => anstream::eprintln!("{problems:#}"),
        _ => eprintln!("error: {}", inert(&failure.to_string())),
    }
    ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
}

/// Text that may quote a file, with nothing in it for a terminal to obey.
fn inert(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "?")
}

/// The colours that standard output can show.
fn palette() -> Palette {
    match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => Palette::Plain,
        _ if anstyle_query::truecolor() => Palette::Full,
        _ => Palette::Indexed,
    }
}
