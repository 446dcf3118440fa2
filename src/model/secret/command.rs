//! Finds passwords behind short flags, which mean something else to every other program.

use super::value::{self, Evidence};
use super::{Finding, head, runs};

const KIND: &str = "a password in a command";

#[derive(Clone, Copy)]
enum Flag {
    /// The password follows the flag, with or without a space.
    Password(&'static str),
    /// The password touches the flag. After a space, MySQL reads a database's name.
    Attached(&'static str),
    /// `-u user:password`.
    Login,
}

fn flag_of(program: &str) -> Option<Flag> {
    Some(match program {
        "mysql" | "mysqldump" | "mysqladmin" | "mysqlimport" | "mariadb" | "mariadb-dump" => {
            Flag::Attached("-p")
        }
        // `login` stands for `docker login`, `az login`, `oc login` and their like.
        "sshpass" | "mongo" | "mongosh" | "mongodump" | "mongorestore" | "login" => {
            Flag::Password("-p")
        }
        "redis-cli" | "valkey-cli" => Flag::Password("-a"),
        "sqlcmd" | "mosquitto_pub" | "mosquitto_sub" => Flag::Password("-P"),
        "ldapsearch" | "ldapmodify" | "ldapadd" => Flag::Password("-w"),
        "curl" => Flag::Login,
        _ => return None,
    })
}

pub fn find(text: &str) -> Vec<Finding> {
    let mut found = Vec::new();
    let mut flag = None;
    let mut previous_end = 0;
    for place in runs(text, |byte| !byte.is_ascii_whitespace()) {
        let is_continued = text[..previous_end].ends_with('\\');
        if flag.is_some() && !is_continued && text[previous_end..place.start].contains('\n') {
            flag = None;
        }
        previous_end = place.end;

        let word = &text[place.clone()];
        if let Some(flag) = flag.filter(|_| word.starts_with('-')) {
            let start =
                password_offset(flag, &text[place.start..]).map(|offset| place.start + offset);
            let range = start.and_then(|start| value::secret_at(text, start, Evidence::Password));
            found.extend(range.map(|range| Finding::new(KIND, range)));
        } else if ["|", "&&", "||", ";"].contains(&word) {
            flag = None;
        } else {
            let start = word
                .bytes()
                .rposition(|byte| b"/`\"'(".contains(&byte))
                .map_or(0, |at| at + 1);
            flag = flag_of(&word[start..]).or(flag);
        }
    }
    found
}

/// How far into the arguments the password starts, if they begin with the flag.
fn password_offset(flag: Flag, arguments: &str) -> Option<usize> {
    let arguments = head(arguments, value::JUDGED_BYTES);
    let password = match flag {
        Flag::Attached(flag) => arguments.strip_prefix(flag)?,
        Flag::Password(flag) => arguments.strip_prefix(flag)?.trim_start_matches([' ', '=']),
        Flag::Login => {
            let flags = [
                "--user ",
                "--user=",
                "--proxy-user ",
                "-u",
                "-U",
                "-su ",
                "-ku ",
            ];
            let login = flags
                .iter()
                .find_map(|flag| arguments.strip_prefix(flag))?
                .trim_start_matches(' ');
            let (user, password) = login.split_once(':')?;
            if user.contains(char::is_whitespace) {
                return None;
            }
            password
        }
    };
    Some(arguments.len() - password.len())
}
