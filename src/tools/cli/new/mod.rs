//! `sysi new`.

use std::io::Write;
use std::path::Path;

use clap::ArgMatches;

use super::project::keys::{Form, KEYS};
use super::project::{FILE_NAME, is_given};
use crate::driver::{Session, Step, input};

const PROGRAM: &str = include_str!("program.sysp");
const MAIN: &str = include_str!("main.sysp");
/// For a board that has no console to print on.
const SILENT_MAIN: &str = "(fn main () i64\n  (- (average 250 240) 245))\n";
const BOARD_FILE: &str = "board.toml";

/// The options of the command line become the project's. A board's file is copied into it.
pub fn run(session: &Session, folder: &Path, arguments: &ArgMatches) -> Step<()> {
    let board = session.linking.board.as_ref();
    let board_file = board.and_then(|board| board.path.as_ref());
    let source = match board.is_none_or(|board| board.console.is_some()) {
        true => format!("(import \"std/io.sysp\")\n\n{PROGRAM}\n{MAIN}"),
        false => format!("{PROGRAM}\n{SILENT_MAIN}"),
    };
    let mut files = vec![
        (FILE_NAME, settings(arguments, board_file.is_some()).into_bytes()),
        ("main.sysp", source.into_bytes()),
    ];
    if let Some(path) = board_file {
        files.push((BOARD_FILE, session.or_stop(input::read(Path::new(path)))?));
    }
    if !folder.join(".gitignore").exists() {
        files.push((".gitignore", b"/build\n".to_vec()));
    }
    if let Some(taken) = files.iter().map(|file| folder.join(file.0)).find(|it| it.symlink_metadata().is_ok())
    {
        return Err(session.usage(format!("`{}` is there already", taken.display())));
    }
    write_all(folder, &files)
        .map_err(|why| session.usage(format!("cannot make the project `{}`: {why}", folder.display())))?;
    session
        .print(format!("made `{}`; in it, try `sysi run`, `sysi test` and `sysi build`\n", folder.display()))
}

fn settings(arguments: &ArgMatches, has_board_file: bool) -> String {
    // A JSON string is a TOML string too.
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let value = |text: &str| text.parse::<u32>().map_or_else(|_| quoted(text), |number| number.to_string());
    let mut text = "sources = [\"main.sysp\"]\n".to_owned();
    for key in KEYS.iter().filter(|key| is_given(arguments, key.argument)) {
        let words = arguments.get_raw(key.argument).into_iter().flatten();
        let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
        let written = match key.form {
            Form::Switch => "true".into(),
            Form::Board if has_board_file => quoted(BOARD_FILE),
            Form::Word | Form::Board | Form::Path => value(&words[0]),
            Form::Words | Form::Paths | Form::PlacedFiles => {
                format!("[{}]", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", "))
            }
            Form::Table => {
                let entries: indexmap::IndexMap<_, _> =
                    words.iter().filter_map(|it| it.rsplit_once('=')).collect();
                let entries =
                    entries.iter().map(|(name, bytes)| format!("{} = {}", quoted(name), value(bytes)));
                format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
            }
        };
        text += &format!("{} = {written}\n", key.name);
    }
    text
}

/// Leaves all of the files, or none.
fn write_all(folder: &Path, files: &[(&str, Vec<u8>)]) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut made = Vec::new();
    let written = files.iter().try_for_each(|(name, bytes)| {
        let mut file = std::fs::File::create_new(folder.join(name))?;
        made.push(folder.join(name));
        file.write_all(bytes)
    });
    written.inspect_err(|_| made.iter().for_each(|path| _ = std::fs::remove_file(path)))
}
