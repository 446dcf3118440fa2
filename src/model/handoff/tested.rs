//! The *Tested* section. An item is the result of a command that was run, or someone's own word.

/// What ends an item that nothing checked.
pub const WRITERS_WORD: &str = " (the writer's word)";

/// The command, as a code span, if an item is its result.
pub fn command_run_in(item: &str) -> Option<&str> {
    let results = [" passed (exit ", " failed (exit ", " was killed "];
    let mut commands = results
        .iter()
        .filter_map(|result| Some(item.rsplit_once(result)?.0));
    commands.rfind(|command| command.ends_with('`') && !item.ends_with(WRITERS_WORD))
}
