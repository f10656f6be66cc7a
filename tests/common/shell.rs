//! Running the `undercroft` command as a script would.
#![allow(dead_code, reason = "each test crate uses its own part")]

use crate::common::FROZEN;
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// An empty folder to run commands in.
pub struct Shell {
    folder: tempfile::TempDir,
    /// The options that name the content.
    tables: Vec<&'static str>,
}

/// What a command left behind.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Shell {
    /// Commands get no options but their own.
    pub fn plain() -> Shell {
        let folder = tempfile::Builder::new().prefix("l'établi ").tempdir().unwrap();
        Shell { folder, tables: Vec::new() }
    }

    /// As [`Shell::plain`], with some files in the folder.
    pub fn with(files: &[(&str, &str)]) -> Shell {
        let shell = Shell::plain();
        files.iter().for_each(|(name, text)| fs::write(shell.path(name), text).unwrap());
        shell
    }

    /// Every command gets the frozen pack, with a mod laid over it.
    pub fn frozen(changes: &str) -> Shell {
        let tables = vec!["--pack", FROZEN, "--mod", "mod.toml"];
        Shell { tables, ..Shell::with(&[("mod.toml", changes)]) }
    }

    /// The same folder, for commands that name their own content.
    pub fn without_tables(self) -> Shell {
        Shell { tables: Vec::new(), ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn file_count(&self) -> usize {
        fs::read_dir(&self.folder).unwrap().count()
    }

    /// `line` is split at its spaces, and in it `FROZEN` stands for the frozen pack. `words` are
    /// passed as they are.
    pub fn command(&self, line: &str, words: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_undercroft"));
        let line = line.split_whitespace().map(|word| if word == "FROZEN" { FROZEN } else { word });
        command.args(line).args(words).args(&self.tables);
        command.current_dir(&self.folder).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, line: &str, words: &[&str]) -> Ran {
        let output = self.command(line, words).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Ran { status: output.status.code(), out, err }
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn printed(&self, line: &str, words: &[&str]) -> String {
        let ran = self.run(line, words);
        assert_eq!(ran.status, Some(0), "{line} {words:?}: {}", ran.err);
        ran.out
    }

    /// Checks that a command ends with `status`, and that `told` is among what it prints.
    #[track_caller]
    pub fn check_fails(&self, line: &str, words: &[&str], status: i32, told: &str) -> Ran {
        let ran = self.run(line, words);
        let is_told = ran.err.contains(told) || ran.out.contains(told);
        assert!(ran.status == Some(status) && is_told, "{line} {words:?}: {ran:#?}");
        ran
    }
}

/// The object on each line.
pub fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
